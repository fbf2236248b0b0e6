import pytest

from checks.reporting.plain_math import plain_prose


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (r"$\frac{a+b}{2c}$", "(a + b)/(2c)"),
        (r"$\frac{1}{2} x$", "(1/2)x"),
        (r"$\|f\|_B \le M/\sqrt{n}$", "‖f‖_B ≤ M/√n"),
        (r"$\sqrt{d+1}$", "√(d + 1)"),
        (r"$e^{-x^2/2}$", "e^(−x²/2)"),
        (r"$h_{k+1} = -h_k$", "hₖ₊₁ = −hₖ"),
        (r"$\sum_{k=1}^n \sin x$", "∑ₖ₌₁ⁿ sin x"),
        (r"$\hat f \in \mathbb R^d$", "f̂ ∈ ℝᵈ"),
        (r"$\binom{D}{j}$", "(D choose j)"),
        (r"$\begin{cases} 0 & x > 0 \\ 1 & x < 0 \end{cases} + y$", "{0 x > 0; 1 x < 0} + y"),
        (r"If \(x^2\) then \[y_1\]", "If x² then\n    y₁"),
        ("It costs $5 or $6.", "It costs $5 or $6."),
        (r"Pay \$1 for $x$.", "Pay $1 for x."),
        (r"Broken: $x^$.", "Broken: x^."),
        ("So\n    $$a=b$$\n    holds\n    here.\n\nNext.", "So\n    a = b\nholds here.\n\nNext."),
    ],
)
def test_reads_as_the_formula_does(prose, expected):
    assert plain_prose(prose) == expected
