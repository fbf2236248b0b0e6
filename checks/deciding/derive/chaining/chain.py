"""Reasoning forwards: instances, the conclusions of implications, and names for what exists."""

from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from math import prod

from checks.deciding.derive.chaining.candidates import as_a_rule, is_like_the_goal, pools_for, taken_at
from checks.deciding.derive.chaining.ground import Method, by_z3, is_a_sign
from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.structure import is_existential
from checks.deciding.prove.direct import by_logic
from checks.deciding.prove.plans import (
    DIRECT,
    Plan,
    by,
    cases,
    have,
    keeping,
    rewriting,
    using,
)
from checks.deciding.shapes import rational_value, totals_in
from checks.kernel.checking import Proof, premises_of
from checks.kernel.formulas import (
    any_of,
    body_of,
    equal,
    folded,
    is_finite_range,
    negation,
)
from checks.kernel.operators import over
from checks.kernel.rules import Sequent, cited
from checks.kernel.terms import (
    Term,
    fresh,
    instance,
    node,
    outer_parts,
    parts,
)

MOST_INSTANCES = 36
"""Of one fact. With more, what occurs is no guide, and it is left alone."""


def gives_an_example(formula: Term) -> bool:
    """Whether its conclusion says that something exists."""
    if formula.op in ("every", "or") and formula.args:
        return gives_an_example(formula.args[-1])
    return any(map(gives_an_example, formula.args)) if formula.op == "and" else is_existential(formula)


class Chain:
    """A sequent that gains hypotheses, and the way to it from the first."""

    def __init__(self, sequent: Sequent) -> None:
        self.sequent = sequent
        self._links: list[Callable[..., Plan]] = []
        self.examples: dict[Term, Term] = {}
        """What is known of each."""
        self._taken: set[tuple[Term, ...]] = set()
        if any(self._is_closed(each) and sequent.goal in each.args for each in sequent.hypotheses):
            self._links.append(partial(_by_contradiction, sequent.goal))
            self.sequent = sequent.assuming(negation(sequent.goal))

    def leading_to(self, plan: Plan) -> Plan:
        for link in reversed(self._links):
            plan = link(then=plan)
        return plan

    def unrelated_to(self, values: tuple[Term, ...]) -> set[Term]:
        """The examples that neither occur in the values nor went into naming them."""
        related = {x for value in values for x in value.free}
        for x, known in reversed(self.examples.items()):
            related |= known.free if x in related else set()
        return set(self.examples) - related

    def take_instances(self, *, only_of_the_goal: bool = False) -> None:
        before = self.sequent
        for formula in (each for each in before.hypotheses if each.op == "every"):
            if only_of_the_goal and not is_like_the_goal(as_a_rule(formula), before.goal):
                continue
            if is_existential(before.goal) and not gives_an_example(formula):
                continue  # The arguments that it is needed at turn up only with the witness.
            pools = pools_for(as_a_rule(formula), before).values()
            for values in product(*pools) if prod(map(len, pools)) <= MOST_INSTANCES else ():
                if (formula, *values) not in self._taken:
                    self._taken.add((formula, *values))
                    self._links.append(partial(by, "instantiate", formula, *values))
                    self.sequent = self.sequent.assuming(taken_at(formula, values))

    def clear_denominators(self) -> None:
        """That a sum's terms are defined is said with a quantifier, which goes once the denominators are not zero."""
        general = (x for x in outer_parts(*self.sequent.hypotheses) if x.op == "every")
        within = (x for x in parts(*general) if x.op == "!=" and not x.loose and is_a_sign(x))
        proofs = {x: proof for x in within if (proof := by_z3(self.sequent.to_show(x), is_hasty=True))}
        for formula, proof in proofs.items():
            self._links.append(partial(have, formula, proof))
        if proofs:
            self._links.append(partial(by, "propagate"))
            (self.sequent,) = premises_of(self.sequent.assuming(*proofs), "propagate", ())

    def split_sums(self) -> None:
        """A sum that is one term longer than another is that one and its last term."""
        sums = totals_in(*(each for each in self.sequent.formulas if not is_quantified(each)))
        for longer, shorter in permutations((each for each in sums if each.op == "sum" and is_finite_range(each)), 2):
            if longer.args[:2] != shorter.args[:2] or rational_value(longer.args[2] - shorter.args[2]) != 1:
                continue
            citation = ("split_range", longer, shorter.args[2])
            last = instance(longer, longer.args[2])
            equation = equal(longer, shorter + last)
            if equation in self.sequent.hypotheses:
                continue
            if proof := by_z3(self.sequent.to_show(folded(cited(citation).premise)), is_hasty=True):
                written_out = node("=", over(longer, shorter.args[2] + 1, longer.args[2]), last)
                by_the_lemma = using(
                    *citation, premise=proof, then=rewriting([written_out], keeping(is_a_sign, DIRECT), DIRECT)
                )
                self._links.append(partial(have, equation, by_the_lemma))
                self.sequent = self.sequent.assuming(equation)

    def draw_conclusions(self, prove: Method) -> bool:
        """Open the implications that hold a quantifier, as z3 cannot."""
        before = self.sequent
        while (clause := next(filter(self._is_closed, self.sequent.hypotheses), None)) is not None:
            self._taken.add((clause,))
            if by_logic(self.sequent):
                break
            self._detach(clause, prove)
        self._taken -= {(each,) for each in self.sequent.hypotheses}
        self._name_examples()
        return self.sequent != before

    def _is_closed(self, formula: Term) -> bool:
        return formula.op == "or" and is_quantified(formula) and (formula,) not in self._taken

    def _detach(self, clause: Term, prove: Method) -> None:
        *conditions, conclusion = clause.args
        if not is_quantified(conclusion):
            conditions, conclusion = (
                list(filter(is_quantified, conditions)),
                any_of(*(each for each in clause.args if not is_quantified(each))),
            )
        closed = tuple(each for each in self.sequent.hypotheses if each.op == "or" and is_quantified(each))
        others = tuple(each for each in self.sequent.hypotheses if each not in closed)
        proofs = {}
        for premise in map(negation, sorted(conditions, key=is_quantified)):
            if (proof := prove(Sequent(others, premise))) is None:
                return
            proofs[premise] = Proof("forget", closed, (proof,))
        plan: Plan = Proof("logic")
        for premise, proof in proofs.items():
            plan = have(premise, keeping(self.sequent.hypotheses.__contains__, proof), plan)
        self._links.append(partial(have, conclusion, plan))
        self.sequent = self.sequent.assuming(conclusion)
        self._forget(clause)

    def _name_examples(self) -> None:
        while (said := next(filter(is_existential, self.sequent.hypotheses), None)) is not None:
            if by_logic(self.sequent):
                return
            nothing = said.args[0]
            x = fresh(nothing.data.sort, *self.sequent.formulas)
            named = self.sequent.assuming(negation(folded(body_of(nothing, x))))
            self._links.append(partial(_naming, nothing, x, named))
            self.sequent = named
            self.examples[x] = body_of(nothing, x)
            self._forget(said)

    def _forget(self, spent: Term) -> None:
        self._links.append(partial(by, "forget", spent))
        self.sequent = Sequent(tuple(each for each in self.sequent.hypotheses if each is not spent), self.sequent.goal)


def _by_contradiction(goal: Term, then: Plan) -> Plan:
    return cases(goal, DIRECT, then)


def _naming(nothing: Term, x: Term, named: Sequent, then: Plan) -> Plan:
    """If the goal failed, no x could be an example."""
    shown = have(named.goal, keeping(named.hypotheses.__contains__, then), DIRECT)
    each_fails = by("introduce", x, then=cases(folded(body_of(nothing, x)), DIRECT, shown))
    return cases(named.goal, DIRECT, have(nothing, each_fails, DIRECT))
