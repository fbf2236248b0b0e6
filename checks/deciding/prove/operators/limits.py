"""Limits: by the limits of the parts and, where those leave it open, by the dominant term or l'Hôpital's rule."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce

from flint import fmpq

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.operators.branches import followed
from checks.deciding.prove.operators.derivation import Derivation, Known, Worker, sign_of, truth_of
from checks.deciding.prove.operators.neighbourhoods import learn_nearby, nearby
from checks.deciding.prove.plans import DIRECT, EASY, Plan, Step, Stuck, using
from checks.deciding.shapes import STEPPED, has, is_kink, operator_of, polynomial_of
from checks.kernel.algebra import is_applied
from checks.kernel.derivatives import derived, smooth
from checks.kernel.formulas import at_most, below, equal, inside, with_body
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Sequent
from checks.kernel.table import absolute, exp, log, row_of
from checks.kernel.terms import (
    BINDERS,
    INFINITE,
    INTEGER,
    MINUS_ONE,
    ONE,
    REAL,
    ZERO,
    OutOfReach,
    Term,
    apply,
    bind,
    fresh,
    infinity,
    node,
    number,
    opened,
    outer_parts,
    parts,
    product,
    replaced,
    total,
)

Method = Callable[[], Known]


def first_that_applies(*methods: Method, ask_at_once: bool = False) -> Known:
    """If none does, the first question that one of them left open is passed on."""
    undetermined = None
    for method in methods:
        try:
            return method()
        except Stuck as stuck:
            if ask_at_once and stuck.undetermined is not None:
                raise
            undetermined = stuck.undetermined if undetermined is None else undetermined
        except OutOfReach:
            continue
    raise Stuck(undetermined)


def _size(term: Term) -> int:
    return sum(1 for _ in parts(term))


def _factors(term: Term) -> Iterator[Term]:
    for part in term.args if term.op == "multiply" else (term,):
        yield from _factors(part) if part.op == "multiply" else (part,)


def _is_divisor(factor: Term) -> bool:
    return is_applied(factor, "power") and factor.args[1].op == "number" and factor.args[1].data < 0


def _reciprocal(factor: Term) -> Term:
    if is_applied(factor, "power") and factor.args[1].op == "number":
        return factor.args[0] ** -factor.args[1]
    return exp(-factor.args[0]) if is_applied(factor, "exp") else factor**-1


class Limit:
    def __init__(self, worker: Worker, context: Sequent, limit: Term) -> None:
        self._worker, self._context, self._limit = worker, context, limit
        self._x, self._body = opened(limit, *context.formulas)
        self._place, self._side = limit.args[1], limit.data.side

    def worked_out(self) -> Known:
        x, body = self._x, self._body
        if not self._side:
            return self._from_both_sides()
        if x not in body.free:
            return self._by_continuity()
        if body is x:
            derivation = self._derivation()
            derivation.lemma("approach", self._limit, x, premise=DIRECT)
            return derivation.tends(self._limit, self._place)
        if self._place.sort != INFINITE and follows(self._context, replaced(smooth(body, x), {x: self._place})):
            return self._by_continuity(x)
        is_real_too = x.sort == INTEGER and not has(body, self._needs_an_integer)
        over_the_reals = [self._of_a_real_variable] if is_real_too else []
        return first_that_applies(*over_the_reals, self._along_a_branch, self._by_its_parts, self._of_a_constant)

    def _needs_an_integer(self, part: Term) -> bool:
        is_exponential = is_applied(part, "power") and self._x in part.args[1].free and self._x not in part.args[0].free
        return part.op in BINDERS or (is_exponential and not follows(self._context, below(0, part.args[0])))

    def _derivation(self) -> Derivation:
        return Derivation(self._worker, self._context)

    def _of(self, body: Term) -> Term:
        return with_body(self._limit, self._x, body)

    def _value(self, body: Term) -> Term:
        if (value := self._worker.known(self._context, self._of(body)).value) is None:
            raise Stuck
        return value

    def _sign(self, body: Term) -> int:
        return sign_of(self._context, self._value(body))

    def _nearby(self, *terms: Term, strict: bool = False) -> Sequent:
        return nearby(self._worker, self._context, self._x, self._place, self._side, *terms, strict=strict)

    def _sign_nearby(self, body: Term) -> int:
        within = self._nearby(below(0, body), strict=True)
        for sign in (1, -1):
            if follows(within, below(0, sign * body)):
                return sign
        raise Stuck

    def _tidied(self, body: Term, *, together: bool = False) -> Term:
        return tidied(self._nearby(body), body, together=together)

    def _from_both_sides(self) -> Known:
        derivation = self._derivation()
        left, right = (derivation.value(bind("limit", self._x, self._body, self._place, side=s)) for s in (-1, 1))
        derivation.lemma("both_sides", self._limit, self._x, premise=DIRECT)
        if truth_of(self._context, equal(left, right)):
            return derivation.tends(self._limit, left)
        return derivation.has_no_value(self._limit)

    def _of_a_real_variable(self) -> Known:
        y = fresh(REAL, self._body, self._x, *self._context.formulas)
        outer = bind("limit", y, replaced(self._body, {self._x: y}), self._place)
        derivation = self._derivation()
        return self._composed(derivation, self._x, outer, derivation.value(outer))

    def _composed(self, derivation: Derivation, inner: Term, outer: Term, value: Term) -> Known:
        derivation.learn(self._of(inner))
        derivation.lemma("composition", self._limit, self._x, inner, outer)
        return derivation.tends(self._limit, value)

    def _as(self, other: Term) -> Known:
        """By another body, which equals this one near the place."""
        derivation = self._derivation()
        value = derivation.value(self._of(other))
        derivation.lemma("same_body", self._limit, self._x, other)
        return derivation.tends(self._limit, value)

    def _along_a_branch(self) -> Known:
        x, body = self._x, self._body
        moving = (part for part in outer_parts(body) if x in part.free)
        if not any(is_kink(part) or is_applied(part, *STEPPED) or operator_of(part) is part for part in moving):
            raise Stuck
        if (plain := followed(self._worker, self._nearby(body, strict=True), body, x)) is body:
            raise Stuck
        return self._as(plain)

    def _of_a_constant(self) -> Known:
        """Such as sin(πn) over the integers, or 0ˣ."""
        sample = number(self._place.data) if self._place.sort == INFINITE else self._place + self._side
        value = replaced(self._body, {self._x: sample})
        if self._body.op != "apply" or not follows(self._nearby(), equal(self._body, value)):
            raise Stuck
        return self._as(value)

    def _by_continuity(self, *inner: Term) -> Known:
        derivation = self._derivation()
        values = {part: derivation.value(self._of(part)) for part in inner}
        derivation.lemma("continuity", self._limit, self._x, *values.items())
        return derivation.tends(self._limit, replaced(self._body, values))

    def _by_its_parts(self) -> Known:
        body = self._body
        if body.op == "add":
            return self._of_a_sum()
        if body.op == "multiply":
            return first_that_applies(self._of_a_product, self._of_a_bounded_factor)
        if is_applied(body, "power"):
            return self._of_a_power(*body.args)
        moving = [part for part in body.args if self._x in part.free]
        if body.op not in ("apply", "call"):
            raise Stuck
        values = list(map(self._value, moving))
        if all(value.sort != INFINITE for value in values):
            return first_that_applies(partial(self._by_continuity, *moving), self._at_a_pole)
        if body.op == "apply" and (value := row_of(body.data).limit_towards(values[0].data)) is not None:
            derivation, y = self._derivation(), fresh(REAL)
            derivation.lemma("limit_at_infinity", body.data, values[0].data, premise=DIRECT)
            return self._composed(derivation, moving[0], bind("limit", y, apply(body.data, y), values[0]), value)
        return self._by_its_definition()

    def _by_its_definition(self) -> Known:
        if self._body.op != "apply" or (definition := row_of(self._body.data).definition) is None:
            raise Stuck
        return self._as(definition(*self._body.args))

    def _at_a_pole(self) -> Known:
        if not is_applied(self._body, "log"):
            return self._by_its_definition()
        if self._sign(self._body.args[0]):
            raise Stuck
        return self._elementary(log, ZERO, 1, infinity(-1))

    def _elementary(self, function: Callable[[Term], Term], place: Term, side: int, value: Term) -> Known:
        derivation, y = self._derivation(), fresh(REAL)
        derivation.lemma("elementary_limits", premise=DIRECT)
        return self._composed(derivation, self._body.args[0], bind("limit", y, function(y), place, side=side), value)

    def _of_a_power(self, base: Term, exponent: Term) -> Known:
        exponential = partial(self._as, exp(exponent * log(base)))
        if self._x in exponent.free:
            if self._x not in base.free and not follows(self._context, below(0, base)):
                if follows(self._context, below(absolute(base), 1)):
                    return self._of_a_small_base(base, exponent)
                raise Stuck(None if follows(self._context, at_most(base, 0)) else below(0, base))
            return exponential()
        value = self._value(base)
        if value.sort != INFINITE and (follows(self._context, at_most(0, exponent)) or sign_of(self._context, value)):
            return self._by_continuity(base)
        if exponent is MINUS_ONE:
            if value.sort == INFINITE:
                return self._elementary(lambda y: 1 / y, value, 0, ZERO)
            side = self._sign_nearby(base)
            return self._elementary(lambda y: 1 / y, ZERO, side, infinity(side))
        if exponent.op == "number" and exponent.sort == INTEGER and abs(exponent.data) < 8:
            return self._as(
                node("multiply", base, base ** (exponent - 1)) if exponent.data > 0 else (base**-exponent) ** -1
            )
        return exponential()

    def _of_a_small_base(self, base: Term, exponent: Term) -> Known:
        derivation, radius = self._derivation(), (1 + absolute(base)) / 2
        learn_nearby(derivation, self._x, self._place, self._side, below(0, exponent))
        bounded = (self._x, self._place, self._side, at_most(absolute(self._body), radius**exponent))
        by_its_size = using("fact", "power", "size", base, exponent, radius)
        return self._dominated(radius**exponent, derivation, Step("nearby", bounded, (by_its_size, DIRECT)))

    def _of_a_sum(self) -> Known:
        summands = self._body.args
        try:
            values = list(map(self._value, summands))
        except Stuck as stuck:
            return first_that_applies(
                partial(_raise, stuck), self._by_a_dominant_term, partial(self._in_normal_form, if_smaller=True)
            )
        infinities = {value for value in values if value.sort == INFINITE}
        if not infinities:
            return self._by_continuity(*(part for part in summands if self._x in part.free))
        if len(infinities) == 2:
            simpler = partial(self._in_normal_form, if_smaller=True)
            return first_that_applies(self._as_one_logarithm, simpler, self._by_a_dominant_term, self._in_normal_form)
        return self._linear(infinities.pop(), *((ONE, part) for part in summands))

    def _linear(self, value: Term, *multiples: tuple[Term, Term]) -> Known:
        derivation = self._derivation()
        for _, body in multiples:
            derivation.learn(self._of(body))
        derivation.lemma("linearity", self._limit, self._x, *multiples)
        return derivation.tends(self._limit, value)

    def _as_one_logarithm(self) -> Known:
        form = polynomial_of(self._body) or {}
        moving = {
            term_of({each: fmpq(1)}): value for each, value in form.items() if self._x in term_of({each: value}).free
        }
        if len(moving) < 2 or not all(is_applied(term, "log") for term in moving):
            raise Stuck
        unit = reduce(fmpq.gcd, moving.values())
        return self._as(unit * log(self._tidied(exp(self._body / unit), together=True)))

    def _by_a_dominant_term(self) -> Known:
        def is_infinite(part: Term) -> bool:
            with suppress(Stuck):
                return self._value(part).sort == INFINITE
            return False

        def over(dominant: Term) -> Known:
            ratios = (ONE if part is dominant else node("multiply", part, dominant**-1) for part in self._body.args)
            if self._value(ratio := node("add", *ratios)).sort == INFINITE:
                raise Stuck
            return self._as(node("multiply", dominant, ratio))

        return first_that_applies(
            *(partial(over, part) for part in sorted(self._body.args, key=_size) if is_infinite(part))
        )

    def _in_normal_form(self, *, if_smaller: bool = False) -> Known:
        forms = dict.fromkeys(self._tidied(self._body, together=together) for together in (False, True))
        if if_smaller:
            forms = {form: None for form in forms if _size(form) < _size(self._body)}
        return first_that_applies(*(partial(self._as, form) for form in sorted(forms, key=_size)))

    def _of_a_product(self) -> Known:
        factors = list(_factors(self._body))
        moving = [factor for factor in factors if self._x in factor.free]
        constant = product(*(factor for factor in factors if self._x not in factor.free))
        if len(moving) < len(factors):
            if follows(self._context, equal(constant, 0)):
                return self._as(ZERO)
            value = self._value(rest := product(*moving))
            if value.sort == INFINITE:
                return self._linear(infinity(value.data * sign_of(self._context, constant)), (constant, rest))
            return self._linear(constant * value, (constant, rest))
        try:
            infinite = [factor for factor in moving if self._value(factor).sort == INFINITE]
        except Stuck as stuck:
            return first_that_applies(partial(self._in_normal_form, if_smaller=True), partial(_raise, stuck))
        if not infinite:
            return self._by_continuity(*moving)
        if all(map(self._sign, moving)):
            return self._of_an_infinite_factor(infinite[0], product(*_without(moving, infinite[0])))
        has_sums = any(self._base(factor).op == "add" for factor in moving)
        ways = [
            partial(self._by_its_logarithm, moving),
            partial(self._by_lhopital, moving),
            partial(self._by_leading_terms, moving),
        ]
        is_exponential = any(
            is_applied(self._base(factor), "exp") or (is_applied(factor, "power") and factor.args[1].op != "number")
            for factor in moving
        )
        ordered = (
            [ways[2], ways[1]]
            if has_sums and not has(self._body, lambda part: is_applied(part, "log", "sin", "cos"))
            else [ways[1], ways[2]]
        )
        ordered = [ways[0], *ordered] if is_exponential and not has_sums else ordered
        return first_that_applies(partial(self._in_normal_form, if_smaller=True), *ordered, self._in_normal_form)

    def _base(self, factor: Term) -> Term:
        return factor.args[0] if is_applied(factor, "power") and self._x not in factor.args[1].free else factor

    def _of_an_infinite_factor(self, large: Term, rest: Term) -> Known:
        derivation = self._derivation()
        sign, value = derivation.value(self._of(large)).data, derivation.value(self._of(rest))
        side = sign_of(self._context, value)
        least = side * ONE if value.sort == INFINITE else value / 2
        derivation.lemma("eventually", self._of(rest), self._x, least, side, premise=DIRECT)
        derivation.lemma("eventually", self._of(large), self._x, ZERO, sign, premise=DIRECT)
        derivation.learn(self._of(nearer := node("multiply", least, large)))
        smaller, larger = (nearer, self._body)[:: sign * side]
        derivation.lemma("comparison", self._of(smaller), self._x, larger)
        return derivation.tends(self._limit, infinity(sign * side))

    def _of_a_bounded_factor(self) -> Known:
        factors = list(_factors(self._body))
        for factor in factors:
            if self._x in factor.free and follows(
                self._context, at_most(absolute(factor), bound := self._bound(factor))
            ):
                return self._dominated(bound * absolute(product(*_without(factors, factor))), self._derivation())
        raise Stuck

    def _bound(self, term: Term) -> Term:
        """A guess at a bound on its size, if each part that moves is a wave or the like."""
        if self._x not in term.free:
            return absolute(term)
        bounds = map(self._bound, term.args)
        return total(*bounds) if term.op == "add" else product(*bounds) if term.op == "multiply" else number(2)

    def _dominated(self, bound: Term, derivation: Derivation, why: Plan = EASY) -> Known:
        if sign_of(self._context, derivation.value(self._of(bound))):
            raise Stuck
        derivation.have(inside(self._limit, self._x, at_most(absolute(self._body), bound)), why)
        derivation.lemma("domination", self._limit, self._x, bound)
        return derivation.tends(self._limit, ZERO)

    def _by_its_logarithm(self, factors: list[Term]) -> Known:
        sign = 1
        for factor in factors:
            sign *= self._sign_nearby(factor)
        return self._as(sign * exp(self._tidied(log(sign * self._body))))

    def _by_leading_terms(self, factors: list[Term]) -> Known:
        """Write each sum as its dominant term times what has a finite limit, and gather the dominant terms."""
        leading, rests = [], []
        for factor in factors:
            base = self._base(factor)
            leading.append(replaced(factor, {base: (dominant := self._leading(base))}))
            rests += [] if dominant is base else [replaced(factor, {base: self._tidied(base / dominant)})]
        if not rests:
            raise Stuck
        return self._as(node("multiply", self._tidied(product(*leading)), *rests))

    def _leading(self, base: Term) -> Term:
        is_settled = base.op != "add" or (self._value(base).sort != INFINITE and self._sign(base))
        for part in () if is_settled else base.args:
            with suppress(Stuck):
                dominant = product(*(factor for factor in _factors(part) if self._x in factor.free))
                ratio = self._tidied(base / dominant)
                if dominant is not ONE and self._value(ratio).sort != INFINITE and self._sign(ratio):
                    return dominant
        return base

    def _by_lhopital(self, factors: list[Term]) -> Known:
        def with_below(lower: list[Term]) -> Known:
            top = product(*(factor for factor in factors if factor not in lower))
            bottom = product(*map(_reciprocal, lower))
            derivation = self._derivation()
            values = [derivation.value(self._of(part)) for part in (top, bottom)]
            if self._x.sort != REAL or (values[1].sort != INFINITE and any(sign_of(self._context, v) for v in values)):
                raise Stuck
            value = derivation.value(self._of(derived(top, self._x)[0] / derived(bottom, self._x)[0]))
            derivation.lemma("lhopital", self._limit, self._x, top, bottom)
            return derivation.tends(self._limit, value)

        divisors = list(filter(_is_divisor, factors))
        is_quotient = 0 < len(divisors) < len(factors)
        return with_below(divisors if is_quotient else [min(factors, key=_size)])


def _without(terms: list[Term], one: Term) -> list[Term]:
    position = terms.index(one)
    return terms[:position] + terms[position + 1 :]


def _raise(stuck: Stuck) -> Known:
    raise stuck
