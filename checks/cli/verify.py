"""`shallowcheck verify`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from checks.cli.exits import ExitStatus, exit_on_signals
from checks.cli.options import Jobs, JsonFile, ReportFile, Seed, Timeout
from checks.cli.outputs import deliver_verification, require_harmless
from checks.running import STEP_SECONDS

Names = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID | FILE.py]...", help="Built-in claims, or files of your own. All built-in ones if none."
    ),
]
Steps = Annotated[bool, typer.Option("--steps", help="Show every step, not only those that went wrong.")]
Benchmarks = Annotated[Path | None, typer.Option(metavar="FILE", help="Include timings from pytest-benchmark's JSON.")]


def start_a_worker() -> None:
    """Before the arguments are read, since the worker has as much to import as this process."""
    from checks.running.pool import start_ahead

    start_ahead("checks.verifying.tasks", "checks.deciding.steps.universal")


def command(
    names: Names = None,
    jobs: Jobs = None,
    timeout: Timeout = STEP_SECONDS,
    seed: Seed = 0,
    json: JsonFile = None,
    report: ReportFile = None,
    steps: Steps = False,
    benchmarks: Benchmarks = None,
) -> None:
    """Verify claims: the theory of shallow networks, or your own lemmas."""
    from checks.formats.benchmarks import read_benchmarks
    from checks.reporting.claims import print_verification
    from checks.reporting.terminal import progress
    from checks.running.pool import available_cores
    from checks.verifying.selection import is_file_name, named
    from checks.verifying.verifier import verify

    names = names or []
    require_harmless(json, report, inputs=[benchmarks, *map(Path, filter(is_file_name, names))])
    addresses, timings = named(names), read_benchmarks(benchmarks) if benchmarks else ()
    limit = ["--timeout", f"{timeout:g}"] if timeout != STEP_SECONDS else []
    exit_on_signals()
    with progress("Verifying") as advance:
        verification = verify(
            addresses,
            seed=seed,
            jobs=jobs or available_cores(),
            timeout=timeout,
            figures=bool(json or report),
            command=shlex.join(["shallowcheck", "verify", *names, "--seed", str(seed), *limit]),
            benchmarks=timings,
            progress=advance,
        )
    chosen = {address.id for address in addresses} if names else set()
    deliver_verification(
        verification, lambda: print_verification(verification, every_step=steps, named=chosen), json, report
    )
    raise typer.Exit(ExitStatus.of(verification.status))
