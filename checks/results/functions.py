"""What `shallowcheck barron` and `shallowcheck approximate` found."""

from dataclasses import dataclass
from typing import Literal

from checks.results.figures import Plot
from checks.results.verification import Evidence, Formula


@dataclass(frozen=True, kw_only=True)
class Seminorm:
    """`barron_norm` is ‖f‖_B to 15 significant digits, or "inf", or None if it is undecided. `reason` says how or why.

    `upper_bound` is at least a finite seminorm, and may be known when the seminorm itself is not. By it, so many
    `neurons` suffice for an L² `error` on the ball of that `radius`.
    """

    format: Literal[1] = 1
    formula: str
    function: Formula
    dimension: int
    barron_norm: str | None
    evidence: Evidence | None
    reason: str
    upper_bound: float | None = None
    radius: float | None = None
    error: float | None = None
    neurons: int | None = None
    plots: tuple[Plot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class OnInterval:
    """The interval, as floats that enclose it, and the error that was asked for."""

    low: float
    high: float
    error: float


@dataclass(frozen=True, kw_only=True)
class OnBall:
    """The errors are root mean squares over so many fresh `points`, uniform in the ball about the origin."""

    radius: float
    method: str
    seed: int
    points: int
    constant_error: float
    barron_norm: str | None


@dataclass(frozen=True, kw_only=True)
class Approximation:
    """A network for a function, on an interval (in the sup norm) or on a ball (in L²).

    On an interval `error_bound` is a certificate. On a ball it is the theorem's, or None if the theorem gives none.
    `reason` says which.
    """

    format: Literal[1] = 1
    formula: str
    function: Formula
    dimension: int
    activation: str
    neurons: int
    error_bound: float | None
    measured_error: float
    evidence: Evidence
    reason: str
    interval: OnInterval | None = None
    ball: OnBall | None = None
    plots: tuple[Plot, ...] = ()
