"""Mistakes in an optimiser. Each changes some lines of its step, and is tried on every optimiser that has them."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller

import numpy as np

from checks.conformance.arithmetic.lines import Line, Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case
from checks.conformance.diagnosis.mistakes import USUAL_CLIPS, USUAL_EPSILONS, Mistake, changing
from checks.conformance.precision import Floats, Mask
from checks.conformance.subjects.optimisers.mathematics import OPTIMISERS, STATES, corrected, running_mean
from checks.conformance.subjects.optimisers.settings import EPSILON_PLACES, SETTINGS

_USUAL_VALUES = {
    "rate": (1, 0.1, 0.01, 0.001),
    "weight_decay": (0.01, 1e-4),
    "momentum": (0.9, 0.99, 0.5),
    "beta": (0.9, 0.99, 0.999, 0.95),
    "beta1": (0.9,),
    "beta2": (0.999, 0.99),
    "epsilon": (0, *USUAL_EPSILONS),
}
_PLACES = {
    "after_root": "after the root",
    "inside_root": "inside the root",
    "before_correction": "before the bias correction",
}


def _old(at: Scope) -> Quantity:
    parameter: Quantity = at.old.parameter
    return parameter


def _decay_rate(at: Scope) -> Quantity:
    beta: Quantity = at.beta if "beta" in at.settings else at.beta2
    return beta


def _written_back(state: str, name: str, at: Scope) -> Quantity:
    """The corrected moment of the step before, in place of its state."""
    old = getattr(at.old.step, name) if at.t > 1 else getattr(at.old, state)
    return running_mean(old, at.g, at.beta1) if state == "mean" else running_mean(old, at.squared, at.beta2)


def _greatest_square(at: Scope) -> Quantity:
    squares, step = [at.square.floats], at
    while step.t > 1:
        step = step.old.step
        squares.append(step.square.floats)
    return corrected(at.square.like(np.max(squares, axis=0)), at.beta2, at.t)


def _skipping(is_skipped: Callable[[Floats], Mask | np.bool_]) -> Lines:
    """Where the gradient says so, the parameter and the state stay as they were."""

    def line(name: str, at: Scope) -> Quantity:
        new = at.as_written(name)
        return new.like(np.where(is_skipped(at.gradient.floats), getattr(at.old, name).floats, new.floats))

    return {name: partial(line, name) for name in ("parameter", *STATES)}


_OF_ANY: dict[str, Lines] = {
    "the step goes uphill": {"move": lambda at: -at.as_written("move")},
    "the rate is applied twice": {"move": lambda at: at.rate * at.as_written("move")},
    "the rate is divided by the step's number": {"move": lambda at: at.as_written("move") / at.t},
    "the gradients accumulate: they are not cleared between steps": {
        "g": lambda at: at.gradient + (at.old.step.g if at.t > 1 else 0)
    },
    "an entry whose gradient is zero is skipped": _skipping(lambda gradient: gradient == 0),
    "a step whose whole gradient is zero is skipped": _skipping(lambda gradient: ~gradient.any()),
    "an entry whose gradient is zero does not move": {
        "move": lambda at: at.as_written("move") * (at.gradient.floats != 0)
    },
    "a step whose whole gradient is zero does not move": {
        "move": lambda at: at.as_written("move") * float(at.gradient.floats.any())
    },
}
_OF_DECAY: dict[str, Lines] = {
    "weight decay has the wrong sign": {"start": lambda at: _old(at) * (1 + at.rate * at.weight_decay)},
    "weight decay is ignored": {"start": _old},
    "weight decay is not multiplied by the rate": {"start": lambda at: _old(at) * (1 - at.weight_decay)},
    "weight decay is doubled, as for a penalty without its half": {
        "start": lambda at: _old(at) * (1 - 2 * at.rate * at.weight_decay)
    },
    "weight decay is halved": {"start": lambda at: _old(at) * (1 - at.rate * at.weight_decay / 2)},
    "weight decay is multiplied by the rate twice": {
        "start": lambda at: _old(at) * (1 - at.rate * at.rate * at.weight_decay)
    },
    "weight decay comes after the step, not before it": {
        "parameter": lambda at: (_old(at) - at.move) * (1 - at.rate * at.weight_decay)
    },
    "weight decay is added to the gradient, as an L2 penalty, and so is not decoupled": {
        "start": _old,
        "g": lambda at: at.gradient + at.weight_decay * _old(at),
    },
    "weight decay is applied twice: to the parameter, and in the gradient": {
        "g": lambda at: at.gradient + at.weight_decay * _old(at)
    },
    "weight decay is applied in the first step only": {
        "start": lambda at: at.as_written("start") if at.t == 1 else _old(at)
    },
    "weight decay uses the parameter as it was at the start": {
        "start": lambda at: _old(at) - at.rate * at.weight_decay * _old(_first_step(at))
    },
    "weight decay uses the parameter's sign, as for an L1 penalty": {
        "start": lambda at: _old(at) - at.rate * at.weight_decay * _old(at).applied(np.sign)
    },
    "weight decay is multiplied by the bias-corrected step size": {
        "start": lambda at: _old(at) * (1 - at.rate * at.weight_decay * _correction(at))
    },
}
_OF_MOMENTUM: dict[str, Lines] = {
    "the gradient is damped by 1 − momentum": {"velocity": lambda at: running_mean(at.old.velocity, at.g, at.momentum)},
    "the gradient is damped by 1 − momentum after the first step": {
        "velocity": lambda at: at.g if at.t == 1 else running_mean(at.old.velocity, at.g, at.momentum)
    },
    "the velocity is not kept between steps": {"velocity": lambda at: at.g},
    "the velocity keeps only the last gradient": {
        "velocity": lambda at: at.g + (at.momentum * at.old.step.g if at.t > 1 else 0)
    },
    "the velocity does not decay: momentum is missing": {"velocity": lambda at: at.old.velocity + at.g},
    "momentum multiplies the new gradient too": {"velocity": lambda at: at.momentum * (at.old.velocity + at.g)},
    "momentum multiplies the gradient, not the velocity": {"velocity": lambda at: at.old.velocity + at.momentum * at.g},
    "the velocity decays by 1 − momentum": {"velocity": lambda at: (1 - at.momentum) * at.old.velocity + at.g},
    "the old velocity has the wrong sign": {"velocity": lambda at: at.g - at.momentum * at.old.velocity},
    "the velocity starts from the first gradient, which so counts twice": {
        "velocity": lambda at: at.momentum * (at.g if at.t == 1 else at.old.velocity) + at.g
    },
    "the step uses the velocity from before its update": {"direction": lambda at: at.old.velocity},
    "the look-ahead is missing: this is plain momentum": {"direction": lambda at: at.velocity},
    "this is Nesterov's step, not plain momentum": {"direction": lambda at: at.g + at.momentum * at.velocity},
    "the look-ahead lacks its factor momentum": {"direction": lambda at: at.g + at.velocity},
    "the look-ahead lacks the gradient": {"direction": lambda at: at.momentum * at.velocity},
    "the look-ahead has the gradient and the velocity swapped": {
        "direction": lambda at: at.velocity + at.momentum * at.g
    },
    "the look-ahead has the wrong sign": {"direction": lambda at: at.g - at.momentum * at.velocity},
}
_OF_SQUARES: dict[str, Lines] = {
    "the squared gradients are not kept between steps": {"square": lambda at: _afresh(at, "square")},
    "the root of the squared gradients is missing": {"divisor": lambda at: at.second + at.epsilon},
    "the gradient is not squared": {"squared": lambda at: at.g},
    "the gradient's absolute value stands in place of its square": {"squared": lambda at: at.g.applied(np.abs)},
    "the squares are summed over all entries, not kept for each": {
        "squared": lambda at: (at.g * at.g).sum() + 0 * at.g
    },
    "the squares are averaged over all entries, not kept for each": {
        "squared": lambda at: (at.g * at.g).mean() + 0 * at.g
    },
    "the step uses the squared gradients from before their update": {"second": lambda at: at.old.square},
    "ε is a floor under the root's value, and is not added": {
        "divisor": lambda at: at.second.sqrt().applied(partial(np.maximum, at.settings["epsilon"]))
    },
    "ε is added to the quotient, not to the divisor": {
        "direction": lambda at: at.first / at.second.sqrt() + at.epsilon
    },
    "ε is squared under the root": {"divisor": lambda at: (at.second + at.epsilon * at.epsilon).sqrt()},
    "ε is added to the state at every step": {
        "square": lambda at: at.as_written("square") + at.epsilon,
        "divisor": lambda at: at.second.sqrt(),
    },
}
_OF_RUNNING_SQUARES: dict[str, Lines] = {
    "β and 1 − β are swapped in the mean of the squares": {
        "square": lambda at: running_mean(at.old.square, at.squared, 1 - _decay_rate(at))
    },
    "the squared gradient lacks its factor 1 − β": {"square": lambda at: _decay_rate(at) * at.old.square + at.squared},
    "the mean of the squares does not decay": {"square": lambda at: at.old.square + (1 - _decay_rate(at)) * at.squared},
    "the squares are summed, as in AdaGrad": {"square": lambda at: at.old.square + at.squared},
    "the mean of the squares starts from the first one, not from zero": {
        "square": lambda at: at.squared if at.t == 1 else at.as_written("square")
    },
    "the factor 1 − β is squared with the gradient": {"squared": lambda at: (1 - _decay_rate(at)) * at.g * at.g},
    "the mean of the squares is corrected for its bias, as in Adam": {
        "second": lambda at: corrected(at.square, _decay_rate(at), at.t)
    },
}
_OF_ADAM: dict[str, Lines] = {
    "the bias correction lacks the power t, or t stays at 1": {"count": lambda at: 1},
    "the bias correction is missing": {"first": lambda at: at.mean, "second": lambda at: at.square},
    "the first moment is not corrected for its bias": {"first": lambda at: at.mean},
    "the second moment is not corrected for its bias": {"second": lambda at: at.square},
    "the first moment's correction lacks the power t": {"first": lambda at: corrected(at.mean, at.beta1, 1)},
    "the second moment's correction lacks the power t": {"second": lambda at: corrected(at.square, at.beta2, 1)},
    "t is one too high: it counts from 2": {"count": lambda at: at.t + 1},
    "t is one too low: it counts from 0": {"count": lambda at: at.t - 1},
    "t is one too low after the first step": {"count": lambda at: max(at.t - 1, 1)},
    "t goes up twice in each step": {"count": lambda at: 2 * at.t},
    "t is the number of all the steps, not that of this one": {"count": lambda at: at.steps},
    "the correction is (1 − β)ᵗ, not 1 − βᵗ": {
        "first": lambda at: at.mean / (1 - at.beta1) ** at.t,
        "second": lambda at: at.square / (1 - at.beta2) ** at.t,
    },
    "the correction has β·t in place of βᵗ": {
        "first": lambda at: at.mean / (1 - at.beta1 * at.t),
        "second": lambda at: at.square / (1 - at.beta2 * at.t),
    },
    "the correction multiplies, where it should divide": {
        "first": lambda at: at.mean * (1 - at.beta1**at.t),
        "second": lambda at: at.square * (1 - at.beta2**at.t),
    },
    "the second moment is corrected with β₁, not β₂": {"second": lambda at: corrected(at.square, at.beta1, at.t)},
    "the first moment is corrected with β₂, not β₁": {"first": lambda at: corrected(at.mean, at.beta2, at.t)},
    "β₁ and β₂ are swapped in the corrections": {
        "first": lambda at: corrected(at.mean, at.beta2, at.t),
        "second": lambda at: corrected(at.square, at.beta1, at.t),
    },
    "the second moment's correction lacks its root": {
        "second": lambda at: corrected(corrected(at.square, at.beta2, at.t), at.beta2, at.t)
    },
    "the corrected moments are written back into the state": {
        "mean": partial(_written_back, "mean", "first"),
        "square": partial(_written_back, "square", "second"),
    },
    "the corrected first moment is written back into the state": {"mean": partial(_written_back, "mean", "first")},
    "the corrected second moment is written back into the state": {
        "square": partial(_written_back, "square", "second")
    },
    "the moments are not kept between steps": {
        name: partial(lambda name, at: _afresh(at, name), name) for name in ("mean", "square")
    },
    "the first moment is not kept between steps": {"mean": lambda at: _afresh(at, "mean")},
    "the first moment lacks its factor 1 − β₁": {"mean": lambda at: at.beta1 * at.old.mean + at.g},
    "β₁ and 1 − β₁ are swapped in the first moment": {"mean": lambda at: running_mean(at.old.mean, at.g, 1 - at.beta1)},
    "the second moment decays with β₁, not β₂": {
        "square": lambda at: running_mean(at.old.square, at.squared, at.beta1)
    },
    "the squared gradient's factor is 1 − β₁, not 1 − β₂": {
        "square": lambda at: at.beta2 * at.old.square + (1 - at.beta1) * at.squared
    },
    "the second moment is updated from the first moment's state": {
        "square": lambda at: running_mean(at.mean, at.squared, at.beta2)
    },
    "the first moment is squared, in place of the gradient": {"squared": lambda at: at.mean * at.mean},
    "the step uses the gradient, not the first moment": {"first": lambda at: at.g},
    "the second moment never falls, as in AMSGrad": {"second": _greatest_square},
    "the step looks ahead, as in NAdam": {
        "first": lambda at: corrected(running_mean(at.mean, at.g, at.beta1), at.beta1, at.t)
    },
}
# By a line or a setting that an optimiser must have.
_TABLES = {
    "count": _OF_ADAM,
    "weight_decay": _OF_DECAY,
    "momentum": _OF_MOMENTUM,
    "beta": _OF_RUNNING_SQUARES,
    "beta2": _OF_RUNNING_SQUARES,
    "epsilon": _OF_SQUARES,
    "rate": _OF_ANY,
}


def optimiser_mistakes(case: Case) -> Iterator[Mistake]:
    name = case["name"]
    yield from _epsilon_places(case) if "epsilon" in SETTINGS[name] else ()
    for needed, table in _TABLES.items():
        if needed in (*OPTIMISERS[name], *SETTINGS[name]):
            yield from (changing(cause, lines) for cause, lines in table.items())
    yield from _other_settings(case)
    yield from _other_gradients()
    yield from _late_mistakes(name, len(case["gradients"]) - 1)
    for state in filter(OPTIMISERS[name].__contains__, STATES):
        for start in (1, 0.1, 1e-6, 1e-8):
            yield changing(f"the state starts at {start:g}, not at zero", {state: partial(_starting_at, state, start)})


def _epsilon_places(case: Case) -> Iterator[Mistake]:
    for place in EPSILON_PLACES:
        found = f'ε is added {_PLACES[place]}, as for epsilon_at = "{place}"'
        cause = f'{found}, but the adapter declares "{case.declared.epsilon_at}"'
        yield changing(cause, alter=methodcaller("declaring", epsilon_at=place))


def _other_settings(case: Case) -> Iterator[Mistake]:
    def setting(change: Callable[[dict[str, float]], dict[str, float]]) -> Callable[[Case], Case]:
        return lambda case: case.having(settings=case["settings"] | change(case["settings"]))

    if "beta1" in case["settings"]:
        yield changing(
            "β₁ and β₂ are swapped", alter=setting(lambda old: {"beta1": old["beta2"], "beta2": old["beta1"]})
        )
        yield changing("β₁ is used in place of β₂", alter=setting(lambda old: {"beta2": old["beta1"]}))
        yield changing("β₂ is used in place of β₁", alter=setting(lambda old: {"beta1": old["beta2"]}))
        fixed = setting(lambda old: {"beta1": 0.9, "beta2": 0.999})
        yield changing(
            "beta1 and beta2 are ignored, and taken as 0.9 and 0.999: pass them on, or declare them fixed", alter=fixed
        )
    for name in case["settings"]:
        for value in _USUAL_VALUES[name]:
            cause = f"the setting {name} is ignored, and taken as {value:g}: pass it on, or declare it fixed"
            yield changing(cause, alter=setting(partial(lambda name, value, old: {name: value}, name, value)))
            when_zero = partial(lambda name, value, old: {name: old[name] or value}, name, value)
            yield changing(f"a {name} of 0 is taken for none, and replaced by {value:g}", alter=setting(when_zero))


def _other_gradients() -> Iterator[Mistake]:
    changes: dict[str, Callable[[Floats], Floats]] = {
        "only the first gradient is used, for a single step": lambda rows: rows[:1],
        "only the last gradient is used, for a single step": lambda rows: rows[-1:],
        "the last step is left out": lambda rows: rows[:-1],
        "the first step is left out": lambda rows: rows[1:],
        "every step uses the first gradient": lambda rows: rows[[0] * len(rows)],
        "the gradients are taken in reverse order": lambda rows: rows[::-1],
        "the gradients are summed, for a single step": lambda rows: rows.sum(axis=0, keepdims=True),
        "the gradients are averaged, for a single step": lambda rows: rows.mean(axis=0, keepdims=True),
        "a step whose gradient is all zeros is skipped": lambda rows: rows[rows.any(axis=1)],
    }
    for clip in USUAL_CLIPS:
        changes[f"the gradient is clipped at ±{clip:g}"] = partial(np.clip, a_min=-clip, a_max=clip)
        changes[f"the gradient's norm is clipped at {clip:g}"] = partial(_norm_clipped, clip)
    for cause, change in changes.items():
        yield changing(cause, alter=methodcaller("mapped", change, "gradients"))
    for clip in USUAL_CLIPS[:7]:
        for line in ("move", "direction"):
            clipped = partial(
                lambda line, clip, at: at.as_written(line).applied(lambda move: np.clip(move, -clip, clip)), line, clip
            )
            yield changing(f"the step is clipped at ±{clip:g}", {line: clipped})


def _late_mistakes(name: str, last_right: int) -> Iterator[Mistake]:
    """The smallest failing case has one step more than can be got right."""
    if last_right < 2:
        return

    def late(line: str, wrong: Line) -> Line:
        return lambda at: wrong(at) if at.t > last_right else at.as_written(line)

    after = f"after step {last_right}"
    yield changing(
        f"no step is taken {after}", alter=methodcaller("mapped", lambda rows: rows[:last_right], "gradients")
    )
    yield changing(f"t stops counting {after}", {"count": late("count", lambda at: last_right)})
    yield changing(f"t starts again {after}", {"count": lambda at: (at.t - 1) % last_right + 1})
    for table in (_OF_ADAM, _OF_DECAY, _OF_MOMENTUM):
        for cause, lines in table.items():
            if _suits(name, table):
                yield changing(f"{after}, {cause}", {line: late(line, wrong) for line, wrong in lines.items()})
    resets = {
        state: partial(
            lambda state, at: _afresh(at, state) if (at.t - 1) % last_right == 0 else at.as_written(state), state
        )
        for state in STATES
    }
    yield changing(f"the state is reset {after}", resets)
    yield changing(f"the state is reset {after}", {**resets, "count": lambda at: (at.t - 1) % last_right + 1})
    for factor in (0.5, 0.1, 0.9, 0.99, 0.999):
        slowed = partial(lambda factor, at: factor * at.as_written("move"), factor)
        yield changing(f"{after}, the rate is multiplied by {factor:g}", {"move": late("move", slowed)})


def _suits(name: str, table: dict[str, Lines]) -> bool:
    return any(table is known and needed in (*OPTIMISERS[name], *SETTINGS[name]) for needed, known in _TABLES.items())


def _norm_clipped(clip: float, rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True) / clip, 1))


def _first_step(at: Scope) -> Scope:
    return at if at.t == 1 else _first_step(at.old.step)


def _correction(at: Scope) -> Quantity | float:
    return (1 - at.beta2**at.t).sqrt() / (1 - at.beta1**at.t) if "beta1" in at.settings else 1


def _from_state(at: Scope, state: str, start: float) -> Quantity:
    """The line as it is written, but with another value in place of the old state."""
    kept = getattr(at.old, state)
    setattr(at.old, state, kept.like(np.full(kept.shape, start, float)))
    try:
        return at.as_written(state)
    finally:
        setattr(at.old, state, kept)


def _afresh(at: Scope, state: str) -> Quantity:
    return _from_state(at, state, 0)


def _starting_at(state: str, start: float, at: Scope) -> Quantity:
    return _from_state(at, state, start) if at.t == 1 else at.as_written(state)
