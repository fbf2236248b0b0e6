"""Derivatives: of what is smooth at the place, of branches that touch there, and that there is none."""

from contextlib import suppress

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.branches import branch_of, followed
from checks.deciding.prove.operators.derivation import Derivation, Known, Worker, truth_of
from checks.deciding.prove.operators.limits import first_that_applies
from checks.deciding.prove.operators.neighbourhoods import nearby
from checks.deciding.prove.plans import DIRECT, EASY, Plan, Stuck, by, cases, using
from checks.deciding.prove.tactics.cases import first_kink, switch_of
from checks.deciding.shapes import gap, rational_value
from checks.kernel.derivatives import derived
from checks.kernel.formulas import TESTS, conjuncts, converges, equal, is_finite_range, with_body
from checks.kernel.meaning import well_posed
from checks.kernel.rules import Sequent
from checks.kernel.terms import Term, opened, outer_parts, replaced


class Derivative:
    def __init__(self, worker: Worker, context: Sequent, derivative: Term) -> None:
        self._worker, self._context, self._derivative = worker, context, derivative
        self._x, self._body = opened(derivative, *context.formulas)
        self._place = derivative.args[1]

    def worked_out(self) -> Known:
        return first_that_applies(
            self._of_what_is_smooth, self._written_out, self._of_its_branches, self._from_each_side
        )

    def _of(self, body: Term) -> Term:
        return with_body(self._derivative, self._x, body)

    def _there(self, term: Term) -> Term:
        return replaced(term, {self._x: self._place})

    def _of_what_is_smooth(self) -> Known:
        slope, is_smooth = map(self._there, derived(self._body, self._x))
        for condition in conjuncts(is_smooth):
            if condition.op == "!=" and not truth_of(self._context, condition):
                raise Stuck
        derivation = Derivation(self._worker, self._context)
        derivation.lemma("differentiation", self._derivative, self._x)
        with suppress(Stuck):
            return derivation.tends(self._derivative, slope, well_posed(self._derivative))
        return derivation.tends(self._derivative, slope)

    def _written_out(self) -> Known:
        ranges = [part for part in outer_parts(self._body) if is_finite_range(part) and self._x in part.free]
        if not any(rational_value(part.args[2] - part.args[1]) is not None for part in ranges):
            raise Stuck
        other = tidied(self._context, self._body)
        derivation = Derivation(self._worker, self._context)
        if (slope := derivation.learn(self._of(other)).value) is not None:
            derivation.lemma("touching_branches", self._derivative, self._x, slope, other)
            return derivation.tends(self._derivative, slope)
        it_would_too = using(
            "touching_branches", self._of(other), self._x, self._derivative, self._body, premise=_plainly
        )
        return derivation.has_no_value(self._derivative, cases(converges(self._derivative), it_would_too, DIRECT))

    def _of_its_branches(self) -> Known:
        kink = first_kink(self._body, self._x)
        if kink is None or (switch := switch_of(kink, self._x)[0]).op not in TESTS:
            raise Stuck
        is_at_the_kink = truth_of(self._context, equal(self._there(gap(switch)), 0))
        truths = (True, False) if is_at_the_kink else (truth_of(self._context, self._there(switch)),)
        branches = [replaced(self._body, {kink: branch_of(kink, switch, holds)}) for holds in truths]
        return self._touching(Derivation(self._worker, self._context), branches)

    def _touching(self, derivation: Derivation, branches: list[Term]) -> Known:
        slopes = [derivation.value(self._of(branch)) for branch in branches]
        if not follows(self._context, equal(slopes[0], slopes[-1])):
            raise Stuck
        derivation.lemma("touching_branches", self._derivative, self._x, slopes[0], *dict.fromkeys(branches))
        return derivation.tends(self._derivative, slopes[0])

    def _from_each_side(self) -> Known:
        x, body, branches = self._x, self._body, []
        for side in (-1, 1):
            within = nearby(self._worker, self._context, x, self._place, side, body, strict=True)
            branches.append(followed(self._worker, within, body, x))
        if branches == [body, body]:
            raise Stuck
        with suppress(Stuck):
            return self._touching(Derivation(self._worker, self._context), branches)
        derivation = Derivation(self._worker, self._context)
        for side, branch in zip((-1, 1), branches, strict=True):
            with suppress(Stuck):
                derivation.learn(self._of(branch))
                derivation.lemma("one_sided_slope", self._derivative, x, side, branch)
        return derivation.has_no_value(self._derivative)


def _plainly(_: Sequent) -> Plan:
    """The derivative that is being worked out is assumed here, so only what is near is left to the prover."""
    return by("parts", then=lambda part: EASY if part.goal.op == "near" else DIRECT)
