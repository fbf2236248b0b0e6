"""What is shown is what was checked, and no process outlives a command."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from tests.progress import without_progress

COMMAND = Path(sys.executable).with_name("shallowcheck")
HEADER = """
import os, pathlib, sys, time
from sympy import *
from theorems import *
x = Symbol("x")
mark = pathlib.Path("has-run")
is_first_run = not mark.exists()
mark.touch()
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def verify(shallowcheck, tmp_path):
    def run(source, *arguments):
        (tmp_path / "lemmas.py").write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        return shallowcheck("verify", "lemmas.py", "--jobs", 1, *arguments, timeout=300)

    return run


def test_claims_numbered_over_a_set_are_refused(verify, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    (tmp_path / "out.json").write_text("kept")
    done = verify(
        """
        claims = [
            Claim(f"c{number}", f"{text} is nonnegative", [ForAll("sign", sympify(text) >= 0)])
            for number, text in enumerate({f"x**2 - {shift}" for shift in range(-9, 9)})
        ]
        """,
        *("--json", "out.json"),
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "lemmas.py gives different claims each time" in done.stderr
    assert (tmp_path / "out.json").read_text() == "kept"


def test_a_file_that_is_saved_again_is_checked_as_it_was_first_read(verify):
    done = verify("""
        claim = Claim("a", "x**2 - 1 is nonnegative", [ForAll("sign", x**2 - 1 >= 0)])
        own = pathlib.Path(__file__)
        own.write_text(own.read_text().replace("x**2 - 1", "x**2 + 1"))
    """)
    assert done.returncode == 1
    assert "REFUTED  a  x**2 - 1 is nonnegative" in done.stdout


def test_a_neighbour_that_is_saved_again_is_noticed(verify, tmp_path):
    (tmp_path / "bounds.py").write_text("LOW = 1")
    done = verify("""
        from bounds import LOW
        claim = Claim("a", "A", [ForAll("sign", x**2 >= LOW)])
        pathlib.Path("bounds.py").write_text("LOW = -100")
    """)
    assert done.returncode == 2
    assert "different claims" in done.stderr


def test_a_file_that_changes_folder_does_not_move_the_outputs(verify, tmp_path):
    (tmp_path / "data").mkdir()
    done = verify('os.chdir("data")\nclaim = Claim("a", "A", [ForAll("t", exp(x) > x)])', "--json", "out.json")
    assert done.returncode == 0
    assert (tmp_path / "out.json").exists()


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("raise KeyError('only here')", "lemmas.py, line 9: KeyError: 'only here'"),
        ("os._exit(7)", "while it loaded lemmas.py, a worker process exited with status 7"),
    ],
)
def test_a_file_that_fails_only_in_a_worker_shows_its_own_error(verify, ending, cause):
    steps = "[ForAll(str(shift), x + shift >= x) for shift in range(500)]"
    done = verify(f"if not is_first_run: {ending}\nclaim = Claim('a', 'A', {steps})", "--jobs", 2)
    assert done.returncode == 2
    assert cause in done.stderr
    assert without_progress(done.stderr).count("\n") == 1


def test_modules_in_the_current_folder_do_not_replace_the_standard_library(verify, tmp_path):
    for name in ("signal", "random", "pickle", "psutil"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('mine')")
    done = verify('claim = Claim("a", "A", [ForAll("t", exp(x) > x)])')
    assert (done.returncode, without_progress(done.stderr)) == (0, "")


# A power of integers holds the interpreter's lock, so no thread of the process could end it.
BUSY = "pathlib.Path('busy').touch() or 7 ** 10**9"
BUSY_FILES = {
    "step.py": f"{HEADER}\nclaim = Claim('a', 'A', [ForEach('t', x > 0, lambda: {BUSY})])",
    "starting.py": f"{HEADER}\nis_first_run or {BUSY}\nclaim = Claim('a', 'A', [ForAll('t', x > 0)])",
    "net.py": f"import pathlib\ndef activation(name, z): {BUSY}",
    "program.py": "import pathlib, subprocess, sys\n"
    "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'], start_new_session=True)\n" + BUSY,
}
PROGRAM = "conform", "--command", f'"{sys.executable}" program.py', "--timeout", "100"


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def usual_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@posix
@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        *((("verify", "step.py"), name) for name in ("SIGTERM", "SIGHUP", "SIGKILL")),
        (("verify", "starting.py"), "SIGINT"),
        (PROGRAM, "SIGHUP"),
        (PROGRAM, "SIGKILL"),
        (("conform", "net.py", "--timeout", "100"), "SIGKILL"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[1],
)
def test_no_process_outlives_the_command(tmp_path, arguments, name):
    for file, source in BUSY_FILES.items():
        (tmp_path / file).write_text(source)
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "preexec_fn": usual_signals}
    started = []
    with subprocess.Popen([COMMAND, *arguments], cwd=tmp_path, **options) as command:
        try:
            assert wait_until((tmp_path / "busy").exists, 120)
            started = psutil.Process(command.pid).children(recursive=True)
            assert len(started) >= 2
            # As a terminal sends it: to the whole group.
            os.killpg(command.pid, getattr(signal, name))
            assert command.communicate(timeout=60)[1] == b""
            assert command.returncode == (-9 if name == "SIGKILL" else 128 + getattr(signal, name))
            assert wait_until(lambda: not any(map(is_alive, started)), 20)
        finally:
            command.kill()
            for process in filter(is_alive, started):
                process.kill()
