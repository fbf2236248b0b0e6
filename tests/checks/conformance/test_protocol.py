"""Programs and adapters that misbehave."""

import json
import re
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from checks.conformance.case import Case
from checks.conformance.judging.faults import Declined, Fault
from checks.conformance.judging.values import judge_values
from checks.conformance.protocol import process
from checks.conformance.protocol.handshake import read_offer
from checks.conformance.protocol.messages import hello_line, read_reply, request_line
from checks.conformance.protocol.target import choose_target
from checks.conformance.subjects import SUBJECTS
from checks.errors import BadInput
from tests.checks.conformance.zoo.variants import failures, judge

DOCS = Path(__file__).parents[3] / "docs"
PROGRAM = """
import json, os, sys, time
hello = {{"protocol": 1, "functions": ["activation"]}}
for line in sys.stdin:
    request = json.loads(line)
    z = request["arguments"].get("z")
    reply = {{"id": request["id"], "result": [max(t, 0) for t in z] if z else hello}}
    if {when}:
        {deed}
    print(json.dumps(reply), flush=True)
"""
RELU = "import os, subprocess, sys, time\ndef activation(name, z):\n    {}\n    return z * (z > 0)\n"


def program(folder, deed, when="z and min(z) < 0"):
    (folder / "program.py").write_text(PROGRAM.format(when=when, deed=deed))
    return shlex.join([sys.executable, "-S", str(folder / "program.py")])


def adapter(folder, source, name="net.py"):
    (folder / name).write_text(source, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("sys.exit(4)", "exited with status 4"),
        ("print('debug')", "stray line, which is not a JSON object: 'debug'"),
        ('print(\'{"id": 1, "result": [nan]}\')', 'write "NaN"'),
        ("reply['id'] += 1", "out of turn"),
        ("del reply['result']", "without exactly one of"),
        ("while True: print('x' * 65536, end='')", "longer than the limit of 16 MiB"),
        ("while True: print('x')", "stray line"),
        ("print('[' * 100_000)", "stray line"),
        ("os.close(1); time.sleep(60)", "closed its standard output"),
        ("reply = {'id': reply['id'], 'error': 'no \\ud800 luck'}", "raised an error: no \\ud800 luck"),
        ("reply['result'] = ['-Infinity' for t in z]", "is -inf"),
        ("reply['result'] = [[1, 2], [3]]", "not a rectangular array"),
        ("reply['result'] = [10**400 for t in z]", "not a rectangular array"),
        ("reply['result'] = None", "null"),
    ],
)
def test_a_program_that_misbehaves_fails_with_the_cause(tmp_path, deed, cause):
    run = judge(command=program(tmp_path, deed, when="z == [-1]"), only=("ordinary",))
    (check,) = failures(run)
    assert cause in check.counterexample.message
    assert check.counterexample.summary == "z = -1.0"


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("sys.exit('no licence')", "(?s)exited with status 1.*no licence"),
        ("print('Welcome')", "stray line"),
        ("hello['protocol'] = 2", "speaks protocol 1"),
        ("hello['functions'] = ['foward']", "Did you mean forward?"),
        ("hello['dtypes'] = []", 'belongs inside "declarations"'),
        ("hello['declarations'] = {'dtype': []}", "Did you mean dtypes?"),
        ("del hello['functions']", "malformed"),
    ],
)
def test_a_bad_handshake_is_bad_input(tmp_path, deed, cause):
    with pytest.raises(BadInput, match=cause):
        judge(command=program(tmp_path, deed, when="not z"))


def test_a_silent_program_is_told_to_flush(tmp_path):
    with pytest.raises(BadInput, match=r"no answer in 0.5 seconds.*flush"):
        judge(command=program(tmp_path, "print(json.dumps(reply), end=''); continue", when="True"), timeout=0.5)


def test_standard_error_never_changes_a_verdict(tmp_path):
    assert judge(command=program(tmp_path, "sys.stderr.buffer.write(b'error \\xff' * 100_000)")).status == "passed"


def test_the_shortest_digits_of_a_float32_name_it(tmp_path):
    deed = "hello['declarations'] = {'dtypes': ['float32']}; "
    deed += "reply['result'] = [float(f'{max(t, 0):.9g}') for t in z] if z else hello"
    assert judge(command=program(tmp_path, deed, when="True")).status == "passed"


def test_a_program_that_declines_everything_is_undecided(tmp_path):
    run = judge(command=program(tmp_path, "reply = {'id': reply['id'], 'unsupported': 'not yet'}", when="z"))
    assert run.status == "undecided"
    assert "not yet" in run.not_tested[-1]


def test_restarts_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_STRAIN_LIMITS", (2, 3, 9))
    deed = "hello['declarations'] = {'activations': ['relu', 'tanh', 'elu']}; z and sys.exit(1)"
    run = judge(command=program(tmp_path, deed, when="True"))
    assert [check.abandoned for check in run.checks] == [False] * 3 + [True] * 3
    assert run.status == "failed"


def test_a_command_keeps_its_backslashes_and_meets_no_shell():
    command = f'"{sys.executable}" C:\\new\\net.exe "a b" $HOME ; # *'
    assert choose_target(None, None, command).command[1:] == ("C:\\new\\net.exe", "a b", "$HOME", ";", "#", "*")


@pytest.mark.parametrize(("command", "cause"), [("no-such-program", "not found"), ("", "empty"), ("a 'b", "quotation")])
def test_a_command_that_cannot_start_is_bad_input(command, cause):
    with pytest.raises(BadInput, match=cause):
        choose_target(None, None, command)


def test_an_adapter_may_print_read_and_import_its_neighbours(tmp_path):
    adapter(tmp_path, "ZERO = 0", "messages.py")
    source = "from messages import ZERO\nprint('é')\n" + RELU.format(
        "os.write(1, b'{}'); print(ZERO, sys.stdin.read())"
    )
    assert judge(adapter(tmp_path, source, "json.py")).status == "passed"


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("os.abort()", "exited with status" if sys.platform == "win32" else "crashed with signal SIGABRT"),
        ("sys.exit(0)", "exited with status 0"),
        ("raise KeyError('odd')", "KeyError: 'odd' (line 3 of net.py)"),
        ("return 'text'", "holds a str"),
    ],
)
def test_the_run_goes_on_after_an_adapter_breaks(tmp_path, deed, cause):
    run = judge(adapter(tmp_path, RELU.format(f"if (z == -1).all(): print('last words'); {deed}")))
    assert [check.status for check in run.checks] == ["failed", "passed"]
    assert cause in run.checks[0].counterexample.message
    assert "last words" in run.checks[0].counterexample.standard_error


def test_a_hang_is_timed_out_and_leaves_no_process(tmp_path):
    child = "subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)'], start_new_session=True)"
    source = RELU.format(f"if z[0] == 1: print({child}.pid, os.getpid()); time.sleep(600)")
    (check,) = failures(judge(adapter(tmp_path, source), timeout=3, only=("ordinary",)))
    assert "no answer in 3 seconds" in check.counterexample.message
    started = [int(pid) for pid in check.counterexample.standard_error.split()]
    assert len(started) == 2
    assert not any(map(is_alive, started))


def is_alive(pid):
    try:
        process = psutil.Process(pid)
        psutil.wait_procs([process], timeout=1)
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def foward(): pass", "Did you mean forward?"),
        ("def compute_gradient(): pass", "Did you mean loss_gradient?"),
        (RELU.format("") + "def loss_gradients(): pass", "Did you mean loss_gradient?"),
        (RELU.format("") + "dtype = 'float32'", "Did you mean dtypes?"),
        ("activation = 'tanh'\ndef forward(w, b, activation, x): return activation", "Did you mean activations?"),
        ("activations = ['ReLU']", "Did you mean relu?"),
        ("loss = 'mse'", "The choices are half_sum"),
        ("sizes = {'output': 1}", "Did you mean outputs?"),
        ("sizes = {'outputs': 0}", "from 1 to 1024"),
        ("max_layers = 1", "from 2 to"),
        ("use_biases = 'no'", "true or false"),
        ("def forward(:", "SyntaxError"),
        ("import no_such_module", r"no_such_module.*line 1 of net.py"),
    ],
)
def test_a_slip_in_an_adapter_is_named(tmp_path, source, cause):
    with pytest.raises(BadInput, match=cause):
        judge(adapter(tmp_path, source))


def test_dtypes_may_be_named_by_their_types(tmp_path):
    run = judge(adapter(tmp_path, "import numpy as np\ndtypes = {np.float32, np.dtype('f8')}\n" + RELU.format("")))
    assert run.declarations["dtypes"] == ("float64", "float32")


def test_the_transcript_in_the_docs_is_true():
    lines = re.findall(r"^[<>] (\{.*)$", (DOCS / "protocol.md").read_text(encoding="utf-8"), re.MULTILINE)
    requests, replies = lines[::2], [line.encode() for line in lines[1::2]]
    assert json.loads(requests[0]) == json.loads(hello_line())
    assert read_offer(read_reply(replies[0], 0).result).functions == ("activation", "loss_gradient")
    verdicts = []
    for number, (line, reply) in enumerate(zip(requests[1:], replies[1:], strict=True), 1):
        request = json.loads(line)
        subject = next(subject for subject in SUBJECTS if subject.function == request["function"])
        arguments = {each.name: each.restored(request["arguments"][each.name]) for each in subject.arguments}
        case = Case(subject=subject, arguments=arguments)
        assert json.loads(request_line(number, case)) == request
        try:
            verdicts.append(
                judge_values(case, lambda case, reply=reply, number=number: read_reply(reply, number).result)
            )
        except (Fault, Declined) as outcome:
            verdicts.append(type(outcome))
    assert verdicts == [True, Fault, True, Declined]


BINARY = """
import base64, json, struct, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {"protocol": 1, "functions": ["activation"], "arrays": "base64", "declarations": {"dtypes": ["float32"]}}
    if z := request["arguments"].get("z"):
        values = [max(t, 0) for (t,) in struct.iter_unpack("<f", base64.b64decode(z["base64"]))]
        packed = struct.pack(f"<{len(values)}d", *values)
        result = {"dtype": "float64", "shape": z["shape"], "base64": base64.b64encode(packed).decode()}
    print(json.dumps({"id": request["id"], "result": result}), flush=True)
"""


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("", "", None),
        ("max(t, 0)", "abs(t)", "it should be 0"),
        ('"float64"', '"float32"', "do not fit"),
        ('z["shape"]', "[-1]", "do not fit"),
        ('z["shape"]', "None", "do not fit"),
        ("base64.b64encode(packed)", '(b"!!" + base64.b64encode(packed))', "do not fit"),
    ],
)
def test_a_program_may_take_and_give_arrays_in_binary(tmp_path, old, new, cause):
    command = shlex.join([sys.executable, "-S", str(adapter(tmp_path, BINARY.replace(old, new)))])
    (check,) = judge(command=command, only=("ordinary",)).checks
    assert cause in check.counterexample.message if cause else check.status == "passed"


def test_a_program_gets_indices_settings_and_nan_as_json(tmp_path):
    declared = {"loss": "cross_entropy", "labels": "indices", "promises": ["nan"], "optimisers": {"sgd": {"rate": 0.5}}}
    offer = {"protocol": 1, "functions": ["activation", "output_loss", "optimise"], "declarations": declared}
    deed = f"open({str(tmp_path / 'log')!r}, 'a').write(line); reply = {{'id': request['id'], 'unsupported': ''}}"
    source = PROGRAM.replace(
        "[max(t, 0) for t in z] if z else hello", repr(offer).replace("{", "{{").replace("}", "}}")
    )
    script = adapter(tmp_path, source.format(when="request['id']", deed=deed))
    judge(command=shlex.join([sys.executable, "-S", str(script)]), only=("nan", "output-loss/ordinary", "sgd/ordinary"))
    requests = [json.loads(line, parse_constant=pytest.fail) for line in (tmp_path / "log").read_text().splitlines()]
    first = {request["function"]: request for request in reversed(requests)}
    assert first["activation"]["arguments"]["z"] == ["NaN"]
    assert [type(label) for label in first["output_loss"]["arguments"]["y"]] == [int]
    assert first["optimise"]["writable"] == ["parameter"]
    assert {r["arguments"]["settings"]["rate"] for r in requests if r["function"] == "optimise"} == {0.5}
