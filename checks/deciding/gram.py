"""Problems about vectors of any inner-product space, as problems about numbers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import sympy as sp
from sympy import Expr

from checks.deciding.domain import defined
from checks.deciding.logic import NONNEGATIVE, ZERO, OutOfReach, Sign, all_of, at_most, has_sign, signs_in
from checks.deciding.problem import Problem
from checks.deciding.smt import follows
from theorems.symbolic.vectors import Inner, Norm, Vector, coefficients, in_coordinates

Coordinates = dict[Vector, tuple[Expr, ...]]


def _products(problem: Problem) -> list[Expr]:
    return list(sp.ordered(problem.expressions.atoms(Inner, Norm)))


def _vectors(problem: Problem) -> list[Vector]:
    return list(sp.ordered(problem.expressions.atoms(Vector)))


def _fewest_vectors(problem: Problem) -> tuple[Problem, dict[Vector, Expr]]:
    """An equivalent problem in fewer vectors, and each original vector in terms of those."""
    if problem.expressions.xreplace({product: sp.Dummy() for product in _products(problem)}).has(Vector):
        raise OutOfReach("a function of a vector stands inside a sum, an integral or a derivative")
    meaning: dict[Vector, Expr] = {vector: vector for vector in _vectors(problem)}
    while replacement := _defined_by_a_hypothesis(problem) or _redundant(problem):
        problem = problem.replaced(replacement)
        meaning = {vector: sp.sympify(combination).xreplace(replacement) for vector, combination in meaning.items()}
        problem = problem.replaced({part: 0 for part in _products(problem) if not all(map(_directions, part.args))})
    return problem, meaning


def _directions(combination: Expr) -> dict[Vector, Expr]:
    return {vector: factor for vector, factor in coefficients(combination).items() if factor != 0}


def _defined_by_a_hypothesis(problem: Problem) -> dict[Vector, Expr]:
    for hypothesis in problem.hypotheses:
        if isinstance(hypothesis, Sign) and hypothesis.allowed == ZERO:
            length, power = hypothesis.expression.as_base_exp()
            factors = _directions(length.args[0]) if isinstance(length, Norm) and power.is_positive else {}
            for vector, factor in factors.items():
                if factor.is_Rational and not sp.Tuple(*factors.values()).has(Vector):
                    return {vector: sp.Add(*(-c * other / factor for other, c in factors.items() if other != vector))}
    return {}


def _redundant(problem: Problem) -> dict[Vector, Expr]:
    """Vectors that may be taken as zero: if x and y occur only as x − y, then x alone can take that value."""
    named = _vectors(problem)
    rows: list[list[Expr]] = []
    for side in (side for product in _products(problem) for side in product.args):
        by_monomial: dict[Expr, list[Expr]] = defaultdict(lambda: [sp.S.Zero] * len(named))
        for vector, factor in coefficients(side).items():
            for monomial, number in sp.expand(factor).as_coefficients_dict().items():
                by_monomial[monomial][named.index(vector)] += number
        rows += by_monomial.values()
    pivots = sp.Matrix(rows).rref()[1] if rows else ()
    return {vector: sp.S.Zero for position, vector in enumerate(named) if position not in pivots}


def with_coordinates(problem: Problem, dimension: int | None = None) -> tuple[Problem, Coordinates]:
    """The problem in a space of the given dimension, or of one large enough to stand for all.

    The coordinates are triangular, which any vectors are after a rotation.
    """
    problem, meaning = _fewest_vectors(problem)
    basis = _vectors(problem)
    size = max(1, min(len(basis), dimension or _sufficient_rank(problem)))
    placed = {
        vector: tuple(sp.Dummy(f"{vector}{axis}", real=True) if axis <= row else sp.S.Zero for axis in range(size))
        for row, vector in enumerate(basis)
    }

    def written_out(expression: Expr) -> Expr:
        return expression.replace(
            lambda part: isinstance(part, Inner | Norm), lambda part: in_coordinates(part, placed)
        )

    coordinates = {
        vector: tuple(
            written_out(sp.Add(*(factor * placed[v][axis] for v, factor in coefficients(mix).items() if v in placed)))
            for axis in range(size)
        )
        for vector, mix in meaning.items()
    }
    return problem.rewritten(written_out), coordinates


def _sufficient_rank(problem: Problem) -> int:
    """Barvinok and Pataki: m linear functions of a Gram matrix keep their values at a rank r with r(r+1)/2 ≤ m."""
    products = _products(problem)
    if any(
        coefficients(side) and sp.Tuple(*coefficients(side).values()).has(Vector) for p in products for side in p.args
    ):
        return len(_vectors(problem))
    entries = {product: sp.Dummy(real=True, nonnegative=isinstance(product, Norm) or None) for product in products}
    squares = {product: sp.sqrt(entry) if isinstance(product, Norm) else entry for product, entry in entries.items()}
    signs = {sign.expression for each in (problem.goal, *problem.hypotheses) for sign in signs_in(each)}
    forms = [expression.xreplace(squares) for expression in signs if expression.has(Vector)]
    polynomials = [form.as_poly(*entries.values()) for form in forms]
    linear = all(polynomial is not None and polynomial.total_degree() <= 1 for polynomial in polynomials)
    functions = min(len(products), len(forms)) if linear else len(products)
    return max(rank for rank in range(functions + 1) if rank * (rank + 1) <= 2 * functions)


def relaxations(problem: Problem) -> Iterator[Problem]:
    """Problems about the entries of the Gram matrix, each of which implies the original."""
    problem = _fewest_vectors(problem)[0]
    basis = _vectors(problem)
    upper = {(i, j): sp.Dummy(f"g{i}{j}", real=True) for j in range(len(basis)) for i in range(j + 1)}
    gram = sp.Matrix(len(basis), len(basis), lambda i, j: upper[min(i, j), max(i, j)])

    def product(left: Expr, right: Expr) -> Expr:
        pairs = ((x, a, y, b) for x, a in coefficients(left).items() for y, b in coefficients(right).items())
        return sp.Add(*(entries(a * b) * gram[basis.index(x), basis.index(y)] for x, a, y, b in pairs))

    def entries(expression: Expr) -> Expr:
        return expression.replace(Inner, product).replace(Norm, lambda side: sp.sqrt(product(side, side)))

    # A factor that is undefined somewhere would make a fact say more than is true.
    sides = [side for part in _products(problem) for side in part.args if _is_defined(side, problem)]
    sides = list(dict.fromkeys([*sides, *basis]))
    relaxed = problem.rewritten(entries).assuming(*(has_sign(product(side, side), NONNEGATIVE) for side in sides))
    yield relaxed
    paired = [part.args for part in _products(problem) if isinstance(part, Inner) and set(part.args) <= set(sides)]
    schwarz = (
        at_most(product(x, y) ** 2, product(x, x) * product(y, y)) for x, y in [*paired, *combinations(basis, 2)]
    )
    yield (relaxed := relaxed.assuming(*schwarz))
    if len(basis) > 2:
        pairs = combinations([side for side in sides if side not in basis], 2)
        yield relaxed.assuming(*(at_most(product(x, y) ** 2, product(x, x) * product(y, y)) for x, y in pairs))
    if len(basis) == 3:
        yield relaxed.assuming(has_sign(gram.det(), NONNEGATIVE))


def _is_defined(combination: Expr, problem: Problem) -> bool:
    return follows(all_of(*map(defined, coefficients(combination).values())), problem.hypotheses)
