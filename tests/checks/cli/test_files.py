"""No file is lost, and what the system refuses is one message."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from checks.errors import BadInput
from checks.formats.files import write_files

COMMAND = Path(sys.executable).with_name("shallowcheck")
LEMMA = (
    'from sympy import *\nfrom theorems import *\nx = Symbol("x")\nclaim = Claim("a", "A", [ForAll("t", exp(x) > x)])'
)
NET = "import numpy as np\nactivations = ['relu']\ndef activation(name, z): return np.maximum(z, 0)"
FILES = {"lemma.py": LEMMA, "net.py": NET, "net.c": "int main;", "program": "mine", "net.onnx": "a network"}
ON_INTERVAL = "approximate x --on 0 1 --error 0.1"
LONG = "n" * 300
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and file names")


@pytest.fixture(autouse=True)
def _files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def assert_refused(done, cause, folder):
    assert done.returncode == 2
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert {name: (folder / name).read_text() for name in FILES} == FILES
    assert not list(folder.glob(".shallowcheck-*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("verify --report lemma.py", "it is a source file"),
        ("conform net.py --junit net.c", "it is a source file"),
        (f"{ON_INTERVAL} --out lemma.py", "it is a source file"),
        ("barron x --json net.onnx", "it is a model"),
        ("verify ./program --json program", "two purposes"),
        ("verify lemma", "Did you mean the file lemma.py?"),
        ("verify ./lemma", "Did you mean the file lemma.py?"),
        ("conform net", "Did you mean net.py?"),
        *((f"{words} {LONG}", "cannot ") for words in ("barron x --json", "conform", "regions", "init", "report")),
        (f"verify {LONG}.py", "cannot read"),
        (f"conform --command {LONG}", "cannot start"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_is_one_message_and_loses_nothing(shallowcheck, tmp_path, arguments, cause):
    assert_refused(shallowcheck(*arguments.split()), cause, tmp_path)


def test_no_output_replaces_a_file_that_the_command_runs(shallowcheck, tmp_path):
    done = shallowcheck("conform", "--command", f'"{sys.executable}" program', "--json", "program")
    assert_refused(done, "two purposes", tmp_path)


@linux
def test_links_do_not_hide_a_source_or_an_input(shallowcheck, tmp_path):
    (tmp_path / "out.html").symlink_to("lemma.py")
    (tmp_path / "out.json").hardlink_to(tmp_path / "net.onnx")
    (tmp_path / "loop").symlink_to("loop")
    assert_refused(shallowcheck("barron", "x", "--report", "out.html"), "source file", tmp_path)
    assert_refused(shallowcheck("regions", "net.onnx", "--json", "out.json"), "two purposes", tmp_path)
    assert_refused(shallowcheck("regions", "loop", "--json", "new.json"), "symbolic links", tmp_path)


def test_an_adapter_in_utf_16_is_named(shallowcheck, tmp_path):
    (tmp_path / "wide.py").write_text(NET, encoding="utf-16")
    assert_refused(shallowcheck("conform", "wide.py"), "wide.py is UTF-16", tmp_path)


@linux
def test_a_full_disk_replaces_no_output(shallowcheck, tmp_path):
    done = shallowcheck(*ON_INTERVAL.split(), "--out", "net.onnx", "--json", "/dev/full")
    assert_refused(done, "cannot write /dev/full: No space left on device", tmp_path)


def test_one_output_that_fails_leaves_the_others_as_they_were(tmp_path):
    with pytest.raises(BadInput, match="cannot write"):
        write_files((tmp_path / "net.onnx", b"new"), (tmp_path / "net.c" / "out.json", b"new"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


@linux
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    (tmp_path / "net.onnx").chmod(0o640)
    (tmp_path / "link").symlink_to("net.onnx")
    write_files((tmp_path / "link", b"new"), (tmp_path / "fresh", b"new"))
    assert (tmp_path / "net.onnx").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "net.onnx").stat().st_mode) == 0o640
    assert (tmp_path / "fresh").stat().st_mode == (tmp_path / "net.c").stat().st_mode


def run(folder, arguments, stdout, **options):
    return subprocess.run([COMMAND, *arguments.split()], cwd=folder, stdout=stdout, stderr=-1, text=True, **options)


@pytest.mark.parametrize("arguments", ["conform net.py --junit out.xml", "verify lemma.py"])
def test_a_reader_that_leaves_changes_neither_the_files_nor_the_status(tmp_path, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(tmp_path, f"{arguments} --json out.json", writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads((tmp_path / "out.json").read_text())["status"] in ("passed", "verified")


@linux
def test_standard_output_on_a_full_disk(tmp_path):
    with Path("/dev/full").open("w") as full:
        assert_refused(run(tmp_path, "conform net.py", full), "standard output cannot be written: No space", tmp_path)
        done = run(tmp_path, "conform net.py --json out.json", full)
    assert done.returncode == 0
    assert "warning: the files are written, but standard output" in done.stderr


@linux
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/{}", "log"])
def test_a_log_that_the_shell_has_opened_is_added_to(tmp_path, name):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        stdout = subprocess.DEVNULL if "{}" in name else log
        done = run(tmp_path, f"conform net.py --json {name.format(log.fileno())}", stdout, pass_fds=[log.fileno()])
    assert done.returncode == 0
    earlier, _, rest = (tmp_path / "log").read_text().partition("\n")
    assert (earlier, json.loads(rest)["status"]) == ("earlier", "passed")


@linux
@pytest.mark.parametrize(("command", "source"), [("verify", LEMMA), ("conform", NET)], ids=["verify", "conform"])
def test_a_file_name_in_latin_1(shallowcheck, tmp_path, command, source):
    name = os.fsdecode(b"caf\xe9.py")
    (tmp_path / name).write_text(source)
    assert shallowcheck(command, name, "--json", "out.json", "--report", "out.html").returncode == 0
    assert "caf\\udce9.py" in json.loads((tmp_path / "out.json").read_text("utf-8"))["command"]


# Another user may be unable to read Python itself, so all that is needed is imported first.
# Commands import their work late, and the other user may be unable to read the installation. So all is imported first.
AS_NOBODY = """
import contextlib, importlib, os, pkgutil
import checks
for module in pkgutil.walk_packages(checks.__path__, "checks."):
    importlib.import_module(module.name)
with contextlib.suppress(SystemExit), contextlib.redirect_stdout(None):
    checks.cli.app.app(["barron", "x", "--json", os.devnull])
if os.getuid() == 0:
    os.setuid(65534)
checks.cli.app.run()
"""


@linux
def test_any_user_may_send_json_to_standard_output():
    command = [sys.executable, "-c", AS_NOBODY, "barron", "x", "--json", "/dev/stdout"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.stderr.startswith("f = x")
    assert json.loads(done.stdout)["formula"] == "x"


@linux
def test_a_current_folder_that_has_been_deleted(tmp_path):
    (tmp_path / "gone").mkdir()
    done = run(tmp_path / "gone", "verify lemma.py", subprocess.PIPE, preexec_fn=(tmp_path / "gone").rmdir)
    assert_refused(done, "the current folder has been deleted", tmp_path)


@linux
@pytest.mark.parametrize(
    "arguments", ["verify shut/a.py", "conform shut/a.py", "barron x --json shut/a", "init shut/a"]
)
def test_a_folder_that_cannot_be_entered(tmp_path, arguments):
    (tmp_path / "shut").mkdir(mode=0)
    command = [sys.executable, "-c", AS_NOBODY, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (tmp_path / "shut").chmod(0o700)
    assert_refused(done, "Permission denied", tmp_path)
    assert "shut/a" in done.stderr
