"""The decider of each kind of step."""

from checks.deciding.induction import decide_induction
from checks.deciding.instances import decide_for_each
from checks.deciding.logic import OutOfReach
from checks.deciding.properties import decide_agrees, decide_for_random
from checks.deciding.statistics import decide_expectation
from checks.deciding.universal import decide_exists, decide_for_all
from checks.deciding.verdicts import undecided, verified
from checks.results.verification import Evidence, Verdict
from theorems import Agrees, Cited, Exists, Expectation, ForAll, ForEach, ForRandom, Induction
from theorems.proof.steps import Step

_EXACT = {ForAll: decide_for_all, Exists: decide_exists, Induction: decide_induction, ForEach: decide_for_each}
_RANDOM = {ForRandom: decide_for_random, Agrees: decide_agrees, Expectation: decide_expectation}


def decide(step: Step, seed: int = 0) -> Verdict:
    """The verdict on one step. One whose own code or whose decider fails is undecided."""
    if isinstance(step, Cited):
        return verified(Evidence.CITED, "Taken on trust.")
    try:
        kind = next(kind for kind in type(step).__mro__ if kind in _EXACT or kind in _RANDOM)
        return _EXACT[kind](step) if kind in _EXACT else _RANDOM[kind](step, seed)  # type: ignore[operator, no-any-return]
    except OutOfReach as obstacle:
        return undecided(f"It is out of reach: {obstacle}.")
    except Exception as error:
        return undecided(f"Checking it raised {type(error).__name__}: {error}")
