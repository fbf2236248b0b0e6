"""The properties of an activation that approximation theorems assume."""

from sympy import And, Eq, Function, Limit, oo, symbols

from theorems.symbolic.logic import Every, definition

sigma = Function("sigma")
r, s = symbols("r s", real=True)

nondecreasing = definition(
    "nondecreasing", [sigma(r)], Every([r, s], sigma(r) <= sigma(s), when=[r <= s]), "{0} is nondecreasing"
)

increasing = definition(
    "increasing", [sigma(r)], Every([r, s], sigma(r) < sigma(s), when=[r < s]), "{0} is strictly increasing"
)

sigmoid = definition(
    "sigmoid",
    [sigma(r)],
    And(nondecreasing(sigma), Eq(Limit(sigma(r), r, -oo), 0), Eq(Limit(sigma(r), r, oo), 1)),
    "{0} is a sigmoid",
)
