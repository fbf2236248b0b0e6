"""Which assumptions can be read as rules that give a function, a sequence or a point its values."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from checks.deciding.refute.models.coordinates import unpacked
from checks.deciding.shapes import gap, rational_value
from checks.kernel.formulas import conjuncts
from checks.kernel.terms import INTEGER, VECTOR, Term, Unknown, outer_parts, parts, replaced


class Kind(IntEnum):
    """The earlier, the surer it is that a model must follow the rule."""

    EXPLICIT = 0
    IMPLICIT = 1
    VARIATIONAL = 2
    """An inequality for all z that is tight at some point, as for a subgradient, a projection or a minimiser."""
    RECURSIVE_BOUND = 3
    BOUND = 4


class Clause(NamedTuple):
    """The comparison holds for all values of the variables at which the guards do."""

    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    comparison: Term


class Rule(NamedTuple):
    """A clause, to be solved for a call or a constant. A variational one is tight where `moving` is `touching`."""

    kind: Kind
    clause: Clause
    target: Term
    moving: Term | None = None
    touching: Term | None = None
    may_err: bool = False
    """The inequality has room to spare even there, as an inexact oracle's has."""

    @property
    def owner(self) -> Unknown | Term:
        return self.target.data if self.target.op == "call" else self.target

    @property
    def is_general(self) -> bool:
        """Whether it is about all arguments, and not only such as the first index."""
        return all(shifted(x, self.clause.variables) for x in self.target.args)


def clauses_of(statement: Term, variables: tuple[Term, ...] = (), guards: tuple[Term, ...] = ()) -> Iterator[Clause]:
    if statement.op == "and":
        for part in statement.args:
            yield from clauses_of(part, variables, guards)
    elif statement.op == "every":
        bound, body = unpacked(statement)
        yield from clauses_of(body, (*variables, bound), guards)
    elif statement.op == "implies":
        yield from clauses_of(statement.args[1], variables, (*guards, *conjuncts(statement.args[0])))
    elif statement.op in ("=", "<", "<=") and len({side for side in statement.args if side.sort <= VECTOR}) == 2:
        yield Clause(variables, guards, statement)


def shifted(argument: Term, variables: Sequence[Term]) -> tuple[Term, int] | None:
    """The variable and the integer whose sum the argument is."""
    for x in variables:
        if x is argument:
            return x, 0
        is_an_index = x.sort == argument.sort == INTEGER and x in argument.free
        if is_an_index and (offset := rational_value(argument - x)) is not None:
            return x, int(offset)
    return None


def _lead(call: Term, variables: Sequence[Term]) -> int:
    return sum(place[1] for x in call.args if (place := shifted(x, variables)))


def _left_out(call: Term, clause: Clause) -> list[Term] | None:
    """The comparison's variables that are no arguments of the call. None if it is no pattern."""
    places = [shifted(x, clause.variables) for x in call.args]
    used = [place[0] for place in places if place]
    fixed = [x for x, place in zip(call.args, places, strict=True) if not place]
    if not used or len(set(used)) < len(used) or any(x.sort != INTEGER or x.free & {*clause.variables} for x in fixed):
        return None
    return [x for x in clause.variables if x in clause.comparison.free and x not in used]


def _touching(clause: Clause, moving: Term) -> Term | None:
    room = gap(clause.comparison)
    points = (x for x in outer_parts(room) if x.sort == moving.sort and moving not in x.free)
    candidates = sorted(points, key=lambda x: x.op not in ("call", "variable"))
    return next((x for x in candidates if rational_value(replaced(room, {moving: x})) == 0), None)


def _variational(clause: Clause, target: Term, moving: Term) -> Iterator[Rule]:
    calls = [part for part in parts(clause.comparison) if part.op == "call" and part.data == target.data]
    if clause.comparison.op == "=" or moving.sort == INTEGER or any(moving in call.free for call in calls):
        return
    if target.sort == moving.sort:
        point = _touching(clause, moving)
        yield Rule(Kind.VARIATIONAL, clause, target, moving, target if point is None else point, point is None)


def _readings(clause: Clause) -> Iterator[Rule]:
    comparison, variables = clause.comparison, clause.variables
    calls = [part for part in outer_parts(comparison) if part.op == "call" and part.args]
    for call in calls:
        if (others := _left_out(call, clause)) is None:
            continue
        is_newest = all(_lead(each, variables) <= _lead(call, variables) for each in calls if each.data == call.data)
        if not is_newest and not (len(call.args) > 1 and call is comparison.args[0]):
            continue
        is_a_sequence = all(x.sort == INTEGER for x in call.args)
        if len(others) == 1:
            yield from _variational(clause, call, others[0])
        elif not others and comparison.op == "=":
            if call in comparison.args:
                yield Rule(Kind.EXPLICIT, clause, call)
            elif (call.sort == VECTOR) == (comparison.args[0].sort == VECTOR) or (
                call.sort == VECTOR and is_a_sequence
            ):
                yield Rule(Kind.IMPLICIT, clause, call)
        elif not others and is_a_sequence:
            yield Rule(Kind.RECURSIVE_BOUND if len(calls) > 1 else Kind.BOUND, clause, call)


def _readings_for_a_point(clause: Clause) -> Iterator[Rule]:
    """Such as that a constant is a minimiser."""
    comparison, variables = clause.comparison, clause.variables
    if len(variables) == 1 and variables[0].sort != INTEGER and comparison.op != "=":
        point = _touching(clause, variables[0])
        constants = [x for x in outer_parts(comparison) if x.op == "variable" and x is not variables[0]]
        for constant in constants if point is not None else ():
            if constant.sort == variables[0].sort and (constant is point or constant.sort == VECTOR):
                yield Rule(Kind.VARIATIONAL, clause, constant, variables[0], point)


def rules_in(given: Sequence[Term]) -> list[Rule]:
    """Every reading of every clause, the likeliest first."""

    def rank(rule: Rule) -> tuple[int, ...]:
        comparison = rule.clause.comparison
        return (
            rule.kind,
            -_lead(rule.target, rule.clause.variables),
            rule.target is rule.touching,
            rule.target is not comparison.args[0],
            rule.target.sort == VECTOR,
        )

    clauses = (clause for statement in given for clause in clauses_of(statement))
    return sorted(
        (rule for clause in clauses for rule in (*_readings(clause), *_readings_for_a_point(clause))), key=rank
    )


def compatible(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """One reading of a clause, and one rule for an unknown, but for explicit equations, which may be its pieces."""
    chosen: list[Rule] = []
    for rule in rules:
        rivals = [other for other in chosen if other.owner == rule.owner]
        are_pieces = all(each.kind == Kind.EXPLICIT for each in (rule, *rivals)) and (
            not rule.is_general or rule.clause.guards or not any(each.is_general for each in rivals)
        )
        is_second_recursion = len(rule.target.args) == 1 and rule.clause.guards in (x.clause.guards for x in rivals)
        is_unread = all(other.clause != rule.clause for other in chosen)
        if is_unread and (not rivals or (are_pieces and not is_second_recursion)):
            chosen.append(rule)
    return tuple(chosen)
