"""A search for a definite model of a theorem's assumptions in which a derived statement is false."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from checks.crosschecking.arithmetic import ZERO, Doubt, Undefined, known_sign
from checks.crosschecking.robustness import Scrutiny, is_sampled, may_reach_far
from checks.crosschecking.satisfaction import Truth, text_of
from checks.crosschecking.structures import Unfit
from checks.crosschecking.trees import Node
from checks.crosschecking.unrolling import Signature, Unrolled
from theorems.symbolic.convexity import convex, differentiable, smooth, strongly_convex
from theorems.symbolic.logic import AppliedPredicate
from theorems.symbolic.measures import volume

DIMENSIONS = (2, 3)
MOST_CHANGES = 60
# The work is counted in operations and not in seconds, so that every machine finds the same.
OPERATIONS_FOR_A_MODEL = 20_000
OPERATIONS_FOR_A_STATEMENT = 8_000
_INDICES = tuple(map(Fraction, (0, 1, 2, 3, 4, -1)))


def consequence_falsification(
    assumptions: Sequence[Any], conclusions: Sequence[Any], lemmas: Sequence[Any] = ()
) -> dict[str, str] | None:
    """Values at which the assumptions robustly hold, no lemma is seen to fail, and a conclusion certainly does."""
    with suppress(Unfit, RecursionError):
        for model in models(assumptions, [*conclusions, *lemmas]):
            if not any(model.truth(model.signature.read(each), {}) == Truth.FALSE for each in conclusions):
                continue
            constants = {str(name): text_of(value) for (name, arguments), value in model.terms.items() if not arguments}
            if is_robust(model, assumptions, conclusions, lemmas):
                return {"dimension": str(model.dimension), **constants, **model.place()}
    return None


def models(assumptions: Sequence[Any], others: Sequence[Any] = ()) -> Iterator[Unrolled]:
    """Those that meet the assumptions on a small sample, one for each dimension at most."""
    everything = sp.Tuple(*assumptions, *others)
    if everything.has(volume) or _has_namesakes(everything):
        return
    for dimension in DIMENSIONS:
        if (seeds := _search(dimension, tuple(assumptions))) is not None:
            yield _on_a_small_sample(Signature(dimension, assumptions, others), seeds, 24, OPERATIONS_FOR_A_STATEMENT)


def is_robust(model: Unrolled, assumptions: Sequence[Any], conclusions: Sequence[Any], lemmas: Sequence[Any]) -> bool:
    """It is asked only before an alarm, so it can take its time."""
    scrutiny, read = Scrutiny(model), model.signature.read
    sampled = [read(each) for each in assumptions if not _is_met_by_construction(scrutiny, each)]
    if any(map(is_sampled, sampled)) and any(map(may_reach_far, [*sampled, *map(read, (*conclusions, *lemmas))])):
        return False
    return all(map(scrutiny.upholds, sampled)) and all(scrutiny.truth(read(x), {}) >= Truth.UNKNOWN for x in lemmas)


def _has_namesakes(everything: sp.Tuple) -> bool:
    constants = {*everything.free_symbols, *(call.func for call in everything.atoms(AppliedUndef, AppliedPredicate))}
    return len(set(map(str, constants))) < len(constants)


def _on_a_small_sample(signature: Signature, seeds: Mapping[Any, int], samples: int, operations: int) -> Unrolled:
    model = Unrolled(signature, seeds, samples=samples, operations=operations)
    model.integers = _INDICES
    return model


@lru_cache(maxsize=64)
def _search(dimension: int, assumptions: tuple[Any, ...]) -> Mapping[Any, int] | None:
    """While an assumption fails, change one of the constants that it reads, unless that breaks an earlier one."""
    signature, random = Signature(dimension, assumptions, ()), Random(dimension)
    nodes = {each: signature.read(each) for each in assumptions}
    ordered = sorted(assumptions, key=lambda each: not isinstance(each, _OF_CURVATURE) and is_sampled(nodes[each]))
    seeds: dict[Any, int] = {}
    trial, most, operations = seeds, 0, OPERATIONS_FOR_A_MODEL
    for change in range(1, MOST_CHANGES):
        model = _on_a_small_sample(signature, trial, 12, operations)
        met = next((at for at, each in enumerate(ordered) if not _is_met(model, each, nodes[each])), len(ordered))
        if met == len(ordered):
            return trial
        if met >= most or random.random() < 0.2:
            seeds, most = trial, met
        operations, culprits = model.budget.left, _constants(signature, nodes[ordered[most]])
        if operations < 0 or not culprits:
            break
        trial = {**seeds, random.choice(culprits): change}
    return None


def _constants(signature: Signature, statement: Node) -> list[Any]:
    """Those in the statement, and once each those in their definitions."""
    own = list(dict.fromkeys(part.data.constant for part in statement.walk() if part.kind in ("term", "holds")))
    residuals = (each.residual for constant in own for each in signature.definitions.get(constant, ()))
    return own + list(dict.fromkeys(x.data.constant for each in residuals for x in each.walk() if x.kind == "term"))


_OF_CURVATURE = (convex, strongly_convex, smooth, differentiable)


def _is_met(model: Unrolled, assumption: Any, node: Node) -> bool:
    known = _is_met_by_construction(model, assumption)
    return model.truth(node, {}) > Truth.UNKNOWN if known is None else known


def _is_met_by_construction(model: Unrolled, assumption: Any) -> bool | None:
    """A quadratic's curvatures settle these properties. Of any other assumption, None."""
    if not isinstance(assumption, _OF_CURVATURE):
        return None
    function, *bound = assumption.args
    call = function.expr
    if (
        not isinstance(call, AppliedUndef)
        or call.args != function.variables
        or call.func in model.signature.definitions
    ):
        return None
    stock = model.stock(call.func)
    curvatures = stock.slope([x + 1 for x in stock.centre])
    try:
        limit = model.number(model.signature.read(bound[0]), {}) if bound else ZERO
    except (Doubt, Undefined):
        return False
    return known_sign(limit - max(curvatures) if isinstance(assumption, smooth) else min(curvatures) - limit) in (0, 1)
