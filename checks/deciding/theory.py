"""What is known at each step of a theorem. It is trusted: the kernel takes these formulas for its hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import Any, Literal, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from checks.deciding.substitution import Slip, Substitution
from checks.deciding.suggestions import Suggestion, suggestion
from checks.deciding.translate import BARE_TRUTH_VALUE, General, Scope, Translation, require_finite_pieces
from checks.kernel.checking import derives
from checks.kernel.formulas import TRUE, all_of, every, implies
from checks.kernel.meaning import granted, has_total_functions
from checks.kernel.models import Formula, Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import ZERO, OutOfReach, Rejected, Term, applied_to, node, variable
from theorems import Apply, Cited, Every, ForAll, Have, Induction, Obtain, Some, Theorem
from theorems.classical import CONSEQUENCES
from theorems.proof.derivation import mentioned
from theorems.proof.steps import Step
from theorems.symbolic.convexity import differentiable, smooth
from theorems.symbolic.logic import AppliedPredicate, EveryInteger, Property
from theorems.symbolic.vectors import Gradient


class Origin(NamedTuple):
    """The position of an assumption or a step, or a citation of the harness's own."""

    kind: Literal["symbols", "assumption", "step", "consequence"]
    position: int = 0


@dataclass(frozen=True)
class Known:
    """A formula that has been read, where it comes from, and the author's name for it.

    `general` has the bound symbols of its statement, before any substitution.
    """

    formula: Term
    origin: Origin
    source: Any = None
    general: General | None = None


def quantified_form(step: ForAll | Induction) -> tuple[tuple[Any, ...], Any]:
    """The step's hypotheses and its statement, with an induction's index bound."""
    if isinstance(step, ForAll):
        return tuple(step.given), step.statement
    onward = sp.Ge(step.on, step.start, evaluate=False)
    return tuple(EveryInteger(step.on, each, onward) for each in step.given), EveryInteger(
        step.on, step.statement, onward
    )


def free_symbols(*expressions: Any) -> list[sp.Symbol]:
    """In a fixed order, without the arrays and entries that SymPy counts among them."""
    whole = sp.Tuple(*expressions)
    arrays = {array.label for array in whole.atoms(sp.IndexedBase)}
    return [symbol for symbol in sp.ordered(whole.free_symbols - arrays) if isinstance(symbol, sp.Symbol)]


def _functions(*expressions: Any) -> list[Any]:
    whole = sp.Tuple(*expressions)
    calls = sp.ordered(whole.atoms(AppliedUndef, AppliedPredicate))
    return list(dict.fromkeys([*(call.func for call in calls), *sp.ordered(whole.atoms(sp.IndexedBase))]))


class Theory:
    """A theorem's assumptions, and what its steps add to them one by one."""

    def __init__(
        self,
        assume: Sequence[Any],
        show: Sequence[Any],
        steps: Sequence[Step] = (),
        lemmas: Mapping[str, Theorem | None] | None = None,
        *,
        presumes_regularity: bool = False,
    ) -> None:
        self._lemmas, self._presumes_regularity = lemmas or {}, presumes_regularity
        constant = [*assume, *show, *(each for step in steps for each in mentioned(step))]
        general = [
            each for step in steps if isinstance(step, ForAll | Induction) for each in (step.statement, *step.given)
        ]
        # The first of a name is the theorem's own.
        self._namesakes = [each for part in constant for each in free_symbols(part)]
        self._namesakes += [each for part in (*constant, *general) for each in _functions(part)]
        self.translation = Translation(*constant, *general)
        generals = [self.translation.general(each, self.translation.top) for each in assume]
        self.assumptions = tuple(each.statement for each in generals)
        for each in self.assumptions:
            require_finite_pieces(each)
        self.goals = tuple(self.translation.general(each, self.translation.top) for each in show)
        self.constants = frozenset(self.translation.symbols.values()), frozenset(self.translation.functions.values())
        """The variables and the functions of the theorem itself."""
        self.on_trust: dict[int, Term] = {}
        """What each citation in the author's own symbols says, and each `Obtain`, by the position of its step."""
        self.has_unread_meanings = False
        """Whether a citation or an `Obtain` could not be read, which may have said what a later step's names mean."""
        self.invariants: list[Term] = []
        """The statements of the `Have`s so far."""
        self.hint = Suggestion()
        self._known = [
            Known(granted(each.statement), Origin("assumption", position), source, each)
            for position, (source, each) in enumerate(zip(assume, generals, strict=True))
        ]
        needs = [_domains(*pair) for pair in zip(assume, self.assumptions, strict=True)]
        self._plain = [each.formula for each, need in zip(self._known, needs, strict=True) if need is TRUE]
        """The assumptions from which the domains of the others, and of citations, may be derived."""
        self._require_domains(all_of(*needs))

    def _require_domains(self, domains: Term) -> None:
        """What is taken on trust is taken to be defined, so a gradient of log f would make f positive everywhere."""
        if domains is TRUE:
            return
        # The deriver brings SciPy, which a plain lemma need not wait for.
        from checks.deciding.derive.deriver import Deriver

        sequent = Sequent((), TRUE).to_show(domains, granted(node("and", *self.presumptions())), *self._plain)
        if (proof := Deriver().proof(sequent, effort=1)) is None:
            raise OutOfReach("what is assumed or cited has the gradient of a function that may lack a value somewhere")
        derives(sequent, proof)

    def known(self) -> list[Known]:
        """So far. Ask only once the goal has been translated, as its symbols and properties count too."""
        consequences = list(self._consequences())
        return [Known(granted(node("and", *self.presumptions())), Origin("symbols")), *self._known, *consequences]

    def presumptions(self) -> list[Term]:
        """What the symbols and functions assume."""
        regularity = self.translation.regularity if self._presumes_regularity else []
        return self.translation.assumptions + regularity

    def suggest(self, model: Mapping[Any, Any]) -> None:
        """Take an author's values for some constants and functions as a hint."""
        statements = [*self.presumptions(), *self.assumptions, *(goal.statement for goal in self.goals)]
        self.hint = suggestion(model, self.translation, statements)

    def learn(self, position: int, step: Step, *, is_established: bool) -> None:
        """Take a step's word. One that cannot be read, or is of another kind, makes nothing known."""
        try:
            said = self.said_by(position, step)
        except (Rejected, Slip):
            self.has_unread_meanings |= isinstance(step, Obtain | Cited)
            return
        if is_established:
            self._known += said

    def said_by(self, position: int, step: Step) -> list[Known]:
        said = list(self._formulas(position, step))
        if self.translation.has_truth_values:
            self.translation.has_truth_values = False
            raise Slip(BARE_TRUTH_VALUE)
        return [Known(formula, Origin("step", position), step, general) for formula, general in said]

    def _formulas(self, position: int, step: Step) -> Iterator[tuple[Term, General | None]]:
        translation = self.translation
        if isinstance(step, Obtain):
            self.require_new(step)
            named = (translation.statement(each) for each in (*step.statement.when, step.statement.statement))
            self.on_trust[position] = node("and", *named)
            yield granted(self.on_trust[position]), None
        elif isinstance(step, Apply):
            yield from self.instance(self.lemma(step), step)[1]
        elif isinstance(step, Cited) and step.statement is not None and step.where:
            yield from self.instance(Theorem([], step.statement), step)[1]
        elif isinstance(step, Have | Cited) and step.statement is not None:
            general = translation.general(step.statement, translation.top)
            if isinstance(step, Cited):
                require_finite_pieces(general.statement)
                self._require_domains(_domains(step.statement, general.statement))
                self.on_trust[position] = general.statement
            else:
                self.invariants.append(general.statement)
            yield granted(general.statement), general
        elif isinstance(step, ForAll | Induction):
            yield from self._implication(*quantified_form(step))

    def _implication(self, given: Sequence[Any], statement: Any) -> Iterator[tuple[Term, General]]:
        """For all values of its symbols; and again with those that are the theorem's constants left as they are."""
        alone = Translation(statement, *given)
        for each in (statement, *given):
            alone.statement(each)
        if alone.regularity:
            return
        symbols = free_symbols(statement, *given)
        for bound in dict.fromkeys([tuple(symbols), tuple(x for x in symbols if x not in self.translation.symbols)]):
            general = self.translation.general(Every(bound, statement, given), self.translation.top)
            yield granted(general.statement), general

    def require_new(self, step: Obtain) -> None:
        if not isinstance(step.statement, Some):
            raise Slip("Obtain takes a Some(...), whose bound symbols it names.")
        taken = {symbol.name for symbol in self.translation.symbols}
        if old := [symbol for symbol in step.statement.bound if symbol.name in taken]:
            raise Slip(
                f"{old[0]} is already a constant of the theorem or of an earlier step, so it cannot be obtained."
            )

    def lemma(self, step: Apply) -> Theorem:
        if (theorem := self._lemmas.get(step.claim_id)) is None:
            raise Slip(f"{step.claim_id} has no formal theorem, so it cannot be applied.")
        return theorem

    def instance(self, theorem: Theorem, step: Apply | Cited) -> tuple[dict[str, Term], list[tuple[Term, General]]]:
        """What must be derived here, each by its description, for another theorem's conclusions to hold here.

        Nothing is derived for a citation, so there those premises are conditions of the conclusions.
        """
        variables, conditions, scope = self.translation.ranging(
            Every(step.every, sp.true, step.when), self.translation.top
        )

        def throughout(formula: Term) -> Term:
            formula = implies(granted(node("and", *conditions)), formula)
            return reduce(lambda inner, x: every(x, inner), reversed(variables), formula)

        theirs = Translation(*theorem.assume, *theorem.show, apart_from=self.translation)
        assumptions = {f"Its assumption {each}": theirs.statement(each) for each in theorem.assume}
        conclusions = [theirs.general(each, theirs.top) for each in theorem.show]
        if theirs.has_truth_values:
            raise Slip(BARE_TRUTH_VALUE)
        for each in conclusions if isinstance(step, Cited) else ():
            require_finite_pieces(each.statement)
        statements = [*theirs.assumptions, *assumptions.values(), *(each.statement for each in conclusions)]
        namesakes = [*step.every, *self._namesakes]
        model = Substitution(self.translation, scope, step.where, namesakes).model(theirs, statements)
        for named, depth in theirs.properties.items():
            arguments = [_within(model, each) for each in named[1:]]
            # A property of point masses cannot be stated, so it has no consequences to cite.
            if list(map(_is_a_measure, arguments)) == list(map(_is_a_measure, named[1:])):
                self.translation.properties.setdefault((named[0], *arguments), depth + len(scope.ranges))

        def here(statement: Term) -> Term:
            return model.with_functions(model.with_values(granted(statement)))

        premises = {"That each value in `where` is defined": model.is_defined()}
        premises["What its symbols and functions assume"] = here(node("and", *theirs.assumptions))
        premises |= {description: here(each) for description, each in assumptions.items()}
        provided = all_of(*premises.values()) if isinstance(step, Cited) else TRUE
        if isinstance(step, Cited):
            domains = all_of(*map(_domains, theorem.show, (each.statement for each in conclusions)))
            domains = model.with_functions(model.with_values(domains))
            self._require_domains(throughout(implies(provided, domains)))
        said = []
        for each in conclusions:
            shape = General((*variables, *each.variables), conditions, model.with_values(each.body), scope)
            said.append((throughout(implies(provided, here(each.statement))), shape))
        return {description: throughout(premise) for description, premise in premises.items()}, said

    def _consequences(self) -> Iterator[Known]:
        """Each textbook consequence, at the arguments of the properties that have occurred."""
        occurrences = dict(self.translation.properties)
        for position, citation in enumerate(CONSEQUENCES):
            premises = sp.And.make_args(citation.statement.args[0])  # type: ignore[union-attr]
            choices = ([named for named in occurrences if named[0] is type(premise)] for premise in premises)
            for chosen in product(*choices):
                if (meanings := _placeholders(premises, chosen)) is not None:
                    scope = Scope(meanings, (TRUE,) * max(occurrences[named] for named in chosen))
                    general = self.translation.general(citation.statement, scope)
                    # A premise may hold of a point that has no value, if its function ignores the point.
                    values = (value for key, value in meanings.items() if isinstance(key, sp.Symbol))
                    have_values = (node("=", value, value) for value in values)
                    formula = granted(replace(general, premises=(*general.premises, *have_values)).statement)
                    for x in sorted(formula.free - set(self.translation.symbols.values()), key=lambda x: x.data):
                        formula = every(x, formula)
                    yield Known(formula, Origin("consequence", position), citation)
        self.translation.properties = occurrences


def _domains(typed: Any, statement: Term) -> Term:
    """What must be known before a statement is trusted."""
    return has_total_functions(statement) if _has_a_local_gradient(typed) else TRUE


def _has_a_local_gradient(typed: Any) -> bool:
    """As typed, or in the definition of a property. `differentiable` and `smooth` themselves speak of every point."""
    is_opened = isinstance(typed, Property) and not isinstance(typed, differentiable | smooth)
    inside = (*typed.args, typed.definition) if is_opened else typed.args
    return isinstance(typed, Gradient) or any(map(_has_a_local_gradient, inside))


def _within(model: Model, argument: Term | Formula) -> Term | Formula:
    """An argument of another theorem's property, in our terms."""
    if isinstance(argument, Formula):
        return argument._replace(body=model.interpreted(model.with_values(argument.body)))
    return model.interpreted(model.with_values(argument))


def _is_a_measure(argument: Term | Formula) -> bool:
    return isinstance(argument, Term) and argument.op == "measured" and argument.args[0] is ZERO


def _placeholders(premises: Sequence[Any], chosen: Sequence[tuple[Any, ...]]) -> dict[Any, Any] | None:
    """What each symbol and function of the premises stands for, if they agree on it."""
    meanings: dict[Any, Any] = {}
    for premise, (_, *arguments) in zip(premises, chosen, strict=True):
        for placeholder, argument in zip(premise.args, arguments, strict=True):
            key = placeholder.expr.func if isinstance(placeholder, sp.Lambda) else placeholder
            if _alike(meanings.setdefault(key, argument)) is not _alike(argument):
                return None
    return meanings


def _alike(argument: Term | Formula) -> Term:
    """The same term for two functions that differ only in the names of their parameters."""
    if isinstance(argument, Term):
        return argument
    names = tuple(variable(f"\N{NULL}parameter {at}", x.sort) for at, x in enumerate(argument.parameters))
    return applied_to(*argument, names)
