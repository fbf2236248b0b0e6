import pytest
from sympy import Dummy, Eq, Float, Function, Symbol, symbols

from checks.verifying.fingerprints import fingerprint
from theorems import Claim, ForAll, ForEach, Induction

x, y = symbols("x y")


def claim(*steps, title="A", **more):
    return Claim("a", title, steps or [ForAll("t", x > 0)], **more)


def test_whatever_is_shown_or_checked_tells_two_claims_apart():
    first, second, f = Dummy("d"), Dummy("d"), Function("f")
    statements = [x >= 0, x > 1, y > 0, Symbol("x", integer=True) > 0, x > Float("0.5"), x > Float("0.25")]
    statements += [first > second**2, first > first**2, Eq(f(x, f(y)), 0), Eq(f(f(x, y)), 0)]
    claims = [
        claim(),
        claim(title="B"),
        claim(statement="More"),
        claim(uses=["b"]),
        claim(false_variants=[ForAll("t", x > 0)]),
        claim(ForAll("u", x > 0)),
        claim(ForAll("t", x > 0, [x > 1])),
        claim(ForAll("t", x > 0), ForAll("u", x > 0)),
        claim(ForAll("u", x > 0), ForAll("t", x > 0)),
        claim(ForEach("t", x > 0, list)),
        *(claim(Induction("t", x > 0, on=x, start=start)) for start in (0, 1)),
        *(claim(ForAll("t", statement)) for statement in statements),
    ]
    assert len(set(map(fingerprint, claims))) == len(claims)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (ForAll("t", Dummy() > x), ForAll("t", Dummy() > x)),
        (ForAll("t", x > 0, [x > y, y > 0]), ForAll("t", x > 0, [y > 0, x > y])),
        (ForEach("t", x > 0, lambda: []), ForEach("t", x > 0, lambda: [])),  # noqa: PIE807
    ],
)
def test_what_differs_only_by_process_is_the_same_claim(one, other):
    assert fingerprint(claim(one)) == fingerprint(claim(other))
