"""What is defined, what is asserted and what is presumed."""

from contextlib import suppress

import pytest

from checks.kernel.formulas import TRUE, choice
from checks.kernel.meaning import asserted, defined, granted, presumed
from checks.kernel.table import HALF, exp, log, sin, sqrt
from checks.kernel.terms import INTEGER, ONE, ORIGIN, UNDEFINED, ZERO, apply, bind, infinity, node, variable
from tests.checks.kernel.analysis import Analysis
from tests.checks.kernel.generated import SCALE, Terms, gradient, inner, measured, norm, w, x
from tests.checks.kernel.reference import Reference, Unjudged

i, UP = variable("i", INTEGER), infinity(1)


def test_a_defined_term_stays_in_every_domain():
    outcomes = []
    for seed in range(600 * SCALE):
        terms = Terms(seed)
        term, point = terms.number(3), terms.point()
        with suppress(Unjudged):
            there = Reference(point)
            there(term)
            outcomes.append(Reference(point)(defined(term)))
            assert not (outcomes[-1] and there.strayed), (term, point)
    assert min(outcomes.count(True), outcomes.count(False)) > 100 * SCALE


def test_a_statement_is_not_both_true_and_false_and_what_is_asserted_is_presumed():
    judged = 0
    for seed in range(300 * SCALE):
        terms = Terms(seed)
        statement, there = terms.condition(2), Reference(terms.point())
        with suppress(Unjudged):
            if there(asserted(statement)):
                assert there(statement), statement
                assert there(presumed(statement)), statement
                assert not there(asserted(node("not", statement))), statement
                judged += 1
    assert judged > 50 * SCALE


def test_what_is_granted_lies_between_what_is_asserted_and_what_is_presumed():
    """So a statement that was derived may be granted. Premises nest, as each turns the order round."""
    true, false, undefined = less(ZERO, ONE), less(ONE, ZERO), less(log(ZERO), ONE)
    statements = atoms = [true, false, undefined, less(bind("sum", i, ONE, 3, 0), ONE)]
    for _ in range(3):
        implications = [node("implies", premise, atom) for premise in statements for atom in atoms]
        statements = [*atoms, *implications, *(node("not", each) for each in implications)]
    there = Reference({})
    readings = {tuple(there(read(each)) for read in (asserted, granted, presumed)) for each in statements}
    assert readings == {(False, False, False), (False, False, True), (False, True, True), (True, True, True)}


@pytest.mark.parametrize(
    ("term", "is_defined", "may_be"),
    [
        (gradient(norm(w), node("axis", data=0)), True, True),
        (gradient(norm(w), ORIGIN), False, False),
        (gradient(inner(w, w), log(ZERO) * node("axis", data=0)), False, False),
        (gradient(log(norm(w)), node("axis", data=0)), False, True),
        (measured(w), True, True),
        (measured(w, log(ZERO)), False, True),
        (measured(1 / norm(w)), False, True),
        (measured(exp(inner(w, w))), False, True),
    ],
    ids=repr,
)
def test_where_a_gradient_or_an_integral_against_a_measure_has_a_value(term, is_defined, may_be):
    there = Analysis({})
    assert there(asserted(reflexive(term))) == there(granted(reflexive(term))) == is_defined
    assert there(presumed(reflexive(term))) == may_be


def less(left, right):
    return node("<", left, right)


def reflexive(term):
    return node("=", term, term)


UNDEFINED_LOG, BACKWARD = less(log(ZERO), ONE), less(bind("sum", i, i, 3, 0), ONE)
HARMONIC = bind("sum", i, 1 / i, 1, UP)
YES, NO, DISPUTED = (True, True), (False, False), (False, True)

READINGS = {
    "undefined": (UNDEFINED_LOG, NO),
    "its negation": (node("not", UNDEFINED_LOG), NO),
    "undefined, equal to itself": (reflexive(UNDEFINED), NO),
    "times zero": (reflexive(node("multiply", ZERO, log(ZERO))), NO),
    "an undefined premise": (node("implies", UNDEFINED_LOG, less(ONE, ZERO)), YES),
    "an undefined conclusion": (node("implies", TRUE, UNDEFINED_LOG), NO),
    "a denied implication": (node("not", node("implies", UNDEFINED_LOG, less(ONE, ZERO))), NO),
    "an undefined alternative": (node("or", UNDEFINED_LOG, less(ZERO, ONE)), YES),
    "a branch not taken": (reflexive(node("if", less(ZERO, ONE), ONE, log(ZERO))), YES),
    "a branch taken": (reflexive(node("if", less(ONE, ZERO), ONE, log(ZERO))), NO),
    "an undefined condition": (reflexive(node("if", UNDEFINED_LOG, ONE, ZERO)), DISPUTED),
    "an empty sum": (reflexive(bind("sum", i, log(ZERO), 1, 0)), YES),
    "an undefined summand": (reflexive(bind("sum", i, 1 / i, 0, 2)), NO),
    "a backward sum": (BACKWARD, DISPUTED),
    "a backward sum, denied": (node("not", BACKWARD), DISPUTED),
    "a backward sum as a premise": (node("implies", BACKWARD, less(ONE, ZERO)), DISPUTED),
    "an end that is no integer": (reflexive(bind("sum", i, i, HALF, 2)), DISPUTED),
    "a continued function": (less(apply("zeta", ZERO), ZERO), DISPUTED),
    "a divergent series is infinite": (node("=", HARMONIC, UP), YES),
    "and above every number": (less(ONE, 2 * HARMONIC - 1), YES),
    "and below none": (less(HARMONIC, ONE), NO),
    "and not finite": (less(HARMONIC, UP), NO),
    "a negative factor": (less(ONE, -2 * HARMONIC), NO),
    "zero times infinity": (less(ONE, node("multiply", ZERO, HARMONIC)), DISPUTED),
    "infinity less infinity": (node("=", HARMONIC - HARMONIC, ZERO), DISPUTED),
    "two divergent series": (reflexive(HARMONIC), DISPUTED),
    "a convergent integral": (less(bind("integral", x, exp(-x), 0, UP), UP), YES),
    "an integrand undefined at an end": (reflexive(bind("integral", x, log(x), 0, 1)), YES),
    "an integrand undefined on a part": (reflexive(bind("integral", x, sqrt(x), -1, 1)), NO),
    "no limit": (reflexive(bind("limit", x, sin(x), UP)), NO),
    "a limit from within the domain": (reflexive(bind("limit", x, sqrt(x), 0, side=1)), YES),
    "a limit from outside it": (reflexive(bind("limit", x, sqrt(x), 0, side=-1)), NO),
    "a derivative at a kink": (reflexive(bind("derivative", x, apply("abs", x), 0)), NO),
    "a derivative outside the domain": (reflexive(bind("derivative", x, log(x), -1)), NO),
    "a derivative beside a gap": (
        reflexive(bind("derivative", x, choice(less(x, ZERO), node("multiply", ZERO, log(x)), 0), 0)),
        NO,
    ),
    "all values, one undefined": (bind("every", x, reflexive(1 / x)), NO),
    "not all values": (node("not", bind("every", x, less(x, ONE))), YES),
}


@pytest.mark.parametrize(("statement", "expected"), READINGS.values(), ids=READINGS)
def test_reading(statement, expected):
    assert tuple(Analysis({})(read(statement)) for read in (asserted, presumed)) == expected
