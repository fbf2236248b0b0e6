"""The page of any command, drawn again from the JSON that it wrote."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from checks.formats.stored import read_results
from checks.reporting.html.conformance import conformance_page
from checks.reporting.html.functions import approximation_page, seminorm_page
from checks.reporting.html.regions import regions_page
from checks.reporting.html.verification import verification_page
from checks.results.conformance import Conformance
from checks.results.functions import Approximation, Seminorm
from checks.results.regions import RegionCount
from checks.results.verification import Verification

# For each command: a key that only its results have, their record, and their page.
_COMMANDS: tuple[tuple[str, type[Any], Callable[[Any], str]], ...] = (
    ("claims", Verification, verification_page),
    ("checks", Conformance, conformance_page),
    ("activation_regions", RegionCount, regions_page),
    ("barron_norm", Seminorm, seminorm_page),
    ("error_bound", Approximation, approximation_page),
)


def stored_page(path: Path) -> str:
    """The page that `--report` would have written beside these results."""
    results = read_results(path, {key: record for key, record, _ in _COMMANDS})
    return next(page(results) for _, record, page in _COMMANDS if isinstance(results, record))
