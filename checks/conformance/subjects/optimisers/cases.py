"""Sequences of gradients, with the settings under which an optimiser is given them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Case, Plan
from checks.conformance.precision import Floats
from checks.conformance.subjects.optimisers.settings import SETTINGS

MOST_STEPS = 50
MAIN = 3, 4
_USUAL = {
    "rate": 0.1,
    "weight_decay": 0.01,
    "momentum": 0.9,
    "beta": 0.99,
    "beta1": 0.9,
    "beta2": 0.999,
    "epsilon": 1e-8,
}
# No dtype rounds these, and none is a usual default, so the allowance is narrow and an ignored setting shows.
_EXACT = {
    "rate": 0.25,
    "weight_decay": 0.5,
    "momentum": 0.625,
    "beta": 0.75,
    "beta1": 0.625,
    "beta2": 0.75,
    "epsilon": 2.0**-6,
}
_SLOW = {"rate": 2.0**-5, "weight_decay": 0.125, "momentum": 0.875, "beta": 0.9375, "beta1": 0.875, "beta2": 0.9375}


class Run(NamedTuple):
    """`settings` stand in place of the exact ones. Without a `parameter`, it is drawn at random."""

    name: str
    trap: str
    gradients: Floats | list[list[float]]
    settings: Mapping[str, float] = {}
    parameter: ArrayLike | None = None
    layout: str = "contiguous"


def case_of(plan: Plan, run: Run) -> Case:
    name, precision = str(plan.variant), plan.precision
    chosen = {**_EXACT, **run.settings, **plan.declared.optimisers[name]}
    gradients = precision.round(run.gradients)
    if precision.has_16_bits:
        gradients[gradients**2 < precision.tiny] = 0
    start = entries(plan, f"parameter-{run.name}", gradients.shape[1]) if run.parameter is None else run.parameter
    arguments = {
        "name": name,
        "parameter": np.broadcast_to(start, gradients.shape[1]),
        "gradients": gradients,
        "settings": {setting: float(chosen[setting]) for setting in SETTINGS[name]},
    }
    return plan.case(run.name, run.trap, arguments, run.layout)


def entries(plan: Plan, name: str, *shape: int) -> Floats:
    """Short numbers of the usual size, none near zero."""
    rng = plan.rng(name)
    return np.asarray(rng.integers(16, 128, shape) / 64 * rng.choice([-1, 1], shape))


def ordinary_runs(plan: Plan) -> Iterator[Run]:
    usual, main, long = _usual(plan), entries(plan, "main", *MAIN), entries(plan, "long", MOST_STEPS, 4)
    steps = np.arange(MOST_STEPS)[:, None]
    yield Run("one-step", "The first step, which can be worked by hand.", [[1]], parameter=1)
    yield Run("two-steps", "The state, and the power t in the correction.", [[1], [1]], usual, 1)
    yield Run("decay-alone", "No gradient, so that only the decay acts; and 0/0.", [[0]], {"rate": 0.1}, 1)
    yield Run("three-steps", "Settings that are not the usual defaults.", main)
    yield Run("usual-settings", "The usual settings, which a short float rounds.", main, usual)
    yield Run("from-zero", "A parameter of zero, which hides none of the step.", main, parameter=0)
    yield Run("equal-sizes", "As many steps as entries, so a wrong axis raises no error.", main[:, :3])
    yield Run("large-epsilon", "The place of epsilon.", main / 4, {"epsilon": 0.5}, 0)
    faint = 2.0 ** -(5 if plan.precision.has_16_bits else 27)
    yield Run("faint", "Gradients beside epsilon: its size and its place.", main * faint, usual, 0)
    yield Run("fainter", "A threshold on small gradients.", main * faint**1.5, usual, 0)
    yield Run("large-gradients", "Gradients, or steps, that are clipped.", main * 10, {"rate": 1})
    yield Run(
        "small-rate",
        "A rate that is clamped from below.",
        main,
        {"rate": 2.0 ** -min(17, plan.precision.top_exponent // 2)},
        0,
    )
    yield Run(
        "some-zeros",
        "Entries without a gradient still move, and their state decays.",
        main * [[1, 0, 1, 0], [0, 0, 1, 1], [0, 1, 0, 1]],
    )
    yield Run("zero-step", "A step without any gradient still counts.", main * [[1], [0], [1]])
    yield Run("zero-first", "A state that starts from the first gradient, or from one.", main * [[0], [1], [1]])
    yield Run(
        "reversal",
        "A state that returns to zero, mistaken for none.",
        [[1, -2, 1, 0.5], [-0.5, 1, -1, -0.25], [1, 1, 1, 1]],
        {"momentum": 0.5, "beta1": 0.5},
    )
    yield Run("no-decay", "A setting of zero, mistaken for none.", main, {"weight_decay": 0, "beta1": 0})
    yield Run(
        "short-memory",
        "The two decay rates in the other order.",
        main,
        {"beta1": 0.875, "beta2": 0.5, "beta": 0.25, "momentum": 0.25},
    )
    yield Run(
        "fading", "A second moment that is not let fall, as in AMSGrad.", long[:6] / 2.0 ** steps[:6], parameter=0
    )
    for layout in ("fortran", "strided", "reversed"):
        yield Run(layout, "Arrays that are not in row order in memory.", entries(plan, layout, *MAIN), layout=layout)
    for count in (6, 12, 24, MOST_STEPS):
        trap = "A fault that begins after some steps."
        yield Run(f"steady-{count}", trap, np.abs(long[:count]) * [1, -1, 1, -1], _SLOW, 0)
        yield Run(f"usual-{count}", trap, long[:count], usual)
        # Without earlier steps to round, even 16 bits can judge a late one.
        yield Run(f"late-{count}", trap, long[:count] * (steps[:count] >= count - 2), _SLOW, 0)
    for length in (33, 299):
        yield Run(f"length-{length}", "The last block of a loop.", entries(plan, f"length-{length}", 2, length))


def extreme_runs(plan: Plan) -> Iterator[Run]:
    top, main = plan.precision.top_exponent, entries(plan, "main", *MAIN)
    for exponent in sorted({4, 8, 14, top // 4, top // 2 - 5, top - 9} & set(range(4, top - 8))):
        size = 2.0**exponent * 1.25
        yield Run(f"gradients-2^{exponent}", "Large gradients: clipping, or overflow.", main * size, _usual(plan))
        yield Run(
            f"parameter-2^{exponent}", "A large parameter: clipping, or overflow.", main, parameter=main[0] * size
        )
        yield Run(f"spike-2^{exponent}", "One large entry, which a shared norm passes on.", main * [size, 1, 1, 1])
    yield Run("above-twenty", "A gradient that is clipped.", [[24, -28, 1, 32]], parameter=0)


def searching_runs(plan: Plan, *, extreme: bool) -> Iterator[Run]:
    for index in range(plan.random_cases):
        rng = plan.rng(f"random-{index}-{extreme}")
        decays = 1 - 2 ** -rng.uniform(0.5, min(10, plan.precision.bits / 2), 4)
        settings = dict(zip(("momentum", "beta", "beta1", "beta2"), decays, strict=True))
        settings |= {"rate": 2 ** -rng.uniform(0, 8), "weight_decay": rng.uniform(0, 0.5)}
        settings["epsilon"] = 2 ** -rng.uniform(1, min(33, plan.precision.top_exponent - 6))
        steps = int(rng.choice([1, 2, 3, 6, 12] if plan.precision.has_16_bits else [2, 3, 6, 12, 24, MOST_STEPS]))
        scale = 2 ** (rng.uniform(4, plan.precision.top_exponent / 2 - 3) if extreme else rng.uniform(-6, 2))
        gradients = scale * rng.uniform(-2, 2, (steps, 4))
        yield Run(
            f"random-{index}",
            "Random gradients and settings.",
            gradients,
            settings,
            rng.uniform(-1, 1, 4) * (index % 2),
        )


def _usual(plan: Plan) -> dict[str, float]:
    """As near to the usual settings as the dtype can tell apart from their limits."""
    return _USUAL | ({"beta": 0.9, "beta2": 0.95, "epsilon": 1e-3} if plan.precision.has_16_bits else {})
