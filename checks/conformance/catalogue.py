"""The checks that an adapter's offer calls for, and their permanent ids."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache, partial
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
    """How one function is checked. `judges` has one for each first part of an id, and they share their cases."""

    maker: CaseMaker
    shrink: Callable[[Search], None]
    judges: dict[str, Judge]


FAMILIES = {
    "activation": Family(entrywise, others.shrink_entrywise, {"activation": judge_values}),
    "activation_derivative": Family(entrywise, others.shrink_entrywise, {"activation-derivative": judge_values}),
    "forward": Family(networks, shrink_network, {"forward": judge_values}),
    "loss_gradient": Family(networks, shrink_network, {"loss": judge_loss, "loss-gradient": judge_gradient}),
    "gradient_step": Family(networks, shrink_network, {"gradient-step": judge_values}),
    "joints": Family(joints, others.shrink_joints, {"joints": judge_values}),
    "gaussian_barron_norm": Family(constants, others.shrink_constant, {"gaussian-barron-norm": judge_values}),
    "sobolev_constant": Family(constants, others.shrink_constant, {"sobolev-constant": judge_values}),
    "frank_wolfe": Family(frank_wolfe, others.shrink_frank_wolfe, {"frank-wolfe": judge_frank_wolfe}),
}
_MOST_RANDOM_CASES_HELD = 100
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
    cases: Callable[[], Iterable[Case]]
    judge: Judge
    shrink: Callable[[Search], None]
    plain_cases: Callable[[], Iterator[Case]] | None = None
    profile_case: Callable[[], Case] | None = None


def list_checks(offer: Offer, seed: int, random_cases: int) -> list[Check]:
    base = Plan(function="sample_neurons", declared=offer.declared, seed=seed, random_cases=random_cases)
    checks = [
        check
        for function in FAMILIES
        if function in offer.functions
        for plan in plans(replace(base, function=function))
        for extreme in (False, True)
        for check in _checks(plan, offer.functions, extreme=extreme)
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


def _checks(plan: Plan, functions: Collection[str], *, extreme: bool) -> Iterator[Check]:
    maker, shrink, judges = FAMILIES[plan.function]

    def made() -> Iterator[Case]:
        yield from maker.designed_cases(plan, extreme=extreme)
        if not extreme:
            yield from with_histories(maker.plain_cases(plan), functions)
        yield from maker.searching_cases(plan, extreme=extreme)

    is_shared = len(judges) > 1 and plan.random_cases <= _MOST_RANDOM_CASES_HELD
    cases = partial(_held, made) if is_shared else made
    profile = partial(entrywise.profile_case, plan, extreme=extreme) if plan.function in ENTRYWISE_FUNCTIONS else None
    for name, judge in judges.items():
        yield Check(
            check_id(name, plan, extreme=extreme), plan, cases, judge, shrink, partial(maker.plain_cases, plan), profile
        )


@lru_cache(maxsize=1)
def _held(make: Callable[[], Iterable[Case]]) -> tuple[Case, ...]:
    """Making a case and its right answer costs more than asking it, so the next check takes them as they are."""
    return tuple(make())
