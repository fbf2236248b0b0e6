import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sympy import Eq, Function, Symbol

from checks.errors import BadInput
from shallowcheck import Claim, Every, ForAll, ForEach, Have, Induction, Theorem, check

x, p, k = Symbol("x", real=True), Symbol("p", positive=True), Symbol("k", integer=True)
h = Function("h")


def test_a_verified_text():
    answer = check("log(1 + x) <= x", given=["x > -1"])
    assert (answer.status, answer.evidence, answer.counterexample) == ("verified", "proved", None)
    assert answer
    assert repr(answer).splitlines()[:3] == ["VERIFIED (proved)", "  read as  log(x + 1) ≤ x", "  given    x > −1"]


def test_a_refuted_text():
    answer = check("u/u = 1")
    assert (answer.status, answer.evidence, answer.counterexample) == ("refuted", "exact", {"u": "0"})
    assert not answer


def test_text_and_sympy_share_their_symbols():
    assert check(p * x > 0, given="x > p").status == "verified"
    assert check("p > x", given=[x < 0 * p, p < 5]).status == "verified"
    with pytest.raises(BadInput, match="integer=True"):
        check(x > 0, integers=["x"])


def test_what_sympy_has_reduced_to_true_is_undecided():
    answer = check(x**2 >= 0)
    assert answer.status == "undecided"
    assert "bare true" in answer.detail
    assert not answer


def test_a_python_bool_is_refused():
    with pytest.raises(BadInput, match=r"Eq\(a, b\)"):
        check(x == 1)


def test_a_step_a_theorem_and_a_claim():
    halving = [Eq(h(0), 1), Eq(h(k + 1), h(k) / 2)]
    assert check(Induction("It stays positive", h(k) > 0, on=k, start=0, given=halving)).status == "verified"
    assert check(Theorem([x > 1], x**2 > 2)).status == "refuted"
    positive = Every(k, h(k) > 0, when=[k >= 0])
    theorem = Theorem([halving[0], Every(k, halving[1], when=[k >= 0])], positive)
    answer = check(Claim("halving", "Halving", [Have("Induction", positive, induction=k)], theorem=theorem))
    assert (answer.status, answer.claim.derivation) == ("verified", "derived")
    with pytest.raises(BadInput, match="its own hypotheses"):
        check(ForAll("A step", x > 0), given=["x > 1"])


def test_a_claim_with_a_variant_that_stands_is_undecided():
    answer = check(
        Claim("c", "A claim", [ForAll("True", x**2 >= 2 * x - 1)], false_variants=[ForAll("Also", x**2 >= x - 1)])
    )
    assert (answer.status, answer.evidence) == ("undecided", None)
    assert "was not refuted" in answer.detail


@pytest.mark.parametrize(
    ("among", "detail"), [(lambda: time.sleep(10**6), "time limit of 1 seconds"), (lambda: os._exit(7), "exit code 7")]
)
def test_a_step_that_hangs_or_crashes_is_undecided(among, detail):
    check(ForEach("So that the decider is imported", x > 0, lambda: [{x: 1}]))
    answer = check(ForEach("A step", x > 0, among), timeout=1 if "limit" in detail else 60)
    assert answer.status == "undecided"
    assert detail in answer.detail


def test_a_notebook_gets_mathml_in_which_text_stays_text():
    html = check(Claim("c", "<script>", [ForAll("<b>", x / 2 < x), ForAll("Other", x < x + 1)]))._repr_html_()
    assert "<mfrac>" in html
    assert "<script>" not in html
    assert "<b>" not in html


def test_a_script_needs_no_guard_and_no_large_library(tmp_path):
    program = (
        "import sys, shallowcheck; print(shallowcheck.check('x < x + 1').status, "
        "{'hypothesis', 'numpy', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    (tmp_path / "script.py").write_text(program)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "verified set()\n"


def test_the_command_writes_what_verify_writes(shallowcheck, tmp_path):
    arguments = ["check", "-k < k", "--given", "k >= 0", "--integer", "k"]
    done = shallowcheck(*arguments, "--json", "out.json", "--report", "out.html")
    assert done.returncode == 1
    assert "witness: k = 0" in done.stdout
    stored = json.loads((tmp_path / "out.json").read_text())
    assert stored["command"] == "shallowcheck check '-k < k' --given 'k >= 0' --integer k --seed 0"
    assert stored["claims"][0]["steps"][0]["counterexample"] == {"k": "0"}
    assert shallowcheck("report", "out.json", "--report", "again.html").returncode == 0
    assert (tmp_path / "again.html").read_bytes() == (tmp_path / "out.html").read_bytes()
    page = (tmp_path / "out.html").read_text()
    assert "Witness" in page
    assert not any(part in page for part in ("This theorem is argued in prose", 'id="tally"', 'id="graph"'))


def test_bad_text_on_the_command_line(shallowcheck):
    done = shallowcheck("check", "x > 0", "--given", "2x > 0")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: an operator is missing between 2 and x; for a product, write 2*x\n"


def test_the_example_notebook_runs_and_answers_as_its_text_says():
    notebook = json.loads((Path(__file__).parents[3] / "examples/lemmas.ipynb").read_text("utf-8"))
    names, statuses = {}, []
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        *setting, question = "".join(cell["source"]).split("\n\n")
        exec("\n".join(setting), names)
        answer = eval(question, names)
        assert "<math" in answer._repr_html_()
        statuses.append(answer.status)
    assert statuses == ["verified", "refuted", "verified", "refuted"]


@pytest.mark.parametrize(
    ("statement", "given", "complaint"),
    [
        ("x = +-1", ["x^2 = 1"], "either sign"),
        ("sin(30º) = 1/2", [], "degree sign"),
        ("ϵ/2 < ϵ", ["ε > 0"], "look alike"),
        ("ℓ = l", [], "look alike"),
        ("ℒ₁ > 0", ["L_1 > 0"], "look alike"),
        ("𝐱 <= x", [], "look alike"),
        ("ℓ > 0", [Symbol("l", real=True) > 0], "look alike"),
        ("\N{MICRO SIGN}^3 > 0", ["μ > 0"], "look alike"),
    ],
)
def test_keyboard_spellings_with_two_readings_are_refused(statement, given, complaint):
    with pytest.raises(ValueError, match=complaint):
        check(statement, given=given)


@pytest.mark.parametrize(
    ("statement", "given"), [("𝑒ˣ > 1 + 𝑥", "x > 0"), ("ℓ₁ > 0", "ℓ_1 > 1"), ("ℓ > 0", Symbol("ℓ", real=True) > 1)]
)
def test_an_italic_letter_or_one_typeface_throughout_is_one_name(statement, given):
    assert check(statement, given=[given])
