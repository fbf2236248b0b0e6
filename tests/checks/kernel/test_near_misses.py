"""Particular ways in which the kernel or the translation could certify something false, or fail to answer."""

from contextlib import suppress
from dataclasses import replace

import pytest
import sympy as sp
from flint import fmpq

from checks.deciding.translate import Translation, assumed
from checks.kernel.checking import Proof, Statement, judges, premises_of, proves
from checks.kernel.evaluation import Evaluation
from checks.kernel.formulas import FALSE, all_of, below, choice, equal
from checks.kernel.meaning import asserted, presumed
from checks.kernel.normal import Forms
from checks.kernel.rules import Sequent, cited
from checks.kernel.table import PI, exp
from checks.kernel.terms import (
    FORMULA,
    INTEGER,
    ONE,
    ORIGIN,
    ZERO,
    OutOfReach,
    Rejected,
    apply,
    bind,
    infinity,
    node,
    total,
    variable,
)
from tests.checks.deciding.translated import term_of_expression
from tests.checks.kernel.generated import call, u, v, x, y
from tests.checks.kernel.reference import Reference, mp

i, UP = variable("i", INTEGER), infinity(1)
s, t = sp.symbols("s t", real=True)
k, size = sp.symbols("k size", integer=True)
PLAINLY = (frozenset(), (), False)


def test_no_limit_lies_beyond_infinity():
    with pytest.raises(Rejected):
        cited(("eventually", bind("limit", x, x, UP), x, UP, 1))


def test_no_expansion_reaches_infinity():
    with pytest.raises(Rejected):
        cited(("taylor", x, bind("integral", y, ONE, 0, x), ZERO, UP, 1, 1))


def test_a_root_that_does_not_exist_proves_nothing():
    with pytest.raises(Rejected):
        premises_of(Sequent((below(0, node("root", data=((1, 0, 1), 0))),), FALSE), "arithmetic", PLAINLY)


SERIES = bind("sum", i, i, 1, UP)
MALFORMED = {
    "a series downwards": lambda: node("sum", *SERIES.args[:2], infinity(-1), data=SERIES.data),
    "infinity with no sign": lambda: node("infinity", data=0),
    "a negation of two": lambda: node("not", below(0, x), below(0, y)),
    "a comparison of three": lambda: node("<", x, y, ONE),
    "an inner product of three": lambda: node("inner", x, u, v),
    "a number plus the origin": lambda: total(1, ORIGIN),
}


@pytest.mark.parametrize("build", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_term_is_refused(build):
    with pytest.raises(Rejected):
        build()


def test_truth_at_a_point_is_not_certified_as_truth_everywhere():
    statement = Statement((), below(0, x**2 + 1))
    assert judges(statement.conclusion, {x: fmpq(1)}) != proves(statement, Proof("arithmetic", PLAINLY))


def test_a_certificate_cannot_be_copied_with_another_verdict():
    certificate = proves(Statement((), below(3, PI)), Proof("evaluate"))
    with pytest.raises((Rejected, TypeError, ValueError)):
        replace(certificate, holds=False)


@pytest.mark.parametrize("condition", [equal(apply("is_rational", x), 0), below(0, call("f", x))])
def test_quadrature_does_not_make_a_wild_function_integrable(condition):
    with pytest.raises(Rejected):
        cited(("quadrature", bind("integral", x, choice(condition, 0, 1), 0, 1), y, 10))


def test_an_interruption_passes_through_quadrature():
    class Interrupted(Evaluation):
        def value(self, term):
            if term is PI:
                raise TimeoutError
            return super().value(term)

    with pytest.raises(TimeoutError):
        Interrupted({}).quadrature(bind("integral", x, exp(PI * x), 0, 1))


def test_a_denominator_that_is_zero_in_disguise():
    forms = Forms(frozenset())
    _, conditions = forms.apart(lambda: forms.term(1 / (x / (x + 1) + 1 / (x + 1) - 1)))
    assert not Reference({x: mp.one})(all_of(*conditions))


def test_a_predicate_of_a_quotient():
    with pytest.raises(Rejected):
        premises_of(Sequent((call("p", 1 / x, sort=FORMULA),), below(0, y)), "arithmetic", PLAINLY)


def presumptions(expression):
    """What a step about the expression would take for granted. Nothing, if it is out of reach."""
    translation = Translation(expression)
    with suppress(OutOfReach):
        translation.term(expression)
        return translation.regularity
    return []


@pytest.mark.parametrize(
    "integrand", [1 + sp.Sum(sp.IndexedBase("a")[k] ** 2, (k, 1, size)), 1 + sp.Function("f")(s) ** 2], ids=str
)
def test_an_integral_that_always_diverges_is_not_presumed_to_converge(integrand):
    assert not [each for each in presumptions(sp.Integral(integrand, (s, 0, sp.oo))) if each.op == "tends"]


@pytest.mark.parametrize("slope", [1 / s, sp.sign(s), sp.Heaviside(s)], ids=str)
def test_a_declared_derivative_that_no_smooth_function_has_is_not_presumed(slope):
    function = sp.Function("kinked", fdiff=lambda self, _=1: slope.subs(s, self.args[0]))
    assert {each.op for each in presumptions(sp.Derivative(function(s), s))} != {"smooth", "every"}


def test_substitutions_are_made_in_turn():
    with suppress(OutOfReach):
        term = term_of_expression(sp.Subs(s + 2 * t, (s, t), (t, 1)))
        assert Reference({variable("t"): mp.mpf(5)})(term) == 3


@pytest.mark.parametrize(("assumption", "excluded"), [("irrational", mp.sqrt(2)), ("noninteger", mp.mpf(0.5))])
def test_a_denied_assumption_is_kept(assumption, excluded):
    with suppress(OutOfReach):
        assert not Reference({x: excluded})(assumed(sp.Symbol("z", real=True, **{assumption: False}), x))


def test_a_step_with_no_value_at_zero_has_one_elsewhere():
    with suppress(OutOfReach):
        step = term_of_expression(sp.Heaviside(s, sp.nan), {s: x})
        assert Reference({x: mp.one})(presumed(equal(step, 1)))


def test_a_symbol_does_not_take_the_name_of_a_given_meaning():
    assert len(term_of_expression(s - t, {t: variable("s")}).free) == 2


def test_an_infinite_piece_does_not_hide_an_undefined_condition():
    pieces = sp.Piecewise((sp.oo, sp.log(s) > 0), (1, True), evaluate=False)
    comparison = Translation(pieces, meanings={s: x}).statement(sp.Lt(pieces, 0, evaluate=False))
    assert not Reference({x: -mp.one})(asserted(node("not", comparison)))
