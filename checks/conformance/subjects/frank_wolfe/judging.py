"""Judging Frank–Wolfe: against the iterates of the open-loop rule, or against the theorem's promises alone."""

from collections.abc import Callable

import numpy as np
from flint import ctx

from checks.conformance.arithmetic.plain import ARB_BITS, in_arb
from checks.conformance.case import Case
from checks.conformance.judging.faults import Ask, Fault
from checks.conformance.judging.unpacking import as_array
from checks.conformance.judging.values import describe
from checks.conformance.precision import Floats
from checks.conformance.subjects.frank_wolfe import mathematics as oracle
from checks.results.conformance import FaultKind


def judge_frank_wolfe(case: Case, ask: Ask) -> bool:
    weights = as_array("result", ask(case), (len(case["atoms"]),))
    if not np.isfinite(weights).all():
        raise Fault(FaultKind.NOT_FINITE, f"the weights are not all finite: {weights.tolist()!r:.80}")
    if case.declared.step_rule == "open_loop" or case["steps"] == 0:
        iterates = oracle.reachable_iterates(case, case["atoms"], case["target"])
        if fault := _stray(case, weights, iterates, lambda: _recheck_iterates(case, weights)):
            raise fault
        if iterates:
            return True
    _judge_simplex(case, weights)
    _judge_rate(case, weights)
    return case.declared.step_rule == "any"


def _stray(
    case: Case, weights: Floats, iterates: list[Floats], recheck: Callable[[], Fault | None] | None = None
) -> Fault | None:
    """The fault, if the weights are none of the iterates."""
    nearest = min(iterates, key=lambda iterate: np.abs(weights - iterate).max(), default=weights)
    atom, allowed = int(np.abs(weights - nearest).argmax()), oracle.weight_allowance(case)
    if abs(weights[atom] - nearest[atom]) <= allowed + case.slack:
        return None
    message, discrepancy = describe(f"result[{atom}]", float(weights[atom]), float(nearest[atom]), allowed)
    if len(iterates) > 1:
        message += "; no other choice at a tie comes nearer"
    return Fault(FaultKind.VALUE, message, {"result": weights}, ("result", (atom,)), discrepancy, recheck)


def _recheck_iterates(case: Case, weights: Floats) -> Fault | None:
    with ctx.workprec(ARB_BITS):
        return _stray(case, weights, oracle.certified_iterates(case))


def _judge_simplex(case: Case, weights: Floats) -> None:
    allowed, steps = oracle.weight_allowance(case) + case.slack, case["steps"]
    with ctx.workprec(ARB_BITS):
        if weights.min() < -allowed or abs(in_arb(weights).sum() - 1) > allowed:
            found = f"they sum to {weights.sum():.17g}, and the least is {weights.min():.3g}"
            raise Fault(FaultKind.VALUE, f"the weights are not on the simplex: {found} (allowed error {allowed:.1g})")
    if (used := np.count_nonzero(weights > allowed)) > steps + 1:
        raise Fault(FaultKind.VALUE, f"{used} atoms have weight; with steps = {steps}, at most {steps + 1} should")


def _judge_rate(case: Case, weights: Floats) -> None:
    promised, best = oracle.promised_gap(case) + case.slack, oracle.near_minimiser(case)
    problem = case["atoms"], case["target"]
    gap = float(oracle.objective(weights, *problem) - oracle.objective(best, *problem))
    if gap <= promised:
        return
    message = f"the objective is at least {gap:.4g} above its minimum; the theorem allows {promised:.4g}"

    def recheck() -> Fault | None:
        with ctx.workprec(ARB_BITS):
            points = in_arb(weights), in_arb(best) / in_arb(best).sum()
            reached, least = (oracle.objective(point, *map(in_arb, problem)).item() for point in points)
            return Fault(FaultKind.VALUE, message) if reached - least > promised else None

    raise Fault(FaultKind.VALUE, message, recheck=recheck)
