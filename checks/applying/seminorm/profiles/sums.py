"""The transform of a sum of terms in one variable, each by the method that fits it."""

from collections import defaultdict

import sympy as sp
from flint import arb
from sympy import Expr

from checks.applying.seminorm.exact import OutOfReach
from checks.applying.seminorm.profiles.decaying import quotient_transform
from checks.applying.seminorm.profiles.kinked import kinked_transform
from checks.applying.seminorm.profiles.transform import T, Transform, total
from checks.applying.seminorm.terms import Term


def profile_transform(terms: list[Term], tolerance: arb, *, of_slope: bool) -> tuple[list[Term], Transform]:
    """The terms with a polynomial amplitude that a function tends to, and the transform of the rest or of its slope."""
    kinked, smooth = sp.sift(terms, lambda term: term.amplitude.has(sp.Abs), binary=True)
    envelopes = defaultdict(list)
    for term in smooth:
        envelopes[term.phase].append(term.envelope)
    polynomials, transforms = [], []
    if kinked:
        transform = kinked_transform(sp.Add(*(term.whole for term in kinked)), tolerance)
        transforms.append(transform.differentiated() if of_slope else transform)
    for phase, functions in envelopes.items():
        # Differentiating first turns a sigmoid, which has no transform but a distribution, into a bump.
        is_differentiated = of_slope and phase == 0
        functions = [function.diff(T) for function in functions] if is_differentiated else functions
        for polynomial, transform in _each_or_together(functions, tolerance):
            polynomials.append(Term(sp.S.One, sp.integrate(polynomial, T) if is_differentiated else polynomial, phase))
            modulated = transform.moved(modulation=phase.diff(T))
            transforms.append(modulated.differentiated() if of_slope and not is_differentiated else modulated)
    return polynomials, total(transforms)


def _each_or_together(functions: list[Expr], tolerance: arb) -> list[tuple[Expr, Transform]]:
    """Those that have no transform alone are added up, since their limits may cancel, as in tanh(t + 1) − tanh(t)."""
    found, left = [], []
    for function in functions:
        try:
            found.append(quotient_transform(function, tolerance))
        except OutOfReach:
            left.append(function)
    if len(left) == 1:
        raise OutOfReach
    return [*found, quotient_transform(sp.Add(*left), tolerance)]
