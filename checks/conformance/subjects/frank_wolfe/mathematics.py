"""The iterates of Frank–Wolfe with steps 2/(k+2), and what the theorem promises of any rule."""

import numpy as np

from checks.conformance.arithmetic.interface import Bounded, Numbers
from checks.conformance.arithmetic.plain import in_arb
from checks.conformance.case import Case
from checks.conformance.expected import Expected
from checks.conformance.precision import FLOAT64, Floats

_MOST_PATHS = 300


def weight_allowance(case: Case) -> float:
    """Each step scales and adds to a weight of at most one; a final normalisation sums over the atoms."""
    return float((4 * case["steps"] + len(case["atoms"]) + 4) * FLOAT64.unit)


def expect_frank_wolfe(case: Case) -> Expected | None:
    """The iterate, where no tie leaves a choice."""
    iterates = reachable_iterates(case, case["atoms"], case["target"])
    if len(iterates) != 1:
        return None
    return Expected({"result": Bounded(iterates[0], np.full(iterates[0].shape, weight_allowance(case)))})


def certified_iterates(case: Case) -> list[Floats]:
    return reachable_iterates(case, in_arb(case["atoms"]), in_arb(case["target"]))


def reachable_iterates(case: Case, atoms: Numbers, target: Numbers) -> list[Floats]:
    """Every final iterate that some choice at each tie, or near tie, leads to; none if they are too many to follow.

    The atom chosen at step k ends with weight in proportion to k + 1, so a path is held exactly as integer shares.
    """
    sizes = np.abs(case["atoms"])
    roundings = sum(sizes.shape) + 4 * case["steps"] + 8
    tolerance = roundings * FLOAT64.unit * (sizes @ (sizes.max(axis=0) + np.abs(case["target"])))
    vertices = np.eye(len(atoms), dtype=np.int64)
    paths = [vertices[0]]
    for k in range(case["steps"]):
        following = {}
        for shares in paths:
            used = np.flatnonzero(shares)
            residual = shares[used].astype(atoms.dtype) @ atoms[used] / int(shares.sum()) - target
            scores = (atoms @ residual).astype(np.float64)
            for atom in np.flatnonzero(scores - tolerance <= np.min(scores + tolerance)):
                successor = shares * (k > 0) + (k + 1) * vertices[atom]
                following[successor.tobytes()] = successor
        paths = list(following.values())
        if len(paths) > _MOST_PATHS:
            return []
    return [shares / shares.sum() for shares in paths]


def objective(weights: Numbers, atoms: Numbers, target: Numbers) -> Numbers:
    residual = weights @ atoms - target
    return np.asarray((residual * residual).sum() / (2 * len(target)))


def promised_gap(case: Case) -> float:
    """2LD²/(k+2), with room for the rounding of the objective."""
    largest_norm = np.max(np.mean(case["atoms"] ** 2, axis=1))
    rounding = (
        4 * (weight_allowance(case) + case["atoms"].size * FLOAT64.unit) * (largest_norm + np.mean(case["target"] ** 2))
    )
    return float(8 * largest_norm / (case["steps"] + 2) + rounding)


def near_minimiser(case: Case) -> Floats:
    """A point of the simplex near the minimum. Any point would be sound: a poor one only makes the check lenient."""
    from scipy.optimize import nnls

    offsets = (case["atoms"] - case["target"]).T
    # The least of ‖Aw‖² + (Σw − 1)² over w ≥ 0 is a multiple of the least of ‖Aw‖² over the simplex.
    system = np.vstack([offsets / (np.abs(offsets).max() or 1), np.ones(offsets.shape[1])])
    weights, _ = nnls(system, np.eye(len(system))[-1], maxiter=100 * system.size)
    return np.asarray(weights / weights.sum())
