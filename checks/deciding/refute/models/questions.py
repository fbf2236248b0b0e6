"""What a search for models starts from, and the order in which it tries families of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from checks.deciding.refute.models.rules import Kind, Rule, compatible, rules_in
from checks.deciding.refute.models.templates import MASSES, Template, templates
from checks.deciding.shapes import in_order
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE
from checks.kernel.models import DIMENSION, VOLUME, Measure, Model
from checks.kernel.terms import INTEGER, ONE, REAL, VECTOR, Sort, Term, Unknown, node, parts, variable

HIGHEST_DIMENSION = 12
# How often a family ignores a rule of each kind, and takes a template in its place.
_IGNORED = {Kind.EXPLICIT: 0.03, Kind.IMPLICIT: 0.2, Kind.VARIATIONAL: 0.2, Kind.RECURSIVE_BOUND: 0.35, Kind.BOUND: 0.8}


class Signature(NamedTuple):
    """A function's parameters, those among them that are indices, and the templates that fit it."""

    parameters: tuple[Term, ...]
    indices: tuple[Term, ...]
    templates: list[Template]


class Choices(NamedTuple):
    """A family: a template for each function, a number of masses for each measure, and the rules that it follows.

    A recursion in several arguments is `unrolled` for a few steps, or else depends on its index alone.
    """

    dimension: int
    templates: tuple[Template, ...]
    masses: tuple[int, ...]
    rules: tuple[Rule, ...]
    unrolled: bool = False


class Question:
    """Is there a model of what is given in which the conclusion fails, at some values of the `places`?"""

    def __init__(self, statement: Statement, hint: Model, places: Sequence[Term] = ()) -> None:
        self.statement, self.hint, self.places = statement, hint, tuple(places)
        self.seeks_any_model = statement.conclusion is FALSE
        hinted = [*hint.values.values(), *(body for _, body in hint.functions.values())]
        hinted += [each for measure in hint.measures.values() for mass in measure.masses for each in mass]
        given = list(map(Model(measures=hint.measures).interpreted, statement.given))
        self._parts = list(parts(*statement.given, statement.conclusion, *hinted, *given))
        bound = {x for formula in hint.functions.values() for x in formula.parameters}
        bound |= {x for measure in hint.measures.values() for x in measure.parameters}
        self.constants = [
            x for x in in_order(x for x in self._parts if x.op == "variable") if x not in {*bound, *places}
        ]
        self.numbers = list(
            dict.fromkeys(float(x.data) for x in self._parts if x.op == "number" and abs(x.data) < 10**9)
        )
        calls = [part for part in self._parts if part.op == "call" and part is not DIMENSION]
        self.functions = {f: self._signature(f, calls) for f in dict.fromkeys(call.data.base for call in calls)}
        integrals = [x for x in self._parts if x.op in ("measured", "tends") and x.data.measure not in ("", VOLUME)]
        self.measures = {
            integral.data.measure: _parameters([max(x.sort, REAL) for x in integral.args[1:]]) for integral in integrals
        }
        hinted_names = {*hint.values, *hint.functions}
        self._rules = [rule for rule in rules_in(given) if rule.owner not in hinted_names]

    def _signature(self, function: Unknown, calls: Sequence[Term]) -> Signature:
        own = [call for call in calls if call.data.base == function]
        columns = list(zip(*(call.args for call in own), strict=True))
        parameters = _parameters([max(x.sort for x in column) for column in columns])
        # An assumption such as positive=True speaks of real arguments, even where the function is a sequence.
        indices = tuple(
            x
            for x, column in zip(parameters, columns, strict=True)
            if x.sort == INTEGER or any(each.sort == INTEGER and each.op != "number" for each in column)
        )

        def stands_in(*kinds: str) -> bool:
            bodies = (part.args[0] for part in self._parts if part.op in kinds)
            return any(part.op == "call" and part.data.base == function and part.loose for part in parts(*bodies))

        is_smooth = stands_in("gradient", "derivative") or any(
            x.op == "smooth" and x.data == function for x in self._parts
        )
        others = [x.sort for x in parameters if x not in indices]
        if function.sort > VECTOR:
            indices, others = (), [x.sort for x in parameters]
        fitting = templates(function.sort, len(indices), others, is_smooth=is_smooth, is_random=stands_in("measured"))
        return Signature(parameters, indices, fitting)

    def with_moving_masses(self) -> "Question | None":
        """Each family of measures as one mass at a point, which the assumptions may then move as they do a sequence."""
        measures = dict(self.hint.measures)
        for name, parameters in self.measures.items():
            if parameters and name not in measures:
                point = Unknown(f"atom of {name}", VECTOR, (0,) * len(parameters))
                measures[name] = Measure(parameters, ((ONE, node("call", *parameters, data=point)),))
        if measures == self.hint.measures:
            return None
        return Question(self.statement, replace(self.hint, measures=measures), self.places)

    def _dimensions(self) -> list[int]:
        if self.hint.dimension:
            return [self.hint.dimension]
        least = max((part.data for part in self._parts if part.op == "axis"), default=1)
        if DIMENSION in self._parts:
            named = (int(x) + more for x in self.numbers if x == int(x) for more in (0, 1))
            return list(dict.fromkeys([least, *(size for size in (2, 3, *named) if least < size <= HIGHEST_DIMENSION)]))
        return [least, 2] if least == 1 and any(part.sort == VECTOR for part in self._parts) else [least]

    def _with_draws(self, family: Choices) -> Iterator[Choices]:
        """Coins for the functions whose laws are spoken of, four outcomes under them, and two masses elsewhere."""
        drawn, outcomes = [], set()
        for integral in (part for part in self._parts if part.op == "measured"):
            events = (part.args[0] for part in parts(integral.args[0]) if part.op == "if")
            calls = [part.data for part in parts(*events) if part.op == "call" and part.data in self.functions]
            drawn += [function for function in calls if function not in drawn]
            outcomes |= {integral.data.measure} if calls else set()
        chosen = dict(zip(self.functions, family.templates, strict=True))
        for position, function in enumerate(dict.fromkeys(drawn)):
            if tosses := [each for each in self.functions[function].templates if each.coins]:
                chosen[function] = tosses[position % len(tosses)]
        if drawn:
            masses = tuple(4 if measure in outcomes else 2 for measure in self.measures)
            yield family._replace(templates=tuple(chosen.values()), masses=masses)

    def families(self) -> Iterator[Choices]:
        """The plainest first, and then a random mixture for ever. One that comes again deserves a longer search."""
        dimensions, signatures = self._dimensions(), self.functions.values()
        usual = compatible([rule for rule in self._rules if rule.kind < Kind.BOUND])

        def plain(dimension: int, rank: int, rules: tuple[Rule, ...]) -> Choices:
            chosen = tuple(each.templates[min(rank, len(each.templates) - 1)] for each in signatures)
            return Choices(dimension, chosen, (MASSES[rank],) * len(self.measures), rules)

        if self.seeks_any_model:
            equations = tuple(rule for rule in usual if rule.kind <= Kind.IMPLICIT)
            for dimension in dimensions if DIMENSION in self._parts else dimensions[:1]:
                yield from dict.fromkeys(plain(dimension, 0, rules) for rules in ((), equations, usual))
        favoured = [
            *self._with_draws(plain(dimensions[0], 1, usual)),
            *(plain(dimensions[0], rank, usual) for rank in (1, 2)),
        ]
        # An oracle that may err is at its worst when it gives the same answer for ever.
        obstinate = tuple(rule for rule in usual if rule.kind != Kind.VARIATIONAL or not rule.target.args)
        favoured += [plain(dimensions[0], 1, obstinate), *(plain(dimension, 1, usual) for dimension in dimensions[1:2])]
        yield from (favoured := list(dict.fromkeys(favoured)))
        random = Random(0)

        def early(options: int) -> int:
            return min(random.randrange(options), random.randrange(options))

        for turn in count():
            if turn % 3 == 0:
                yield favoured[turn // 3 % len(favoured)]
            kept = [rule for rule in self._rules if random.random() >= _IGNORED[rule.kind]]
            yield Choices(
                dimensions[early(len(dimensions))],
                tuple(each.templates[1 + early(len(each.templates) - 1)] for each in signatures),
                tuple(MASSES[1 + early(len(MASSES) - 1)] for _ in self.measures),
                compatible(kept),
                any(len(rule.target.args) > 1 for rule in kept) and random.random() < 0.6,
            )


def _parameters(sorts: Sequence[Sort]) -> tuple[Term, ...]:
    return tuple(variable(f"\N{NULL}argument {position}", sort) for position, sort in enumerate(sorts))
