"""Integrals: piece by piece between kinks and poles, by the table or a primitive, or else only that they converge."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import ctx, fmpq

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.branches import followed_with_reasons
from checks.deciding.prove.operators.derivation import Derivation, Known, Worker, sign_of, truth_of
from checks.deciding.prove.operators.limits import first_that_applies
from checks.deciding.prove.operators.proposals import primitives
from checks.deciding.prove.plans import DIRECT, EASY, Plan, Plans, Stuck, cases, for_any, have, using
from checks.deciding.prove.tactics.rewriting import powers_of
from checks.deciding.refute.sampling import Sampler, approximately, exactly
from checks.deciding.shapes import gap, has_unknowns, is_kink, rational_value, unfolded_parts
from checks.deciding.solving import zeros
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import continuous, derived, smooth
from checks.kernel.formulas import TESTS, all_of, at_most, below, conjuncts, equal, negation, with_body
from checks.kernel.operators import over
from checks.kernel.rules import Citation, Sequent, cited
from checks.kernel.table import PI, exp
from checks.kernel.terms import (
    INFINITE,
    MINUS_ONE,
    ONE,
    REAL,
    ZERO,
    OutOfReach,
    Term,
    bind,
    infinity,
    instance,
    number,
    opened,
    outer_parts,
    product,
    replaced,
    total,
)

MOST_BREAKS = 60
BITS = 100


def _counts(context: Sequent, first: Term, last: Term) -> range:
    """The integers about two terms, at some values of their parameters."""
    points = (
        Sampler(context.hypotheses, [equal(first, last)]).points(8, moderate=True) if first.free | last.free else [{}]
    )
    with ctx.workprec(BITS):
        values = [approximately(exactly(end, point)) for point in islice(points, 12) for end in (first, last)]
    if not (known := [value for value in values if value is not None]) or max(known) - min(known) > MOST_BREAKS:
        return range(0)
    return range(int(min(known).floor()), int(max(known).ceil()) + 1)


def _features(context: Sequent, formula: Term, x: Term, low: Term, high: Term) -> Iterator[Term]:
    """Places at which a condition may change."""
    for part in unfolded_parts(formula):
        if x not in part.free:
            continue
        if part.op in TESTS and part.args[0].sort <= REAL:
            yield from zeros(gap(part), x, deep=True)
        if is_applied(part, "sin", "cos", "floor") and INFINITE not in (low.sort, high.sort):
            step = ONE if part.data == "floor" else PI
            shift = PI / 2 if part.data == "cos" else ZERO
            ends = [replaced((part.args[0] - shift) / step, {x: end}) for end in (low, high)]
            if counts := _counts(context, *ends):
                # The middle first, so that the pieces halve.
                for count in (counts[len(counts) // 2], *counts):
                    yield from zeros(part.args[0] - shift - count * step, x)


def _monomial(term: Term, x: Term) -> tuple[Term, Term]:
    """The coefficient and the exponent of a power of x."""
    powers = list(powers_of(term))
    if any(x in exponent.free or (x in base.free and base is not x) for base, exponent in powers):
        raise Stuck
    coefficient = product(*(base**exponent for base, exponent in powers if base is not x))
    return coefficient, total(*(exponent for base, exponent in powers if base is x))


class Integral:
    def __init__(self, worker: Worker, context: Sequent, integral: Term) -> None:
        self._worker, self._context, self._integral = worker, context, integral
        self._x, self._body = opened(integral, *context.formulas)
        _, self._low, self._high = integral.args
        self._is_finite = INFINITE not in (self._low.sort, self._high.sort)
        self._is_kinked = any(is_kink(part) and self._x in part.free for part in outer_parts(self._body))

    def worked_out(self) -> Known:
        return first_that_applies(
            self._by_the_fundamental_theorem, self._in_order, self._as_a_proper_one, ask_at_once=True
        )

    def _derivation(self) -> Derivation:
        return Derivation(self._worker, self._context)

    def _within(self, *, closed: bool = False) -> Sequent:
        before, x = at_most if closed else below, self._x
        if follows(self._context, at_most(self._low, self._high)):
            return self._context.assuming(before(self._low, x), before(x, self._high))
        return self._context.assuming(before(0, (x - self._low) * (self._high - x)))

    def _primitives(self) -> Iterator[Term]:
        if self._is_kinked:
            return
        for primitive in primitives(self._within(), self._body, self._x):
            for condition in conjuncts(smooth(primitive, self._x)):
                if self._x not in condition.free and not truth_of(self._context, condition):
                    raise Stuck
            yield primitive

    def _is_smooth(self) -> bool:
        is_plain = self._is_finite and not self._is_kinked
        return is_plain and follows(self._within(closed=True), smooth(self._body, self._x))

    def _by_the_fundamental_theorem(self) -> Known:
        if not self._is_smooth():
            raise Stuck
        for primitive in self._primitives():
            derivation = self._derivation()
            derivation.lemma("fundamental_theorem", self._integral, self._x, primitive)
            rise = replaced(primitive, {self._x: self._high}) - replaced(primitive, {self._x: self._low})
            return derivation.tends(self._integral, rise)
        raise Stuck

    def _inner_point(self) -> Term:
        if self._is_finite:
            return (self._low + self._high) / 2
        if self._high.sort != INFINITE:
            return self._high - 1
        return ZERO if self._low.sort == INFINITE else self._low + 1

    def _in_order(self) -> Known:
        low, high = self._low, self._high
        if self._is_smooth():
            return self._term_by_term()
        if self._is_finite:
            direction = sign_of(self._context, high - low)
        elif low is high:
            direction = 0
        else:
            direction = 1 if below(low, high) is all_of() else -1
        if direction == 1:
            methods = (self._along_a_branch, self._in_pieces, self._from_the_table, self._by_a_primitive)
            return first_that_applies(
                *methods,
                self._from_zero,
                self._term_by_term,
                self._as_a_proper_one,
                self._by_its_ends,
                ask_at_once=True,
            )
        derivation = self._derivation()
        derivation.lemma("reversal", self._integral, premise=DIRECT)
        return self._combined(derivation, [(MINUS_ONE, over(self._integral, high, low))] if direction else [])

    def _combined(self, derivation: Derivation, multiples: list[tuple[Term, Term]]) -> Known:
        """The integral, which the derivation has shown to be a sum of multiples of others."""
        values = [(factor, derivation.learn(part).value, part) for factor, part in multiples]
        infinite = [(factor, value) for factor, value, _ in values if value is not None and value.sort == INFINITE]
        if infinite:
            return derivation.tends(
                self._integral, infinity(infinite[0][1].data * (sign_of(self._context, infinite[0][0]) or 1))
            )
        if all(value is None for _, value, _ in values) and len(values) == 1 and self._integral.free:
            return derivation.converges(self._integral)
        return derivation.tends(
            self._integral, total(*(factor * (part if value is None else value) for factor, value, part in values))
        )

    def _along_a_branch(self) -> Known:
        plain, reasons = followed_with_reasons(self._worker, self._within(), self._body, self._x)
        if plain is self._body:
            raise Stuck
        derivation = self._derivation()
        derivation.lemma("same_body", self._integral, self._x, plain, premise=for_any(partial(self._because, reasons)))
        return self._combined(derivation, [(ONE, with_body(self._integral, self._x, plain))])

    def _because(self, reasons: list[Term], place: Term) -> Plan:
        """At a place between the ends, each reason is shown on its own, which is far easier for z3 than all at once."""
        inside: Plan = EASY
        for reason in reasons:
            inside = have(replaced(reason, {self._x: place}), DIRECT, inside)
        return cases(all_of(below(self._low, place), below(place, self._high)), inside, EASY)

    def _split_at(self, place: Term) -> Known:
        derivation = self._derivation()
        derivation.lemma("split_integral", self._integral, place, premise=DIRECT)
        halves = (over(self._integral, self._low, place), over(self._integral, place, self._high))
        return self._combined(derivation, [(ONE, half) for half in halves])

    def _in_pieces(self) -> Known:
        undetermined = None
        kinks = (part for part in unfolded_parts(self._body) if is_applied(part, "abs", "floor") or part.op == "if")
        switches = all_of(
            *(
                kink.args[0] if kink.op == "if" else equal(kink.args[0], kink if kink.data == "floor" else 0)
                for kink in kinks
            )
        )
        for formula in (switches, continuous(self._body, self._x)):
            for place in _features(self._context, formula, self._x, self._low, self._high):
                try:
                    if all(
                        truth_of(self._context, bound) for bound in (below(self._low, place), below(place, self._high))
                    ):
                        return self._split_at(place)
                except Stuck as stuck:
                    if stuck.undetermined is None or not place.free | self._low.free | self._high.free:
                        raise
                    undetermined = stuck.undetermined
        raise Stuck(undetermined)

    def _from_zero(self) -> Known:
        """The table's integrals start at 0, and go up."""
        if self._low is not infinity(-1):
            raise Stuck
        derivation = self._derivation()
        if self._high.sort == INFINITE:
            exponents = (exponent for base, exponent in powers_of(self._body) if base is exp(1))
            centre = [*zeros(derived(total(*exponents), self._x)[0], self._x), ZERO][0]
            if centre is ZERO:
                return self._split_at(ZERO)
            derivation.lemma("affine_substitution", self._integral, ONE, centre, 1, premise=DIRECT)
            centred = with_body(self._integral, self._x, instance(self._integral, centre + self._x))
            return self._combined(derivation, [(ONE, centred)])
        derivation.lemma("affine_substitution", self._integral, MINUS_ONE, ZERO, -1, premise=DIRECT)
        mirrored = bind("integral", self._x, instance(self._integral, -self._x), -self._high, infinity(1))
        return self._combined(derivation, [(ONE, mirrored)])

    def _entry(self) -> Citation:
        x, order, shapes = self._x, ONE, []
        for base, exponent in powers_of(self._body):
            if base is x and x not in exponent.free:
                order += exponent
            elif x in base.free | exponent.free:
                shapes.append((base, exponent))
        if self._high is ONE:
            if len(shapes) != 1 or rational_value(shapes[0][0] + x) != 1 or shapes[0][1].op == "number":
                raise Stuck
            return "euler_integral", order, shapes[0][1] + 1
        waves = [base for base, exponent in shapes if is_applied(base, "cos") and exponent is ONE]
        shapes = [(base, exponent) for base, exponent in shapes if base not in waves]
        if shapes and all(base is exp(1) for base, _ in shapes):
            exponent = tidied(self._within(), total(*(exponent for _, exponent in shapes)))
            moving = [part for part in (exponent.args if exponent.op == "add" else [exponent]) if x in part.free]
            rate, power = _monomial(moving[0] if len(moving) == 1 else exponent, x)
            if waves:
                if len(waves) > 1 or rational_value(power) != 2:
                    raise Stuck
                return "gaussian_transform", -rate, _monomial(waves[0].args[0], x)[0]
            return "gamma_integral", order, -rate, power
        if len(shapes) == 1 and shapes[0][0].op == "add" and x not in shapes[0][1].free:
            base, exponent = shapes[0]
            constant = total(*(part for part in base.args if x not in part.free))
            scale, power = _monomial(tidied(self._within(), base - constant), x)
            return "beta_integral", order, scale / constant, power, -exponent
        raise Stuck

    def _from_the_table(self) -> Known:
        if self._low is not ZERO or self._high not in (ONE, infinity(1)):
            raise Stuck
        entry = self._entry()
        conclusion = cited(entry).conclusion
        equation = next(
            (part for part in outer_parts(conclusion) if part.op == "=" and part.args[0].op == "integral"), None
        )
        known = next(part for part in outer_parts(conclusion) if part.op == "tends")
        body = instance(known, self._x)
        factor = tidied(self._within(), self._body / body, together=True)
        if self._x in factor.free:
            factor = replaced(self._body / body, {self._x: ZERO if entry[0] == "gaussian_transform" else ONE / 2})
        derivation = self._derivation()
        for condition in conjuncts(cited(entry).premise):
            truth_of(self._context, condition)
        derivation.lemma(*entry, premise=DIRECT)
        derivation.lemma("linearity", self._integral, self._x, (factor, body))
        conditions = [part for part in outer_parts(conclusion) if part.op == "<" and self._x not in part.free]
        if equation is not None and all(truth_of(self._context, condition) for condition in conditions):
            return derivation.tends(self._integral, factor * equation.args[1])
        return derivation.tends(self._integral, infinity(sign_of(self._context, factor) or 1))

    def _by_a_primitive(self) -> Known:
        for primitive in self._primitives():
            derivation = self._derivation()
            derivation.lemma("improper", self._integral, self._x, primitive)
            start, stop = (
                derivation.value(bind("limit", self._x, primitive, end, side=side))
                for end, side in ((self._low, 1), (self._high, -1))
            )
            value = stop if stop.sort == INFINITE else infinity(-start.data) if start.sort == INFINITE else stop - start
            return derivation.tends(self._integral, value)
        raise Stuck

    def _term_by_term(self) -> Known:
        expanded = tidied(self._within(), self._body)
        if expanded.op != "add" or has_unknowns(expanded) or len(expanded.args) > 12:
            raise Stuck
        parts = [with_body(self._integral, self._x, part) for part in expanded.args]
        if any(self._worker.known(self._context, part).value is None for part in parts):
            raise Stuck
        derivation = self._derivation()
        derivation.lemma("linearity", self._integral, self._x, *((ONE, part) for part in expanded.args))
        return self._combined(derivation, [(ONE, part) for part in parts])

    def _as_a_proper_one(self) -> Known:
        if not self._is_finite:
            raise Stuck
        derivation = self._derivation()
        with suppress(Stuck, OutOfReach):
            if not self._integral.free:
                derivation.lemma(*(citation := ("quadrature", self._integral, self._x, BITS)))
                return derivation.converges(self._integral, cited(citation).conclusion)
        derivation.lemma("proper", self._integral, self._x)
        return derivation.converges(self._integral)

    def _by_its_ends(self) -> Known:
        """Whether it is finite, by the order of the integrand at each end that is not harmless."""
        x, ends = self._x, ((self._low, 1), (self._high, -1))
        is_continuous = continuous(self._body, x)
        singular = [
            (end, side)
            for end, side in ends
            if end.sort == INFINITE or not follows(self._context, replaced(is_continuous, {x: end}))
        ]
        if len(singular) == 2:
            return self._split_at(self._inner_point())
        if not singular:
            raise Stuck
        end, side = singular[0]
        orders = [number(fmpq(order)) for order in ((-2, -1, "-9/8") if end.sort == INFINITE else ("-1/2", -1))]
        with suppress(Stuck, OutOfReach):
            rate = (x if end.sort == INFINITE else x - end) * derived(self._body, x)[0] / self._body
            own = self._worker.known(
                self._context, bind("limit", x, tidied(self._within(), rate), end, side=side)
            ).value
            orders = orders if own is None or own.sort == INFINITE else [own, *orders]
        return first_that_applies(*(partial(self._of_order, side, order) for order in orders))

    def _of_order(self, side: int, order: Term) -> Known:
        end = self._low if side == 1 else self._high
        citation = ("order_at_an_end", self._integral, self._x, side, order)
        ratio = next(
            part for part in outer_parts(cited(citation).conclusion) if part.op == "tends" and part.data.kind == "limit"
        )
        derivation = self._derivation()
        value = derivation.value(bind("limit", self._x, instance(ratio, self._x), end, side=side))
        derivation.lemma(*citation)
        if truth_of(self._context, below(order, -1) if end.sort == INFINITE else below(-1, order)):
            return derivation.converges(self._integral)
        return derivation.tends(self._integral, infinity(sign_of(self._context, value) or 1))


def almost_everywhere(sequent: Sequent) -> Plans:
    """For a goal that something holds at all but finitely many points, or that it does not."""
    formula = sequent.goal if sequent.goal.op == "almost" else sequent.goal.args[0]
    x, body = opened(formula, *sequent.formulas)
    low, high = formula.args[1:]
    places = list(dict.fromkeys(_features(sequent, body, x, low, high)))
    if formula is sequent.goal:
        yield using("exceptions", formula, x)
        yield using("exceptions", formula, x, *places)
        return
    for place in (*(end for end in (low, high) if end.sort != INFINITE), *places):
        for ends in ((place, place + fmpq(1, 10**6)), (place - fmpq(1, 10**6), place)):
            if follows(sequent.assuming(below(ends[0], x), below(x, ends[1])), negation(body)):
                yield using("failing_interval", formula, x, *ends)
