"""The checks that an adapter's offer calls for, and their permanent ids."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from itertools import product
from typing import NamedTuple, Protocol

from checks.conformance.case import Case
from checks.conformance.cases import constants, entrywise, frank_wolfe, joints, networks, sampling
from checks.conformance.cases.history import with_histories
from checks.conformance.cases.plan import Plan
from checks.conformance.contract import ENTRYWISE_FUNCTIONS, NETWORK_FUNCTIONS
from checks.conformance.judging.faults import Judge
from checks.conformance.judging.frank_wolfe import judge_frank_wolfe
from checks.conformance.judging.sampling import judge_independence, judge_law, judge_seeds, judge_support
from checks.conformance.judging.values import judge_gradient, judge_loss, judge_values
from checks.conformance.protocol.handshake import Offer
from checks.conformance.shrinking import others
from checks.conformance.shrinking.networks import shrink_network
from checks.conformance.shrinking.search import Search
from checks.errors import BadInput, did_you_mean


class CaseMaker(Protocol):
    """A module of `checks.conformance.cases`."""

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]: ...
    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]: ...
    def plain_cases(self, plan: Plan) -> Iterator[Case]: ...


class Family(NamedTuple):
    function: str
    maker: CaseMaker
    judge: Judge
    shrink: Callable[[Search], None]


FAMILIES = {
    "activation": Family("activation", entrywise, judge_values, others.shrink_entrywise),
    "activation-derivative": Family("activation_derivative", entrywise, judge_values, others.shrink_entrywise),
    "forward": Family("forward", networks, judge_values, shrink_network),
    "loss": Family("loss_gradient", networks, judge_loss, shrink_network),
    "loss-gradient": Family("loss_gradient", networks, judge_gradient, shrink_network),
    "gradient-step": Family("gradient_step", networks, judge_values, shrink_network),
    "joints": Family("joints", joints, judge_values, others.shrink_joints),
    "gaussian-barron-norm": Family("gaussian_barron_norm", constants, judge_values, others.shrink_constant),
    "sobolev-constant": Family("sobolev_constant", constants, judge_values, others.shrink_constant),
    "frank-wolfe": Family("frank_wolfe", frank_wolfe, judge_frank_wolfe, others.shrink_frank_wolfe),
}
_SAMPLING_CHECKS = {
    "support": (sampling.support_cases, judge_support),
    "law": (sampling.law_cases, judge_law),
    "independence": (sampling.independence_cases, judge_independence),
    "seeds": (sampling.seed_cases, judge_seeds),
}


@dataclass(frozen=True)
class Check:
    """`plain_cases` are unremarkable ones, against which a diagnosis is tested. A sampler has none."""

    id: str
    plan: Plan
    cases: Callable[[], Iterator[Case]]
    judge: Judge
    shrink: Callable[[Search], None]
    plain_cases: Callable[[], Iterator[Case]] | None = None
    profile_case: Callable[[], Case] | None = None


def list_checks(offer: Offer, seed: int, random_cases: int) -> list[Check]:
    base = Plan(function="sample_neurons", declared=offer.declared, seed=seed, random_cases=random_cases)
    checks = [
        _check(name, family, plan, offer.functions, extreme=extreme)
        for name, family in FAMILIES.items()
        if family.function in offer.functions
        for plan in plans(replace(base, function=family.function))
        for extreme in (False, True)
    ]
    if base.function in offer.functions:
        for name, (cases, judge) in _SAMPLING_CHECKS.items():
            checks.append(Check(f"sample-neurons/{name}", base, partial(cases, base), judge, others.shrink_sampling))
    return checks


def plans(plan: Plan) -> list[Plan]:
    """One plan for each declared activation and dtype, where the function takes those."""
    if plan.function not in ENTRYWISE_FUNCTIONS + NETWORK_FUNCTIONS:
        return [plan]
    pairs = product(plan.declared.activations, plan.declared.dtypes)
    return [replace(plan, activation=activation, dtype=dtype) for activation, dtype in pairs]


def check_id(family: str, plan: Plan, *, extreme: bool) -> str:
    subject = (plan.activation, plan.dtype) if plan.activation else ()
    return "/".join((family, *subject, "extreme" if extreme else "ordinary"))


def matching(checks: Sequence[Check], pattern: str, source: str) -> list[Check]:
    """The checks whose ids have every part of the pattern. `source` says in an error where the pattern was given."""
    wanted = _parts(pattern)
    found = [
        check for check in checks if all(any(fnmatchcase(part, glob) for part in _parts(check.id)) for glob in wanted)
    ]
    if not (found and wanted):
        known = (
            {check.id for check in checks}
            if "/" in pattern
            else {part for check in checks for part in check.id.split("/")}
        )
        raise BadInput(
            f"{source}: {pattern!r:.100} matches none of this adapter's checks.{did_you_mean(pattern, sorted(known))}"
        )
    return found


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.lower().replace("_", "-").split("/") if part.strip()]


def _check(name: str, family: Family, plan: Plan, functions: Collection[str], *, extreme: bool) -> Check:
    def cases() -> Iterator[Case]:
        yield from family.maker.designed_cases(plan, extreme=extreme)
        if not extreme:
            yield from with_histories(family.maker.plain_cases(plan), functions)
        yield from family.maker.searching_cases(plan, extreme=extreme)

    plain = partial(family.maker.plain_cases, plan)
    profile = partial(entrywise.profile_case, plan, extreme=extreme) if plan.function in ENTRYWISE_FUNCTIONS else None
    return Check(check_id(name, plan, extreme=extreme), plan, cases, family.judge, family.shrink, plain, profile)
