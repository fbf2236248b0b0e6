"""From a function to what is known of its seminorm."""

from functools import partial
from typing import NamedTuple

import sympy as sp
from flint import arb, ctx
from sympy import oo

from checks.applying.functions.arguments import Progress
from checks.applying.functions.domains import checked_domain
from checks.applying.seminorm.exact import OutOfReach
from checks.applying.seminorm.obstructions import obstruction
from checks.applying.seminorm.parts import Part, Setting
from checks.applying.seminorm.probes import has_these_slopes
from checks.applying.seminorm.spectrum import Spectrum, spectrum_of
from checks.deciding.budget import attempt, internal_error
from checks.errors import BadInput
from checks.formats.formulas import Function
from checks.results.verification import Evidence

DIGITS = 15
SECONDS_TO_ENCLOSE = 40
SECONDS_TO_COMPARE = 40
SECONDS_TO_REFUTE = 15
SECONDS_TO_SIMPLIFY = 3

_ACCURATE_BITS = 57
# Each is tried in turn, since terms that nearly cancel need more.
_TOLERANCE_BITS = (70, 110, 170)


class Analysis(NamedTuple):
    """`value` is the seminorm in decimals, "inf" or None. `measure` has the function's waves, if they were found."""

    value: str | None
    evidence: Evidence | None
    reason: str
    measure: Part | None = None


def analyse(function: Function, progress: Progress) -> Analysis:
    """The seminorm of a function, which is refused if it is undefined somewhere. A bug of ours leaves it undecided."""
    try:
        return _analysed(function, progress)
    except BadInput:
        raise
    except Exception as error:
        return Analysis(None, None, internal_error(error))


def _analysed(function: Function, progress: Progress) -> Analysis:
    if doubt := checked_domain(function, -oo, oo):
        return Analysis(None, None, f"{doubt[0].upper()}{doubt[1:]}.")
    spectra: list[Spectrum] = []
    in_time = attempt(SECONDS_TO_ENCLOSE, partial(_refine, function, spectra, progress))
    if not spectra:
        return _without_a_measure(
            function, "No method here gives it" if in_time else "Time ran out, or SymPy failed on it"
        )
    whole = spectra[-1].whole
    with ctx.workprec(_precision(_TOLERANCE_BITS[len(spectra) - 1])):
        agrees = attempt(SECONDS_TO_COMPARE, partial(has_these_slopes, function, whole.slope), unless=(OutOfReach,))
    if not agrees:
        return Analysis(None, None, "A Fourier measure was found, but it could not be compared with the function.")
    if _is_settled(spectra[-1]):
        reason = "Its Fourier measure was integrated in Arb, with a bound on every error."
        return Analysis(_decimal(whole.seminorm), Evidence.CERTIFIED, reason, whole)
    reason = "It is finite, but the transforms of its terms overlap, and how far they cancel was not settled."
    return Analysis(None, None, reason, whole)


def _without_a_measure(function: Function, why: str) -> Analysis:
    with ctx.workprec(256):
        fault = attempt(SECONDS_TO_REFUTE, partial(obstruction, function.expression, function.variables))
    if fault:
        return Analysis("inf", Evidence.PROVED, fault)
    return Analysis(
        None, None, f"No reason was found for it to be infinite, and a value needs the Fourier transform. {why}."
    )


def _refine(function: Function, spectra: list[Spectrum], progress: Progress) -> bool:
    """Append ever more accurate spectra, so that the last survives if time runs out."""
    for bits in _TOLERANCE_BITS:
        try:
            with ctx.workprec(_precision(bits)):
                spectrum = spectrum_of(function.expression, Setting(function.variables, arb(2) ** -bits), progress)
        except OutOfReach:
            break
        # No accuracy would tell a seminorm of 0 from a tiny one.
        if spectrum.whole.seminorm.contains(0) and attempt(SECONDS_TO_SIMPLIFY, partial(_is_constant, function)):
            spectrum = Spectrum(Part(arb(0), spectrum.whole.draw, lambda _: arb(0)), may_overlap=False)
        spectra.append(spectrum)
        if spectrum.may_overlap or _is_settled(spectrum):
            break
    return True


def _precision(tolerance_bits: int) -> int:
    return 2 * tolerance_bits + 52


def _is_settled(spectrum: Spectrum) -> bool:
    return not spectrum.may_overlap and spectrum.whole.seminorm.rel_accuracy_bits() >= _ACCURATE_BITS


def _is_constant(function: Function) -> bool:
    exponential = function.expression.rewrite([sp.tanh, sp.cosh, sp.sinh], sp.exp)
    return all(sp.simplify(exponential.diff(variable)) == 0 for variable in function.variables)


def _decimal(seminorm: arb) -> str:
    with ctx.workprec(128):
        return str(seminorm.mid().str(DIGITS, radius=False))
