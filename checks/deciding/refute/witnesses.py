"""Finding models in which a statement fails, and proofs that it does."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from flint import fmpq

from checks.deciding.budget import attempt
from checks.deciding.prove.direct import answers, direct
from checks.deciding.prove.prover import Prover
from checks.deciding.refute import search
from checks.deciding.refute.instances import FiniteInstance, finite_instances
from checks.deciding.refute.sampling import Point, Sampler, admits, approximately, truth_at
from checks.deciding.shapes import has, operator_of, variables_in
from checks.kernel.checking import Certificate, Proof, Statement, refutes
from checks.kernel.evaluation import real_root, settled
from checks.kernel.formulas import FALSE, all_of, conjuncts, is_finite_range
from checks.kernel.models import Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, REAL, OutOfReach, Term, parts

SECONDS = 5
SECONDS_TO_CONFIRM = 4
SECONDS_FOR_A_SHORTER_ONE = 0.5
MOST_CONFIRMATIONS = 25


class Witness(NamedTuple):
    model: Model
    proof: Proof
    certificate: Certificate


def confirmed(statement: Statement, model: Model, prover: Prover, *, effort: int = 0) -> Witness | None:
    """The model as a counterexample, if the kernel can be brought to agree that it is one."""
    sequent = statement.to_refute(model)
    truth, _ = settled(sequent.goal, {})
    if truth is False:
        return None
    proof = Proof("evaluate") if truth else prover.proof(sequent, effort=effort)
    return proof and Witness(model, proof, refutes(statement, model, proof))


class Witnesses:
    """Each way of looking gives a witness, or None. None says nothing of the statement."""

    def __init__(self, statement: Statement, prover: Prover) -> None:
        self._statement, self._prover = statement, prover
        self._tried: set[Any] = set()
        self._has_operators = has(
            all_of(*statement.given, statement.conclusion), lambda part: operator_of(part) is not None
        )

    def _each_instance(self) -> Iterator[FiniteInstance]:
        made = finite_instances(self._statement, self._prover.workings)
        while instance := attempt(2 * SECONDS, partial(next, made, None), unless=(OutOfReach, RecursionError)):
            yield instance

    @cached_property
    def _instances(self) -> list[FiniteInstance]:
        return list(self._each_instance())

    def any_example(self) -> Witness | None:
        """For a statement whose conclusion is false everywhere: any model of what is given."""
        return self._among(self._each_instance(), _examples)

    def found(self, *, effort: int) -> Witness | None:
        """Effort 0 samples the smallest instance, 1 adds z3's models, 2 minimises the margin, 3 gives z3 more time."""
        witness = self._found(effort)
        if witness is None or not _is_long(witness.model):
            return witness
        return self._among(self._instances, _short_values, SECONDS_FOR_A_SHORTER_ONE) or witness

    def _found(self, effort: int) -> Witness | None:
        if effort == 0:
            return self._among(islice(self._each_instance(), 1), partial(search.simplest_violations, draws=12))
        if effort == 1:
            return self._among(self._instances, _short_search) or self._at_simple_points()
        if effort == 2:
            return self._among(self._instances, _long_search, SECONDS / max(len(self._instances), 1))
        return self._among(self._instances[-1:], partial(_models, seconds=SECONDS - 1))

    def tightest(self) -> Model | None:
        """Where the statement came nearest to failing, in the largest instance that is still short to show."""
        for instance in reversed(self._instances[:2]):
            comparison = conjuncts(instance.sequent.goal)[-1:]
            if comparison and (found := search.tightest(instance.sequent.to_show(comparison[0]), 100)):
                return instance.model(found[1])
        return None

    def _at_simple_points(self) -> Witness | None:
        """For operators with no general formula, which can still be worked out at numbers."""

        def unsettled(sequent: Sequent) -> Iterator[Point]:
            if has(all_of(*sequent.formulas), lambda part: part.op in BINDERS and not is_finite_range(part)):
                sampler = Sampler(sequent.hypotheses, [sequent.goal])
                points = list(sampler.points(40, moderate=True))
                # An operator mostly fails where a part of it vanishes.
                marked = [{**at, x: mark} for at in points[-1:] for x in at for mark in sampler.marks_at(at, x)]
                for point in chain(points[:2], filter(sampler.allows, marked), points[2:]):
                    if not truth_at(point, sequent.goal):
                        yield point

        return self._among(self._instances, unsettled) if self._has_operators else None

    def _among(
        self,
        instances: Iterable[FiniteInstance],
        suspects: Callable[[Sequent], Iterable[Point]],
        seconds: float = SECONDS,
    ) -> Witness | None:
        def look(instance: FiniteInstance) -> Witness | None:
            points = islice(suspects(instance.sequent), MOST_CONFIRMATIONS)
            return next(filter(None, (self._confirmed(instance, point) for point in points)), None)

        if self._has_operators:
            seconds *= 2
        looks = (
            attempt(seconds, partial(look, instance), unless=(OutOfReach, RecursionError)) for instance in instances
        )
        return next(filter(None, looks), None)

    def _confirmed(self, instance: FiniteInstance, point: Point) -> Witness | None:
        if not all(admits(*entry) for entry in point.items()) or (model := instance.model(point)) is None:
            return None
        key = (*model.values.values(), *(body for _, body in model.functions.values()))
        if key in self._tried:
            return None
        self._tried.add(key)
        return attempt(
            SECONDS_TO_CONFIRM, partial(confirmed, self._statement, model, self._prover), unless=(OutOfReach,)
        )


def example(given: tuple[Term, ...], prover: Prover) -> Witness | None:
    """A model in which all that is given holds."""
    return Witnesses(Statement(given, FALSE), prover).any_example()


def _examples(sequent: Sequent) -> Iterator[Point]:
    yield from islice(Sampler(sequent.hypotheses).points(0), 3)
    yield from _models(sequent, 1)
    yield from Sampler(sequent.hypotheses, deep=True).points(300)


def _short_search(sequent: Sequent) -> Iterator[Point]:
    on_a_grid = (search.made_simple(sequent, point) for point in search.on_a_grid(sequent))
    return chain(search.simplest_violations(sequent, 60), _models(sequent, 0.5), on_a_grid)


def _is_long(model: Model) -> bool:
    values = (*model.values.values(), *(body for _, body in model.functions.values()))
    return any(part.op == "number" and search.is_long(part.data) for part in parts(*values))


def _short_values(sequent: Sequent) -> Iterator[Point]:
    """Values that an equation ties together cannot be shortened one by one, so others are looked for."""
    points = chain(_models(sequent, 0.3), search.simplest_violations(sequent, 400))
    return (point for point in points if not any(map(search.is_long, point.values())))


def _long_search(sequent: Sequent) -> Iterator[Point]:
    for part in conjuncts(sequent.goal):
        if direct(sequent.to_show(part), 0.1) is None:
            yield from islice(search.suspects(sequent.to_show(part), 300), MOST_CONFIRMATIONS // 2)


def _models(sequent: Sequent, seconds: float) -> Iterator[Point]:
    """Points that z3 offers against the goal. With functions abstracted, they may be no counterexamples."""
    variables = [x for x in variables_in(*sequent.formulas) if x.sort <= REAL]
    for proof, model in answers(sequent, seconds):
        if proof is None and model:
            point = {
                x: real_root(*model[x]) if isinstance(model[x], tuple) else model[x] for x in variables if x in model
            }
            point = {
                x: value if admits(x, value) else fmpq((approximately(value) or fmpq(0)).ceil())
                for x, value in point.items()
            }
            others = Sampler([each for each in sequent.hypotheses if each.free.isdisjoint(point)])
            yield next(others.points(4), {}) | point
