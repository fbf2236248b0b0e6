"""Drawing neurons at random. Its answers are judged by their law."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from checks.conformance.arguments import Array, Whole
from checks.conformance.case import Case, Plan
from checks.conformance.expected import Expected
from checks.conformance.shrinking import Search, smaller_sizes
from checks.conformance.subject import Regime, Subject
from checks.conformance.subjects.sampler import cases, judging
from checks.results.conformance import FaultKind

_MOST_SHOWN = 4
_EXPERIMENTS = {
    "support": (cases.support_cases, judging.judge_support),
    "law": (cases.law_cases, judging.judge_law),
    "independence": (cases.independence_cases, judging.judge_independence),
    "seeds": (cases.seed_cases, judging.judge_seeds),
}


class SampleNeurons(Subject):
    function = "sample_neurons"
    arguments = Array("probabilities", ("probabilities",)), Whole("n", 1, 10**5), Whole("seed", 0, cases.SEED_LIMIT - 1)
    takes_dtypes = needs_parameter_names = False
    false_alarm_rate = judging.FALSE_ALARMS_PER_RUN

    def regimes(self, plan: Plan, offered: Collection[str]) -> Iterator[Regime]:
        return (Regime(name, plan, partial(make, plan), judge) for name, (make, judge) in _EXPERIMENTS.items())

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        return ()

    def expect(self, case: Case) -> Expected | None:
        return None

    def is_consistent(self, case: Case) -> bool:
        law = case["probabilities"]
        has_seeds = len(set(case.seeds)) == len(case.seeds) > 0
        return bool(law.min() >= 0 and abs(law.sum() - 1) < 1e-12 and has_seeds and not case.after)

    def size_in_words(self, case: Case) -> str:
        seeds = f"seed {case['seed']}" if len(case.seeds) == 1 else f"each of {len(case.seeds)} seeds"
        law = case["probabilities"]
        shown = f"probabilities {law.tolist()}" if len(law) <= _MOST_SHOWN else f"{len(law)} probabilities"
        return f"{shown}, n = {case['n']}, {seeds}"

    def shrink(self, search: Search) -> None:
        """An experiment on the law stays whole: searching among smaller ones would raise the false-alarm rate."""
        if search.fault.kind is not FaultKind.LAW:
            search.descend(_fewer_seeds, lambda case: (case.having(n=n) for n in smaller_sizes(case["n"])))
            search.take(replace(search.case, layout="contiguous"))


def _fewer_seeds(case: Case) -> Iterator[Case]:
    middle = len(case.seeds) // 2
    for seeds in (case.seeds[:middle], case.seeds[middle:]) if middle else ():
        yield replace(case.having(seed=seeds[0]), seeds=seeds)
