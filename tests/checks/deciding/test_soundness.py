"""Random statements, judged by an evaluator that shares nothing with the decider."""

import operator
from fractions import Fraction
from itertools import product

import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from checks.deciding.prove.direct import direct
from checks.deciding.prove.prover import Prover
from checks.deciding.steps.universal import for_all, question_of
from checks.kernel.formulas import FALSE, TRUE, below, equal
from checks.kernel.rules import Sequent
from tests.checks.deciding.translated import term_of_expression

x, y = sp.symbols("x y", real=True)
VALUES = [Fraction(text) for text in ("0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "1/3", "-7/3", "1/1000", "1000")]
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}

EXACT = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: factors[0] * EXACT[sp.Mul](*factors[1:]) if factors else 1,
    sp.Pow: lambda base, exponent: base ** int(exponent),
    sp.Abs: abs,
    sp.Max: max,
    sp.Min: min,
    sp.floor: lambda value: Fraction(value.__floor__()),
    sp.sign: lambda value: Fraction((value > 0) - (value < 0)),
}


def exact_value(expression, point):
    if expression.is_Atom:
        return point[expression] if expression.is_Symbol else Fraction(expression.p, expression.q)
    return EXACT[expression.func](*(exact_value(argument, point) for argument in expression.args))


def holds(statement, point):
    try:
        return RELATIONS[statement.rel_op](exact_value(statement.lhs, point), exact_value(statement.rhs, point))
    except ZeroDivisionError:
        return False


def expressions(unary, binary, leaves=5):
    def grown(parts):
        return st.one_of(
            st.builds(lambda f, a: f(a), st.sampled_from(unary), parts),
            st.builds(lambda f, a, b: f(a, b), st.sampled_from(binary), parts, parts),
        )

    atoms = st.sampled_from([x, y, x, y, *map(sp.Rational, ("1", "2", "-1", "1/2"))])
    return st.recursive(atoms, grown, max_leaves=leaves)


def guarded(function):
    def built(*arguments):
        try:
            value = function(*arguments)
        except (ValueError, TypeError):
            value = sp.nan
        assume(not value.has(sp.nan, sp.zoo, sp.oo, sp.I, sp.re, sp.im, sp.arg) and value.is_real is not False)
        return value

    return built


ARITHMETIC = [guarded(f) for f in (operator.add, operator.sub, operator.mul, operator.truediv, sp.Max, sp.Min)]
KINKS = [guarded(f) for f in (sp.Abs, sp.floor, sp.sign, lambda a: a**2)]
SMOOTH = [guarded(f) for f in (sp.exp, sp.log, sp.sqrt, sp.sin, sp.cos, sp.tanh, sp.atan, sp.erf, sp.gamma, sp.cosh)]
rational = expressions(KINKS, ARITHMETIC)


@st.composite
def comparisons(draw):
    """Often an expression against a near relative of itself, so that many are true and many are barely false."""
    left, other = draw(rational), draw(rational)
    right = draw(st.sampled_from([other, left + other**2, left + abs(other), left * other, abs(left), sp.expand(left)]))
    return sp.Rel(left, right, draw(st.sampled_from(["<", "<=", "<=", "==", "!="])), evaluate=False)


@settings(max_examples=120)
@given(comparisons(), st.lists(comparisons(), max_size=1))
def test_nothing_is_both_proved_and_falsified(statement, hypotheses):
    points = (dict(zip((x, y), values, strict=True)) for values in product(VALUES, repeat=2))
    falsified = any(all(holds(each, point) for each in hypotheses) and not holds(statement, point) for point in points)
    # The prover is asked directly, since the search would otherwise shield it from most false statements.
    if Prover().proof(question_of(statement, hypotheses).statement.to_prove(), effort=0):
        assert not falsified
    elif falsified:
        verdict = for_all(statement, hypotheses)
        assert verdict.status == "refuted"
        values = {symbol: sp.sympify(verdict.counterexample.get(symbol.name, "0")) for symbol in (x, y)}
        if all(value.is_Rational for value in values.values()):
            witness = {symbol: Fraction(value.p, value.q) for symbol, value in values.items()}
            assert all(holds(each, witness) for each in hypotheses)
            assert not holds(statement, witness)


def true_sign(expression, point):
    """0 where a part is undefined, or the value is too near zero to tell."""
    try:
        if all(part.xreplace(point).is_real for part in sp.postorder_traversal(expression)):
            value = expression.xreplace(point).evalf(60)
            return int(sp.sign(value)) if abs(value) > 1e-30 else 0
    except (ArithmeticError, ValueError, TypeError):
        pass
    return 0


@settings(max_examples=120)
@given(expressions(SMOOTH + KINKS, [*ARITHMETIC, guarded(operator.pow)], 4), *[st.sampled_from(VALUES[:-2])] * 2)
def test_no_fact_rules_out_a_point_or_the_true_sign_there(expression, first, second):
    point = {x: sp.Rational(first), y: sp.Rational(second)}
    sign = true_sign(expression, point)
    truth = below(0, sign * term_of_expression(expression)) if sign else TRUE
    there = (equal(*map(term_of_expression, entry)) for entry in point.items())
    assert direct(Sequent((), FALSE).assuming(truth, *there), 0.2) is None
