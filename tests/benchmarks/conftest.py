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


@pytest.fixture
def race(benchmark, peer_benchmark, tabulate):
    """Times two functions, notes their ratio and returns their answers."""

    def run(work, ours, peer_name, peer, *, target, rounds=15, peer_rounds=None):
        benchmark.group = peer_benchmark.group = work
        peer_benchmark.name += f" ({peer_name})"
        peer_benchmark.fullname += f" ({peer_name})"
        answers = benchmark.pedantic(ours, rounds=rounds), peer_benchmark.pedantic(peer, rounds=peer_rounds or rounds)
        time, peer_time = benchmark.stats["median"], peer_benchmark.stats["median"]
        row = {
            "work": work,
            "time": f"{time:.3g} s",
            "peer": f"{peer_name}: {peer_time:.3g} s",
            "ratio": f"{peer_time / time:,.2f}",
            "target": f"{target:,.3g}: {'met' if peer_time >= target * time else 'MISSED'}" if target else "none",
        }
        tabulate("median times beside the peers", row)
        return answers

    return run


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
