"""What is algebraic about the powers that occur with a symbolic exponent, such as ρ^k and ρ^(k+1)."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from checks.deciding.derive.facts import Context, Fact, by_lemma, has_vectors, is_analytic, is_symbolic_power
from checks.deciding.prove.plans import DIRECT
from checks.deciding.shapes import rational_value
from checks.kernel.formulas import all_of, at_most, below, equal, folded
from checks.kernel.table import row_of
from checks.kernel.terms import Term, number

WIDEST_STEP = 4


def power_relations(present: Sequence[Term], context: Context) -> Iterator[Fact]:
    powers = [
        each for each in filter(is_symbolic_power, present) if not is_analytic(each) and not has_vectors(each.args[0])
    ]
    for power in powers:
        yield from _bounds(power, context)
    for lower, higher in permutations(powers, 2):
        step = rational_value(higher.args[1] - lower.args[1]) if lower.args[0] is higher.args[0] else None
        if step == 0 and lower.key < higher.key:
            yield by_lemma(equal(higher, lower), ("congruence", higher, lower), context)
        elif step is not None and step.q == 1 and 0 < step <= WIDEST_STEP:
            yield from _stepped(lower, higher, number(step), context)


def _bounds(power: Term, context: Context) -> Iterator[Fact]:
    base, exponent = power.args
    cases = (
        [(below(0, base), below(0, power)), (all_of(at_most(0, base), at_most(0, exponent)), at_most(0, power))],
        [
            (all_of(at_most(0, base), at_most(base, 1), at_most(0, exponent)), at_most(power, 1)),
            (all_of(at_most(1, base), at_most(0, exponent)), at_most(1, power)),
        ],
    )
    for alternatives in cases:
        if not any(bound in context.facts for _, bound in alternatives):
            shown = ((context.shown(condition), bound) for condition, bound in alternatives)
            yield from next(
                ([reason.gives(bound, DIRECT, *context.divisors(bound))] for reason, bound in shown if reason), []
            )


def _stepped(lower: Term, higher: Term, step: Term, context: Context) -> Iterator[Fact]:
    base, exponent = lower.args
    equation = equal(higher, base**step * lower)
    if equation not in context.facts and (reason := context.shown(folded(row_of("power").domain(base, exponent)))):
        added = ("fact", "power", "exponents add", base, exponent, step)
        yield by_lemma(equation, added, context, reason)
