"""The decider of each kind of step."""

import traceback

from checks.deciding.budget import internal_error
from checks.deciding.steps.derivation import Setting, decide_in_setting, decide_quantified, is_quantified
from checks.deciding.steps.induction import decide_induction
from checks.deciding.steps.instances import decide_for_each
from checks.deciding.steps.properties import decide_agrees, decide_for_random
from checks.deciding.steps.statistics import decide_expectation
from checks.deciding.steps.universal import decide_exists, decide_for_all
from checks.deciding.substitution import Slip
from checks.deciding.verdicts import undecided
from checks.kernel.terms import OutOfReach
from checks.results.verification import Verdict
from theorems import Agrees, Apply, Cited, Exists, Expectation, ForAll, ForEach, ForRandom, Have, Induction, Theorem
from theorems.proof.steps import Step

_EXACT = {ForAll: decide_for_all, Exists: decide_exists, Induction: decide_induction, ForEach: decide_for_each}
_RANDOM = {ForRandom: decide_for_random, Agrees: decide_agrees, Expectation: decide_expectation}
_CALLERS_OF_A_STEPS_CODE = {decider.__module__ for decider in (decide_for_each, *_RANDOM.values())}


def decide(step: Step | Theorem, seed: int = 0, setting: Setting | None = None) -> Verdict:
    """The verdict on one step. One whose own code fails is undecided, and so is one on which ours does."""
    try:
        if isinstance(step, Theorem | Have | Apply | Cited):
            return decide_in_setting(step, setting)
        if isinstance(step, ForAll | Exists | Induction) and is_quantified(step):
            return decide_quantified(step)
        kind = next(kind for kind in type(step).__mro__ if kind in _EXACT or kind in _RANDOM)
        return _EXACT[kind](step) if kind in _EXACT else _RANDOM[kind](step, seed)  # type: ignore[operator, no-any-return]
    except OutOfReach as obstacle:
        return undecided(f"It is out of reach: {obstacle}.")
    except Slip as slip:
        return undecided(str(slip))
    except RecursionError:
        return undecided("It is out of reach: it is nested too deeply.")
    except Exception as error:
        modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_tb(error.__traceback__))
        last_of_ours = [module for module in modules if module.startswith("checks.")][-1]
        if last_of_ours in _CALLERS_OF_A_STEPS_CODE:
            return undecided(f"Checking it raised {type(error).__name__}: {error}")
        return undecided(internal_error(error))
