"""Formulas of classical logic, with negations moved inwards and what is evident folded away."""

import operator
from collections.abc import Iterable

from checks.kernel.terms import (
    AT_A_POINT,
    BINDERS,
    INFINITE,
    INTEGER,
    OPERATORS,
    Operand,
    Term,
    apply,
    as_term,
    bind,
    infinity,
    instance,
    node,
    opened,
    require,
)

TRUE, FALSE = node("and"), node("or")
TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}


def compared(op: str, left: Operand, right: Operand) -> Term:
    """A comparison of values. Either side may be an infinite end of a range."""
    first, second = as_term(left), as_term(right)
    if INFINITE in (first.sort, second.sort) or first is second:
        ranks = (side.data if side.sort == INFINITE else 0 for side in (first, second))
        return TRUE if TESTS[op](*ranks) else FALSE
    if first.op == second.op == "number":
        return TRUE if TESTS[op](first.data, second.data) else FALSE
    return node(op, first, second)


def below(smaller: Operand, larger: Operand) -> Term:
    return compared("<", smaller, larger)


def at_most(smaller: Operand, larger: Operand) -> Term:
    return compared("<=", smaller, larger)


def equal(left: Operand, right: Operand) -> Term:
    return compared("=", left, right)


def unequal(left: Operand, right: Operand) -> Term:
    return compared("!=", left, right)


def whole(value: Term) -> Term:
    if value.sort == INTEGER or value.op == "number":
        return TRUE if value.sort == INTEGER else FALSE
    return equal(value, apply("floor", value))


def all_of(*formulas: Term) -> Term:
    return _joined("and", formulas, FALSE)


def any_of(*formulas: Term) -> Term:
    return _joined("or", formulas, TRUE)


def _joined(op: str, formulas: Iterable[Term], absorbing: Term) -> Term:
    flat = dict.fromkeys(part for formula in formulas for part in (formula.args if formula.op == op else [formula]))
    return absorbing if absorbing in flat else next(iter(flat)) if len(flat) == 1 else node(op, *flat)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def negation(formula: Term) -> Term:
    if formula.op in ("and", "or"):
        return (any_of if formula.op == "and" else all_of)(*map(negation, formula.args))
    if formula.op in ("<", "<="):
        return compared("<=" if formula.op == "<" else "<", *reversed(formula.args))
    if formula.op in ("=", "!="):
        return compared("!=" if formula.op == "=" else "=", *formula.args)
    return formula.args[0] if formula.op == "not" else node("not", formula)


def implies(premise: Term, conclusion: Term) -> Term:
    return any_of(negation(premise), conclusion)


def equivalent(first: Term, second: Term) -> Term:
    return all_of(implies(first, second), implies(second, first))


def choice(condition: Term, then: Operand, otherwise: Operand) -> Term:
    if condition in (TRUE, FALSE) or then is otherwise:
        return as_term(then if condition is TRUE else otherwise)
    return node("if", condition, as_term(then), as_term(otherwise))


def every(bound: Term, formula: Term) -> Term:
    return bind("every", bound, formula) if bound in formula.free else formula


def throughout(bound: Term, low: Term, high: Term, formula: Term) -> Term:
    """The formula holds from `low` to `high`, the ends included."""
    require(bound not in low.free | high.free, "the ends must not move")
    return every(bound, any_of(below(bound, low), below(high, bound), formula))


def between(bound: Term, first: Term, second: Term, formula: Term, *, closed: bool = False) -> Term:
    """The formula holds between two ends, in whichever order they come."""
    require(bound not in first.free | second.free, "the ends must not move")
    before = at_most if closed else below
    orders = (all_of(before(low, bound), before(bound, high)) for low, high in ((first, second), (second, first)))
    return every(bound, implies(any_of(*orders), formula))


def near(bound: Term, place: Term, side: int, formula: Term) -> Term:
    """The formula holds close enough to the place, on that side or, for side 0, on both. The place is left out."""
    if bound not in formula.free:
        return formula
    sides = (side,) if side or place.sort == INFINITE else (-1, 1)
    return all_of(*(bind("near", bound, formula, place, side=each) for each in sides))


def almost(bound: Term, first: Term, second: Term, formula: Term) -> Term:
    """The formula holds at all but finitely many points between two ends."""
    return TRUE if formula is TRUE else bind("almost", bound, formula, first, second)


def is_finite_range(term: Term) -> bool:
    return term.op in ("sum", "product") and term.args[2].sort != INFINITE


def converges(operation: Term, sign: int = 0) -> Term:
    """A limit, series or integral has a finite value, or a derivative exists; or with a sign, it is that infinity.

    A gradient exists where the function is Fréchet differentiable, and some vector represents the derivative.
    A measure is nonnegative, and an integral against it is Lebesgue's or, of vectors, Bochner's. It is never infinite.

    An integral is improper: it is cut at finitely many points, between which the integrand is locally Riemann
    integrable. It is infinite when some piece is, and all the others are finite or infinite in the same direction.
    """
    require(operation.op in OPERATORS and sign in (-1, 0, 1), "only an operator converges")
    if is_finite_range(operation) or (sign and operation.op in (*AT_A_POINT, "measured")):
        return FALSE if sign else TRUE
    # The operator is no part of this formula, so rewriting it to its value leaves the formula whole.
    return node("tends", *operation.args, data=operation.data._replace(kind=operation.op, sign=sign))


def tends(operation: Term, value: Operand) -> Term:
    """The operator has this value, which may be infinite."""
    target = as_term(value)
    if target.sort == INFINITE:
        return converges(operation, target.data)
    return all_of(converges(operation), equal(operation, target))


def inherits(operation: Term, source: Term) -> Term:
    """Whatever value the source has, finite or not, the operator has too."""
    finite = implies(converges(source), tends(operation, source))
    return all_of(finite, *(implies(converges(source, sign), tends(operation, infinity(sign))) for sign in (1, -1)))


def folded(formula: Term, known: frozenset[Term] = frozenset()) -> Term:
    """An equivalent formula wherever those that are `known` hold, with negations moved inwards."""
    if formula.op in ("and", "or"):
        formula = (all_of if formula.op == "and" else any_of)(*(folded(part, known) for part in formula.args))
    elif formula.op == "not":
        formula = negation(folded(formula.args[0], known))
    elif formula.op in TESTS:
        formula = compared(formula.op, *formula.args)
    elif formula.op in BINDERS and formula.op != "tends" and formula not in known:
        bound, body = opened(formula, *known)
        if (body := folded(body, known)) is TRUE or (formula.op != "almost" and bound not in body.free):
            return body
    require(formula.op != "implies", "an implication must be read first")
    return TRUE if formula in known else FALSE if known and negation(formula) in known else formula


def conflict(formulas: Iterable[Term]) -> frozenset[Term] | None:
    """Some of the formulas that cannot hold together, if striking out denied alternatives shows that."""
    reasons = {formula: frozenset([formula]) for formula in formulas}

    def denial(formula: Term) -> frozenset[Term] | None:
        if formula.op not in ("and", "or") or negation(formula) in reasons:
            return reasons.get(negation(formula))
        denials = [found for found in map(denial, formula.args) if found is not None]
        if formula.op == "and":
            return next(iter(denials), None)
        return frozenset().union(*denials) if len(denials) == len(formula.args) else None

    count = 0
    while count < (count := len(reasons)):
        for formula, why in list(reasons.items()):
            if (denied := denial(formula)) is not None:
                return why | denied
            options = {part: denial(part) for part in formula.args} if formula.op in ("and", "or") else {}
            left = [part for part, denied in options.items() if denied is None]
            for part in left if formula.op == "and" or len(left) == 1 else ():
                reasons.setdefault(part, why.union(*filter(None, options.values())))
    return None


def inside(operation: Term, bound: Term, formula: Term) -> Term:
    """The formula holds wherever the body of a sum, product, integral or limit matters."""
    require(bound.op == "variable" and bound not in operation.free, "the variable must be new")
    require(bound.sort == operation.data.sort and operation.op not in AT_A_POINT, "the variable must be the operator's")
    if operation.op == "measured":
        return every(bound, formula)
    if operation.op == "limit":
        return near(bound, operation.args[1], operation.data.side, formula)
    return (between if operation.op == "integral" else throughout)(bound, operation.args[1], operation.args[2], formula)


def with_body(operation: Term, bound: Term, body: Term) -> Term:
    """The same operator over the same range, of another body."""
    require(operation.op in OPERATORS and bound.sort == operation.data.sort, "the variable must be an operator's")
    return bind(
        operation.op, bound, body, *operation.args[1:], side=operation.data.side, measure=operation.data.measure
    )


def body_of(operation: Term, bound: Term) -> Term:
    """The body of a binder, in a variable that is new to it."""
    require(bound.op == "variable" and bound not in operation.free, "the variable must be new")
    require(operation.op in BINDERS and bound.sort == operation.data.sort, "the variable must be of the binder's sort")
    return instance(operation, bound)
