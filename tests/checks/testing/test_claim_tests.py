import subprocess
import sys
from xml.etree import ElementTree

SOURCE = """
from sympy import Symbol, exp
from checks.testing import claim_tests
from theorems import Claim, ForAll

x = Symbol("x")
steps = [ForAll("true", exp(x) > x), ForAll("false", exp(x) > x + 1), ForAll("unknown", x > 0, given=[x > 2, x < 1])]
claims = [Claim(step.title, step.title, [step]) for step in steps]
test_claims = claim_tests(__file__)
"""


def outcomes(folder, *options):
    command = [sys.executable, "-m", "pytest", "--junitxml=out.xml", "-p", "no:cacheprovider", *options]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {case.get("name"): [failure.get("message") for failure in case.iter("failure")] for case in cases}


def test_only_a_verified_claim_passes_and_two_workers_agree_with_one(tmp_path):
    (tmp_path / "test_lemmas.py").write_text(SOURCE)
    alone = outcomes(tmp_path)
    assert alone["test_claims[true]"] == []
    assert "witness: x = 0" in alone["test_claims[false]"][0]
    assert "UNDECIDED" in alone["test_claims[unknown]"][0]
    assert outcomes(tmp_path, "-n", "2") == alone
