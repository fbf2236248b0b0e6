"""Closed forms of integrals, sums and limits. SymPy proposes each; none is used unless plain numerics agree with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

import sympy as sp
from sympy import Expr, Symbol

from checks.deciding import crosschecks, limits
from checks.deciding.domain import defined, has_known_functions
from checks.deciding.evaluation import Evaluation
from checks.deciding.kinks import STEPPED, first_kink
from checks.deciding.logic import (
    FALSE,
    NONZERO,
    TRUE,
    Condition,
    OutOfReach,
    Sign,
    all_of,
    conjuncts,
    expressions_in,
    from_sympy,
    has_sign,
    implies,
    replaced,
    symbols_in,
    true_symbols,
)
from checks.deciding.old_budget import attempt
from checks.deciding.sampling import Sampler

SECONDS_TO_PROPOSE = 8
POINTS_TO_CHECK = 8
MOST_BREAKS = 60


@dataclass(frozen=True)
class ClosedForm:
    """The value is right wherever the caveat holds."""

    value: Expr
    caveat: Condition = TRUE


@lru_cache(maxsize=1024)
def closed_form(operator: Expr, context: tuple[Condition, ...] = ()) -> ClosedForm | None:
    """For an Integral, Sum, Product or Limit over one variable, where everything in the context holds."""
    context = _bearing_on(operator, context)
    proposal = attempt(SECONDS_TO_PROPOSE, lambda: _proposed(operator, context))
    return proposal if proposal and attempt(SECONDS_TO_PROPOSE, lambda: _agrees(operator, proposal, context)) else None


def _bearing_on(operator: Expr, context: Sequence[Condition]) -> tuple[Condition, ...]:
    return tuple(condition for condition in context if operator.free_symbols & set(symbols_in(condition)))


def _proposed(operator: Expr, context: Sequence[Condition]) -> ClosedForm | None:
    """By the sign of a parameter if need be, since SymPy's conditions often leave out its negative values."""
    proposal = attempt(SECONDS_TO_PROPOSE, partial(_in_general, operator, context))
    unsigned = [x for x in true_symbols(operator) if not (x.is_integer or x.is_positive or x.is_negative)]
    doubtful = [x for x in unsigned if proposal is None or _is_about_the_sign(proposal.caveat, x)]
    if not doubtful or not isinstance(operator, sp.Integral | sp.Limit):
        return proposal
    x, size = doubtful[0], sp.Dummy("size", positive=True)
    values, caveats = [], []
    for side, where in ((1, x > 0), (-1, x < 0), (0, sp.true)):
        form = attempt(SECONDS_TO_PROPOSE / 2, partial(_proposed, operator.xreplace({x: side * size}), ()))
        form = form or ClosedForm(sp.S.Zero, FALSE)
        values.append((form.value.xreplace({size: side * x}), where))
        caveats.append(implies(has_sign(x, frozenset({side})), replaced(form.caveat, {size: side * x})))
    return ClosedForm(sp.Piecewise(*values), all_of(*caveats))


def _is_about_the_sign(caveat: Condition, x: Symbol) -> bool:
    return expressions_in(caveat).has(sp.sign(x)) or bool({x, -x} & set(expressions_in(caveat)))


def _in_general(operator: Expr, context: Sequence[Condition]) -> ClosedForm | None:
    there, back = _margins(operator, context)
    shifted = operator.xreplace(there)
    caveats = []
    if isinstance(shifted, sp.Limit):
        value, generic = limits.evaluated(shifted)
        caveats.append(replaced(generic, back))
    else:
        value = (
            _integrated(shifted.function, *shifted.limits[0]) if isinstance(shifted, sp.Integral) else shifted.doit()
        )
    for pieces in value.atoms(sp.Piecewise):
        # Where its condition for convergence fails, SymPy hands the question back.
        if pieces.args[-1].expr.has(operator.func) and len(pieces.args) == 2:
            value = value.xreplace({pieces: pieces.args[0].expr})
            caveats.append(from_sympy(pieces.args[0].cond.replace(sp.arg, _real_argument).xreplace(back)))
    value, caveat = value.xreplace(back), all_of(*caveats)
    if not all(map(has_known_functions, (value, *expressions_in(caveat)))):
        return None
    if value.has(sp.oo, -sp.oo):
        return ClosedForm(value, caveat) if value.is_Atom and isinstance(operator, sp.Limit) else None
    return ClosedForm(value, all_of(caveat, defined(value)))


def _real_argument(x: Expr) -> Expr:
    """SymPy says that x is positive by a bound on arg(x)."""
    return sp.pi * (1 - sp.sign(x)) / 2 if x.is_real else sp.arg(x)


def _margins(operator: Expr, context: Sequence[Condition]) -> tuple[dict[Expr, Expr], dict[Expr, Expr]]:
    """Put s = bound + ε for a hypothesis s > bound, since SymPy heeds a positive ε and no hypothesis."""
    there: dict[Expr, Expr] = {}
    back: dict[Expr, Expr] = {}
    fixed: set[Expr] = set()
    for condition in context:
        if isinstance(condition, Sign) and condition.allowed in ({1}, {-1}):
            excess = condition.expression * next(iter(condition.allowed))
            for symbol in sp.ordered(excess.free_symbols & operator.free_symbols):
                slope = excess.diff(symbol)
                untouched = symbol not in fixed and not excess.free_symbols & there.keys()
                if untouched and slope.is_positive and slope.is_number and not symbol.is_integer:
                    margin = sp.Dummy("margin", positive=True)
                    there[symbol], back[margin] = sp.expand(symbol + (margin - excess) / slope), excess
                    fixed |= excess.free_symbols
    return there, back


def breaks(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> list[Expr]:
    """The poles, kinks and jumps strictly inside a range of numbers, as far as they depend on nothing else."""
    if not (low.is_number and high.is_number):
        return []
    needs = conjuncts(defined(integrand))
    switches = [need.expression for need in needs if isinstance(need, Sign) and need.allowed == NONZERO]
    if kink := first_kink(integrand, variable):
        switches.append(kink.switch)
    places = set()
    for switch in switches:
        if switch.free_symbols == {variable} and not switch.is_positive:
            roots = sp.solveset(switch, variable, sp.Interval.open(sp.Min(low, high), sp.Max(low, high)))
            places |= set(roots) if isinstance(roots, sp.FiniteSet) and len(roots) < MOST_BREAKS else set()
    return sorted(places, reverse=bool(low > high))


def pieces(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> list[tuple[Expr, Expr, Expr]]:
    """The integrand's formula between each two of its breaks, with their places."""
    if places := breaks(integrand, variable, low, high):
        return [piece for ends in pairwise([low, *places, high]) for piece in pieces(integrand, variable, *ends)]
    kink = first_kink(integrand, variable)
    is_continuous = kink and not kink.switch.has(*STEPPED)
    if kink and is_continuous and low.is_number and high.is_number and kink.switch.free_symbols == {variable}:
        within = sp.Interval.open(sp.Min(low, high), sp.Max(low, high))
        if sp.solveset(kink.switch, variable, within) is sp.S.EmptySet:
            middle = sp.Min(sp.Max(0, within.start + 1), within.end - 1) if within.measure > 2 else (low + high) / 2
            return pieces(kink.branches[int(sp.sign(kink.switch.xreplace({variable: middle})))], variable, low, high)
    return [(integrand, low, high)]


def _integrated(integrand: Expr, variable: Symbol, low: Expr, high: Expr) -> Expr:
    total = sp.S.Zero
    for formula, start, stop in pieces(integrand, variable, low, high):
        if first_kink(formula, variable) and not (start.is_infinite or stop.is_infinite):
            primitive = _primitive(formula, variable)
            total += primitive.xreplace({variable: stop}) - primitive.xreplace({variable: start})
        else:
            total += _definite(formula, variable, start, stop)
    return total


def _definite(formula: Expr, variable: Symbol, start: Expr, stop: Expr) -> Expr:
    ways: tuple[Callable[[], Expr], ...] = (
        lambda: sp.integrate(formula, (variable, start, stop)),
        lambda: sp.integrate(sp.expand(formula.rewrite(sp.exp)), (variable, start, stop)),
    )
    values = (attempt(SECONDS_TO_PROPOSE / 2, way) for way in ways)
    for value in values:
        if value is not None and (value.has(sp.Piecewise) or not value.has(sp.Integral)):
            return sp.simplify(value) if value.has(sp.I, sp.exp_polar, sp.hyper, sp.meijerg) else value
    raise OutOfReach(f"no closed form is known for the integral of {formula}")


def _primitive(integrand: Expr, variable: Symbol) -> Expr:
    """A continuous antiderivative, across kinks whose switches are linear in the variable."""
    kink = first_kink(integrand, variable)
    if kink is None:
        return sp.integrate(integrand, variable)
    slope = kink.switch.diff(variable)
    if slope.has(variable) or kink.switch.has(*STEPPED) or not (slope.is_positive or slope.is_negative):
        raise OutOfReach(f"the kinks of {integrand} could not be located")
    place = -kink.switch.xreplace({variable: 0}) / slope
    left, right = (_primitive(kink.branches[side * int(sp.sign(slope))], variable) for side in (-1, 1))
    left, right = (branch - branch.xreplace({variable: place}) for branch in (left, right))
    return sp.Piecewise((left, variable < place), (right, True))


def _agrees(operator: Expr, proposal: ClosedForm, context: Sequence[Condition]) -> bool:
    if not operator.free_symbols:
        return bool(Evaluation({}).settled(proposal.caveat) and _agrees_at(operator, proposal.value, {}))
    whole_range = crosschecks.checkable(operator)
    hypotheses = [part for condition in (*context, proposal.caveat, whole_range) for part in conjuncts(condition)]
    hypotheses = [part for part in hypotheses if all(map(has_known_functions, expressions_in(part)))]
    points = list(Sampler(hypotheses, [Sign(operator, NONZERO)]).points(60, moderate=True))
    # The first points are the simplest, where special cases hide; the last are generic.
    chosen = points[: POINTS_TO_CHECK // 2] + points[POINTS_TO_CHECK // 2 :][-POINTS_TO_CHECK // 2 :]
    outcomes = [_agrees_at(operator, proposal.value, point) for point in chosen]
    return False not in outcomes and outcomes.count(True) > len(outcomes) / 2


def _agrees_at(operator: Expr, value: Expr, point: dict[Symbol, object]) -> bool | None:
    numbers = {symbol: Evaluation(point).exactly(symbol) for symbol in operator.free_symbols}
    instance = operator.xreplace(numbers)
    if isinstance(instance, sp.Integral):
        parts = attempt(1, lambda: pieces(instance.function, *instance.limits[0]))
        # The integrand is taken whole, so that a wrong choice of its branch is noticed.
        spans = [(instance.function, start, stop) for _, start, stop in parts or ()]
        return crosschecks.integral_is(value.xreplace(numbers), spans, instance.variables[0]) if spans else None
    if isinstance(instance, sp.Limit):
        return crosschecks.limit_is(value.xreplace(numbers), instance)
    return crosschecks.series_is(value.xreplace(numbers), instance)
