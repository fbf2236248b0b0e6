"""A page of each kind, as a file."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from checks.formats.stored import read_results
from checks.reporting.html.conformance import conformance_page
from checks.reporting.html.stored import stored_page
from checks.reporting.html.verification import verification_page
from checks.results.conformance import CheckResult, CheckStatus, Conformance, Counterexample, ErrorSample, FaultKind
from checks.results.verification import Formula, Verification

SAMPLES = Path(__file__).parent / "samples"
DTYPES = ("float64", "float32", "float16", "bfloat16")
REGIMES = ("ordinary", "extreme", "wide-sums", "relative-accuracy", "nan")


def _check(function, name, dtype, regime):
    """The extreme checks overflow, with a cause that is found in float64 and float32 only."""
    check = CheckResult(
        id="/".join(filter(None, (function.replace("_", "-"), name, dtype, regime))),
        function=function,
        activation=name,
        dtype=dtype,
        status=CheckStatus.PASSED,
        cases=9,
    )
    if regime not in ("extreme", "relative-accuracy"):
        return check
    example = Counterexample(
        kind=FaultKind.NOT_FINITE,
        message="result[0] is inf; it should be 1",
        summary="z = 800",
        arguments={},
        code="z = np.array([" + "800.0, " * 300 + "])",
        found_by="high-800",
        standard_error="RuntimeWarning: overflow",
    )
    profile = (ErrorSample(30.0, 0.1), ErrorSample(1e3, None), ErrorSample(1e200, None))
    return replace(
        check,
        status=CheckStatus.FAILED if regime == "extreme" else CheckStatus.EXPECTED_FAILURE,
        counterexample=example,
        diagnosis="overflow" if dtype in DTYPES[:2] else None,
        profile=profile if (function, regime) == ("activation", "extreme") else (),
    )


@pytest.fixture(scope="session")
def crowded_run():
    """A run of `conform` with four dtypes, five checks to a cell, and a subject that has no name."""
    subjects = (("activation", "softplus"), ("row_function", "log_softmax"), ("output_loss", None))
    checks = tuple(_check(*subject, dtype, regime) for subject, dtype, regime in product(subjects, DTYPES, REGIMES))
    return replace(read_results(SAMPLES / "conformance-format-1.json", {"checks": Conformance}), checks=checks)


@pytest.fixture(scope="session")
def pages(tmp_path_factory, crowded_run):
    """Small pages by name: one for each stored sample, the crowded run, and one with sliders and folded parts."""
    run = read_results(SAMPLES / "verification-format-1.json", {"claims": Verification})
    step = replace(run.claims[1].steps[0], counterexample={"x": str(list(range(500)))}, statement=Formula("", "x"))
    claim = replace(run.claims[1], id="linear-regions", statement=r"$$\frac{M}{\sqrt{n}}$$", steps=(step,))
    texts = {sample.name.removesuffix("-format-1.json"): stored_page(sample) for sample in SAMPLES.glob("*-1.json")}
    texts |= {"crowded": conformance_page(crowded_run), "sliders": verification_page(replace(run, claims=(claim,)))}
    folder = tmp_path_factory.mktemp("pages")
    for name, text in texts.items():
        (folder / f"{name}.html").write_bytes(text.encode())
    return {name: folder / f"{name}.html" for name in texts}
