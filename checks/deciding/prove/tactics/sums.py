"""Bringing sums to forms that can be compared: their normal forms, one range, no deltas."""

from itertools import permutations

from checks.deciding.prove.direct import follows, hints_for
from checks.deciding.prove.hints import unproved_conditions
from checks.deciding.prove.plans import (
    DIRECT,
    EASY,
    Plan,
    Plans,
    have,
    rewriting,
    using,
    without_other_totals,
)
from checks.deciding.shapes import (
    rational_value,
    totals_in,
)
from checks.deciding.solving import simplified, zeros
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import (
    FALSE,
    all_of,
    at_most,
    choice,
    is_finite_range,
    with_body,
)
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    REAL,
    ZERO,
    Term,
    instance,
    node,
    opened,
    parts,
    product,
    replaced,
    total,
)


def conditions(sequent: Sequent) -> Plans:
    """Prove what the normal forms of the sums need, so that they are no longer left as they are."""
    ranges = list(filter(is_finite_range, totals_in(*sequent.formulas)))
    if len(ranges) > 1:
        hints = hints_for(sequent).difference(ranges)
        if needed := [each for part in ranges for each in unproved_conditions(sequent, part, hints)]:
            yield have(all_of(*needed), without_other_totals(EASY), DIRECT)


def aligned_ranges(sequent: Sequent) -> Plans:
    """Write a sum to n + 1 as the same sum to n and its last term."""
    for longer, shorter in permutations(filter(is_finite_range, totals_in(*sequent.formulas)), 2):
        if (longer.op, *longer.args[:2]) == (shorter.op, *shorter.args[:2]) and shorter.args[2].sort == INTEGER:
            extra = rational_value(longer.args[2] - shorter.args[2])
            if extra is not None and 0 < extra < 10:
                last_terms = (instance(longer, shorter.args[2] + step) for step in range(1, int(extra) + 1))
                whole = (total if longer.op == "sum" else product)(shorter, *last_terms)
                yield rewriting([node("=", longer, whole)], using("split_range", longer, shorter.args[2]))
                return


def deltas(sequent: Sequent) -> Plans:
    """Take the one term that a Kronecker delta picks out of a sum, inner sums first."""
    for operation in totals_in(sequent.goal):
        is_of_numbers = operation.op == "sum" and operation.sort <= REAL
        if is_of_numbers and is_finite_range(operation) and (contracted := _contracted(operation, sequent)):
            yield rewriting([node("=", operation, contracted[0])], contracted[1])
            return


def _places_picked(body: Term, index: Term) -> dict[Term, Term]:
    """Each delta or equation in the body, with the integer at which it holds."""
    switches = (part for part in parts(body) if (is_applied(part, "delta") or part.op == "=") and not part.loose)
    places = ((switch, zeros(switch.args[0] - switch.args[1], index)) for switch in switches)
    return {switch: found[0] for switch, found in places if found and found[0].sort == INTEGER}


def _contracted(operation: Term, sequent: Sequent) -> tuple[Term, Plan] | None:
    """The sum with one delta fewer, and the plan that they are equal."""
    index, body = opened(operation, *sequent.formulas)
    _, low, high = operation.args
    for inner in (each for each in totals_in(body) if each.op == "sum"):
        if found := _contracted(inner, sequent.assuming(at_most(low, index), at_most(index, high))):
            other = replaced(body, {inner: found[0]})
            return with_body(operation, index, other), using("same_body", operation, index, other)
    if not (picked := _places_picked(body, index)):
        return None
    place = next(iter(picked.values()))
    missed = {switch: FALSE if switch.op == "=" else ZERO for switch, at in picked.items() if at is place}
    elsewhere = simplified(replaced(body, missed))
    excess = replaced(body - elsewhere, {index: place})
    within = all_of(at_most(low, place), at_most(place, high))
    rest = ZERO if elsewhere is ZERO else with_body(operation, index, elsewhere)
    value = rest + (excess if follows(sequent, within) else choice(within, excess, 0))
    return value, using("single_term", with_body(operation, index, body - elsewhere), index, place)
