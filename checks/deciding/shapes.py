"""Looking at terms, for the searches."""

from collections.abc import Callable, Iterable

from flint import fmpq

from checks.kernel.algebra import is_applied
from checks.kernel.formulas import TESTS
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import Polynomial, constant_of
from checks.kernel.table import row_of
from checks.kernel.terms import BINDERS, OPERATORS, VECTOR, OutOfReach, Sort, Term, fresh, node, outer_parts, parts

KINKED = ("abs", "max", "min", "sign", "heaviside", "delta")
STEPPED = ("floor", "ceiling", "mod")


def in_order(terms: Iterable[Term]) -> list[Term]:
    """Each once, in an order that is the same in every process."""
    return sorted(set(terms), key=lambda term: (term.data[0] if term.op == "variable" else "", term.key))


def variables_in(*terms: Term) -> list[Term]:
    return in_order(free for term in terms for free in term.free)


def new_variables(sorts: Iterable[Sort], *avoided: Term) -> list[Term]:
    """One of each sort, new to the terms and to each other."""
    made: list[Term] = []
    for sort in sorts:
        made.append(fresh(sort, *avoided, *made))
    return made


def has(term: Term, wanted: Callable[[Term], object]) -> bool:
    return any(map(wanted, parts(term)))


def has_unknowns(*terms: Term) -> bool:
    """Undefined functions, or measures."""
    return any(part.op in ("call", "smooth") or (part.op in BINDERS and part.data.measure) for part in parts(*terms))


def is_elementary(term: Term) -> bool:
    """Whether it is made of numbers and the table's functions, none of which has steps."""
    return not has(
        term, lambda part: part.op in (*BINDERS, "call") or part.sort == VECTOR or is_applied(part, *STEPPED)
    )


def is_kink(term: Term) -> bool:
    return term.op == "if" or is_applied(term, *KINKED)


def comparisons_in(*formulas: Term) -> list[Term]:
    """Of numbers."""
    return [part for part in outer_parts(*formulas) if part.op in TESTS and part.args[0].sort != VECTOR]


def gap(comparison: Term) -> Term:
    """What 0 stands in the comparison's relation to."""
    return comparison.args[1] - comparison.args[0]


def other_side(comparison: Term, side: Term) -> Term:
    left, right = comparison.args
    return right if left is side else left


def operator_of(part: Term) -> Term | None:
    """The operator that a part is, or says something of."""
    if part.op == "tends":
        return node(part.data.kind, *part.args, data=part.data._replace(kind="", sign=0))
    return part if part.op in OPERATORS else None


def operators_in(*terms: Term) -> list[Term]:
    found = (operator_of(part) for part in outer_parts(*terms))
    return list(dict.fromkeys(operation for operation in found if operation is not None))


def unfolded_parts(*terms: Term) -> list[Term]:
    """The outer parts, and those of the definitions of their functions."""
    found = list(outer_parts(*terms))
    seen = set(found)
    for part in found:
        if part.op == "apply" and (definition := row_of(part.data).definition):
            new = [inner for inner in outer_parts(definition(*part.args)) if inner not in seen]
            seen.update(new)
            found += new
    return found


def polynomial_of(term: Term, hints: frozenset[Term] = frozenset()) -> Polynomial | None:
    """The normal form, whatever its conditions."""
    try:
        return forms_with(hints).form(term)[0]
    except OutOfReach:
        return None


def rational_value(term: Term) -> fmpq | None:
    """The rational that the normal form is, or None."""
    return None if (polynomial := polynomial_of(term)) is None else constant_of(polynomial)


def factors_of(term: Term, hints: frozenset[Term] = frozenset()) -> list[Term]:
    """The irreducible factors of the normal form's numerator and denominator, without bars."""
    forms, form = forms_with(hints), polynomial_of(term, hints)
    try:
        factors = forms.apart(lambda: forms.factors(form))[0][1] if form else {}
    except OutOfReach:
        return []
    return [factor.args[0] if is_applied(factor, "abs") else factor for factor in factors]


def is_evidently_positive(factor: Term, hints: frozenset[Term] = frozenset()) -> bool:
    forms = forms_with(hints)
    return forms.apart(lambda: forms.sign(factor, strictly=True))[0] == 1


def totals_in(*terms: Term) -> list[Term]:
    return [part for part in outer_parts(*terms) if part.op in ("sum", "product", "integral")]
