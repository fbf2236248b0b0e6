"""Reasoning forwards from some hypotheses to what an operator is."""

from dataclasses import dataclass
from typing import Any, Protocol

from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import DIRECT, EASY, OPEN, Plan, Stuck
from checks.deciding.shapes import rational_value
from checks.kernel.checking import Proof, premises_of
from checks.kernel.formulas import FALSE, TRUE, all_of, at_most, below, converges, equal, negation, tends
from checks.kernel.rules import Sequent
from checks.kernel.terms import INFINITE, Term, number


@dataclass(frozen=True)
class Known:
    """A formula about an operator, proved from these hypotheses, and the operator's value if the formula gives it."""

    hypotheses: tuple[Term, ...]
    formula: Term
    proof: Proof
    value: Term | None = None

    def within(self, sequent: Sequent) -> Proof:
        """The proof, for a sequent with more hypotheses."""
        if FALSE in sequent.hypotheses:
            return Proof("assumption")
        dropped = tuple(each for each in sequent.hypotheses if each not in self.hypotheses)
        return Proof("forget", dropped, (self.proof,)) if dropped else self.proof


class Worker(Protocol):
    def completed(self, sequent: Sequent, plan: Plan, depth: int = 0) -> Proof | None: ...

    def known(self, context: Sequent, operation: Term) -> Known: ...


def sign_of(context: Sequent, value: Term) -> int:
    """Raises Stuck, with the cases to tell apart, if the hypotheses do not settle it."""
    if value.sort == INFINITE:
        return int(value.data)
    for sign, holds in ((1, below(0, value)), (0, equal(value, 0)), (-1, below(value, 0))):
        if follows(context, holds):
            return sign
    is_one_sided = follows(context, at_most(0, value)) or follows(context, at_most(value, 0))
    raise Stuck(equal(value, 0) if is_one_sided else below(0, value))


def truth_of(context: Sequent, formula: Term) -> bool:
    """Raises Stuck, with the cases to tell apart, if the hypotheses do not settle it."""
    for truth in (True, False):
        if follows(context, formula if truth else negation(formula)):
            return truth
    raise Stuck(formula)


class Derivation:
    """Each method proves something more, or raises Stuck and leaves the derivation as it was."""

    def __init__(self, worker: Worker, context: Sequent) -> None:
        self.worker = worker
        self.context = self.sequent = Sequent(context.hypotheses, TRUE)
        self._steps: list[tuple[str, tuple[Any, ...], Proof]] = []

    def _proof(self, sequent: Sequent, plan: Plan, depth: int = 0) -> Proof:
        proofs = (self.worker.completed(sequent, plan, each) for each in range(depth + 1))
        if (proof := next(filter(None, proofs), None)) is None:
            raise Stuck
        return proof

    def _step(self, rule: str, data: tuple[Any, ...], plan: Plan, depth: int = 0) -> None:
        aside, onward = premises_of(self.sequent, rule, data)
        self._steps.append((rule, data, self._proof(aside, plan, depth)))
        self.sequent = onward

    def have(self, formula: Term, plan: Plan = EASY) -> None:
        self._step("cut", (formula,), plan)

    def lemma(self, *citation: Any, premise: Plan = EASY, depth: int = 0) -> None:
        """With a `depth`, the premise is searched for."""
        self._step("apply_lemma", (citation,), OPEN if depth else premise, depth)

    def learn(self, operation: Term) -> Known:
        """Work another operator out."""
        known = self.worker.known(self.context, operation)
        self.have(known.formula, known.within(self.sequent))
        return known

    def value(self, operation: Term) -> Term:
        if (value := self.learn(operation).value) is None:
            raise Stuck
        return value

    def concluded(self, formula: Term, plan: Plan = DIRECT, value: Term | None = None) -> Known:
        proof = self._proof(self.sequent.to_show(formula), plan)
        for rule, data, aside in reversed(self._steps):
            proof = Proof(rule, data, (aside, proof))
        return Known(self.context.hypotheses, formula, proof, value)

    def tends(self, operation: Term, value: Term, *more: Term, plan: Plan = DIRECT) -> Known:
        """Conclude that the operator has this value, and so none of another kind."""
        if value.sort != INFINITE and value.op != "number" and (plain := rational_value(value)) is not None:
            value = number(plain)
        kind = value.data if value.sort == INFINITE else 0
        others = (negation(converges(operation, sign)) for sign in (0, 1, -1) if sign != kind)
        return self.concluded(all_of(tends(operation, value), *others, *more), plan, value)

    def converges(self, operation: Term, *more: Term, plan: Plan = DIRECT) -> Known:
        return self.concluded(
            all_of(converges(operation), *(negation(converges(operation, s)) for s in (1, -1)), *more), plan
        )

    def has_no_value(self, operation: Term, plan: Plan = DIRECT) -> Known:
        return self.concluded(all_of(*(negation(converges(operation, sign)) for sign in (0, 1, -1))), plan)
