"""Proving a comparison as a sum of multiples of some facts and of squares.

Function values and inner products are the unknowns, in which all must be linear. The rest are parameters.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial

import numpy as np

from checks.deciding.derive import norms
from checks.deciding.derive.equations import Definition, Elimination, Names
from checks.deciding.derive.facts import Context, Fact, by_lemma, combined, establishing, has_vectors, side_conditions
from checks.deciding.derive.grounding import Grounding
from checks.deciding.derive.multipliers import Multipliers, Values, left_of, squares
from checks.deciding.derive.programme import Floats, Programme, support_for
from checks.deciding.derive.samples import samples
from checks.deciding.prove.plans import DIRECT, Plan, Stuck, cases, have
from checks.deciding.shapes import gap, in_order, polynomial_of
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, TESTS, TRUE, at_most, below, equal, folded, negation
from checks.kernel.polynomials import UNIT, Monomial, Polynomial, term_of
from checks.kernel.rules import Sequent
from checks.kernel.terms import ONE, VECTOR, ZERO, Term, node, total

SAMPLES = 3
DEEPEST_SPLIT = 2
LARGEST_TABLE = 10**7
MOST_NORMS_ADDED = 20
MOST_NORMS_MULTIPLIED = 8

Harder = Callable[[Sequent], Proof | None]


def certificate(grounding: Grounding, harder: Harder) -> Plan | None:
    """`harder` proves what is needed of the parameters where z3 alone does not."""
    goal, equations = grounding.goal, grounding.equations
    if goal.op == "=" and goal.args[0].sort == VECTOR and equations.key(gap(goal)).op == "origin":
        return establishing([equations.equality(*goal.args)], DIRECT)
    if goal.op not in TESTS and goal is not FALSE:
        return None
    facts = [each for fact in grounding.facts for each in _as_numbers(fact, grounding)]
    stages: list[tuple[Elimination, Term]] = [(equations, goal)]
    names, goal = equations.names, equations.solved(goal)
    while equation := next((fact for fact in facts if Definition.is_one(fact.formula, names)), None):
        stages.append((definition := Definition(equation, names), goal))
        facts, goal = [definition.solved_fact(fact) for fact in facts], definition.solved(goal)
    plain = (fact for fact in facts if fact.formula is not TRUE and not has_vectors(fact.formula))
    search = _Search(facts, Context([*plain, *grounding.context.facts.values()]), names, harder)
    if (plan := search.plan_for_any(goal)) is not None:
        for stage, its_goal in reversed(stages):
            plan = stage.from_the_solved_form(its_goal, plan)
    return plan


def _sufficient(goal: Term) -> Iterator[list[Term]]:
    """Inequalities that together give the goal."""
    if goal is FALSE:
        yield [node("<=", ONE, ZERO)]
    elif goal.op in ("<", "<="):
        yield [goal]
    elif goal.op in TESTS and goal.args[0].sort == VECTOR:
        square = node("inner", gap(goal), gap(goal))
        yield [at_most(square, 0) if goal.op == "=" else below(0, square)]
    elif goal.op == "=":
        yield [at_most(*goal.args), at_most(*goal.args[::-1])]
    elif goal.op == "!=":
        yield from ([below(*goal.args[::order])] for order in (1, -1))


def _as_numbers(fact: Fact, grounding: Grounding) -> Iterator[Fact]:
    """The comparisons of numbers that it gives, with the equations between vectors solved."""
    formula = fact.formula
    if formula.op == "!=" and formula.args[0].sort == VECTOR:
        square = node("inner", gap(formula), gap(formula))
        yield grounding.equations.solved_fact(fact.gives(below(0, square)))
    elif formula.op in TESTS and formula.args[0].sort != VECTOR:
        yield grounding.equations.solved_fact(fact)
    elif formula.op == "or" and not has_vectors(formula):
        yield fact


class _Search:
    def __init__(self, facts: Sequence[Fact], context: Context, names: Names, harder: Harder) -> None:
        self._facts, self._context, self._names, self._harder = facts, context, names, harder

    def plan_for_any(self, goal: Term) -> Plan | None:
        """For a comparison of any kind, or a contradiction."""
        for inequalities in _sufficient(goal):
            plan = establishing([*map(Fact, inequalities), *self._context.divisors(goal)], DIRECT)
            for inequality in inequalities:
                if (its_plan := self._plan(inequality)) is None:
                    break
                plan = have(folded(inequality), its_plan, plan)
            else:
                return plan
        return DIRECT if goal is TRUE else None

    def _plan(self, goal: Term) -> Plan | None:
        if goal.op == "<=" and polynomial_of(self._names.named(gap(goal))) == {}:
            return establishing(self._context.divisors(goal), DIRECT)
        for method in (self._by_triangles, self._in_squares, self._with_norms):
            with suppress(Stuck):
                return method(goal)
        return None

    @cached_property
    def _squared_bounds(self) -> list[Fact]:
        bounds = ((fact, norms.as_a_bound(fact.formula, self._context, self._names)) for fact in self._facts)
        return [norms.squared_fact(fact, bound, self._context) for fact, bound in bounds if bound is not None]

    def _norms(self, goal: Term, most: int) -> list[Term]:
        formulas = (goal, *(fact.formula for fact in self._facts))
        present = list(dict.fromkeys(norm for formula in formulas for norm in norms.bare_norms(formula)))
        if not present:
            raise Stuck
        return present[:most]

    def _by_triangles(self, goal: Term) -> Plan:
        """For a goal that is linear in norms, whose squares would need multiples with denominators."""
        if not norms.bare_norms(goal):
            raise Stuck
        triangles = norms.triangles(self._norms(goal, MOST_NORMS_ADDED), self._context, self._names)
        return self._in_cases(goal, [*self._facts, *triangles], self._context)

    def _in_squares(self, goal: Term) -> Plan:
        facts = [*(fact for fact in self._facts if not norms.bare_norms(fact.formula)), *self._squared_bounds]
        if not norms.bare_norms(goal):
            return self._in_cases(goal, facts, self._context)
        if (bound := norms.as_a_bound(goal, self._context, self._names)) is None:
            raise Stuck
        return self._in_cases(norms.in_squares(bound), facts, self._context, partial(norms.from_squares, goal, bound))

    def _with_norms(self, goal: Term) -> Plan:
        """The norms are unknowns too, which the inequality of Cauchy and Schwarz ties to the inner products."""
        bounds = [fact for fact in self._facts if fact.formula.op in ("<=", "=") and norms.bare_norms(fact.formula)]
        geometry = norms.geometry(self._norms(goal, MOST_NORMS_MULTIPLIED), bounds, self._context, self._names)
        return self._in_cases(goal, [*self._facts, *self._squared_bounds, *geometry], self._context)

    def _in_cases(
        self,
        goal: Term,
        facts: Sequence[Fact],
        context: Context,
        conclude: Callable[[Fact, Context], Fact] = lambda fact, _: fact,
        splits: int = 0,
    ) -> Plan:
        """Where the multiples are not shown to have their signs or values, other ones are sought."""
        multiples = _Problem(goal, facts, self._names).multiples(context)
        plans: list[tuple[Term, Plan]] = []
        for condition in _conditions(goal, multiples):
            if context.shown(condition, self._harder) is None:
                if splits + len(plans) >= DEEPEST_SPLIT or condition.op not in TESTS or condition.op == "=":
                    raise Stuck
                denial = Fact(negation(condition))
                within = context.assuming(denial.formula)
                there = [*facts, denial, *norms.orthogonalities(facts, denial, goal, context)]
                plans.append((condition, self._in_cases(goal, there, within, conclude, splits + len(plans) + 1)))
                context, facts = context.assuming(condition), [*facts, Fact(condition)]

        def shown(condition: Term) -> Fact:
            return context.shown(condition, self._harder) or context.required(condition)

        stated = [(factor, shown(fact) if isinstance(fact, Term) else fact) for factor, fact in multiples]
        plan = establishing([conclude(combined(goal, stated, shown), context)], DIRECT)
        for condition, otherwise in reversed(plans):
            plan = cases(condition, plan, otherwise)
        return plan


def _conditions(goal: Term, multiples: Sequence[tuple[Term, Fact | Term]]) -> list[Term]:
    stated = [(factor, Fact(fact) if isinstance(fact, Term) else fact) for factor, fact in multiples]
    return [*side_conditions(goal, stated)[0], *(fact for _, fact in multiples if isinstance(fact, Term))]


class _Problem:
    """The gaps of the facts and of the goal, as linear forms in the unknowns whose coefficients hold the parameters."""

    def __init__(self, goal: Term, facts: Sequence[Fact], names: Names) -> None:
        self._names, self._goal = names, goal
        comparisons = [fact for fact in facts if fact.formula.op in ("<", "<=", "=")]
        forms = {
            each: polynomial_of(norms.with_named_norms(gap(each), names))
            for each in (goal, *(fact.formula for fact in comparisons))
        }
        self._unknowns = _unknowns([form for form in forms.values() if form], names)
        self._conditions = [
            named
            for fact in facts
            if self._unknowns.isdisjoint((named := norms.with_named_norms(fact.formula, names)).free)
            and not has_vectors(named)
        ]
        self._basis: dict[Term, int] = {}
        self._columns: list[tuple[Fact, int, dict[object, Polynomial]]] = []
        seen = set()
        for fact in comparisons:
            form = forms[fact.formula]
            if (
                form
                and not self._unknowns.isdisjoint(term_of(form).free)
                and (key := (fact.formula.op, frozenset(form.items()))) not in seen
            ):
                seen.add(key)
                self._columns += [
                    (fact, sign, self._linear_form(form, sign)) for sign in (1, -1)[: 1 + (fact.formula.op == "=")]
                ]
        if goal.op == "<":
            self._columns.append((Fact(node("<", ZERO, ONE)), 1, self._linear_form({UNIT: ONE.data}, 1)))
        if forms[goal] is None or not self._unknowns:
            raise Stuck
        self._wanted = self._linear_form(forms[goal] or {}, 1)

    def _linear_form(self, form: Polynomial, sign: int) -> dict[object, Polynomial]:
        """By the pair of positions in the matrix, or else by the product of unknowns."""
        found: dict[object, Polynomial] = {}
        for monomial, value in form.items():
            unknown = frozenset(power for power in monomial if not self._unknowns.isdisjoint(power[0].free))
            pair = self._pair(unknown)
            key = unknown if pair is None else tuple(sorted(self._basis.setdefault(x, len(self._basis)) for x in pair))
            is_halved = pair is not None and pair[0] is not pair[1]
            found.setdefault(key, {})[monomial - unknown] = sign * value / (1 + is_halved)
        return found

    def _pair(self, unknown: Monomial) -> tuple[Term, ...] | None:
        """Two vectors; or two of the norms and 1."""
        if any(exponent not in (1, 2) for _, exponent in unknown):
            return None
        factors = [atom for atom, exponent in unknown for _ in range(int(exponent))]
        if len(factors) == 1 and factors[0].op == "inner":
            return factors[0].args
        are_norms = all(self._names.meanings.get(atom, atom).op == "norm" for atom in factors)
        return (*factors, ONE, ONE)[:2] if are_norms and len(factors) <= 2 else None

    def multiples(self, context: Context) -> list[tuple[Term, Fact | Term]]:
        """Each factor with its fact, or with an equation in the parameters that is yet to be shown."""
        forms = [*(form for _, _, form in self._columns), self._wanted]
        linear = list(dict.fromkeys(key for form in forms for key in form if not isinstance(key, tuple)))
        pairs = [(a, b) for b in range(len(self._basis)) for a in range(b + 1)]
        atoms = {atom for form in forms for entry in form.values() for monomial in entry for atom, _ in monomial}
        if not (points := samples(self._conditions, in_order(x for atom in atoms for x in atom.free), SAMPLES)):
            raise Stuck
        values = Values(points)
        programmes = self._programmes(forms, [*linear, *pairs], len(linear), values, len(points))
        prices = np.array([1 + sum(map(len, form.values())) / 20 for form in forms[:-1]])
        if (support := support_for(programmes, prices)) is None:
            raise Stuck
        chosen = [forms[column] for column in (*support, -1)]
        rows = {
            key: [term_of(form.get(key, {})) for form in chosen]
            for key in (*linear, *pairs)
            if any(key in form for form in chosen)
        }
        matrix = {key: row for key, row in rows.items() if isinstance(key, tuple)}
        factors = Multipliers(
            [row for key, row in rows.items() if key not in matrix], matrix, programmes, support, values
        ).found()
        meant = self._names.meant
        found: list[tuple[Term, Fact | Term]] = [
            (meant(self._columns[column][1] * factor), self._columns[column][0])
            for column, factor in zip(support, factors, strict=True)
        ]
        left = {key: left_of(row, factors) for key, row in rows.items()}
        pivots, residues = squares({key: left[key] for key in matrix}, values.is_zero)
        basis = [meant(x) for x in self._basis]
        for pivot, form in pivots:
            root = total(*(meant(factor) * basis[index] for index, factor in form.items()))
            found.append((meant(pivot), _square(root, context)))
        leftovers = [((1 + (a != b)) * _product(basis[a], basis[b]), entry) for (a, b), entry in residues.items()]
        leftovers += [(meant(term_of({key: ONE.data})), left[key]) for key in rows if key not in matrix]  # type: ignore[dict-item]
        if not all(values.is_zero(entry) for _, entry in leftovers) or any(
            min(values.of(pivot)) < -1e-30 for pivot, _ in pivots
        ):
            raise Stuck
        return found + [(unknown, equal(0, meant(entry))) for unknown, entry in leftovers if entry is not ZERO]

    def _programmes(
        self, forms: Sequence[dict[object, Polynomial]], keys: Sequence[object], linear: int, values: Values, count: int
    ) -> list[Programme]:
        @cache
        def monomial_at(monomial: Monomial) -> Floats:
            return np.array(values.of(term_of({monomial: ONE.data})))

        if len(keys) * len(forms) > LARGEST_TABLE:
            raise Stuck
        positions = {key: position for position, key in enumerate(keys)}
        tables = np.zeros((count, len(keys), len(forms)))
        for column, form in enumerate(forms):
            for key, entry in form.items():
                tables[:, positions[key], column] = sum(
                    float(value) * monomial_at(each) for each, value in entry.items()
                )
        strict = [
            column for column, (fact, _, _) in enumerate(self._columns) if fact.formula.op == self._goal.op == "<"
        ]
        return [Programme(table, linear, len(self._basis), strict) for table in tables]


def _product(first: Term, second: Term) -> Term:
    return node("inner", first, second) if first.sort == VECTOR else first * second


def _square(root: Term, context: Context) -> Fact:
    square = node("<=", ZERO, _product(root, root))
    return by_lemma(square, ("square", root), context)


def _unknowns(forms: Sequence[Polynomial], names: Names) -> frozenset[Term]:
    """The vectors, the values that depend on them, and the other values that multiply no unknown."""
    variables = {x for form in forms for monomial in form for atom, _ in monomial for x in atom.free}
    certain = {x for x in variables if has_vectors(names.meanings.get(x, x))}
    possible = {x for x in variables if x in names.meanings} - certain
    for monomial in (monomial for form in forms for monomial in form):
        inside = {x for atom, _ in monomial for x in atom.free}
        is_alone = len(inside & (certain | possible)) == 1
        possible -= {x for x in inside if not (is_alone and (x, 1) in monomial)}
    return frozenset(certain | possible)
