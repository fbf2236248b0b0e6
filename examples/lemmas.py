"""A true lemma, a false one and one that is out of reach: shallowcheck verify examples/lemmas.py"""

from sympy import Abs, Rational, Symbol, exp, log, sin

from shallowcheck import Claim, ForAll

x = Symbol("x")
n = Symbol("n", integer=True, positive=True)
softplus = log(1 + exp(x))

claims = [
    Claim(
        "softplus-parabola",
        "Softplus lies below a parabola",
        [ForAll("The bound", softplus <= log(2) + x / 2 + x**2 / 8)],
    ),
    Claim("softplus-strict", "It lies strictly below", [ForAll("The bound", softplus < log(2) + x / 2 + x**2 / 8)]),
    Claim(
        "far-from-pi",
        "No integer is very near a multiple of π",
        [ForAll("The bound", Abs(sin(n)) > n ** -Rational(50) / 2)],
    ),
]
