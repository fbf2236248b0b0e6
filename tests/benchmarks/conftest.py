from collections import defaultdict

import pytest
from pytest_benchmark import plugin
from rich.console import Console
from rich.table import Table

TABLES = pytest.StashKey[dict]()

# The plugin's fixture times one function a test, so a peer needs a second one.
peer_benchmark = pytest.fixture(plugin.benchmark.__wrapped__, name="peer_benchmark")


def pytest_configure(config):
    config.stash[TABLES] = defaultdict(list)


@pytest.fixture
def tabulate(pytestconfig):
    """Adds a row, which maps headings to text, to a table that is printed when the run ends."""
    return lambda title, row: pytestconfig.stash[TABLES][title].append(row)


def pytest_terminal_summary(terminalreporter, config):
    console = Console(width=140, markup=False, highlight=False, color_system=None)
    for title, rows in config.stash[TABLES].items():
        table = Table(*rows[0], box=None)
        for row in rows:
            table.add_row(*row.values())
        with console.capture() as captured:
            console.print(table)
        terminalreporter.section(title)
        terminalreporter.write(captured.get())
