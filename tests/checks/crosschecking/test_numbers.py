"""Values, slopes and error bounds of the evaluator, against SymPy's own numerics."""

from fractions import Fraction
from itertools import product

import mpmath
import pytest
import sympy as sp
from mpmath import libmp

from checks.crosschecking.arithmetic import ONE, Doubt, Dual, Move, Rounded, Undefined, parts, rounded
from checks.crosschecking.functions import FUNCTIONS

ARGUMENTS = [Fraction(*ratio) for ratio in [(-7, 3), (-1, 1), (-2, 5), (0, 1), (1, 9), (1, 1), (7, 4), (3, 1), (61, 2)]]
JUMPING = (sp.sign, sp.Heaviside, sp.KroneckerDelta, sp.floor, sp.ceiling, sp.Mod)
DIGITS = 110


def arguments_of(function):
    return product(ARGUMENTS, repeat=2 if function in (sp.Max, sp.Min) else FUNCTIONS[function][0][0])


def reference(function, arguments):
    return function(*map(sp.Rational, arguments)).evalf(DIGITS)


def encloses(ours, true):
    ours = rounded(ours)
    with mpmath.workdps(DIGITS):
        bound = mpmath.mpf(2) ** max(ours.error, -300)
        return abs(mpmath.mpf(ours.middle) - mpmath.mpmathify(true)) <= bound


@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_values_and_domains(function):
    judged = 0
    for arguments in arguments_of(function):
        try:
            ours = FUNCTIONS[function][1](*arguments)
        except Doubt:
            continue
        except Undefined:
            is_modulo_zero = function is sp.Mod and not arguments[1]
            is_left_of_zero = function is sp.loggamma and arguments[0] < 0
            assert is_modulo_zero or is_left_of_zero or not reference(function, arguments).is_real, arguments
            continue
        assert encloses(ours, reference(function, arguments)), arguments
        assert rounded(ours).error < max(rounded(ours).size, 0) - 200
        judged += 1
    assert judged >= 3


@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_an_error_in_an_argument_is_carried(function):
    for first, *rest in arguments_of(function):
        try:
            ours = FUNCTIONS[function][1](Rounded(rounded(first).middle, -30), *rest)
        except (Doubt, Undefined):
            continue
        # A `Rounded` doubles the error that it is given.
        for side in (1, -1):
            moved = FUNCTIONS[function][1](first + Fraction(15 * side, 2**33), *rest)
            assert encloses(ours, libmp.to_str(rounded(moved).middle, DIGITS)), (first, rest)


@pytest.mark.parametrize("function", [function for function in FUNCTIONS if function not in JUMPING], ids=str)
def test_slopes(function):
    step = Fraction(1, 2**100)
    for first, *rest in arguments_of(function):
        move = Move(1)
        try:
            _, slope = parts(FUNCTIONS[function][1](Dual(move, first, ONE), *rest), move)
        except (Doubt, Undefined):
            continue
        quotient = (FUNCTIONS[function][1](first + step, *rest) - FUNCTIONS[function][1](first, *rest)) * 2**100
        assert rounded(quotient - slope).size < max(rounded(slope).size, 0) - 60, (first, rest)
