"""The decider of each kind of step. Each is imported when it is first needed, as some bring large libraries."""

import traceback
from importlib import import_module
from typing import Any

import sympy as sp

from checks.deciding.budget import internal_error
from checks.deciding.steps.setting import Setting
from checks.deciding.substitution import Slip
from checks.deciding.verdicts import undecided
from checks.kernel.terms import OutOfReach
from checks.results.verification import Verdict
from theorems import Agrees, Apply, Cited, Exists, Expectation, ForAll, ForEach, ForRandom, Have, Induction, Theorem
from theorems.proof.steps import Step
from theorems.symbolic.logic import Statement
from theorems.symbolic.measures import Dimension
from theorems.symbolic.vectors import VectorCall, VectorValued

_EXACT = {
    ForAll: ("universal", "decide_for_all"),
    Exists: ("universal", "decide_exists"),
    Induction: ("induction", "decide_induction"),
    ForEach: ("instances", "decide_for_each"),
}
_RANDOM = {
    ForRandom: ("properties", "decide_for_random"),
    Agrees: ("properties", "decide_agrees"),
    Expectation: ("statistics", "decide_expectation"),
}
_CALLERS_OF_A_STEPS_CODE = {f"{__name__}.{module}" for module, _ in (_EXACT[ForEach], *_RANDOM.values())}


def decide(step: Step | Theorem, seed: int = 0, setting: Setting | None = None) -> Verdict:
    """The verdict on one step. One whose own code fails is undecided, and so is one on which ours does."""
    try:
        return _decided(step, seed, setting)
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


def _decided(step: Step | Theorem, seed: int, setting: Setting | None) -> Verdict:
    if isinstance(step, Theorem | Have | Apply | Cited):
        return _by("derivation", "decide_in_setting", step, setting)
    if isinstance(step, ForAll | Exists | Induction) and _is_quantified(step):
        return _by("derivation", "decide_quantified", step)
    kind = next(kind for kind in type(step).__mro__ if kind in _EXACT or kind in _RANDOM)
    return _by(*_EXACT[kind], step) if kind in _EXACT else _by(*_RANDOM[kind], step, seed)


def _by(module: str, decider: str, *arguments: Any) -> Verdict:
    verdict: Verdict = getattr(import_module(f"{__name__}.{module}"), decider)(*arguments)
    return verdict


def _is_quantified(step: ForAll | Exists | Induction) -> bool:
    """Whether it is written in the vocabulary of theorems."""
    return bool(sp.Tuple(step.statement, *step.given).has(Statement, VectorValued, VectorCall, Dimension))
