"""Checking a proof against a statement. A `Certificate` is the kernel's word, and only this module gives one."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass
from typing import Any, NamedTuple

from checks.kernel.evaluation import Value, settled
from checks.kernel.formulas import TRUE, all_of, negation
from checks.kernel.meaning import asserted, presumed
from checks.kernel.models import Model
from checks.kernel.rules import RULES, Sequent, terms_in
from checks.kernel.terms import INTEGER, Term, parts, require

_SEAL = object()


class Proof(NamedTuple):
    """A rule's name, its data, and a proof of each sequent that it leaves."""

    rule: str
    data: tuple[Any, ...] = ()
    premises: tuple["Proof", ...] = ()


class Statement(NamedTuple):
    """The conclusion is defined and true wherever all that is given is."""

    given: tuple[Term, ...]
    conclusion: Term

    def to_prove(self) -> Sequent:
        return Sequent((), TRUE).to_show(asserted(self.conclusion), *map(presumed, self.given))

    def to_refute(self, model: Model) -> Sequent:
        """In the model, all that is given is true and the conclusion is not."""
        given = (asserted(model.with_values(each)) for each in self.given)
        fails = negation(presumed(model.with_values(self.conclusion)))
        goal = model.with_functions(all_of(model.is_defined(), *given, fails))
        return Sequent((), TRUE).to_show(goal, *model.definitions())


@dataclass(frozen=True)
class Certificate:
    """The statement holds or, if not `holds`, it has a counterexample."""

    statement: Statement | Sequent
    holds: bool
    rests_on_balls: bool
    seal: InitVar[object]
    point: Mapping[Term, Value] | None = None
    """If there is one, the statement was judged there alone."""

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel certifies")


def premises_of(sequent: Sequent, rule: str, data: tuple[Any, ...]) -> list[Sequent]:
    require(rule in RULES, "there is no such rule")
    list(terms_in(data))
    return RULES[rule](sequent, *data)


def _check(sequent: Sequent, proof: Proof, axes: frozenset[Term]) -> bool:
    """Raises unless the proof is one of the sequent. Whether it rests on balls."""
    waiting, rests_on_balls = [(sequent, proof)], False
    while waiting:
        sequent, (rule, data, premises) = waiting.pop()
        # A space need not have room for another axis.
        require(all(part in axes for part in parts(*terms_in(data)) if part.op == "axis"), "there is no such axis")
        remaining = premises_of(sequent, rule, data)
        require(len(remaining) == len(premises), "the proof has the wrong number of parts")
        waiting += zip(remaining, premises, strict=True)
        citations = data[:1] if rule == "apply_lemma" else data[1] if rule == "arithmetic" else ()
        by_quadrature = any(name == "quadrature" for name, *_ in citations)
        rests_on_balls |= rule == "cover" or by_quadrature or (rule == "evaluate" and settled(sequent.goal, {})[1])
    return rests_on_balls


def _axes(*terms: Term) -> frozenset[Term]:
    return frozenset(part for part in parts(*terms) if part.op == "axis")


def proves(statement: Statement, proof: Proof) -> Certificate:
    return Certificate(statement, True, _check(statement.to_prove(), proof, frozenset()), _SEAL)


def derives(sequent: Sequent, proof: Proof) -> Certificate:
    """For a step of a theorem, whose statements have been read already."""
    return Certificate(sequent, True, _check(sequent, proof, frozenset()), _SEAL)


def refutes(statement: Statement, model: Model, proof: Proof) -> Certificate:
    sequent = statement.to_refute(model)
    axes = _axes(*sequent.formulas)
    require(not model.dimension or len(axes) == model.dimension, "the space has no room for an axis")
    return Certificate(statement, False, _check(sequent, proof, axes), _SEAL)


def judges(conclusion: Term, point: Mapping[Term, Value]) -> Certificate | None:
    """What becomes of a conclusion at a point, if evaluation alone settles it. A ball stands for each of its points."""
    require(all(x.op == "variable" and x.sort != INTEGER for x in point), "only a real variable takes any value")
    statement = Statement((), conclusion)
    holds, used_balls = settled(asserted(conclusion), point)
    if holds:
        return Certificate(statement, True, used_balls, _SEAL, point)
    may_hold, used_balls = settled(presumed(conclusion), point)
    return Certificate(statement, False, used_balls, _SEAL, point) if may_hold is False else None
