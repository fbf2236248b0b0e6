"""What is linear about norms: their squares, and the inequalities of Cauchy–Schwarz and of the triangle."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from checks.deciding.derive.equations import Names, components
from checks.deciding.derive.facts import Context, Fact, by_lemma, combined
from checks.deciding.prove.plans import DIRECT, Plan, using
from checks.deciding.shapes import gap, polynomial_of
from checks.deciding.solving import coefficients, simplified
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import at_most, compared, equal
from checks.kernel.lemmas import squared
from checks.kernel.polynomials import term_of
from checks.kernel.terms import ZERO, Term, node, number, outer_parts, rebuilt, replaced, total

FEW_NORMS = 8


def _is_a_square(part: Term) -> bool:
    return is_applied(part, "power") and part.args[0].op == "norm" and part.args[1] is number(2)


def bare_norms(term: Term) -> list[Term]:
    """Those that are not squared, and in no atom."""
    if term.op == "norm":
        return [term]
    if _is_a_square(term) or term.op not in ("add", "multiply", "apply", "<", "<=", "="):
        return []
    return list(dict.fromkeys(norm for part in term.args for norm in bare_norms(part)))


def with_named_norms(term: Term, names: Names) -> Term:
    """In names, with one for each bare norm too."""
    norms = {names.named(norm): names.name(norm) for norm in bare_norms(term)}
    return rebuilt(names.named(term), lambda part, _: part if _is_a_square(part) else norms.get(part))


def as_a_bound(comparison: Term, context: Context, names: Names) -> Term | None:
    """The inequality as a·‖u‖ ≤ b, where b is free of norms or a multiple of one."""
    if comparison.op not in ("<", "<=") or not 1 <= len(norms := bare_norms(comparison)) <= 2:
        return None
    rest, factors = polynomial_of(with_named_norms(gap(comparison), names)) or {}, []
    for norm in norms:
        by_exponent = coefficients(rest, names.name(norm))
        if not {1} <= by_exponent.keys() <= {0, 1}:
            return None
        rest = by_exponent.get(0, {})
        factors.append(names.meant(simplified(term_of(by_exponent[1]))))
    if any(map(bare_norms, factors)) or (rest and len(norms) > 1):
        return None
    for at, (factor, norm) in enumerate(zip(factors, norms, strict=True)):
        if context.shown(at_most(factor, 0)):
            larger = factors[1 - at] * norms[1 - at] if len(norms) > 1 else names.meant(simplified(term_of(rest)))
            return compared(comparison.op, simplified(-factor) * norm, larger)
    return None


def in_squares(bound: Term) -> Term:
    return compared(bound.op, *map(squared, bound.args))


def nonnegative(term: Term, context: Context) -> Fact:
    """A norm, a multiple of one, or a plain number."""
    norms = bare_norms(term)
    if not norms or (term.op == "multiply" and term.args[-1] is not norms[0]):
        return context.required(at_most(0, term))
    is_nonnegative = by_lemma(at_most(0, norms[0]), ("norm", *norms[0].args), context)
    factor = node("multiply", number(1), *term.args[:-1]) if term.op == "multiply" else number(1)
    return (
        is_nonnegative if term is norms[0] else combined(at_most(0, term), [(factor, is_nonnegative)], context.required)
    )


def squared_fact(fact: Fact, bound: Term, context: Context) -> Fact:
    def justify() -> tuple[list[Fact], Plan]:
        stated = fact if bound is fact.formula else combined(bound, [(number(1), fact)], context.required)
        return [stated, nonnegative(bound.args[0], context)], using("squares", bound, premise=DIRECT)

    return Fact(in_squares(bound), justify)


def from_squares(goal: Term, bound: Term, squares: Fact, context: Context) -> Fact:
    """The goal, which is the bound, from the comparison of its squares."""
    sides = [nonnegative(side, context) for side in bound.args]
    stated = squares.gives(bound, using("squares", bound, premise=DIRECT), *sides)
    return stated if bound is goal else combined(goal, [(number(1), stated)], context.required)


def orthogonalities(facts: Sequence[Fact], equation: Fact, goal: Term, context: Context) -> Iterator[Fact]:
    """Where a parameter vanishes, a bound on ‖u‖² may say that u does, and no sum of squares would use that."""
    zeros = {side: ZERO for side in equation.formula.args if ZERO in equation.formula.args}
    directions = dict.fromkeys(side for part in outer_parts(goal) if part.op == "inner" for side in part.args)
    for fact in facts if equation.formula.op == "=" else ():
        match fact.formula:
            case Term(op="<=", args=(Term(op="inner", args=(u, same)), bound)) if u is same:
                for direction in directions if polynomial_of(replaced(bound, zeros)) == {} else ():
                    is_orthogonal = equal(node("inner", u, direction), 0)
                    yield fact.gives(is_orthogonal, DIRECT, equation, *context.divisors(fact.formula))


def geometry(norms: Sequence[Term], bounds: Sequence[Fact], context: Context, names: Names) -> Iterator[Fact]:
    """Facts that tie these norms to each other and to inner products. `bounds` are linear in them."""
    signs = {norm: by_lemma(at_most(0, norm), ("norm", *norm.args), context) for norm in norms}
    for norm in norms:
        yield by_lemma(equal(norm * norm, squared(norm)), ("norm", *norm.args), context)
    for first, second in combinations(norms, 2):
        for sign in (1, -1):
            v = second.args[0]
            yield by_lemma(
                at_most(sign * node("inner", *first.args, v), first * second),
                ("cauchy_schwarz", *first.args, v),
                context,
            )
    for bound in bounds:
        for norm in norms:
            yield combined(
                compared(bound.formula.op, 0, norm * gap(bound.formula)), [(norm, bound)], _among(signs[norm], context)
            )
    yield from triangles(norms, context, names)


def _among(fact: Fact, context: Context) -> Callable[[Term], Fact]:
    return lambda formula: fact if formula is fact.formula else context.required(formula)


def triangles(norms: Sequence[Term], context: Context, names: Names) -> Iterator[Fact]:
    """That each is nonnegative, and a bound for each vector that is a combination of a few of the others."""
    yield from (nonnegative(norm, context) for norm in norms)
    vectors = {norm: components(names.named(norm.args[0])) for norm in norms}
    for whole in norms:
        others = [norm for norm in norms if norm is not whole and vectors[norm]]
        counts = (1, 2, 3) if whole is norms[0] or len(norms) <= FEW_NORMS else (1, 2)
        for pieces in (pieces for count in counts for pieces in combinations(others, count)):
            if (factors := _factors(vectors[whole], [vectors[piece] for piece in pieces])) is None:
                continue
            multiples = [(names.meant(factor), piece) for factor, piece in zip(factors, pieces, strict=True)]
            sizes = [
                next((simplified(s * c) for s in (1, -1) if context.shown(at_most(0, s * c))), None)
                for c, _ in multiples
            ]
            if all(size is not None for size in sizes):
                triples = [(factor, size, piece) for (factor, piece), size in zip(multiples, sizes, strict=True)]
                bound = at_most(whole, total(*(size * piece for _, size, piece in triples)))
                yield by_lemma(
                    bound, ("triangle", *whole.args, *((c, size, *piece.args) for c, size, piece in triples)), context
                )


def _factors(whole: dict[Term, Term], pieces: Sequence[dict[Term, Term]]) -> list[Term] | None:
    """Of a combination in which every piece takes part."""
    directions = dict.fromkeys(direction for vector in (whole, *pieces) for direction in vector)
    if any(sum(direction in vector for vector in (whole, *pieces)) < 2 for direction in directions):
        return None
    rows = [[vector.get(direction, ZERO) for vector in (*pieces, whole)] for direction in directions]
    solved: list[list[Term]] = []
    for column in range(len(pieces)):
        if (pivot := next((row for row in rows if row[column] is not ZERO), None)) is None:
            return None
        rows.remove(pivot)
        pivot = [simplified(entry / pivot[column]) for entry in pivot]
        rows, solved = (
            [[simplified(a - row[column] * b) for a, b in zip(row, pivot, strict=True)] for row in each]
            for each in (rows, solved)
        )
        solved.append(pivot)
    factors = [row[-1] for row in solved]
    return None if any(row[-1] is not ZERO for row in rows) or ZERO in factors else factors
