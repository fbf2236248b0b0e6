"""Mistakes in the joints, the two constants and Frank–Wolfe."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from checks.conformance.case import Case
from checks.conformance.diagnosis.explanation import Explanation, right_answer
from checks.conformance.precision import Floats

_STEP_RULES: dict[str, Callable[[int], float]] = {
    "the step size is 2/(k+3): k counts from 1, not from 0": lambda k: 2 / (k + 3),
    "the step size is 1/(k+1), not 2/(k+2)": lambda k: 1 / (k + 1),
    "the step size is 1/(k+2), not 2/(k+2)": lambda k: 1 / (k + 2),
    "the step size is 2/(k+1), not 2/(k+2)": lambda k: 2 / (k + 1),
}


def explanations(case: Case) -> Iterator[Explanation]:
    for cause, formula in _MISTAKES.get(case.function, {}).items():
        yield Explanation(cause, partial(_as_result, formula))


def _as_result(formula: Callable[[Case], Floats | float], case: Case) -> dict[str, Floats]:
    return {"result": np.asarray(formula(case))}


def _truth(case: Case) -> Floats:
    return right_answer(case)["result"]


def _crossings(case: Case, *, with_unused: bool = False) -> Floats:
    w, b, v = case["weights"][0][:, 0], case["biases"][0], case["weights"][1][0]
    live = (w != 0) & ((v != 0) | with_unused)
    return np.asarray(-b[live] / w[live])


def _gamma(argument: float) -> np.float64:
    return np.float64(math.gamma(argument) if argument < 171.6 else math.inf)


def _sobolev_by_gammas(case: Case) -> float:
    half, s = case["d"] / 2, case["s"]
    return float(np.sqrt(np.pi ** np.float64(half) * half * _gamma(s - half - 1) / _gamma(s)))


def _iterate(
    case: Case, rule: Callable[[int], float] = lambda k: 2 / (k + 2), sign: int = 1, extra_steps: int = 0
) -> Floats:
    atoms = case["atoms"]
    weights = np.eye(len(atoms))[0]
    for k in range(case["steps"] + extra_steps):
        best = np.argmin(sign * atoms @ (weights @ atoms - case["target"]))
        weights = (1 - rule(k)) * weights
        weights[best] += rule(k)
    return np.asarray(weights)


_OVERFLOW = "overflow: the gamma values are formed before they are divided"
_MISTAKES: dict[str, dict[str, Callable[[Case], Floats | float]]] = {
    "joints": {
        "the joints are at b/w, not at −b/w": lambda case: np.sort(-_truth(case)),
        "the joints are in descending order": lambda case: _truth(case)[::-1],
        "the joints are left in the order of the units": _crossings,
        "units that cancel are still counted": lambda case: np.unique(_crossings(case)),
        "a joint is listed once for each of its units": lambda case: np.sort(_crossings(case)),
        "units with an outer weight of zero are counted": lambda case: np.unique(_crossings(case, with_unused=True)),
    },
    "gaussian_barron_norm": {
        _OVERFLOW: lambda case: float(math.sqrt(2) * _gamma((case["d"] + 1) / 2) / _gamma(case["d"] / 2)),
        "this is the bound √d, not the mean": lambda case: math.sqrt(case["d"]),
        "this is the approximation √(d − ½)": lambda case: math.sqrt(case["d"] - 0.5),
    },
    "sobolev_constant": {
        "the square root is missing": lambda case: _truth(case) ** 2,
        "the gamma formula is used where the integral diverges": lambda case: (
            _sobolev_by_gammas(case) if np.isinf(_truth(case)) else _truth(case)
        ),
        _OVERFLOW: lambda case: _truth(case) if np.isinf(_truth(case)) else _sobolev_by_gammas(case),
        "underflow: the square is formed before its root is taken": lambda case: np.sqrt(_truth(case) ** 2),
    },
    "frank_wolfe": {
        **{cause: partial(_iterate, rule=rule) for cause, rule in _STEP_RULES.items()},
        "the atom of the greatest score is chosen, not of the least": partial(_iterate, sign=-1),
        "one step too many is taken": partial(_iterate, extra_steps=1),
        "one step too few is taken": partial(_iterate, extra_steps=-1),
    },
}
