"""Steps that hold the float code of an activation to its formula, over the whole range of float64."""

from hypothesis import strategies as st
from sympy import Abs, Add, Expr, Heaviside, Max, Piecewise

from theorems.network.activations import ACTIVATIONS, Z
from theorems.proof.rounding import SMALLEST_NORMAL, rounding_error
from theorems.proof.steps import Agrees

# A library's exp or erf comes with no proof, so this is a model: each is within 4 ulp, which is 8 roundings,
# and an activation takes at most two of them, each perhaps squared or joined by a few arithmetic operations.
ACTIVATION_ROUNDINGS = 32
LANDMARKS = (0.0, 1e-300, 0.5, 1.0, 3.0, 7.0, 25.0, 100.0, 800.0)


def slope_formula(name: str) -> Expr:
    """σ′, taken from the left at a kink."""
    slope = ACTIVATIONS[name].formula.diff(Z)
    return slope.replace(Heaviside, lambda argument, _: Piecewise((1, argument > 0), (0, True)))


def _size(formula: Expr, relative: bool) -> Expr:
    size = Abs(formula, evaluate=True)
    return size if relative else Max(size, 1, evaluate=True)


def accuracy_steps(name: str, *, relative: bool = True, largest: float = 1.7e308) -> list[Agrees]:
    """The value and the slope are right to rounding: relative to their size, or else to the larger of that and 1."""
    activation = ACTIVATIONS[name]
    error = rounding_error(ACTIVATION_ROUNDINGS)
    parts = [("value", activation.value, activation.formula), ("slope", activation.slope, slope_formula(name))]
    return [
        Agrees(
            f"The float code gives the {part} of {name}",
            implementation,
            formula,
            over={Z: st.floats(-40, 40) | st.floats(-largest, largest)},
            within=Add(error * _size(formula, relative), SMALLEST_NORMAL, evaluate=False),
            examples=[(sign * z,) for z in (*LANDMARKS, largest) for sign in (1, -1)],
            count=20,
        )
        for part, implementation, formula in parts
    ]
