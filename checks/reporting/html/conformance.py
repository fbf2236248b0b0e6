"""The page of `shallowcheck conform`."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from checks.reporting.conformance import UNEXPECTED_PASS, alike, family, headline, rerun_command
from checks.reporting.html.page import render_page
from checks.reporting.html.plots import Pen, Styling
from checks.reporting.html.svg import ALARM, INK
from checks.reporting.numbers import readable_number
from checks.results.conformance import CheckResult, CheckStatus, Conformance, ErrorSample
from checks.results.figures import Curve, Plot

_LEAST_SHARE, _GREATEST_SHARE = 1e-3, 1e6
_PENS = {"points": Pen(ALARM, marker="x"), "bound": Pen(INK, dashes=(4, 2.5))}
_EXPONENTS_LABELLED = (2, 4, 10, 30, 100, 300)
_TONES = {
    "passed": "good",
    "failed": "bad",
    "undecided": "unsure",
    "expected_failure": "unsure",
    "unsupported": "neutral",
}

# For each family of checks: by activation, then by dtype, its checks.
Grid = dict[str, dict[str, dict[str, list[CheckResult]]]]


def conformance_page(run: Conformance) -> str:
    groups = [*alike(run.having(CheckStatus.FAILED)), *alike(run.having(CheckStatus.EXPECTED_FAILURE))]
    return render_page(
        "conformance.html",
        run=run,
        headline=headline(run),
        tones=_TONES,
        grid=_grid(run),
        groups=list(map(_by_cause, groups)),
        conventions=_conventions(run),
        unexpected_pass=UNEXPECTED_PASS,
        rerun=partial(rerun_command, run),
        plots=_plots(run),
    )


def _by_cause(group: list[CheckResult]) -> tuple[CheckResult, list[CheckResult], list[CheckResult]]:
    """The first failure, those that fail alike, and those that only resemble it and so must not borrow its cause."""
    first, *others = group
    unexplained = [check for check in others if first.diagnosis and not check.diagnosis]
    return first, [check for check in others if check.diagnosis or not first.diagnosis], unexplained


def _conventions(run: Conformance) -> dict[str, object]:
    """The declarations that bear on the checks that were run. Results of the first release lack the later ones."""
    functions, stated = {check.function for check in run.checks}, run.declarations
    names = ["loss", "use_biases", "activate_output"]
    names += ["reduction", "labels"] if str(stated.get("loss")).endswith("cross_entropy") else []
    names += [name for name in ("output_activation", "l2") if stated.get(name)]
    names += ["weight_layout"] if stated.get("weight_layout") == "in_out" else []
    names += ["epsilon_at"] if "optimise" in functions else []
    names += ["promises"] if stated.get("promises") else []
    return {name: stated.get(name) for name in names} | run.readings


def _grid(run: Conformance) -> Grid:
    grid: Grid = {}
    for check in run.checks:
        row = grid.setdefault(family(check), {}).setdefault(check.activation or check.function, {})
        row.setdefault(check.dtype, []).append(check)
    return grid


def _plots(run: Conformance) -> dict[str, list[tuple[Plot, Styling]]]:
    """For each activation, a plot of the ordinary range and one of the extreme."""
    profiled = sorted((check for check in run.checks if check.profile), key=_panel)
    plots: dict[str, list[tuple[Plot, Styling]]] = {}
    for (activation, is_extreme), checks in groupby(profiled, _panel):
        plot = _plot(activation, list(checks), is_extreme=is_extreme)
        plots.setdefault(activation, []).append((plot, Styling(_PENS, _powers_of_ten(plot) if is_extreme else {})))
    return plots


def _powers_of_ten(plot: Plot) -> dict[float, str]:
    """The extreme range is drawn by its exponent, and labelled with the value."""
    largest = max(4, *(x for curve in plot.curves for x in curve.x if x))
    return {exponent: readable_number(10.0**exponent) for exponent in _EXPONENTS_LABELLED if exponent <= largest}


def _panel(check: CheckResult) -> tuple[str, bool]:
    return check.activation or "", check.id.endswith("/extreme")


def _plot(activation: str, checks: list[CheckResult], *, is_extreme: bool) -> Plot:
    def position(sample: ErrorSample) -> float:
        return math.log10(abs(sample.z)) if is_extreme else sample.z

    def curves() -> Iterator[Curve]:
        for check in checks:
            yield Curve(_label(check), tuple(map(position, check.profile)), tuple(map(_height, check.profile)))
        samples = [sample for check in checks for sample in check.profile]
        if lost := [position(sample) for sample in samples if sample.share is None]:
            culprits = (_label(check) for check in checks if any(sample.share is None for sample in check.profile))
            yield Curve(
                f"NaN or infinite: {', '.join(culprits)}", tuple(lost), (_GREATEST_SHARE,) * len(lost), "points"
            )
        yield Curve("the allowance", (min(map(position, samples)), max(map(position, samples))), (1, 1), "bound")

    return Plot(
        title=f"{activation}, |z| {'above' if is_extreme else 'up to'} 20",
        x_label="|z|" if is_extreme else "z",
        y_label="error ÷ allowance",
        curves=tuple(curves()),
        log_x=is_extreme,
        log_y=True,
    )


def _label(check: CheckResult) -> str:
    return f"{'σ' if check.function == 'activation' else 'σ′'} in {check.dtype}"


def _height(sample: ErrorSample) -> float | None:
    return None if sample.share is None else min(max(sample.share, _LEAST_SHARE), _GREATEST_SHARE)
