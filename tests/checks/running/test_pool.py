import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import pytest

from checks.running import pool
from checks.running.pool import NotStarted, Workers


def test_a_worker_that_hangs_as_it_starts_is_given_up(monkeypatch):
    monkeypatch.setattr(pool, "_starting_seconds", lambda count: 1)
    with closing(Workers(1, 60, partial(time.sleep, 600))) as workers, pytest.raises(NotStarted, match="no answer"):
        list(workers.results(abs, range(500)))


def test_workers_serve_again_after_a_run_is_cut_short():
    with closing(Workers(2, 60, os.getpid)) as workers:
        with closing(workers.results(time.sleep, [0, 600, 600])) as results:
            assert next(results) == (0, None)
        assert dict(workers.results(abs, [-1, -2])) == {-1: 1, -2: 2}


def test_a_script_that_starts_workers_is_not_run_again(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os\nfrom checks.running.pool import Workers\nprint(*Workers(1, 60, os.getpid).results(abs, [-3]))"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("(-3, 3)\n", "")
