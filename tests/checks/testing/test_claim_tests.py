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


THEOREMS = """
from sympy import Function, Lambda, Symbol
from checks.testing import claim_tests
from theorems import Apply, Cited, Claim, Have, Theorem

a, h = Symbol("a", real=True), Function("h")
one = {h: Lambda(a, 1)}
false = Theorem([a >= 1], a >= 2)
claims = [
    Claim("applies", "A", [Apply("apply", "lemma")], theorem=false),
    Claim("lemma", "L", [Have("slip", a >= 2)], theorem=false),
    Claim("derived", "D", [Cited("h is positive", h(a) > 0)], theorem=Theorem([], h(a) > -1, model=one)),
    Claim("prose", "P", [Have("square", a**2 >= 0)]),
]
test_claims = claim_tests(__file__)
"""


def test_an_item_says_how_its_theorem_is_argued_and_knows_no_unproved_step(tmp_path):
    (tmp_path / "test_theorems.py").write_text(THEOREMS)
    failures = outcomes(tmp_path, "-o", "junit_logging=system-out")
    assert failures["test_claims[derived]"] == failures["test_claims[prose]"] == []
    for name in ("applies", "lemma"):
        assert all(part in failures[f"test_claims[{name}]"][0] for part in ("REFUTED", "not derived", "show: a ≥ 2"))
    *_, derived, prose = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    properties = [
        [(each.get("name"), each.get("value")) for each in case.iter("property")] for case in (derived, prose)
    ]
    assert properties == [[("derivation", "derived"), ("rests_on", "h is positive")], [("derivation", "in prose")]]
    assert "show: h(a) > −1" in derived.findtext("system-out")
    assert "argued in prose" in prose.findtext("system-out")
