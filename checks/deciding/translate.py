"""From SymPy's trees to the kernel's terms. It is trusted, so it only reads: nothing is rebuilt, compared or cached.

A construct that it does not list is out of reach. A bound symbol takes its whole range, whatever it assumes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from typing import Any

import sympy as sp
from flint import fmpq
from sympy.core.function import AppliedUndef
from sympy.logic import boolalg

from checks.deciding.assumptions import assumed
from checks.kernel.derivatives import smooth as smooth_in
from checks.kernel.evaluation import real_root
from checks.kernel.formulas import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    conjuncts,
    converges,
    every,
    with_body,
)
from checks.kernel.meaning import defined
from checks.kernel.models import DIMENSION, VOLUME, Formula
from checks.kernel.normal import forms_with
from checks.kernel.table import PI, exp, log, sqrt
from checks.kernel.terms import (
    ARITIES,
    FORMULA,
    INFINITE,
    INTEGER,
    ORIGIN,
    REAL,
    UNDEFINED,
    VECTOR,
    ZERO,
    Binding,
    OutOfReach,
    Rejected,
    Sort,
    Term,
    Unknown,
    applied_to,
    apply,
    bind,
    infinity,
    node,
    number,
    parts,
    transformed,
    variable,
)
from checks.sympy_functions import FUNCTIONS
from theorems.proof.statements import as_typed
from theorems.symbolic.logic import AppliedPredicate, Every, EveryInteger, Measure, Property, Quantifier, is_a_call
from theorems.symbolic.measures import Dirac, Integrable, MeasureIntegral, dimension, volume
from theorems.symbolic.vectors import Gradient, Inner, Norm, Vector, VectorCall, is_vector

BARE_TRUTH_VALUE = (
    "It holds a bare true or false, which is no statement, for SymPy reduces false statements to true too. "
    "Type the comparison in a claims file, or build it with evaluate=False, as in Ge(x**2, 0, evaluate=False)."
)

CONSTANTS: dict[Any, Term] = {
    sp.pi: PI,
    sp.E: exp(1),
    sp.EulerGamma: apply("euler_gamma"),
    sp.Catalan: apply("catalan"),
    sp.GoldenRatio: (1 + sqrt(5)) / 2,
    dimension: DIMENSION,
    sp.nan: UNDEFINED,
    sp.zoo: UNDEFINED,
    sp.oo: infinity(1),
    -sp.oo: infinity(-1),
}


@dataclass(frozen=True)
class Scope:
    """What symbols and functions stand for here, the bound symbols' ranges, and how array entries are being moved."""

    meanings: Mapping[Any, Any]
    ranges: tuple[Term, ...] = ()
    moves: tuple[tuple[Unknown, tuple[Term, ...], Term], ...] = ()
    may_be_denied: bool = False
    """Whether a negation stands around it."""
    is_weighted: bool = False
    """Whether the integral that is read next is a term of a sum of measures, within a larger combination."""

    def binding(self, symbol: Any, meaning: Term, *ranges: Term) -> "Scope":
        return replace(self, meanings={**self.meanings, symbol: meaning}, ranges=(*self.ranges, *ranges))


@dataclass(frozen=True)
class General:
    """The conclusion holds for all values of the variables at which the premises do."""

    variables: tuple[Term, ...]
    premises: tuple[Term, ...]
    conclusion: Term
    scope: Scope

    @property
    def body(self) -> Term:
        return node("implies", node("and", *self.premises), self.conclusion) if self.premises else self.conclusion

    @property
    def statement(self) -> Term:
        return reduce(lambda inner, x: bind("every", x, inner), reversed(self.variables), self.body)


@dataclass(frozen=True)
class BoundSymbol:
    """What a bound symbol assumes, which is ignored, and what its range makes known of it."""

    name: str
    assumed: Term
    ranges: tuple[Term, ...]


class Translation:
    """The terms of one step. What its symbols and functions assume is gathered on the way."""

    def __init__(
        self, *statements: sp.Basic, meanings: Mapping[Any, Term] | None = None, apart_from: "Translation | None" = None
    ) -> None:
        self.symbols: dict[Any, Term] = {}
        self.functions: dict[tuple[Any, int], Unknown] = {}
        self.measures: dict[tuple[str, tuple[Sort, ...]], str] = {}
        """The kernel's name for each measure, by the author's and by the sorts of its parameters."""
        self.assumptions: list[Term] = []
        self.regularity: list[Term] = []
        """The smoothness and integrability that a step presumes of its undefined functions."""
        self.bound_symbols: list[BoundSymbol] = []
        self.bound_variables: dict[Term, Term] = {}
        """For each binder, the variable that it was made with."""
        self.turned: set[Term] = set()
        """The comparisons that were typed with the larger side first."""
        self.has_truth_values = False
        self._names: set[str] = apart_from._names if apart_from else set()
        self._names.update(x.data[0] for meaning in (meanings or {}).values() for x in meaning.free)
        self.top = Scope(dict(meanings or {}))
        self.properties: dict[tuple[Any, ...], int] = {}
        """Each named property that has been read, with its arguments, and how many binders were around it."""
        self._declared: dict[Unknown, Any] = {}
        walks = (sp.preorder_traversal(statement) for statement in statements)
        calls = [each for walk in walks for each in walk if isinstance(each, AppliedUndef | AppliedPredicate | Measure)]
        self._takes_a_vector = {(_head(f), at): True for f in calls for at, x in enumerate(f.args) if is_vector(x)}
        """Of each place of a function or a family. Where the statements do not tell, the first use does."""

    def statement(self, statement: sp.Basic, scope: Scope | None = None) -> Term:
        """A statement, for `meaning` to read."""
        scope = scope or self.top
        if isinstance(statement, boolalg.BooleanAtom):
            self.has_truth_values = True
            return all_of() if statement is sp.true else any_of()
        if isinstance(statement, sp.Rel):
            return self._comparison(statement.rel_op, *(self.side(side, scope) for side in statement.args))
        if isinstance(statement, Quantifier):
            return self._quantified(statement, scope)
        if isinstance(statement, Property):
            return _two_valued(self.statement(statement.definition, self.inside(statement, scope)), scope)
        if isinstance(statement, AppliedPredicate):
            holds = self._call(statement, scope)
            return _two_valued(holds, scope) if statement.func in scope.meanings else holds
        if isinstance(statement, Integrable):
            return self._integrable(statement, scope)
        if not isinstance(statement, boolalg.BooleanFunction):
            raise OutOfReach(f"{statement} is not a comparison of numbers")
        if not isinstance(statement, sp.And | sp.Or | sp.Implies | sp.Equivalent):
            scope = replace(scope, may_be_denied=True)
        return _connective(type(statement), [self.statement(part, scope) for part in statement.args])

    def _quantified(self, quantifier: Quantifier, scope: Scope) -> Term:
        if isinstance(quantifier, Every):
            return self.general(quantifier, scope).statement
        variables, premises, scope = self.ranging(quantifier, scope)
        denial = node("not", self.statement(quantifier.statement, scope))
        return node("not", General(variables, premises, denial, scope).statement)

    def ranging(self, quantifier: Quantifier, scope: Scope) -> tuple[tuple[Term, ...], tuple[Term, ...], Scope]:
        """Variables for the bound symbols, what they assume and the conditions on them, and the scope inside."""
        variables, is_an_index = [], isinstance(quantifier, EveryInteger)
        premises: list[Term] = []
        for symbol in quantifier.bound:
            inner = variable(f"{symbol.name}\N{NULL}{len(scope.ranges)}", INTEGER if is_an_index else sort_of(symbol))
            said = TRUE if inner.sort == VECTOR or is_an_index else assumed(symbol, inner)
            scope = scope.binding(symbol, inner, said)
            variables.append(inner)
            premises += conjuncts(said)
        return tuple(variables), (*premises, *(self.statement(each, scope) for each in quantifier.when)), scope

    def general(self, statement: sp.Basic, scope: Scope) -> General:
        """The statement with its outer quantifiers, implications and names taken apart."""
        if isinstance(statement, Property):
            return self.general(statement.definition, self.inside(statement, scope))
        if not isinstance(statement, Every | sp.Implies):
            return General((), (), self.statement(statement, scope), scope)
        if isinstance(statement, sp.Implies):
            return General(
                (), (self.statement(statement.args[0], scope),), self.statement(statement.args[1], scope), scope
            )
        variables, premises, scope = self.ranging(statement, scope)
        if isinstance(statement.statement, Property):
            # What has a name stays whole, so that it is the same term wherever it stands.
            return General(variables, premises, self.statement(statement.statement, scope), scope)
        inner = self.general(statement.statement, scope)
        return General((*variables, *inner.variables), (*premises, *inner.premises), inner.conclusion, inner.scope)

    def inside(self, named: Property, scope: Scope) -> Scope:
        """The scope of a property's definition, in which its parameters stand for the arguments."""
        meanings: dict[Any, Any] = {}
        for parameter, argument in zip(named.parameters, named.args, strict=True):
            if is_a_call(parameter):
                parameters, body = self.function(argument, list(map(sort_of, parameter.args)), scope)
                meanings[parameter.func] = Formula(parameters, fitted(body, _sort_of_values(parameter.func), argument))
            elif isinstance(parameter, Measure):
                meanings[parameter] = self.measure(argument, scope)
            else:
                meanings[parameter] = fitted(self.term(argument, scope), sort_of(parameter), argument)
        self.properties.setdefault((type(named), *meanings.values()), len(scope.ranges))
        return Scope(meanings, scope.ranges, scope.moves)

    def function(self, function: sp.Lambda, sorts: Sequence[Sort], scope: Scope) -> Formula:
        """A `Lambda` with parameters of these sorts, which take their whole range."""
        parameters = []
        for symbol, sort in zip(function.variables, sorts, strict=True):
            # SymPy gives every Lambda(x, x) a symbol of its own.
            if (sort == VECTOR) != isinstance(symbol, Vector) and function is not sp.Id:
                raise OutOfReach(f"in {function}, {symbol} must be a {'vector' if sort == VECTOR else 'number'}")
            parameters.append(variable(f"\N{NULL}{len(scope.ranges)}", sort))
            scope = scope.binding(symbol, parameters[-1], TRUE)
        is_statement = isinstance(function.expr, boolalg.Boolean) and not isinstance(function.expr, sp.Symbol)
        return Formula(tuple(parameters), (self.statement if is_statement else self.term)(function.expr, scope))

    def _gradient(self, gradient: Gradient, scope: Scope) -> Term:
        (inner,), body = self.function(gradient.args[0], [VECTOR], scope)
        return bind("gradient", inner, body, fitted(self.term(gradient.args[1], scope), VECTOR, gradient.args[1]))

    def measure(self, measure: Any, scope: Scope) -> Term:
        """The integral of 0 against an undefined measure, which stands for it."""
        if measure in scope.meanings:
            return scope.meanings[measure]  # type: ignore[no-any-return]
        if not isinstance(measure, Measure):
            raise OutOfReach(f"{measure} stands where a measure from measures(...) must")
        parameters = self._placed(measure, [self.term(each, scope) for each in measure.args[1:]], first=1)
        key = measure.name, tuple(max(each.sort, REAL) for each in parameters)
        if measure != volume and key not in self.measures:
            self.measures[key] = self._new_name(f"{measure.name}\N{NULL}")
        return node("measured", ZERO, *parameters, data=Binding(VECTOR, measure=self.measures.get(key, VOLUME)))

    def _against(self, integral: Any, scope: Scope, measure: Any = None) -> Term:
        """An integral against a linear combination of measures is that combination of integrals."""
        point, integrand, _ = integral.args
        is_weighted, scope = measure is not None or scope.is_weighted, replace(scope, is_weighted=False)
        measure = integral.args[2] if measure is None else measure
        if isinstance(measure, sp.Add):
            return node("add", *(self._against(integral, scope, each) for each in measure.args))
        if isinstance(measure, sp.Mul) and len(inner := list(filter(_holds_a_measure, measure.args))) == 1:
            weights = [each for each in measure.args if each is not inner[0]]
            if any(point in weight.free_symbols for weight in weights):
                raise OutOfReach(
                    f"a weight of {measure} holds {point}, so it may be meant as a density: put that in the integrand"
                )
            factors = (self.term(each, scope) for each in weights)
            return node("multiply", *factors, self._against(integral, scope, inner[0]))
        if isinstance(measure, sp.Sum):
            if not integrand.free_symbols.isdisjoint(measure.variables):
                raise OutOfReach(f"the index of {measure} also stands in the integrand")
            if any(end.has(sp.oo, -sp.oo) for _, *ends in measure.limits for end in ends):
                # A series may converge where Lebesgue's integral does not.
                raise OutOfReach(f"{measure} is a sum of infinitely many measures")
            terms = sp.Expr.__new__(sp.Sum, integral.func(point, integrand, measure.function), *measure.limits)
            return self._range(terms, replace(scope, is_weighted=is_weighted))
        if isinstance(measure, Dirac):
            place = fitted(self.term(measure.args[0], scope), VECTOR, measure.args[0])
            value = self.term(integrand, scope.binding(point, place))
            if is_weighted and defined(value) is not TRUE:
                # The mass may be zero, or cancel. A choice is in dispute where its condition has no value.
                value = node("if", node("=", value, value), value, value)
            return (
                value
                if defined(place) is TRUE
                else node("multiply", self._anchored(number(1), node("norm", place)), value)
            )
        (x,), body = self.function(sp.Basic.__new__(sp.Lambda, sp.Tuple(point), integrand), [VECTOR], scope)
        if body.sort == FORMULA:
            raise OutOfReach(f"{integrand} is a statement, and only its indicator can be integrated")
        return with_body(self.measure(measure, scope), x, body)

    def _integrable(self, statement: Integrable, scope: Scope) -> Term:
        self.measure(statement.args[2], scope)
        integral = self._against(statement, scope)
        # The equation says that it is defined, and is in dispute where the integrand lacks a value on some set.
        return node("and", node("=", integral, integral), converges(integral))

    def _comparison(self, relation: str, left: Term, right: Term) -> Term:
        for side in (left, right):
            if side.op == "if" and _INFINITE_PIECES[1] in parts(side):
                # A piece that is infinite compares as such.
                holds, *pieces = side.args
                if defined(holds) is not TRUE:
                    continue
                whole_sides = (_INFINITIES.get(piece, piece) for piece in pieces)
                pairs = ((piece, right) if side is left else (left, piece) for piece in whole_sides)
                then, otherwise = (self._comparison(relation, *pair) for pair in pairs)
                return node("or", node("and", holds, then), node("and", node("not", holds), otherwise))
        if INFINITE in (left.sort, right.sort) and any(part.op == "measured" for part in parts(left, right)):
            raise OutOfReach("an integral against a measure is never ∞: say integrable(...), or its negation")
        left, right = _alike([left, right])
        op = {">": "<", ">=": "<=", "==": "="}.get(relation, relation)
        if ">" in relation:
            self.turned.add(turned := node(op, right, left))
            return turned
        return node(op, left, right)

    def term(self, expression: Any, scope: Scope | None = None) -> Term:
        """A number or a vector."""
        term = self.side(expression, scope)
        return _INFINITE_PIECES[term.data] if term.sort == INFINITE else term

    def side(self, expression: Any, scope: Scope | None = None) -> Term:
        """A number, a vector or an infinity."""
        scope = scope or self.top
        if isinstance(expression, sp.Symbol | sp.Idx):
            return scope.meanings[expression] if expression in scope.meanings else self._symbol(expression)
        if isinstance(expression, sp.Rational | sp.Float):
            exact = as_typed(expression) if isinstance(expression, sp.Float) else expression
            return number(fmpq(exact.p, exact.q))
        if isinstance(expression, sp.CRootOf) and expression.is_real:
            return real_root(tuple(map(int, reversed(expression.poly.all_coeffs()))), expression.index)
        if not expression.args:
            if expression not in CONSTANTS:
                raise OutOfReach(
                    "it has a value that is not real" if expression is sp.I else f"{expression} is unknown"
                )
            return CONSTANTS[expression]
        reader = next((each for kinds, each in _READERS if isinstance(expression, kinds)), Translation._application)
        try:
            return reader(self, expression, scope)
        except OutOfReach:
            raise
        except Rejected as error:
            raise OutOfReach(f"in {expression}, {error}") from error

    def _application(self, expression: Any, scope: Scope) -> Term:
        kind = expression.func
        if kind not in (*FUNCTIONS, sp.Add, sp.Mul, Inner, Norm, sp.UnevaluatedExpr):
            raise OutOfReach(f"nothing is known of {kind.__name__}")
        args = [self.term(part, scope) for part in expression.args]
        if kind in (Inner, Norm):
            return node(kind.__name__.lower(), *_alike([*args, ORIGIN])[:-1])
        if kind not in FUNCTIONS:
            return node("multiply", *args) if kind is sp.Mul else node("add", *_alike(args))
        name = FUNCTIONS[kind]
        if name in ("max", "min"):
            return reduce(lambda first, second: apply(name, first, second), args)
        if name == "log" and len(args) == 2:
            return node("multiply", log(args[0]), apply("power", log(args[1]), -1))
        if name == "heaviside" and args[-1] is UNDEFINED:
            return node("if", node("=", args[0], ZERO), UNDEFINED, apply(name, args[0], 0))
        if len(args) != ARITIES[f"apply {name}"]:
            raise OutOfReach(f"nothing is known of {kind.__name__} with {len(args)} arguments")
        return apply(name, *args)

    def _new_name(self, name: str) -> str:
        if "\N{NULL}" in name[:-1]:
            raise OutOfReach("a name holds a null character")
        while name in self._names:
            name += "′"
        self._names.add(name)
        return name

    def _symbol(self, symbol: Any) -> Term:
        if isinstance(symbol, sp.Idx):
            raise OutOfReach(f"the index {symbol} is free: make it a Symbol with integer=True")
        if symbol not in self.symbols:
            sort = sort_of(symbol)
            free = variable(self._new_name(symbol.name), sort)
            if sort != VECTOR and (said := assumed(symbol, free)) is not TRUE:
                self.assumptions.append(said)
            self.symbols[symbol] = free
        return self.symbols[symbol]

    def bound(self, symbol: Any, sort: Sort, scope: Scope, within: Callable[[Term], Term]) -> tuple[Term, Scope]:
        """A variable of its own for a bound symbol, and the scope inside."""
        if not isinstance(symbol, sp.Symbol | sp.Idx) or isinstance(symbol, Vector):
            raise OutOfReach(f"{symbol} cannot be bound")
        # The mark keeps it apart from every free variable, and the depth from those bound around it.
        inner = variable(f"{symbol.name}\N{NULL}{len(scope.ranges)}", sort)
        scope = scope.binding(symbol, inner, within(inner))
        if isinstance(symbol, sp.Symbol) and (said := assumed(symbol, inner)) is not TRUE:
            self.bound_symbols.append(BoundSymbol(symbol.name, said, scope.ranges))
        return inner, scope

    def _binder(self, op: str, inner: Term, body: Term, *ends: Term, side: int = 0) -> Term:
        binder = bind(op, inner, body, *ends, side=side)
        self.bound_variables.setdefault(binder, inner)
        if op not in ("sum", "product"):
            self._presume_regularity(binder, inner, body)
        return binder

    def _presume_regularity(self, binder: Term, inner: Term, body: Term) -> None:
        moving = [part.data for part in parts(body) if part.op == "call" and inner in part.free]
        functions = [each for each in dict.fromkeys(moving) if not isinstance(self._declared[each], sp.IndexedBase)]
        for function in functions:
            if function.sort == REAL and (smooth := node("smooth", data=function)) not in self.regularity:
                self.regularity.append(smooth)
                self._presume_derivative(function, self._declared[function])
        is_improper = binder.op == "integral" and INFINITE in (end.sort for end in binder.args[1:])
        if functions and is_improper and binder.free <= set(self.symbols.values()):
            # Only where zero functions make it so, or the presumption would say something of the symbols.
            at_zero = transformed(body, lambda part: ZERO if part.op == "call" and part.data in functions else part)
            form, conditions = forms_with().form(at_zero)
            if not form and FALSE not in conditions:
                self.regularity.append(converges(binder))

    def _presume_derivative(self, function: Unknown, declared: Any) -> None:
        """The one that the function's own `fdiff` declares."""
        if declared.fdiff is sp.Function.fdiff:
            return
        dummy, x = sp.Dummy(), variable("\N{NULL}")
        if len(function.partials) == 1:
            slope = self.term(sp.sympify(declared(dummy).fdiff(1)), Scope({dummy: x}))
            if all(part.op == "smooth" for part in conjuncts(smooth_in(slope, x))):
                self.regularity.append(
                    every(x, node("=", node("call", x, data=function._replace(partials=(1,))), slope))
                )
                return
        raise OutOfReach(f"the derivative that {declared} declares is not a smooth function of one argument")

    def _unknown(self, declared: Any, name: str, args: Sequence[Term]) -> Unknown:
        if (declared, len(args)) not in self.functions:
            function = Unknown(self._new_name(f"{name}\N{NULL}"), _sort_of_values(declared), (0,) * len(args))
            parameters = [variable(f"\N{NULL}{at}", max(x.sort, REAL)) for at, x in enumerate(args)]
            if (
                function.sort <= REAL
                and (said := assumed(declared, node("call", *parameters, data=function))) is not TRUE
            ):
                self.assumptions.append(_for_all(parameters, said))
            self.functions[declared, len(args)], self._declared[function] = function, declared
        return self.functions[declared, len(args)]

    def _placed(self, call: Any, args: Sequence[Term], first: int = 0) -> list[Term]:
        """The arguments of a function or of a family of measures, with the origin for 0 where it takes a vector."""
        placed = []
        for at, x in enumerate(args, first):
            takes_a_vector = self._takes_a_vector.setdefault((_head(call), at), x.sort == VECTOR)
            placed.append(ORIGIN if takes_a_vector and x is ZERO else x)
            if takes_a_vector != (placed[-1].sort == VECTOR):
                raise OutOfReach(f"{_head(call)} takes a vector in one place and a number in another")
        return placed

    def _call(self, call: Any, scope: Scope) -> Term:
        is_entry = isinstance(call, sp.Indexed)
        args = [self.term(part, scope) for part in (call.indices if is_entry else call.args)]
        if call.func in scope.meanings:
            parameters, body = scope.meanings[call.func]
            return applied_to(parameters, body, tuple(map(fitted, args, (x.sort for x in parameters), call.args)))
        args = self._placed(call, args)
        declared = call.base if is_entry else call.func
        function = self._unknown(declared, declared.name, args)
        value = node("call", *args, data=function)
        for moved, place, amount in scope.moves:
            if moved == function:
                deltas = (apply("delta", x, at) for x, at in zip(args, place, strict=True) if x is not at)
                value = node("add", value, node("multiply", amount, *deltas))
        return value

    def _piecewise(self, pieces: Any, scope: Scope) -> Term:
        values = _alike([self.term(piece.args[0], scope) for piece in pieces.args])
        chosen = UNDEFINED
        for piece, value in reversed(list(zip(pieces.args, values, strict=True))):
            condition = piece.args[1]
            chosen = value if condition is sp.true else node("if", self._condition(condition, scope), value, chosen)
        return chosen

    def _condition(self, condition: Any, scope: Scope) -> Term:
        """A piece has no value where its condition has none, but a named property is false there."""
        plain = _plain(self.statement(condition, scope))
        for named in _properties(condition):
            if defined(node("if", _plain(self.statement(named, scope)), ZERO, ZERO)) is not TRUE:
                raise OutOfReach(f"a piece or an indicator depends on {named}, whose definition may lack a value")
        return plain

    def _range(self, operator: Any, scope: Scope, count: int | None = None) -> Term:
        count = len(operator.limits) if count is None else count
        if not count:
            return self.term(operator.function, scope)
        if len(operator.limits[count - 1]) != 3:
            raise OutOfReach(f"{operator} has no limits")
        symbol, *ends = operator.limits[count - 1]
        low, high = (self.side(end, scope) for end in ends)
        if isinstance(operator, sp.Integral):
            orders = ((low, high), (high, low))
            inner, inside = self.bound(
                symbol, REAL, scope, lambda x: any_of(*(all_of(below(a, x), below(x, b)) for a, b in orders))
            )
            return self._binder("integral", inner, self._range(operator, inside, count - 1), low, high)
        inner, inside = self.bound(symbol, INTEGER, scope, lambda i: all_of(at_most(low, i), at_most(i, high)))
        op = "sum" if isinstance(operator, sp.Sum) else "product"
        if low is infinity(1) or high is infinity(-1):
            raise OutOfReach(f"{operator} runs backwards")
        if low.sort != INFINITE:
            return self._binder(op, inner, self._range(operator, inside, count - 1), low, high)
        downwards = self._range(operator, inside.binding(symbol, node("multiply", number(-1), inner)), count - 1)
        if high.sort != INFINITE:
            return self._binder(op, inner, downwards, node("multiply", number(-1), high), infinity(1))
        upwards = self._binder(op, inner, self._range(operator, inside, count - 1), ZERO, high)
        return node("add" if op == "sum" else "multiply", self._binder(op, inner, downwards, number(1), high), upwards)

    def _harmonic(self, harmonic: Any, scope: Scope) -> Term:
        count, order = [*(self.term(part, scope) for part in harmonic.args), number(1)][:2]
        index, _ = self.bound(sp.Dummy("i"), INTEGER, scope, lambda _: TRUE)
        exponent = -order if order.op == "number" else node("multiply", number(-1), order)
        return self._anchored(self._binder("sum", index, apply("power", index, exponent), number(1), count), order)

    def _limit(self, limit: Any, scope: Scope) -> Term:
        body, symbol, at, direction = limit.args
        place, side = self.side(at, scope), {"+": 1, "-": -1, "+-": 0}[str(direction)]

        def close(x: Term) -> Term:
            if place.sort == INFINITE:
                return below(1, place.data * x)
            return any_of(
                *(all_of(below(0, s * (x - place)), below(s * (x - place), _TINY)) for s in {side or 1, side or -1})
            )

        inner, inside = self.bound(
            symbol, INTEGER if symbol.is_integer and place.sort == INFINITE else REAL, scope, close
        )
        return self._binder("limit", inner, self.term(body, inside), place, side=side)

    def _derivative(self, derivative: Any, scope: Scope, moved: Sequence[Any] | None = None) -> Term:
        if moved is None:
            if not all(count.is_Integer and count <= _HIGHEST_DERIVATIVE for _, count in derivative.variable_count):
                raise OutOfReach(f"the order of {derivative} is not a small number")
            moved = [symbol for symbol, count in derivative.variable_count for _ in range(count)]
        if not moved:
            return self.term(derivative.expr, scope)
        *others, symbol = moved
        if isinstance(symbol, sp.Indexed | AppliedUndef):
            entry = self._call(symbol, Scope(scope.meanings, scope.ranges))
            inner, inside = self.bound(sp.Dummy("t"), REAL, scope, lambda _: TRUE)
            inside = Scope(inside.meanings, inside.ranges, (*scope.moves, (entry.data, entry.args, inner)))
            body = self._derivative(derivative, inside, others)
            if isinstance(symbol, AppliedUndef) and any(
                x.op == "call" and x.data == entry.data and x is not entry for x in parts(body)
            ):
                raise OutOfReach(f"{derivative} moves one value of a function among others")
            return self._binder("derivative", inner, body, self._anchored(ZERO, *entry.args))
        if not isinstance(symbol, sp.Symbol) or isinstance(symbol, Vector):
            raise OutOfReach(f"{derivative} is not in a real variable")
        place = self.term(symbol, scope)
        inner, inside = self.bound(sp.Dummy(symbol.name), REAL, scope, lambda _: TRUE)
        return self._binder(
            "derivative", inner, self._derivative(derivative, inside.binding(symbol, inner), others), place
        )

    def _substitution(self, substitution: Any, scope: Scope) -> Term:
        places = [self.term(place, scope) for place in substitution.point]
        if not all(isinstance(symbol, sp.Symbol) for symbol in substitution.variables):
            raise OutOfReach(f"{substitution} replaces what is no symbol")
        if any(place.has(*substitution.variables[at + 1 :]) for at, place in enumerate(substitution.point)):
            raise OutOfReach(f"{substitution} can be read as one substitution or as several in turn")
        inside = scope
        for symbol, place in zip(substitution.variables, places, strict=True):
            self.bound_symbols.append(BoundSymbol(symbol.name, assumed(symbol, place), scope.ranges))
            inside = inside.binding(symbol, place)
        return self._anchored(self.term(substitution.expr, inside), *places)

    @staticmethod
    def _anchored(value: Term, *places: Term) -> Term:
        """The value, made undefined where one of the places is."""
        doubtful = [node("multiply", ZERO, place) for place in places if defined(place) is not TRUE]
        return node("add", value, *doubtful) if doubtful else value


_HIGHEST_DERIVATIVE = 20
_TINY = number(fmpq(1, 10**30))
_INFINITE_PIECES = {1: apply("infinite"), -1: node("multiply", number(-1), apply("infinite"))}
_INFINITIES = {piece: infinity(sign) for sign, piece in _INFINITE_PIECES.items()}
_READERS: tuple[tuple[Any, Callable[[Translation, Any, Scope], Term]], ...] = (
    ((AppliedUndef, sp.Indexed), Translation._call),
    (sp.Piecewise, Translation._piecewise),
    ((sp.Sum, sp.Product, sp.Integral), Translation._range),
    (sp.harmonic, Translation._harmonic),
    (sp.Limit, Translation._limit),
    (sp.Derivative, Translation._derivative),
    (sp.Subs, Translation._substitution),
    (Gradient, Translation._gradient),
    (MeasureIntegral, Translation._against),
)


def require_finite_pieces(statement: Term) -> None:
    """What is taken on trust is taken to be defined, which would say that no infinite piece is ever chosen."""
    if _INFINITE_PIECES[1] in parts(statement):
        raise OutOfReach("what is assumed or cited computes with an infinite piece: say where it is finite with `when`")


def _head(call: Any) -> Any:
    return call.name if isinstance(call, Measure) else call.func


def _holds_a_measure(factor: Any) -> bool:
    return isinstance(factor, Measure | Dirac) or (
        isinstance(factor, sp.Add | sp.Mul | sp.Sum) and any(map(_holds_a_measure, factor.args))
    )


def sort_of(symbol: Any) -> Sort:
    return VECTOR if isinstance(symbol, Vector) else INTEGER if symbol.is_integer else REAL


def _sort_of_values(declared: Any) -> Sort:
    if isinstance(declared, sp.Basic):
        return INTEGER if declared.assumptions0.get("integer") else REAL
    if issubclass(declared, VectorCall | AppliedPredicate):
        return VECTOR if issubclass(declared, VectorCall) else FORMULA
    return INTEGER if declared.default_assumptions.get("integer") else REAL


def fitted(value: Term, sort: Sort, typed: Any) -> Term:
    """A value where one of this sort must stand."""
    if value is ZERO and sort == VECTOR:
        return ORIGIN
    if value.sort != sort and (value.sort, sort) != (INTEGER, REAL):
        raise OutOfReach(f"{typed} stands where {'an' if sort == INTEGER else 'a'} {sort.name.lower()} must")
    return value


def _alike(terms: list[Term]) -> list[Term]:
    """SymPy writes the zero vector as 0."""
    has_vectors = any(term.sort == VECTOR for term in terms)
    return [ORIGIN if has_vectors and term is ZERO else term for term in terms]


def _for_all(parameters: Sequence[Term], formula: Term) -> Term:
    return reduce(lambda inner, parameter: every(parameter, inner), reversed(parameters), formula)


def _two_valued(named: Term, scope: Scope) -> Term:
    """A property, or a set's condition, is false wherever it is not defined and true: ‖·‖ is not differentiable.

    The negation of a comparison says that it is defined, so the negation of this is read as "it implies false".
    """
    return node("not", node("implies", named, FALSE)) if scope.may_be_denied else named


def _connective(kind: type, args: list[Term]) -> Term:
    def negated(part: Term) -> Term:
        return node("not", part)

    def differ(first: Term, second: Term) -> Term:
        return node("or", node("and", first, negated(second)), node("and", negated(first), second))

    if kind in (sp.And, sp.Or, sp.Not, sp.Implies):
        return node(kind.__name__.lower(), *args)
    if kind in (boolalg.Nand, boolalg.Nor):
        return negated(node("and" if kind is boolalg.Nand else "or", *args))
    if kind is sp.Equivalent:
        return node("and", *(node("implies", *pair[::order]) for pair in combinations(args, 2) for order in (1, -1)))
    if kind in (sp.Xor, boolalg.Xnor):
        return reduce(differ, args) if kind is sp.Xor else negated(reduce(differ, args))
    if kind is sp.ITE:
        return node("or", node("and", args[0], args[1]), node("and", negated(args[0]), args[2]))
    raise OutOfReach(f"nothing is known of {kind.__name__}")


def _properties(condition: Any) -> list[Property]:
    """The named properties that its connectives join."""
    if isinstance(condition, boolalg.BooleanFunction):
        return [named for part in condition.args for named in _properties(part)]
    return [condition] if isinstance(condition, Property) else []


def _plain(condition: Term) -> Term:
    """The condition of a piece, in which every comparison must be defined, without implications."""
    if condition.op == "every":
        raise OutOfReach("the condition of a piece or of an indicator speaks of all values, or of some")
    if condition.op == "tends":
        raise OutOfReach("the condition of a piece or of an indicator says that something is integrable")
    if condition.op == "implies":
        return node("or", node("not", _plain(condition.args[0])), _plain(condition.args[1]))
    return node(condition.op, *map(_plain, condition.args)) if condition.op in ("and", "or", "not") else condition


def name_of(term: Term | Unknown) -> str:
    """The name that a user knows a variable or a function by."""
    return str(term.name if isinstance(term, Unknown) else term.data[0]).partition("\N{NULL}")[0]
