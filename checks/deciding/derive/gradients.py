"""The gradients of definite quadratic functions, such as ½‖x − g‖²."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from checks.deciding.derive.facts import Context, Fact, Justification
from checks.deciding.prove.plans import DIRECT, for_any, using
from checks.deciding.shapes import polynomial_of
from checks.deciding.solving import simplified
from checks.kernel.formulas import tends
from checks.kernel.polynomials import term_of
from checks.kernel.terms import ONE, ORIGIN, VECTOR, Term, fresh, instance, node


def quadratic_gradients(present: Sequence[Term], context: Context) -> Iterator[Fact]:
    for gradient in present:
        if gradient.op == "gradient" and (expansion := _expansion(gradient)):
            yield Fact(tends(gradient, expansion[0]), partial(_by_a_plane, gradient, *expansion, context))


def _by_a_plane(gradient: Term, slope: Term, curvature: Term, context: Context) -> Justification:
    citation = ("tangent_plane", gradient, fresh(VECTOR, gradient), slope, curvature)
    divisors = context.divisors(instance(gradient, gradient.args[1]))
    return divisors, using(*citation, premise=for_any(lambda _: DIRECT))


@lru_cache(maxsize=2**12)
def _expansion(gradient: Term) -> tuple[Term, Term] | None:
    """The slope, and a bound on the curvature, if the function is a polynomial of degree 2 at most."""
    move = fresh(VECTOR, gradient)
    if (form := polynomial_of(instance(gradient, gradient.args[1] + move))) is None:
        return None
    slope, curvature = ORIGIN, ONE
    for monomial, value in form.items():
        moving = frozenset(power for power in monomial if move in power[0].free)
        if any(atom.op != "inner" or exponent not in (1, 2) for atom, exponent in moving):
            return None
        sides = [side for atom, exponent in moving for side in atom.args * int(exponent)]
        others = [side for side in sides if side is not move]
        factor, degree = term_of({monomial - moving: value}), len(sides) - len(others)
        if degree > 2 or any(move in side.free for side in others):
            return None
        if degree == 1:
            slope += factor * others[0]
        elif degree == 2:
            curvature += (1 + factor * factor) * sum((node("inner", side, side) for side in others), ONE)
    return simplified(slope), curvature
