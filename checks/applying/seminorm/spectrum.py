"""A function's Fourier measure, in parts.

A term's transform lives on an affine subspace: its wave's frequency plus the span of its amplitude's directions.
Measures with densities on different subspaces cannot overlap, so their seminorms add. Terms on the same subspace can
cancel, and are transformed together.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from sympy import Expr, Symbol, sift

from checks.applying.seminorm.atoms import atomic_part, is_atomic
from checks.applying.seminorm.bumps import bumps_in_phase
from checks.applying.seminorm.exact import OutOfReach
from checks.applying.seminorm.forms import directions, echelon, remainder, unified
from checks.applying.seminorm.lines import algebraic_sigmoid, along, ridge
from checks.applying.seminorm.parts import Part, Setting, mixture
from checks.applying.seminorm.products import product_part
from checks.applying.seminorm.radial import radial_part
from checks.applying.seminorm.terms import Term, terms_of, with_fewer_kinks


class Spectrum(NamedTuple):
    """If parts may overlap, the seminorm of `whole` is only an upper bound on the function's."""

    whole: Part
    may_overlap: bool


class _Subspace(NamedTuple):
    basis: tuple[tuple[Symbol, Expr], ...]
    offset: Expr


def spectrum_of(expression: Expr, setting: Setting, progress: Callable[[int, int], None]) -> Spectrum:
    """The measure of a function that is defined everywhere. This raises OutOfReach unless its seminorm is finite."""
    atomic, spread = sift(terms_of(with_fewer_kinks(expression)), is_atomic, binary=True)
    groups = _by_subspace(spread)
    parts, may_overlap = [], False
    for done, (subspace, terms) in enumerate(groups.items()):
        progress(done, len(groups) + 1)
        try:
            resolved = [_resolved(terms, subspace, setting)]
        except OutOfReach:
            if len(terms) == 1:
                raise
            resolved, may_overlap = [_resolved([term], subspace, setting) for term in terms], True
        for polynomials, part in resolved:
            atomic += polynomials
            parts.append(part)
    return Spectrum(mixture([atomic_part(atomic, setting), *parts]), may_overlap)


def _by_subspace(terms: list[Term]) -> dict[_Subspace, list[Term]]:
    bases = [echelon(directions(term.amplitude)) for term in terms]
    offsets = [remainder(term.phase, basis) for term, basis in zip(terms, bases, strict=True)]
    spelling = unified([*offsets, *(form for basis in bases for form in basis.values())])
    groups = defaultdict(list)
    for term, basis, offset in zip(terms, bases, offsets, strict=True):
        spelt = tuple((leader, spelling[form]) for leader, form in basis.items())
        groups[_Subspace(spelt, spelling[offset])].append(term)
    return groups


def _resolved(terms: list[Term], subspace: _Subspace, setting: Setting) -> tuple[list[Term], Part]:
    """The atomic terms that a sum on one subspace tends to, and the part that has a density there."""
    if len(subspace.basis) == 1 and subspace.offset == 0:
        [(leader, form)] = subspace.basis
        for on_a_line in (ridge, algebraic_sigmoid):
            with suppress(OutOfReach):
                return on_a_line([along(term, leader) for term in terms], form, setting)
        return [], bumps_in_phase(terms, setting)
    for in_space in (bumps_in_phase, product_part):
        with suppress(OutOfReach):
            return [], in_space(terms, setting)
    return [], radial_part(terms, setting)
