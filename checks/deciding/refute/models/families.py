"""A family of models: templates for some functions, the assumptions' own rules for the rest, and their parameters."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from checks.deciding.refute.models import templates
from checks.deciding.refute.models.coordinates import Coordinates, Masses, Numbers, subscript, vector
from checks.deciding.refute.models.equations import solution
from checks.deciding.refute.models.questions import Choices, Question
from checks.deciding.refute.models.rules import Kind, Rule, shifted
from checks.deciding.refute.models.slopes import slope
from checks.deciding.shapes import gap, other_side, rational_value
from checks.deciding.translate import name_of
from checks.kernel.formulas import TRUE, all_of, at_most, below, choice, conjuncts, equal, negation
from checks.kernel.meaning import asserted, presumed
from checks.kernel.models import Formula, Measure, Model, Recursion
from checks.kernel.table import floor
from checks.kernel.terms import (
    INTEGER,
    REAL,
    VECTOR,
    OutOfReach,
    Sort,
    Term,
    Unknown,
    node,
    number,
    parts,
    replaced,
    transformed,
    variable,
)

INDEX = variable("k\N{NULL}index", INTEGER)
STEPS_UNROLLED = 3
LATEST_START = 30


class Parameter(NamedTuple):
    """Its value in a degenerate model, in one with typical functions and all points at 0, and in a typical one."""

    degenerate: float
    at_rest: float
    typical: float


class Family(Coordinates):
    """Each sequence of its `recursions` is one coordinate of a sequence of the statement."""

    def __init__(self, question: Question, choices: Choices) -> None:
        super().__init__(choices.dimension)
        self.question, self._choices = question, choices
        self._templates = dict(zip(question.functions, choices.templates, strict=True))
        self.parameters: dict[Term, Parameter] = {}
        self._formulas: dict[Unknown, tuple[Numbers, Numbers]] = {}
        self._masses: dict[str, Masses] = {}
        self._later: dict[Unknown, tuple[int, Term]] = {}
        self._first: dict[tuple[Unknown, int], Term] = {}
        for x in question.constants:
            if x not in question.hint.values:
                self.parameters |= dict.fromkeys(
                    self.components(x), Parameter(0, 0, 1) if x.sort == VECTOR else Parameter(1, 1, 1)
                )
        for function in question.functions:
            self.formula(function)
        self.recursions = self._recursions()
        self.assumptions = conjuncts(all_of(*(self.one(asserted(each)) for each in question.statement.given)))
        self.failure = self.one(negation(presumed(question.statement.conclusion)))
        for measure, parameters in question.measures.items():
            self.masses(measure, self.flat(parameters))

    def _new(self, typical: float, *, sort: Sort = REAL, is_weight: bool = False, is_point: bool = False) -> Term:
        parameter = variable(f"\N{NULL}parameter {len(self.parameters):04}", sort)
        typical = round(typical) if sort == INTEGER else typical
        self.parameters[parameter] = Parameter(typical if is_weight else 0, 0 if is_point else typical, typical)
        return parameter

    def constant(self, x: Term) -> Numbers | None:
        hinted = self.question.hint.values.get(x)
        return None if hinted is None else self.of(hinted)

    def call(self, function: Unknown, arguments: Numbers) -> Term:
        call = super().call(function, arguments)
        if function in self._later and call.args[0].op == "number" and call.args[0].data < self._later[function][0]:
            return self._first_value(function, int(call.args[0].data))
        return call

    def _first_value(self, sequence: Unknown, index: int) -> Term:
        if (sequence, index) not in self._first:
            self._first[sequence, index] = self._new(1, sort=sequence.sort, is_point=True)
        return self._first[sequence, index]

    def masses(self, measure: str, arguments: Numbers) -> Masses:
        if (hinted := self.question.hint.measures.get(measure)) is not None:
            at = partial(self.at, parameters=self.flat(hinted.parameters), arguments=arguments)
            if hinted.name:
                return self.masses(hinted.name, at(self.flat(hinted.arguments)))
            return [(at(self.of(weight))[0], at(self.of(point))) for weight, point in hinted.masses]
        if measure not in self.question.measures:
            return super().masses(measure, arguments)
        if measure not in self._masses:
            count = self._choices.masses[list(self.question.measures).index(measure)]
            self._masses[measure] = templates.masses(
                count, self.dimension, self._new, partial(self._new, is_weight=True)
            )
        return self._masses[measure]

    def formula(self, function: Unknown) -> tuple[Numbers, Numbers] | None:
        if function not in self._formulas and function in self.question.functions:
            parameters = self.question.functions[function].parameters
            if (hinted := self.question.hint.functions.get(function)) is not None:
                body = self.of(replaced(hinted.body, dict(zip(hinted.parameters, parameters, strict=True))))
                self._define(function, self.flat(parameters), body)
            elif rules := [rule for rule in self._choices.rules if rule.owner == function]:
                self._follow(function, rules)
            else:
                self._define(function, self.flat(parameters), self._template(function))
        return self._formulas.get(function)

    def _define(self, function: Unknown, parameters: Numbers, body: Numbers) -> None:
        self._formulas[function] = parameters, body
        self._known.clear()

    def _size(self, function: Unknown) -> int:
        return self.dimension if function.sort == VECTOR else 1

    def _template(self, function: Unknown) -> Numbers:
        parameters, indices, _ = self.question.functions[function]
        others = self.flat([x for x in parameters if x not in indices])
        new = partial(self._new, sort=min(function.sort, REAL))
        return self._templates[function].body(indices, others, self._size(function), new)

    def _follow(self, function: Unknown, rules: Sequence[Rule]) -> None:
        """While its rules are solved, each coordinate of the function is an unknown of its own."""
        parameters, sort = self.flat(self.question.functions[function].parameters), min(function.sort, REAL)
        unknowns = [
            Unknown(f"{function.name}[{at}]", sort, (0,) * len(parameters)) for at in range(self._size(function))
        ]
        self._define(function, parameters, tuple(node("call", *parameters, data=each) for each in unknowns))
        try:
            pieces = [self._piece(rule) for rule in rules]
            calls = {part.data for _, values in pieces for part in parts(*values) if part.op == "call"}
            is_recursive = not calls.isdisjoint(unknowns)
            general = next((at for at, rule in enumerate(rules) if rule.is_general), 0)
            _, start, offset = self._range(rules[general])
            if len(parameters) == 1 and start is not None and calls and offset > 0:
                is_recursive = True
            if is_recursive and not (self._choices.unrolled and len(parameters) > 1):
                self._recur(function, unknowns, rules[general], pieces)
                return
            body = self._pieced(function, rules, pieces, unknowns, STEPS_UNROLLED if is_recursive else 1)
        except OutOfReach:
            body = self._template(function)
        for unknown, value in zip(unknowns, body, strict=True):
            self._define(unknown, parameters, (value,))

    def solved(self, rule: Rule, unknowns: Numbers) -> Numbers:
        """The coordinates of the rule's target, which are these calls or parameters."""
        comparison = rule.clause.comparison
        names = {each: variable(f"\N{NULL}unknown {at}") for at, each in enumerate(unknowns)}
        region = TRUE
        if rule.moving is not None and rule.touching is not None:
            moving, point = self.of(rule.moving), self.of(rule.touching)
            terms = self.at(tuple(slope(self.one(gap(comparison)), x) for x in moving), moving, point)
            if rule.touching is rule.target:
                guards = all_of(*(asserted(each) for each in rule.clause.guards if rule.moving in each.free))
                (region,) = self.at(self.of(guards), moving, tuple(names.values()))
        elif comparison.op != "=":
            terms = (self.one(gap(comparison)) - self._new(1 if comparison.op == "<" else 0, is_weight=True),)
        else:
            if rule.kind == Kind.EXPLICIT:
                values = self.of(other_side(comparison, rule.target))
                if {*unknowns}.isdisjoint(parts(*values)):
                    return values
            terms = self.of(gap(comparison))
        return solution([replaced(each, names) for each in terms], tuple(names.values()), region)

    def _piece(self, rule: Rule) -> tuple[Term, Numbers]:
        """Where the rule applies, and the value there, in the function's parameters."""
        values = self.solved(rule, self.of(rule.target))
        conditions: list[Term] = []
        theirs: list[Term] = []
        ours: list[Term] = []
        for parameter, argument in zip(
            self.question.functions[rule.target.data].parameters, rule.target.args, strict=True
        ):
            if place := shifted(argument, rule.clause.variables):
                theirs += self.of(place[0])
                whole = floor(parameter) if place[0].sort < parameter.sort else parameter
                ours += self.of(whole - place[1] if place[1] else whole)
            else:
                conditions.append(equal(parameter, self.one(argument)))
        if rule.may_err and (indices := self.question.functions[rule.target.data].indices):
            conditions.append(at_most(self._new(1, sort=INTEGER), indices[0]))
        own = set(rule.clause.variables) - rule.target.free
        conditions += [self.one(asserted(each)) for each in rule.clause.guards if each.free.isdisjoint(own)]
        holds, *numbers = self.at((all_of(*conditions), *values), tuple(theirs), tuple(ours))
        return holds, tuple(numbers)

    def _range(self, rule: Rule) -> tuple[int | None, int | None, int]:
        """The position of the index among the target's arguments, its least value if it has one, and its offset."""
        places = [(at, shifted(x, rule.clause.variables)) for at, x in enumerate(rule.target.args) if x.sort == INTEGER]
        indices = [(at, *place) for at, place in places if place]
        if not indices:
            return None, None, 0
        position, k, offset = max(indices, key=lambda each: each[2])
        starts = [
            int((-excess).floor()) + 1 if guard.op == "<" else int((-excess).ceil())
            for guard in rule.clause.guards
            if guard.op in ("<", "<=") and (excess := rational_value(gap(guard) - k)) is not None
        ]
        return position, max(starts) + offset if starts else None, offset

    def _pieced(
        self,
        function: Unknown,
        rules: Sequence[Rule],
        pieces: Sequence[tuple[Term, Numbers]],
        unknowns: Sequence[Unknown],
        steps: int,
    ) -> Numbers:
        """One formula from the pieces. Their own calls of the function are written out for some steps."""
        parameters, indices, _ = self.question.functions[function]
        _, _, offset = self._range(rules[0])
        is_whole = len(pieces) == steps == 1 and rules[0].is_general and not rules[0].may_err
        if is_whole and not offset and all(x.sort == INTEGER for x in indices):
            called = (x for x in parts(*self.question.statement.given) if x.op == "call" and x.data == function)
            if not any(argument.op == "number" for call in called for argument in call.args):
                return pieces[0][1]
        body = elsewhere = self._template(function)
        for _ in range(steps + 1 if steps > 1 else steps):
            for unknown, value in zip(unknowns, body, strict=True):
                self._define(unknown, self.flat(parameters), (value,))
            body = elsewhere
            for holds, values in reversed(pieces):
                body = tuple(choice(self.one(holds), *pair) for pair in zip(self.flat(values), body, strict=True))
        return body

    def _recur(
        self, function: Unknown, unknowns: Sequence[Unknown], rule: Rule, pieces: Sequence[tuple[Term, Numbers]]
    ) -> None:
        position, start, _ = self._range(rule)
        if position is None or start is None or abs(start) > LATEST_START:
            raise OutOfReach("it is no recursion from a definite index")
        own = self.question.functions[function].parameters
        parameters, index = self.flat(own), own[position]
        place = tuple(INDEX if x is index else number(1) for x in parameters)
        general = [
            piece for piece in pieces if not any(each.op == "=" and index in each.args for each in conjuncts(piece[0]))
        ]
        if not general:
            raise OutOfReach("it has no rule for the later indices")
        values = general[-1][1]
        for holds, earlier in general[:-1] if len(own) == 1 else ():
            values = tuple(choice(holds, *pair) for pair in zip(earlier, values, strict=True))
        body = []
        for at, (unknown, value) in enumerate(zip(unknowns, values, strict=True)):
            mark = subscript(at) if function.sort == VECTOR else ""
            sequence = Unknown(f"{name_of(function)}{mark}\N{NULL}{function.name}", unknown.sort, (0,))
            self._later[sequence] = start, replaced(value, dict(zip(parameters, place, strict=True)))
            call = node("call", index if index.sort == INTEGER else floor(index), data=sequence)
            self._define(unknown, parameters, (call,))
            lowest = min(0, start - 1)
            body.append(
                call
                if index.sort == INTEGER
                else choice(below(floor(index), lowest), self._first_value(sequence, lowest), call)
            )
        self._define(function, parameters, tuple(body))

    def _recursions(self) -> tuple[Recursion, ...]:
        """In an order in which each needs only earlier ones at its own index."""

        def lagged(part: Term) -> Term:
            place = shifted(part.args[0], [INDEX]) if part.op == "call" and part.data in self._later else None
            return node("call", INDEX + place[1], data=part.data) if place else part

        later = {sequence: transformed(self.one(value), lagged) for sequence, (_, value) in self._later.items()}
        lowest, needs = 0, {}
        for sequence, value in later.items():
            calls = [part for part in parts(value) if part.op == "call" and part.data in later and not part.loose]
            lags = [place[1] for call in calls if (place := shifted(call.args[0], [INDEX]))]
            lowest = min(lowest, self._later[sequence][0] + min(lags, default=0))
            needs[sequence] = [call.data for call in calls if call.args[0] is INDEX]
        recursions = []
        with suppress(CycleError):
            for sequence in TopologicalSorter(needs).static_order():
                first = tuple(self._first_value(sequence, at) for at in range(lowest, self._later[sequence][0]))
                recursions.append(Recursion(sequence, lowest, first, INDEX, later[sequence]))
        if len(recursions) < len(later):
            raise OutOfReach("its sequences define each other")
        return Model(recursions=tuple(recursions)).recursions

    def model(self, values: Mapping[Term, Term], constants: Mapping[Unknown, Term]) -> Model:
        """At values of the parameters and the places. The sequences that are `constants` need no recursion."""
        plain = Coordinates(self.dimension)

        def there(term: Term) -> Term:
            term = replaced(term, {x: values[x] for x in term.free if x in values})
            if constants:
                term = transformed(term, lambda part: constants.get(part.data, part) if part.op == "call" else part)
            return self.in_space(plain.one(term))

        def joined(numbers: Numbers, sort: Sort) -> Term:
            return vector(tuple(map(there, numbers))) if sort == VECTOR else there(numbers[0])

        question, functions, measures = self.question, {}, {}
        for function, (parameters, _, _) in question.functions.items():
            functions[function] = Formula(parameters, joined(self.flat(self._formulas[function][1]), function.sort))
        for measure, parameters in question.measures.items():
            masses = self.masses(measure, self.flat(parameters))
            measures[measure] = Measure(parameters, tuple((there(w), joined(point, VECTOR)) for w, point in masses))
        recursions = tuple(
            each._replace(first_values=tuple(map(there, each.first_values)), later=there(each.later))
            for each in self.recursions
            if each.sequence not in constants
        )
        named = {x: joined(self.of(x), x.sort) for x in (*question.constants, *question.places)}
        return Model(named, functions, recursions, self.dimension, measures)

    @property
    def points_with_rules(self) -> list[Rule]:
        return [rule for rule in self._choices.rules if rule.target.op == "variable"]
