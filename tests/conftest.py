import gc
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.progress import without_progress

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--results", type=Path, help="stored results of all claims, to spare the tests a run")


def pytest_collection_finish():
    # As in a worker of `verify`: a search makes many small objects, and a full collection visits every module.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def shallowcheck(tmp_path):
    """Runs the installed command in an empty folder, as a user would."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("shallowcheck"), *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False, **options)
        done.stderr = without_progress(done.stderr)
        return done

    return run


@pytest.fixture(scope="session")
def chapter(tmp_path_factory, pytestconfig):
    """The page of a whole run, with its results beside it."""
    folder = tmp_path_factory.mktemp("chapter")
    if stored := pytestconfig.getoption("results"):
        arguments = ["report", shutil.copy(stored, folder / "run.json")]
    else:
        arguments = ["verify", "--json", "run.json"]
    command = [Path(sys.executable).with_name("shallowcheck"), *arguments, "--report", "run.html"]
    subprocess.run(command, cwd=folder, check=False)
    return folder / "run.html"
