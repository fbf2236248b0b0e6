"""Theorems through the command: what becomes known, what is reported, and what is bad input."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from checks.errors import BadInput
from checks.verifying.selection import named, with_lemmas
from tests.progress import without_progress

HEADER = """
from sympy import *
from hypothesis import strategies
from theorems import *

a, b, t = symbols("a b t", real=True)
p, k = Symbol("p", positive=True), Symbol("k", integer=True)
f, h = Function("f"), Function("h")
(u, v), x = vectors("u v"), vector_functions("x")
TRUE, FALSE = Theorem([a >= 1], a > 0), Theorem([a >= 1], a >= 2)

def claim(name, theorem, *steps, **more):
    return Claim(name, name, steps, theorem=theorem, **more)
"""

PAPER = """
TANGENT = Cited("The tangent of exp", Every(t, exp(t) >= 1 + t), source="A textbook")
# Nothing is known of h, so whatever is derived of it comes from a citation.
POSITIVE = Cited("<b>h</b> is positive", Every(t, h(t) > 0), source="Folklore")
GENERAL = Cited("f is below one", Every(t, f(t) < 1))
drawn = ForRandom("drawn", a >= 2, cases=strategies.integers(2, 9), measure=lambda n: {a: n})
example = Exists("example", a >= 2)
false, later = Have("false", a >= 2), Have("later", a > -1)
HALF = {h: Lambda(t, Rational(1, 2))}
halving = Every(k, h(k) <= 2**-k, when=[k >= 0])

claims = [
    claim("no-steps", TRUE),
    claim("wrong", FALSE),
    claim("after-refuted", FALSE, false, Have("consequence", a >= Rational(3, 2))),
    claim("after-false-lemma", FALSE, ForAll("false", t >= 2, given=[t >= 1])),
    claim("after-tested", FALSE, drawn),
    claim("after-instances", FALSE, ForEach("instances", a >= 2, lambda: [{a: 2}])),
    claim("after-example", FALSE, example),
    claim("after-bare-citation", FALSE, Cited("a is at least 2")),
    claim("after-variant", FALSE, false_variants=[false]),
    claim("after-check", FALSE, checks=[Cited("a is at least 2", a >= 2)]),
    claim("applies-refuted", FALSE, Apply("apply", "wrong")),
    claim("applies-tainted", FALSE, Apply("apply", "applies-refuted")),
    claim("applies-prose", TRUE, Apply("apply", "prose")),
    claim("vacuous", Theorem([a > 1, a < 0], a > 5)),
    claim("applies-vacuous", TRUE, Apply("apply", "vacuous")),
    claim("signed", Theorem([], p + 1 > 1)),
    claim("breaks-a-sign", TRUE, Apply("apply", "signed", {p: -a})),
    claim("by-later", TRUE, Have("early", a > -2, by=[later]), later),
    claim("by-tested", TRUE, drawn, Have("by", a > -2, by=[a >= 1, drawn])),
    claim("by-refuted", TRUE, false, Have("by", a > -2, by=[a >= 1, false])),
    claim("by-needed", TRUE, false, Have("by", a > 0, by=[false])),
    claim("no-gradient", Theorem([], norm(gradient(f, u)) >= 0)),
    claim("variant", TRUE, false_variants=[FALSE]),
    claim("toothless", TRUE, false_variants=[Theorem([a >= 2], a > 0)]),
    claim("prose", None, Have("square", p**2 > 0), Have("next", p**2 > -1)),
    claim("false-prose", None, Have("square", a**2 > 0)),
    claim("partly", Theorem([a >= 1, b >= 0], [a > 0, a > -1]), left_out=["It is <i>sharp</i>."], checks=[example]),
    claim("cites", Theorem([], h(a) > -1, model=HALF), TANGENT, POSITIVE),
    claim("through", Theorem([], h(b + 1) > -2, model=HALF), Apply("apply", "cites", {a: b + 1})),
    claim(
        "through-two",
        Theorem([], [h(1) > -3, h(0) < 2], model=HALF),
        Apply("apply", "through", {b: 0}),
        GENERAL.at({f: h}),
    ),
    claim(
        "induction",
        Theorem([Eq(h(0), 0), Every(k, h(k + 1) <= h(k) / 2, when=[k >= 0])], h(9) <= 1, model={h: Lambda(k, 0)}),
        Have("halving", halving, induction=k),
    ),
    claim("automatic", Theorem([], ~minimises(u, f) | ~strongly_convex(f, 2) | (f(v) >= f(u) + norm(v - u) ** 2))),
]
"""


def verify(folder, source, *options):
    (folder / "paper.py").write_text(HEADER + source, encoding="utf-8")
    command = [Path(sys.executable).with_name("shallowcheck"), "verify", "paper.py", "--json", "out.json", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert without_progress(done.stderr) == ""
    return done, {claim["id"]: claim for claim in json.loads((folder / "out.json").read_bytes())["claims"]}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    return *verify(folder, PAPER, "--jobs", "1", "--report", "out.html"), folder


@pytest.fixture
def claims(paper):
    return paper[1]


def theorem_of(claim):
    (theorem,) = (step for step in claim["steps"] if step["kind"] == "Theorem")
    return theorem


def shown(paper, name):
    return next(block for block in paper[0].stdout.split("\n\n") if block.split()[1] == name)


@pytest.mark.parametrize(
    "name",
    [
        "wrong", "after-refuted", "after-false-lemma", "after-tested", "after-instances", "after-example",
        "after-bare-citation", "after-variant", "after-check", "applies-refuted", "applies-tainted",
    ],
)  # fmt: skip
def test_a_false_theorem_is_refuted_whatever_unproved_steps_say(claims, name):
    claim = claims[name]
    assert (claim["status"], claim["derivation"], claim["rests_on"]) == ("refuted", "not derived", [])
    assert theorem_of(claim)["status"] == "refuted"


def test_a_refuted_step_is_not_known_to_the_next(claims):
    assert [step["status"] for step in claims["after-refuted"]["steps"]] == ["refuted"] * 3


def test_a_step_that_is_left_undecided_names_the_unproved_step_that_it_followed_from(claims):
    assert claims["by-needed"]["steps"][1]["status"] == "undecided"
    assert "It may not use “false”, which is not proved." in claims["by-needed"]["steps"][1]["detail"]


@pytest.mark.parametrize(
    ("name", "position", "message"),
    [
        ("applies-prose", 0, "prose has no formal theorem"),
        ("applies-vacuous", 0, "vacuous"),
        ("vacuous", 0, "says nothing"),
        ("breaks-a-sign", 0, "signed cannot be applied"),
        ("by-later", 0, "`by` names the step “later”"),
        ("by-tested", 1, "`by` names the step “drawn”"),
        ("no-gradient", 0, "not known to be differentiable"),
    ],
)
def test_a_slip_in_reasoning_leaves_the_claim_undecided_with_a_message(claims, name, position, message):
    assert claims[name]["status"] == claims[name]["steps"][position]["status"] == "undecided"
    assert message in claims[name]["steps"][position]["detail"]


def test_by_may_not_name_a_refuted_step_even_if_it_is_not_needed(claims):
    assert [step["status"] for step in claims["by-refuted"]["steps"]] == ["refuted", "undecided", "verified"]


@pytest.mark.parametrize(
    ("name", "status", "derivation"),
    [
        ("no-steps", "verified", "derived"),
        ("variant", "verified", "derived"),
        ("toothless", "undecided", "derived"),
        ("by-later", "undecided", "not derived"),
        ("by-refuted", "refuted", "not derived"),
        ("partly", "verified", "partly derived"),
        ("prose", "verified", "in prose"),
        ("false-prose", "refuted", "in prose"),
    ],
)
def test_status_and_derivation(claims, name, status, derivation):
    assert (claims[name]["status"], claims[name]["derivation"]) == (status, derivation)


def test_a_claim_keeps_all_its_steps_with_the_checks_last(claims):
    theorem, check = claims["partly"]["steps"]
    assert (theorem["is_a_check"], check["is_a_check"], check["kind"]) == (False, True, "Exists")
    assert [each["text"] for each in theorem["given"] + theorem["conclusions"]] == [
        "a >= 1",
        "b >= 0",
        "a > 0",
        "a > -1",
    ]
    assert [each["text"] for each in claims["partly"]["unused_assumptions"]] == ["b >= 0"]


def test_a_theorem_rests_on_the_citations_that_it_uses_through_other_claims_too(claims):
    assert claims["cites"]["rests_on"] == claims["through"]["rests_on"] == ["<b>h</b> is positive"]
    assert [(each["title"], each["source"], each["through"]) for each in claims["through-two"]["citations"]] == [
        ("f is below one", "", ""),
        ("<b>h</b> is positive", "Folklore", "cites"),
    ]
    assert sorted(claims["through-two"]["rests_on"]) == ["<b>h</b> is positive", "f is below one"]


def test_what_the_harness_cites_by_itself_is_listed(claims):
    (citation,) = claims["automatic"]["citations"]
    assert (
        claims["automatic"]["rests_on"]
        == [citation["title"]]
        == ["A strongly convex function grows quadratically from its minimiser"]
    )
    assert citation["is_automatic"]
    assert "Beck" in citation["source"]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("partly", ["theorem, partly derived:", "assume A2: b ≥ 0  (not used)", "show: a > −1"]),
        ("partly", ["left out: It is <i>sharp</i>.", "It rests on no citation."]),
        ("through", ["rests on, through cites: <b>h</b> is positive", "for all real t: h(t) > 0", "Folklore."]),
        ("automatic", ["rests on: A strongly convex function grows quadratically from its minimiser"]),
        ("wrong", ["theorem, not derived:", "conclusion, refuted (exact): The theorem", "counter-model:"]),
        ("breaks-a-sign", ["applies signed", "where p = −a"]),
        ("false-prose", ["Its theorem is argued in prose.", "Constants: real a."]),
    ],
)
def test_the_terminal_states_the_theorem_and_what_it_rests_on(paper, name, lines):
    assert set(lines) <= set(map(str.strip, shown(paper, name).splitlines()))


def test_the_terminal_and_the_first_screen_count_the_kinds_apart(paper):
    tally = "Theorems: 9 derived, 1 partly derived, 20 not derived, 2 argued in prose"
    done, _, folder = paper
    assert done.stdout.splitlines()[-2] == tally
    assert tally in (folder / "out.html").read_text("utf-8").partition('id="overview"')[0]


def test_the_page_has_the_theorem_then_the_proof_then_the_checks_and_keeps_text_as_text(paper):
    page = (paper[2] / "out.html").read_text("utf-8")
    article = page.partition('id="claim-partly"')[2].partition("</article>")[0]
    parts = ["partly derived", "not used", "It is &lt;i&gt;sharp", "<h4>Proof", "no part of the proof", "example"]
    assert sorted(parts, key=article.index) == parts
    article = page.partition('id="claim-through"')[2].partition("</article>")[0]
    assert all(part in article for part in ("&lt;b&gt;h&lt;/b&gt; is positive", 'href="#claim-cites"', "Folklore"))
    assert "<b>" not in page
    assert "The induction is on k. From A1 and A2." in page


def test_the_page_is_drawn_again_from_the_stored_results(paper, shallowcheck, tmp_path):
    assert shallowcheck("report", paper[2] / "out.json", "--report", "again.html").returncode == 0
    assert (tmp_path / "again.html").read_bytes() == (paper[2] / "out.html").read_bytes()


def test_a_theorem_is_browsed_without_being_checked(paper, shallowcheck):
    listed = [line.split()[:3] for line in shallowcheck("list", paper[2] / "paper.py").stdout.splitlines()]
    assert all(row in listed for row in (["wrong", "formal", "wrong"], ["prose", "in", "prose"]))
    assert ["partly", "partly", "formal"] in listed
    text = shallowcheck("show", paper[2] / "paper.py").stdout
    assert "“x minimises f” means: for all vectors z: f(x) ≤ f(z)" in text
    assert "Checks, which are no part of the proof\n  example [Exists]" in text
    assert "derived" not in text


@pytest.mark.parametrize("hash_seed", ["1", "3"])
def test_two_workers_agree_with_one_whatever_the_hash_seed(claims, tmp_path, monkeypatch, hash_seed):
    monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
    assert verify(tmp_path, PAPER, "--jobs", "2")[1] == claims


def test_a_step_or_lemma_that_times_out_or_crashes_is_not_known(tmp_path):
    source = """
import os, time
from checks.deciding.steps import derivation as deciders

def faulty(step, setting, decide=deciders.decide_in_setting):
    if step.title == "hangs":
        time.sleep(600)
    return os._exit(9) if step.title == "crashes" else decide(step, setting)

deciders.decide_in_setting = faulty
claims = [claim(fault, FALSE, Have(fault, a >= 2)) for fault in ("hangs", "crashes")]
claims.append(claim("lemma", Theorem(FALSE.assume, FALSE.show, title="crashes")))
claims.append(claim("applies", FALSE, Apply("apply", "lemma")))
"""
    _, claims = verify(tmp_path, source, "--jobs", "1", "--timeout", "10")
    for name, message in (("hangs", "time limit"), ("crashes", "exit code 9"), ("applies", "lemma is not derived")):
        assert [step["status"] for step in claims[name]["steps"]] == ["undecided", "refuted"]
        assert message in claims[name]["steps"][0]["detail"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a > 0", "must be a Theorem"),
        ("Theorem([a > 0], [])", "show is empty"),
        ("Theorem([a == 1], a > 0)", "write Eq(a, b)"),
        ("Theorem([Every(k + 1, a > 0)], a > 0)", "Every binds symbols or vectors"),
        ("Theorem([smooth(f)], a > 0)", "smooth takes (f, L)"),
        ("Theorem([smooth(f, 'L')], a > 0)", "'L' stands where a SymPy expression must"),
        ("Theorem([smooth(f, u)], a > 0)", "u must be a number"),
        ("Theorem([minimises(a, f)], a > 0)", "a must be a vector"),
        ("Theorem([convex(f) and a > 0], a > 0)", "join statements with &"),
        ("Theorem([x(k) <= u], a > 0)", "compares vectors"),
        ("TRUE, TRUE", "must be a list of steps"),
        ("TRUE, Have('t', a > 0, induction='k')", "the symbol of the index"),
        ("TRUE, Have('t', a > 0, by=['a title'])", "by must list assumptions and steps"),
        ("TRUE, Apply('t', 'missing')", "no claim has that id"),
        ("TRUE, Apply('t', 'c')", "in a circle"),
        ("TRUE, Apply('t', 'c', {a: [1]})", "an expression or a function for a"),
        ("TRUE, Apply('t', 'c', {a: b}, every=[b, b])", "each once"),
        ("TRUE, Cited('t', 'Rudin')", "is not a statement"),
        ("TRUE, Cited('t', a > 0, source=3)", "source must be text"),
        ("None, Have('t', a**2 >= 0), left_out=['more']", "has no theorem"),
    ],
)
def test_a_malformed_use_is_bad_input(tmp_path, arguments, message):
    (tmp_path / "bad.py").write_text(f"{HEADER}bad = claim('c', {arguments})")
    with pytest.raises(BadInput) as error:
        with_lemmas(named([str(tmp_path / "bad.py")]))
    assert message in str(error.value)


def test_bad_input_is_one_line_with_its_place_and_status_2(shallowcheck, tmp_path):
    (tmp_path / "bad.py").write_text(f"{HEADER}bad = claim('c', TRUE, Have('t', a > 0, by=['a title']))")
    done = shallowcheck("verify", "bad.py")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith(f"error: bad.py, line {HEADER.count(chr(10)) + 1}: ")
