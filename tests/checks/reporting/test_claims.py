"""Warnings, unproved equations and outlines, in the terminal and on the page."""

from dataclasses import replace

import pytest
from sympy import Eq

from checks.reporting.claims import account, print_verification
from checks.reporting.html.answer import answer_html
from checks.reporting.html.verification import verification_page
from checks.results.verification import ClaimResult, Evidence, Formula, ProofLine, Status, StepResult, Verification
from theorems.proof.rounding import WITHIN_ALLOWANCE, computed, exact

PROOF = (ProofLine(0, "", "by cases"), ProofLine(1, "Case <b>\x1b < 0", "by algebra"))
PROVED = StepResult(title="step", kind="ForAll", status=Status.VERIFIED, evidence=Evidence.PROVED, proof=PROOF)
WARNED = replace(PROVED, warnings=("<p> is bound",))
TESTED = replace(PROVED, evidence=Evidence.TESTED, detail="It follows from I = 1")


def run_of(*steps):
    claim = ClaimResult(id="lemma", title="Lemma", status=Status.VERIFIED, steps=steps)
    return Verification(status=Status.VERIFIED, seed=0, command="", versions={}, false_alarm_rate=0, claims=(claim,))


@pytest.mark.parametrize(("step", "expected"), [(WARNED, "warning: <p> is bound"), (TESTED, "It follows from I = 1")])
def test_a_caveat_is_printed_though_the_claim_is_verified(step, expected, capsys):
    print_verification(run_of(step))
    printed = capsys.readouterr().out
    assert expected in printed
    assert "by cases" not in printed


def test_a_plain_verified_claim_takes_one_row(capsys):
    print_verification(run_of(PROVED, replace(TESTED, kind="ForRandom", proof=())))
    assert "step" not in capsys.readouterr().out


def test_every_step_comes_with_its_outline(capsys):
    print_verification(run_of(PROVED), every_step=True)
    assert "    proof: by cases\n      Case <b>\\x1b < 0,  by algebra\n" in capsys.readouterr().out


def test_the_account_of_a_failure_has_the_warnings_of_steps_that_hold():
    (claim,) = run_of(WARNED, replace(PROVED, status=Status.UNDECIDED)).claims
    assert "    warning: <p> is bound" in account(claim)


def test_the_page_folds_an_outline_and_keeps_text_as_text():
    page = verification_page(run_of(WARNED, TESTED))
    assert page.count('<details class="proof">') == 2
    assert "Case &lt;b&gt;\\x1b &lt; 0" in page
    assert "<strong>Warning.</strong> &lt;p&gt; is bound" in page
    assert 'There are warnings in <a href="#claim-lemma">' in page
    assert "<strong>Not a proof.</strong> It follows from I = 1" in page


def everywhere(step):
    run = run_of(step)
    return verification_page(run), answer_html(run.claims[0]), "\n".join(account(run.claims[0], every_step=True))


def test_a_refuted_existence_has_a_proof_and_no_witness():
    step = replace(PROVED, kind="Exists", status=Status.REFUTED, counterexample={"example": "there is none"})
    assert not any("there is none" in text for text in everywhere(step))


@pytest.mark.parametrize("statement", [Eq(computed, exact), WITHIN_ALLOWANCE])
def test_a_comparison_of_code_with_the_truth_is_put_in_words(statement):
    step = replace(TESTED, kind="ForRandom", statement=Formula(str(statement), ""))
    for text in everywhere(step):
        assert "Each value that the code computes" in text
        assert str(statement) not in text


def test_any_other_formula_in_those_names_is_kept_and_explained():
    page, *_ = everywhere(replace(TESTED, kind="ForEach", proof=(), statement=Formula("computed >= exact", "")))
    assert "computed &gt;= exact" in page
    assert "“computed” is what the code returns" in page
