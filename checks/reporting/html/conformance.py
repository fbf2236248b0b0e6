"""The page of `shallowcheck conform`."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from checks.reporting.conformance import UNEXPECTED_PASS, alike, family, headline, rerun_command
from checks.reporting.html.page import render_page
from checks.results.conformance import CheckResult, CheckStatus, Conformance, ErrorSample
from checks.results.figures import Curve, Plot

_LEAST_SHARE, _GREATEST_SHARE = 1e-3, 1e6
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
        groups=groups,
        conventions=_conventions(run),
        unexpected_pass=UNEXPECTED_PASS,
        rerun=partial(rerun_command, run),
        plots=_plots(run),
    )


def _conventions(run: Conformance) -> dict[str, object]:
    """The declarations that bear on the checks that were run. Results of the first release lack the later ones."""
    functions, stated = {check.function for check in run.checks}, run.declarations
    names = ["loss", "use_biases", "activate_output"]
    names += ["reduction", "labels"] if str(stated.get("loss")).endswith("cross_entropy") else []
    names += [name for name in ("output_activation", "l2") if stated.get(name)]
    names += ["weight_layout"] if stated.get("weight_layout") == "in_out" else []
    names += ["epsilon_at"] if "optimise" in functions else []
    return {name: stated.get(name) for name in names} | run.readings


def _grid(run: Conformance) -> Grid:
    grid: Grid = {}
    for check in run.checks:
        row = grid.setdefault(family(check), {}).setdefault(check.activation or "", {})
        row.setdefault(check.dtype, []).append(check)
    return grid


def _plots(run: Conformance) -> dict[str, list[Plot]]:
    """For each activation, a plot of the ordinary range and one of the extreme."""
    profiled = sorted((check for check in run.checks if check.profile), key=_panel)
    plots: dict[str, list[Plot]] = {}
    for (activation, is_extreme), checks in groupby(profiled, _panel):
        plots.setdefault(activation, []).append(_plot(activation, list(checks), is_extreme=is_extreme))
    return plots


def _panel(check: CheckResult) -> tuple[str, bool]:
    return check.activation or "", check.id.endswith("/extreme")


def _plot(activation: str, checks: list[CheckResult], *, is_extreme: bool) -> Plot:
    def position(sample: ErrorSample) -> float:
        return math.log10(abs(sample.z)) if is_extreme else sample.z

    def curves() -> Iterator[Curve]:
        for check in checks:
            label = f"{'σ' if check.function == 'activation' else 'σ′'} in {check.dtype}"
            yield Curve(label, tuple(map(position, check.profile)), tuple(map(_height, check.profile)))
        samples = [sample for check in checks for sample in check.profile]
        if lost := [position(sample) for sample in samples if sample.share is None]:
            yield Curve("NaN or infinite", tuple(lost), (_GREATEST_SHARE,) * len(lost), "points")
        yield Curve("the allowance", (min(map(position, samples)), max(map(position, samples))), (1, 1), "bound")

    return Plot(
        title=f"{activation}, |z| {'above' if is_extreme else 'up to'} 20",
        x_label="log₁₀ |z|" if is_extreme else "z",
        y_label="error ÷ allowance",
        curves=tuple(curves()),
        log_x=is_extreme,
        log_y=True,
    )


def _height(sample: ErrorSample) -> float | None:
    return None if sample.share is None else min(max(sample.share, _LEAST_SHARE), _GREATEST_SHARE)
