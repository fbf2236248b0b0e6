"""How an author says that a statement is to be derived: by induction, from certain facts, or with a witness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy as sp

from checks.deciding.derive.chaining.search import restated
from checks.deciding.derive.deriver import Deriver
from checks.deciding.derive.structure import assuming_premises, with_witness
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, by, cases, have, keeping, using
from checks.deciding.shapes import gap, rational_value
from checks.deciding.solving import simplified
from checks.deciding.substitution import Slip
from checks.deciding.term_text import Writer
from checks.deciding.theory import Known, Theory
from checks.deciding.translate import General, Translation, fitted, name_of, sort_of
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, all_of, at_most, conjuncts, every, folded, implies
from checks.kernel.meaning import asserted, defined, granted
from checks.kernel.rules import Sequent
from checks.kernel.table import floor
from checks.kernel.terms import INTEGER, VECTOR, Term, apply, instance, number, outer_parts, replaced
from theorems import Every, Have, Some
from theorems.symbolic.logic import Property, Specialised


class Instance(NamedTuple):
    """A known formula at these values. Of the author's `values`, it has variables only for those that are `kept`."""

    formula: Term
    values: tuple[Term, ...]
    kept: tuple[bool, ...]


class Attempt(NamedTuple):
    """Of one that failed, `left` is the sequent on which it did, and `step` the index and formula of an induction."""

    proof: Proof | None
    obstacle: str = ""
    left: Sequent | None = None
    step: tuple[Term, Term] | None = None


@dataclass(frozen=True)
class Argument:
    """`index` is that of an induction. If the goal does not bind it, `general` is the goal for all its values."""

    goal: General
    index: Term | None = None
    general: General | None = None
    instances: tuple[Instance, ...] = ()
    witness: tuple[Term, ...] = ()

    def __hash__(self) -> int:
        return hash(self.goal.statement)

    @staticmethod
    def of(step: Have, translation: Translation) -> "Argument":
        goal = translation.general(step.statement, translation.top)
        argument = Argument(goal, witness=_witness(step, goal, translation))
        if step.induction is None:
            return argument
        if sort_of(step.induction) != INTEGER:
            raise Slip(f"Induction is over the integers: make {step.induction} with integer=True.")
        if step.induction in goal.scope.meanings:
            return replace(argument, index=goal.scope.meanings[step.induction])
        general = translation.general(Every(step.induction, step.statement), translation.top)
        return replace(argument, index=translation.term(step.induction), general=general)

    def tried(self, hypotheses: Sequent, deriver: Deriver, *, effort: int) -> Attempt:
        sequent = hypotheses.to_show(asserted(self.goal.statement))
        if not effort and sequent.goal not in sequent.hypotheses and (proof := restated(sequent)):
            return Attempt(proof)
        if self.general is not None:
            inner = replace(self, goal=self.general, index=self.general.variables[0], general=None)
            inner = replace(inner, instances=tuple(_moved(each, {self.index: inner.index}) for each in self.instances))
            if (attempt := inner.tried(hypotheses, deriver, effort=effort)).proof is None:
                return attempt
            return Attempt(
                deriver.proof(sequent, have(asserted(self.general.statement), attempt.proof, OPEN), effort=1),
                _UNDERIVED,
            )
        if self.index is not None:
            return self._by_induction(sequent, self.index, deriver, effort)
        # An induction that the author did not ask for is quicker to try than a deep search.
        for index in (x for x in self.goal.variables if effort and x.sort == INTEGER):
            if (attempt := self._by_induction(sequent, index, deriver, 0)).proof:
                return attempt
        plan = _introducing(self.goal.variables, folded(asserted(self.goal.body)), self._from_the_facts([{}]))
        if proof := deriver.proof(sequent, plan, effort=effort):
            return Attempt(proof)
        return Attempt(None, self._obstacle(sequent) if effort else "", sequent)

    def _from_the_facts(self, places: Sequence[Mapping[Term, Term]]) -> Plan:
        """With the goal's premises and the author's instances, each taken at these values of the index."""
        instances = dict.fromkeys(_moved(each, place) for place in places for each in self.instances)
        general = {each.formula for each in instances}
        plan: Plan = with_witness([replaced(x, places[0]) for x in self.witness]) if self.witness else OPEN
        first = {_moved(each, places[0]) for each in self.instances}
        plan = have(all_of(*(defined(value) for each in first for value in each.values)), OPEN, plan)
        plan = keeping(lambda each: each not in general, plan)
        for formula, values, kept in instances:
            plan = by(
                "instantiate", formula, *(x for x, is_kept in zip(values, kept, strict=False) if is_kept), then=plan
            )
        return assuming_premises(plan) if self.goal.premises else plan

    def _by_induction(self, sequent: Sequent, k: Term, deriver: Deriver, effort: int) -> Attempt:
        if (start := _start(self.goal, k)) is None:
            return Attempt(
                None, f"Nothing bounds {name_of(k)} below, so the induction has no start. Give it one in `when`."
            )
        body = folded(asserted(self.goal.body))
        others = [x for x in self.goal.variables if x is not k and x not in start.free]
        formula = body
        for x in reversed(others):
            formula = every(x, formula)
        base, following = (folded(replaced(formula, {k: place})) for place in (start, k + 1))
        step = folded(every(k, implies(all_of(at_most(start, k), formula), following)))
        at_the_start = folded(replaced(body, {k: start}))
        base_plan = _introducing(others, at_the_start, self._from_the_facts([{k: start}, {k: start - 1}]))
        if (base_proof := deriver.proof(sequent.to_show(base), base_plan, effort=effort)) is None:
            obstacle = f"The base, {name_of(k)} = {Writer(start).text(start)}, was not derived."
            return Attempt(None, obstacle, sequent.to_show(base))
        onward = _introducing(others, body, self._from_the_facts([{}]))
        stepped = _introducing([k], formula, _from_the_hypothesis(formula, following, at_most(start, k), onward))
        if (step_proof := deriver.proof(sequent.to_show(step), stepped, effort=effort)) is None:
            obstacle = f"The step from {name_of(k)} to {name_of(k)} + 1 was not derived."
            return Attempt(None, obstacle, sequent.to_show(step), (k, all_of(at_most(start, k), formula)))
        conclusion = folded(every(k, implies(at_most(start, k), formula)))
        at_the_others = by("instantiate", formula, *(x for x in others if x in body.free), then=DIRECT)
        from_the_start = have(formula, DIRECT, at_the_others)
        counters = [k] if conclusion.op == "every" else []
        taken = by("instantiate", conclusion, *counters, then=from_the_start)
        concluded = keeping(
            conjuncts(conclusion).__contains__,
            cases(at_most(start, k), taken, assuming_premises(have(FALSE, DIRECT, DIRECT))),
        )
        plan = have(
            base,
            base_proof,
            have(step, step_proof, using("induction", k, formula, start, premise=DIRECT, then=concluded)),
        )
        return Attempt(deriver.proof(sequent, _introducing(self.goal.variables, body, plan), effort=0), _UNDERIVED)

    def _obstacle(self, sequent: Sequent) -> str:
        """That a part may have no value, if so."""
        deriver = Deriver()
        conclusion, within = self.goal.conclusion, sequent.assuming(*map(granted, self.goal.premises))
        is_plain = conclusion.op in ("<", "<=", "=", "!=")
        for part in (each for each in outer_parts(*conclusion.args) if is_plain and each.sort <= VECTOR):
            if any(each.op == "if" for each in outer_parts(conclusion)):
                break
            if not deriver.proof(within.to_show(folded(defined(part))), effort=0):
                text = Writer(*within.formulas).text(part)
                hint = ": the function is not known to be differentiable there" if part.op == "gradient" else ""
                return f"{text} was not shown to be defined{hint}."
        return _UNDERIVED


_UNDERIVED = "It was not derived from what is known, and no counter-model was found."


def _from_the_hypothesis(formula: Term, following: Term, onward: Term, then: Plan) -> Plan:
    """The goal says that the statement at the next index follows from `onward` and the statement at this one."""
    return cases(onward, cases(formula, have(following, then, DIRECT), DIRECT), DIRECT)


def _moved(each: Instance, values: Mapping[Any, Any]) -> Instance:
    return each._replace(values=tuple(replaced(value, values) for value in each.values))


def _introducing(variables: Sequence[Term], body: Term, then: Plan) -> Plan:
    """The goal is the body for all values of those variables that occur in it."""
    for x in (x for x in reversed(variables) if x in body.free):
        then = _if_general(x, then)
    return then


def _if_general(x: Term, then: Plan) -> Plan:
    return lambda sequent: (
        by("introduce", x, then=then) if sequent.goal.op == "every" and sequent.goal.data.sort == x.sort else then
    )


def _lower_bounds(goal: General, k: Term) -> Iterator[Term]:
    for premise in (part for each in goal.premises for part in conjuncts(granted(each))):
        if premise.op in ("<", "<=") and premise.args[0].sort != VECTOR and k in premise.free:
            at_zero, at_one = (simplified(replaced(gap(premise), {k: number(place)})) for place in (0, 1))
            slope = rational_value(at_one - at_zero)
            if slope and slope > 0 and rational_value(gap(premise) - at_zero - slope * k) == 0:
                bound = simplified(-at_zero / slope)
                if bound.sort == INTEGER:
                    yield simplified(bound + int(premise.op == "<"))
                else:
                    yield (
                        simplified(floor(bound) + 1)
                        if premise.op == "<" or bound.op == "number"
                        else apply("ceiling", bound)
                    )


def _start(goal: General, k: Term) -> Term | None:
    """The least integer that the premises allow. A bound that holds no other bound variable is preferred."""
    bounds = list(_lower_bounds(goal, k))
    fixed = [bound for bound in bounds if bound.free.isdisjoint(goal.variables)] or bounds
    return max(fixed, key=lambda bound: (bound.op != "number", bound.data if bound.op == "number" else 0), default=None)


def _witness(step: Have, goal: General, translation: Translation) -> tuple[Term, ...]:
    inner = step.statement
    while isinstance(inner, Every | sp.Implies | Property):
        inner = inner.definition if isinstance(inner, Property) else inner.args[1]
    if step.witness and not (isinstance(inner, Some) and len(inner.bound) == len(step.witness)):
        raise Slip("`witness` must give one value for each symbol that the statement's Some binds.")
    pairs = zip(inner.bound, step.witness, strict=True) if step.witness else ()
    return tuple(fitted(translation.term(value, goal.scope), sort_of(symbol), value) for symbol, value in pairs)


def explicit_facts(step: Have, argument: Argument, theory: Theory) -> tuple[list[Known], tuple[Instance, ...]]:
    """What `by` lists, beside what the symbols assume and the textbook consequences; and its instances."""
    translation, scope = theory.translation, argument.goal.scope
    named = [each.general if isinstance(each, Specialised) else each for each in step.by]
    generals = [translation.general(each, translation.top) if isinstance(each, sp.Basic) else None for each in named]
    values = [[translation.term(x, scope) for x in getattr(each, "values", ())] for each in step.by]
    known = theory.known()
    kept = [each for each in known if each.origin.kind in ("symbols", "consequence")]
    instances, whole = [], []
    for listed, source, general, its_values in zip(step.by, named, generals, values, strict=True):
        found = _known_as(source, general, known)
        kept += found
        if not isinstance(listed, Specialised):
            whole += found
        else:
            instances += [_instance(found[0], its_values, listed)]
    stated = {part for each in whole for part in conjuncts(each.formula)}
    return kept, tuple(each for each in instances if each.formula not in stated)


def _known_as(source: Any, general: General | None, known: Sequence[Known]) -> list[Known]:
    if found := [
        each
        for each in known
        if each.origin.kind != "consequence" and type(each.source) is type(source) and each.source == source
    ]:
        return found
    if found := [each for each in known if each.origin.kind == "consequence" and each.source is source]:
        return found
    if general is not None:
        owners = [
            next(
                (replace(each, formula=part, general=general) for each in known if part in conjuncts(each.formula)),
                None,
            )
            for part in conjuncts(granted(general.statement))
        ]
        if all(owners) and owners:
            return [each for each in owners if each]
    name = f"the step “{source.title}”" if hasattr(source, "title") and not isinstance(source, str) else str(source)
    raise Slip(
        f"`by` names {name}, which is not known here: it is no assumption, and no earlier step that is verified."
    )


def _instance(known: Known, values: Sequence[Term], listed: Specialised) -> Instance:
    variables = known.general.variables if known.general else ()
    if known.general is None or len(values) > len(variables):
        raise Slip(f"`by` gives {len(values)} value(s) to a fact that binds {len(variables)} symbol(s).")
    values = [
        fitted(value, x.sort, f"In `by`, {typed}")
        for value, x, typed in zip(values, variables, listed.values, strict=False)
    ]
    body, formula, kept = granted(known.general.body), known.formula, []
    for x, value in zip(variables, values, strict=False):
        # What stands behind a condition is left to the matching.
        if x in body.free and (formula.op != "every" or formula.data.sort != x.sort):
            break
        kept.append(x in body.free)
        formula = instance(formula, value) if x in body.free else formula
    return Instance(known.formula, tuple(values), tuple(kept))
