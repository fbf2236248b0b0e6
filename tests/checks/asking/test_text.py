"""What a text means. Each verdict is worked out by hand."""

import pytest
from sympy import Dummy, Integral, Lt, Symbol

from checks.asking.questions import claim_of
from checks.deciding.steps import decide
from checks.errors import BadInput


def status(statement, *given, integers=()):
    return decide(claim_of(statement, given, integers).steps[0]).status


@pytest.mark.parametrize(
    ("statement", "given", "integers"),
    [
        ("log(1 + x) <= x", ["x > -1"], []),
        ("(1 - t)^k ≤ exp(-t*k)", ["0 < t < 1", "k ≥ 0"], ["k"]),
        ("x² ≥ 0", [], []),
        ("x = x", [], []),
        ("4 != 25 and 4≠25 and x^2+1!=0", [], []),
        ("np.cos(math.pi) = -np.log(np.e)", [], []),
        ("x == x and not x ≠ x", [], []),
        ("x < 0 or x = 0 or 0 < x", [], []),
        ("¬(x < 0 ∧ x > 0)", [], []),
        ("1 < 2 <= 2 = 4/2", [], []),
        ("0.1 + 0.2 = 0.3", [], []),
        ("-2^2 = -4 and 2^3^2 = 512 and 8/2/2 = 2 and 1 - 2 - 3 = -4", [], []),
        ("lambda*lambda + is^2 + x_star^2 + μ^2 >= 0", [], []),
        ("gamma*beta <= (gamma^2 + beta^2)/2", [], []),
        ("gamma(5) = 24 and beta(1, 2) = 1/2", [], []),
        ("k_1*(k₁ - 1) >= 0", [], ["k_1"]),
        ("a*b*(a*b - 1) >= 0", [], ["a, b"]),
        ("2 < e < 3 < pi and log(e) = 1", [], []),
        ("sum(i, i, 1, n) = n*(n + 1)/2", ["n >= 0"], ["n"]),
        ("sum(i, i, 1, 3) + i = 6 + i", [], []),
        ("sum(x_min, i, 1, 2) + x_i = 2*x_min + x_i", [], []),
        ("sum(sum(j_k, j_k, 1, 2), k, 1, 2) = 6", [], []),
        ("sum(1/2^i, i, 0, oo) = 2", [], []),
        ("product(i, i, 1, 4) = factorial(4)", [], []),
        ("integral(exp(-x), x, 0, ∞) = 1", [], []),
        ("derivative(x^3, x) = 3*x^2", [], []),
        ("limit(sin(x)/x, x, 0) = 1", [], []),
        ("limit(1/x, x, -oo) = 0", [], []),
        ("log(8, 2) = log2(8) = 3", [], []),
        ("cbrt(-8) = -2", [], []),
        ("relu(x) + relu(-x) = abs(x) = max(x, -x)", [], []),
        ("sigmoid(x) + sigmoid(-x) = 1", [], []),
        ("floor(x) <= x <= ceil(x)", [], []),
        ("mod(7, 3) = 1 and binomial(5, 2) = 10 and harmonic(2) = 3/2", [], []),
    ],
)
def test_a_true_statement_is_verified(statement, given, integers):
    assert status(statement, *given, integers=integers) == "verified"


@pytest.mark.parametrize(
    "statement",
    [
        "u/u = 1",
        "0*log(x) = 0",
        "1/x - 1/x = 0",
        "sqrt(x)^2 = x",
        "exp(log(x)) = x",
        "e^log(x) = x",
        "(1/x)^0 = 1",
        "1/0 = 1/0",
        "0/0 = 0",
        "1/x < 0 or 1/x >= 0",
        "max(1/x, 1/x) = 1/x",
        "min(sqrt(-1), 0) <= 0",
        "log(x, x) = 1",
        "limit(abs(x)/x, x, 0) = 1",
        "derivative(abs(x), x)^2 <= 1",
        "derivative(1/y, x) = 0",
        "y = x^2",
        "E > 2",
        "k*(k - 1) >= 0",
    ],
)
def test_nothing_is_simplified_or_assumed(statement):
    assert status(statement) == "refuted"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("", "empty"),
        ("x + 1", "must compare"),
        ("x <", "ends with <"),
        ("2x > 0", r"write 2\*x"),
        ("f(x) > 0", "operator is missing"),
        ("gamma*gamma(1 - x) > 0", "operator is missing"),
        ("a != b != c", "two readings"),
        ("x > 0, y > 0", "comma"),
        ("(x > 0) + 1 > 0", "where a number must"),
        ("x > 0 and y", "must compare"),
        ("sum(i, 2, 1, n) > 0", "name of its variable"),
        ("sum(i, i, 1) > 0", "cannot take 3"),
        ("limit(x, e, 0) > 0", "name of its variable"),
        ("sum(x_i^2, i, 1, 2) = sum(x_i, i, 1, 2)^2/2", "x_i would be one number"),
        ("product(xᵢ, i, 1, 2) = x₁*x₂", "does not vary with i"),
        ("sum(a_ij, j, 1, 2) = 2*a_ij", "does not vary with j"),
        ("limit(a_n, n, oo) = a_n", "does not vary with n"),
        ("derivative(x_t, t) = 0", "does not vary with t"),
        ("integral(exp(-x), x, 0, inf) = 1", "write oo"),
        ("limit(1/x, x, Infinity) = 0", "write oo"),
        ("cos(Pi) = -1", "write pi"),
        ("sin(PI/2) = 1", "write pi"),
        ("np.sinc(1) = 0", r"sinc\(pi\*x\)"),
        ("math.tau = 2*math.pi", "tau is not known"),
        ("np.euler_gamma < 1", "euler_gamma is not known"),
        ("x < np.inf", "write oo"),
        ("4!=25", "may hold a factorial"),
        ("x = x and 2!=2", "may hold a factorial"),
        ("x => 0", "cannot read"),
        ("x <> 0", "cannot read"),
        ("__import__('os') = 1", "cannot hold the character"),
        ("x.real > 0", "cannot hold the character"),
        ("abs(" * 50 + "x" + ")" * 50 + " >= 0", "nested more deeply"),
        ("x" * 20_001, "the limit is 20,000"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_text_is_refused_with_its_cause(statement, cause):
    with pytest.raises(BadInput, match=cause):
        claim_of(statement, (), ())


def test_an_integer_that_does_not_occur_is_a_slip():
    with pytest.raises(BadInput, match=r"kk is declared an integer.*Did you mean k"):
        claim_of("k >= 0", (), ["kk"])


def test_an_index_elsewhere_does_not_make_a_limit_that_of_a_sequence():
    # x − ⌊x⌋ is 0 at the integers and ½ between them, so only the sequence has a limit.
    statement, unrelated = "limit(x - floor(x), x, oo) = 0", "sum(x, x, 1, 2) = 3"
    assert status(statement, unrelated) != "verified"
    assert status(statement, unrelated, integers=["x"]) == "verified"


@pytest.mark.parametrize("name", ["x_1", "x₁", "x1"])
def test_a_name_with_a_subscript_is_the_sympy_symbol_of_that_name(name):
    assert status(f"{name} > 0", Symbol(name, real=True) > 1) == "verified"


def test_a_name_is_never_a_dummy():
    x = Dummy("x", positive=True)
    assert status("x > 0", Lt(0, Integral(x, (x, 0, 1)), evaluate=False)) == "refuted"


@pytest.mark.parametrize(("text", "names"), [("e < 2", ["e"]), ("x_1 < 2", ["x_1", "x1"])])
def test_a_name_with_two_meanings_is_refused(text, names):
    with pytest.raises(BadInput, match="in a text"):
        claim_of(text, [Symbol(name, real=True) < 1 for name in names], ())
