import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--results", type=Path, help="stored results of all claims, to spare the browser tests a run")


@pytest.fixture
def shallowcheck(tmp_path):
    """Runs the installed command in an empty folder, as a user would."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("shallowcheck"), *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False, **options)

    return run
