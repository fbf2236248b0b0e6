"""The plain formula that a body follows where some hypotheses hold."""

from contextlib import suppress

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.derivation import Worker
from checks.deciding.prove.plans import Stuck
from checks.deciding.prove.tactics.cases import switch_of
from checks.deciding.refute.sampling import Sampler, exactly
from checks.deciding.shapes import STEPPED, is_kink, operator_of, polynomial_of
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, TRUE, equal, folded, negation
from checks.kernel.rules import Sequent
from checks.kernel.table import row_of
from checks.kernel.terms import INFINITE, REAL, ZERO, Term, as_term, outer_parts, replaced


def branch_of(kink: Term, switch: Term, holds: bool) -> Term:
    """What a kink is where its switch holds, or fails."""
    if kink.op != "if":
        _, then, otherwise = switch_of(kink)
        assert then is not None
        assert otherwise is not None
        return then if holds else otherwise
    condition = folded(replaced(kink.args[0], {switch: TRUE if holds else FALSE}))
    if condition in (TRUE, FALSE):
        return kink.args[1 if condition is TRUE else 2]
    return replaced(kink, {kink.args[0]: condition})


def _settled(worker: Worker, within: Sequent, part: Term, reasons: list[Term]) -> Term | None:
    """What a part is here. The way in which a kink's switch went is added to the `reasons`."""
    if part.op == "apply" and is_applied(part, "sign", "heaviside", "delta", "ceiling", "mod"):
        return row_of(part.data).definition(*part.args)  # type: ignore[misc]
    if is_kink(part):
        switches = (
            [switch_of(part)[0]]
            if part.op != "if"
            else [each for each in outer_parts(part.args[0]) if each.op in ("<", "<=", "=", "!=")]
        )
        for switch in switches:
            for holds in (True, False):
                if follows(within, reason := switch if holds else negation(switch)):
                    reasons.append(reason)
                    return branch_of(part, switch, holds)
    elif is_applied(part, *STEPPED):
        for point in Sampler(within.hypotheses, [equal(part, 0)]).points(8, moderate=True):
            if part.free <= point.keys() and (value := exactly(part, point)) is not None:
                return as_term(value) if follows(within, equal(part, value)) else None
    elif operator_of(part) is part:
        with suppress(Stuck):
            value = worker.known(within, part).value
            return None if value is None or value.sort == INFINITE else tidied(within, value)
    return None


def followed(worker: Worker, within: Sequent, body: Term, x: Term) -> Term:
    """The body less each kink and operator in x that the hypotheses settle."""
    return followed_with_reasons(worker, within, body, x)[0]


def followed_with_reasons(worker: Worker, within: Sequent, body: Term, x: Term) -> tuple[Term, list[Term]]:
    """Also the comparisons that settled the kinks."""
    reasons: list[Term] = []
    unsettled: set[Term] = set()
    while moving := [part for part in outer_parts(body) if x in part.free and part not in unsettled]:
        if body.sort <= REAL and polynomial_of(body) == {}:
            # A factor 0 makes the other kinks harmless.
            return ZERO, reasons
        for part in moving:
            if (plain := _settled(worker, within, part, reasons)) is not None:
                body = replaced(body, {part: plain})
                break
            unsettled.add(part)
    return body, reasons
