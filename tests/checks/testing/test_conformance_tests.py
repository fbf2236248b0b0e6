import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from checks.conformance.protocol.target import WORKER
from tests.checks.conformance.zoo.variants import variant

TESTS = """
from checks.testing import conformance_tests

only = "activation", "loss", "loss-gradient/ordinary"
test_net = conformance_tests("variant.py", only=only, expected_failures="known.txt")
"""


def outcomes(folder, *options):
    command = [sys.executable, "-m", "pytest", "--junitxml", "out.xml", *options]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {
        case.get("name"): [(child.tag, child.get("type"), child.get("message")) for child in case] for case in cases
    }


def test_each_check_is_an_item_with_the_same_result_on_two_workers(tmp_path):
    edits = (
        "np.logaddexp(0, z)",
        "np.log1p(np.exp(z))",
        "delta.sum(axis=0)",
        "delta.mean(axis=0)",
        "return total,",
        "return None,",
    )
    variant("three outcomes", "softplus", *edits).write(tmp_path)
    (tmp_path / "known.txt").write_text("activation/extreme")
    (tmp_path / "test_net.py").write_text(TESTS)
    alone = outcomes(tmp_path)
    assert alone["test_net[activation/softplus/float64/ordinary]"] == []
    assert alone["test_net[activation/softplus/float64/extreme]"][0][1] == "pytest.xfail"
    assert alone["test_net[loss/softplus/float64/ordinary]"][0][1] == "pytest.skip"
    assert "bias gradient is averaged" in alone["test_net[loss-gradient/softplus/float64/ordinary]"][0][2]
    assert outcomes(tmp_path, "-n", "2") == alone


def test_files_are_looked_for_beside_the_test_file(tmp_path):
    folder = tmp_path / "my tests"
    folder.mkdir()
    (folder / "net.py").write_text("activations = ['relu']\ndef activation(name, z): return abs(z)")
    (folder / "known.txt").write_text("extreme")
    (tmp_path / "net.py").write_text("raise SystemExit('not this one')")
    command = f'"{sys.executable}" "{WORKER}" net.py'
    (folder / "test_net.py").write_text(
        "from checks.testing import conformance_tests\n"
        "test_file = conformance_tests('net.py', expected_failures='known.txt')\n"
        f"test_command = conformance_tests(command={command!r}, only='ordinary')"
    )
    found = outcomes(tmp_path)
    assert found["test_file[activation/relu/float64/extreme]"][0][1] == "pytest.xfail"
    assert "it should be 0" in found["test_command[activation/relu/float64/ordinary]"][0][2]
    failure = found["test_file[activation/relu/float64/ordinary]"][0][2]
    assert f"shallowcheck conform '{Path('my tests', 'net.py')}'" in failure
    assert "sys.path.insert(0, 'my tests')" in failure
