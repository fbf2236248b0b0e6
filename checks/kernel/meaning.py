"""What a statement means, as a classical formula about total terms.

A comparison means "defined and true", and its negation "defined and false". An implication means "if the premise is
defined and true". Where authors differ, as on a sum that runs backwards, a statement is neither true nor false.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from checks.kernel.formulas import (
    FALSE,
    TESTS,
    TRUE,
    all_of,
    almost,
    any_of,
    at_most,
    below,
    compared,
    conjuncts,
    converges,
    every,
    folded,
    implies,
    inside,
    is_finite_range,
    near,
    negation,
    whole,
)
from checks.kernel.table import row_of
from checks.kernel.terms import (
    COMPARISONS,
    INFINITE,
    OPERATORS,
    UNDEFINED,
    Term,
    opened,
    product,
    replaced,
    require,
)


@lru_cache(maxsize=2**14)
def defined(term: Term) -> Term:
    """Where the term has a finite value on which all agree. Inner parts come first."""
    if term.op == "if":
        condition, then, otherwise = term.args
        holds = folded(condition)
        return all_of(defined(condition), implies(holds, defined(then)), any_of(holds, defined(otherwise)))
    if term.op in OPERATORS:
        return all_of(well_posed(term), converges(term))
    require(term.op not in ("every", "near", "almost", "tends", "implies"), "a condition must be a plain one")
    own = row_of(term.data).domain(*term.args) if term.op == "apply" else TRUE
    return FALSE if term is UNDEFINED or term.sort == INFINITE else all_of(*map(defined, term.args), own)


def _finite_ends(operation: Term) -> list[Term]:
    return [end for end in operation.args[1:] if end.sort != INFINITE]


def _is_forward(operation: Term) -> Term:
    if operation.op not in ("sum", "product"):
        return TRUE
    _, low, high = operation.args
    return all_of(*map(whole, _finite_ends(operation)), at_most(low - 1, high))


def _where_it_matters(operation: Term, holds: Callable[[Term], Term]) -> Term:
    bound, body = opened(operation)
    if operation.op == "gradient":
        return every(bound, holds(body))
    if operation.op != "derivative":
        return inside(operation, bound, holds(body))
    place = operation.args[1]
    return all_of(replaced(holds(body), {bound: place}), near(bound, place, 0, holds(body)))


def well_posed(operation: Term) -> Term:
    """The operator's ends are defined, and its body is where that matters."""
    if operation.op == "integral":
        bound, body = opened(operation)
        within = almost(bound, operation.args[1], operation.args[2], defined(body))
    else:
        within = _where_it_matters(operation, defined)
    return all_of(*map(defined, _finite_ends(operation)), _is_forward(operation), within)


@lru_cache(maxsize=2**14)
def disputed(term: Term) -> Term:
    """Enough for any author to give the term a value, finite or not, though it is not `defined`."""
    if term.op == "if":
        condition, then, otherwise = term.args
        holds = folded(condition)
        branches = any_of(all_of(holds, disputed(then)), all_of(negation(holds), disputed(otherwise)))
        return any_of(negation(defined(condition)), branches)
    if term.op == "measured":
        # Authors overlook a null set, and let an integral be infinite.
        return negation(defined(term))
    if term.op in OPERATORS:
        within = negation(_where_it_matters(term, lambda body: negation(disputed(body))))
        # A gradient needs its function only near the point, and nothing is said here of neighbourhoods of a vector.
        within = negation(_where_it_matters(term, defined)) if term.op == "gradient" else within
        infinite = any_of(*(_is_infinite(term, sign) for sign in (1, -1)))
        return any_of(*map(disputed, _finite_ends(term)), negation(_is_forward(term)), within, infinite)
    own = FALSE
    if term.op == "apply":
        own = all_of(row_of(term.data).disputed(*term.args), negation(row_of(term.data).domain(*term.args)))
    return TRUE if term.sort == INFINITE else any_of(*map(disputed, term.args), own)


def has_total_functions(term: Term) -> Term:
    """Each function whose gradient is taken in a statement or a term has a value everywhere, if it has one anywhere.

    `defined` asks that of a gradient, though an author asks only for values near the point.
    """
    if term.op == "every":
        bound, body = opened(term)
        return every(bound, has_total_functions(body))
    if term.op == "implies":
        premise, conclusion = map(has_total_functions, term.args)
        return all_of(premise, implies(granted(term.args[0]), conclusion))
    if term.op not in OPERATORS:
        return TRUE if term.op == "tends" else all_of(*map(has_total_functions, term.args))
    ends = map(has_total_functions, _finite_ends(term))
    if term.op != "gradient":
        return all_of(*ends, _where_it_matters(term, has_total_functions))
    bound, body = opened(term)
    moving = (each for each in conjuncts(defined(body)) if bound in each.free)
    return all_of(*ends, every(bound, all_of(*moving, has_total_functions(body))))


def _is_infinite(term: Term, sign: int) -> Term:
    """Enough for the term to be that infinity: an operator is, and the rest is finite and does not cancel it."""
    if term.sort == INFINITE:
        return TRUE if term.data == sign else FALSE
    if term.op in OPERATORS:
        return FALSE if is_finite_range(term) else all_of(converges(term, sign), well_posed(term))
    if term.op == "apply" and term.data == "power" and sign == 1:
        base, exponent = term.args
        return all_of(_is_infinite(base, 1), defined(exponent), below(0, exponent))
    ways = []
    for position, part in enumerate(term.args if term.op in ("add", "multiply") else ()):
        if (alike := _is_infinite(part, sign)) is FALSE and _is_infinite(part, -sign) is FALSE:
            continue
        others = term.args[:position] + term.args[position + 1 :]
        if term.op == "multiply":
            factor = product(*others)
            alike = any_of(all_of(alike, below(0, factor)), all_of(_is_infinite(part, -sign), below(factor, 0)))
        ways.append(all_of(alike, *map(defined, others)))
    return any_of(*ways)


def _at_infinity(op: str, left: Term, right: Term, outcome: bool) -> Term:
    """Enough for the comparison to have this outcome because a side is infinite."""
    ways = []
    for first in (1, 0, -1):
        for second in (1, 0, -1):
            # Two divergent operators are not compared with each other.
            is_doubtful = first == second and INFINITE not in (left.sort, right.sort)
            if not is_doubtful and (first or second) and TESTS[op](first, second) == outcome:
                sides = ((left, first), (right, second))
                ways.append(all_of(*(_is_infinite(side, sign) if sign else defined(side) for side, sign in sides)))
    return any_of(*ways)


def _comparison(op: str, left: Term, right: Term, surely: bool) -> Term:
    finite = all_of(defined(left), defined(right), compared(op, left, right))
    if surely:
        return any_of(finite, _at_infinity(op, left, right, True))
    in_doubt = (FALSE if side.sort == INFINITE else disputed(side) for side in (left, right))
    if INFINITE not in (left.sort, right.sort):
        return all_of(any_of(finite, *in_doubt), negation(_at_infinity(op, left, right, False)))
    possibly = any_of(*in_doubt, _at_infinity(op, left, right, True))
    return all_of(possibly, negation(_at_infinity(op, left, right, False)))


def _read(statement: Term, surely: bool, premises_surely: bool, affirmed: bool = True) -> Term:
    read = partial(_read, surely=surely, premises_surely=premises_surely)
    op, args = statement.op, statement.args
    if op in COMPARISONS:
        if affirmed:
            return _comparison(op, args[0], args[1], surely)
        opposite = {"<": "<=", "<=": "<", "=": "!=", "!=": "="}[op]
        return _comparison(opposite, args[1], args[0], surely)
    if op == "not":
        return read(args[0], affirmed=not affirmed)
    if op in ("and", "or"):
        return (all_of if (op == "and") == affirmed else any_of)(*(read(part, affirmed=affirmed) for part in args))
    if op == "implies" and affirmed:
        return implies(_read(args[0], premises_surely, surely), read(args[1]))
    if op == "implies":
        return all_of(read(args[0]), read(args[1], affirmed=False))
    if op == "every":
        bound, body = opened(statement)
        within = read(body, affirmed=affirmed)
        return every(bound, within) if affirmed else negation(every(bound, negation(within)))
    # What is left is a predicate: of an unknown function, of an operator, or an unknown one of its arguments.
    require(op in ("smooth", "tends", "call"), f"{op} is no statement")
    holds = statement if affirmed else negation(statement)
    if op != "call":
        return holds
    holds = all_of(*map(defined, args), holds)
    return holds if surely else any_of(holds, *map(disputed, args))


@lru_cache(maxsize=2**10)
def asserted(statement: Term) -> Term:
    """A formula that holds only where the statement is true."""
    return _read(statement, surely=True, premises_surely=False)


@lru_cache(maxsize=2**10)
def presumed(statement: Term) -> Term:
    """A formula that holds wherever the statement is true, or may be on some author's convention."""
    return _read(statement, surely=False, premises_surely=True)


@lru_cache(maxsize=2**10)
def granted(statement: Term) -> Term:
    """What a theorem's assumption says: it is defined and true, and so must its premises be for it to say anything."""
    return _read(statement, surely=True, premises_surely=True)
