"""Each rule leaves sequents that imply its own, and refuses what it must."""

from itertools import product
from random import Random

import pytest
from flint import fmpq

from checks.kernel.checking import premises_of
from checks.kernel.formulas import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    choice,
    conflict,
    converges,
    equal,
    every,
    near,
    negation,
    unequal,
)
from checks.kernel.rules import RULES, Sequent
from checks.kernel.table import HALF, PI, absolute, exp, log, sin, sqrt
from checks.kernel.terms import FORMULA, INTEGER, ONE, ZERO, Rejected, apply, bind, fresh, infinity, node, variable
from tests.checks.kernel.generated import SCALE, call, gradient, measured, n, norm, u, v, w, x, y

z, i = variable("z"), variable("i", INTEGER)
P, Q, R = below(0, x), below(0, y), below(x, y)
NOT_P, NOT_Q = at_most(x, 0), at_most(y, 0)
NO_HINTS = frozenset()
PLAINLY = (NO_HINTS, (), False)
SQUARES = every(z, at_most(0, z**2))
WHOLE_SQUARES = every(i, at_most(i, i**2))
DOUBLING = every(z, equal(call("f", z), 2 * z))
ON_INTEGERS = every(i, equal(call("f", i), i))
ADDING = every(z, equal(call("f", z), z + fresh(INTEGER)))
ABOVE_ZERO = near(z, ZERO, 1, below(z, x))
UNIT_BOX = ((x, fmpq(0), fmpq(1)),)


def sequent(*formulas):
    return Sequent(formulas[:-1], formulas[-1])


STEPS = [
    ("assumption", sequent(P, Q, all_of(Q, P)), (), []),
    ("assumption", sequent(FALSE, P), (), []),
    ("logic", sequent(P, any_of(NOT_P, Q), Q), (), []),
    ("logic", sequent(any_of(NOT_P, all_of(Q, SQUARES)), any_of(NOT_P, SQUARES)), (), []),
    ("parts", sequent(all_of(P, Q)), (), [sequent(P), sequent(P, Q)]),
    ("alternative", sequent(any_of(P, Q)), (P,), [sequent(NOT_Q, P)]),
    ("alternative", sequent(P), (FALSE,), [sequent(NOT_P, FALSE)]),
    ("cut", sequent(P), (Q,), [sequent(Q), sequent(Q, P)]),
    ("cases", sequent(R), (P,), [sequent(P, R), sequent(NOT_P, R)]),
    ("forget", sequent(P, Q, R), (P,), [sequent(Q, R)]),
    ("propagate", sequent(P, any_of(NOT_P, Q), equal(choice(P, x, y), 1)), (), [sequent(P, Q, equal(x, 1))]),
    (
        "propagate",
        sequent(any_of(P, Q), equal(choice(P, x, y), 1)),
        (),
        [sequent(any_of(P, Q), equal(choice(P, x, y), 1))],
    ),
    ("introduce", sequent(P, SQUARES), (y,), [sequent(P, at_most(0, y**2))]),
    ("instantiate", sequent(SQUARES, P), (SQUARES, n), [sequent(SQUARES, at_most(0, n**2), P)]),
    (
        "nearby",
        sequent(ABOVE_ZERO, P),
        (y, ZERO, 1, P),
        [sequent(ABOVE_ZERO, Q, below(y, x), P), sequent(ABOVE_ZERO, P, P)],
    ),
    (
        "nearby",
        sequent(ABOVE_ZERO, P),
        (y, ZERO, -1, R),
        [sequent(ABOVE_ZERO, below(y, 0), R), sequent(ABOVE_ZERO, near(y, ZERO, -1, R), P)],
    ),
    (
        "nearby",
        sequent(ABOVE_ZERO, P),
        (y, ONE, 1, R),
        [sequent(ABOVE_ZERO, below(1, y), R), sequent(ABOVE_ZERO, near(y, ONE, 1, R), P)],
    ),
    ("rewrite", sequent(Q, P), (equal(x, y),), [sequent(Q, equal(x, y)), sequent(Q, Q)]),
    ("rewrite", sequent(every(y, R)), (equal(x, y),), [sequent(equal(x, y)), sequent(every(z, below(y, z)))]),
    ("unfold", sequent(DOUBLING, below(0, call("f", x))), (DOUBLING,), [sequent(below(0, 2 * x))]),
    (
        "unfold",
        sequent(ADDING, every(i, below(0, call("f", i)))),
        (ADDING,),
        [sequent(every(i, below(0, i + fresh(INTEGER))))],
    ),
    ("normalise", sequent(below(x / x, y)), (NO_HINTS, x / x), [sequent(unequal(x, 0)), sequent(below(1, y))]),
    ("normalise", sequent(below(absolute(x), y)), (frozenset([P]), absolute(x)), [sequent(P), sequent(R)]),
    (
        "apply_lemma",
        sequent(P),
        (("integer_gap", x),),
        [sequent(equal(x, apply("floor", x))), sequent(any_of(at_most(x, -1), equal(x, 0), at_most(1, x)), P)],
    ),
    ("arithmetic", sequent(P, R, Q), PLAINLY, []),
    ("arithmetic", sequent(P, below(0, 1 / x)), PLAINLY, []),
    ("arithmetic", sequent(below(0, n), at_most(1, n)), (NO_HINTS, (), True), []),
    ("arithmetic", sequent(P, below(1, exp(x))), (NO_HINTS, (("fact", "exp", "sign", x),), False), []),
    ("arithmetic", sequent(equal(gradient(norm(w), u + v - v), gradient(norm(w), u))), PLAINLY, []),
    ("evaluate", sequent(below(3, PI)), (), []),
    ("cover", sequent(below(sin(x), 1)), (UNIT_BOX,), [sequent(all_of(at_most(0, x), at_most(x, 1)))]),
]

REFUSALS = [
    ("assumption", sequent(P, all_of(P, Q)), ()),
    ("assumption", sequent(any_of(P, Q), P), ()),
    ("assumption", sequent(TRUE, FALSE), ()),
    ("logic", sequent(any_of(P, Q), P), ()),
    ("logic", sequent(Q, any_of(NOT_P, Q), P), ()),
    ("logic", sequent(P, all_of(P, Q)), ()),
    ("logic", sequent(TRUE, FALSE), ()),
    ("alternative", sequent(any_of(P, Q)), (R,)),
    ("alternative", sequent(all_of(P, Q)), (P,)),
    ("cut", sequent(P), (x,)),
    ("cut", sequent(P), (SQUARES.args[0],)),
    ("cut", sequent(P), ([Q],)),
    ("introduce", sequent(P, SQUARES), (x,)),
    ("introduce", sequent(every(z, below(x, z))), (x,)),
    ("introduce", sequent(SQUARES), (i,)),
    ("introduce", sequent(SQUARES), (y + 1,)),
    ("introduce", sequent(ABOVE_ZERO), (y,)),
    ("instantiate", sequent(P), (SQUARES, x)),
    ("instantiate", sequent(WHOLE_SQUARES, P), (WHOLE_SQUARES, HALF)),
    ("instantiate", sequent(SQUARES, P), (SQUARES, infinity(1))),
    ("instantiate", sequent(ABOVE_ZERO, P), (ABOVE_ZERO, ONE)),
    ("nearby", sequent(Q, P), (y, ZERO, 1, Q)),
    ("nearby", sequent(P), (y, y, 1, Q)),
    ("nearby", sequent(P), (y, ZERO, 0, Q)),
    ("nearby", sequent(P), (i, ZERO, 1, at_most(1, i))),
    ("rewrite", sequent(P), (at_most(x, y),)),
    ("unfold", sequent(P), (DOUBLING,)),
    ("unfold", sequent(ON_INTEGERS, below(0, call("f", x))), (ON_INTEGERS,)),
    ("unfold", sequent(equal(call("f", x), 1), below(0, call("f", y))), (equal(call("f", x), 1),)),
    ("unfold", sequent(every(z, equal(call("g", z, z), 1)), P), (every(z, equal(call("g", z, z), 1)),)),
    ("unfold", sequent(every(z, at_most(call("f", z), 1)), P), (every(z, at_most(call("f", z), 1)),)),
    ("apply_lemma", sequent(P), (("no such lemma",),)),
    ("apply_lemma", sequent(P), (("fact", "exp", "sign", x, y),)),
    ("arithmetic", sequent(R, Q), PLAINLY),
    ("arithmetic", sequent(equal(x / x, 1)), PLAINLY),
    ("arithmetic", sequent(below(1 / x, 1), below(1, x)), PLAINLY),
    ("arithmetic", sequent(equal(sqrt(x) ** 2, x)), PLAINLY),
    ("arithmetic", sequent(at_most(0, sqrt(x))), PLAINLY),
    ("arithmetic", sequent(equal(exp(log(x)), x)), PLAINLY),
    ("arithmetic", sequent(below(0, x * y), equal(log(x * y), log(x) + log(y))), PLAINLY),
    ("arithmetic", sequent(equal(absolute(x), x)), (frozenset([P]), (), False)),
    ("arithmetic", sequent(P, at_most(1, x)), (NO_HINTS, (), True)),
    ("arithmetic", sequent(equal(sqrt(absolute(n)), sqrt(2)), FALSE), (NO_HINTS, (), True)),
    ("arithmetic", sequent(equal(bind("sum", i, ONE, 1, n), n)), PLAINLY),
    ("arithmetic", sequent(at_most(0, node("inner", u, v))), PLAINLY),
    ("arithmetic", sequent(at_most(0, x**65)), PLAINLY),
    ("arithmetic", sequent(any_of(at_most(x, 0), at_most(1, x))), (NO_HINTS, (("integer_gap", x),), False)),
    ("arithmetic", sequent(equal(gradient(norm(w), u), gradient(norm(w), v))), PLAINLY),
    ("arithmetic", sequent(equal(gradient(norm(w), x / x * u), gradient(norm(w), u))), PLAINLY),
    ("arithmetic", sequent(equal(measured(ONE), 1)), PLAINLY),
    ("arithmetic", sequent(equal(measured(w), measured(w, measure="nu"))), PLAINLY),
    ("arithmetic", sequent(below(0, measured(ONE)), at_most(1, measured(ONE))), (NO_HINTS, (), True)),
    ("evaluate", sequent(converges(measured(ONE))), ()),
    ("evaluate", sequent(at_most(0, measured(ONE))), ()),
    ("introduce", sequent(converges(measured(ONE))), (w,)),
    ("instantiate", sequent(converges(measured(ONE)), P), (converges(measured(ONE)), u)),
    ("evaluate", sequent(below(PI, 3)), ()),
    ("evaluate", sequent(P), ()),
    ("evaluate", sequent(equal(log(ZERO), 0)), ()),
    ("cover", sequent(P), (UNIT_BOX,)),
    ("cover", sequent(P), (((x, fmpq(2), fmpq(1)),),)),
    ("cover", sequent(P), (((x, fmpq(-1), fmpq(1)), (x, fmpq(1), fmpq(2))),)),
    ("cover", sequent(P), ((),)),
    ("no such rule", sequent(TRUE), ()),
]


def test_every_rule_has_a_step():
    assert {rule for rule, *_ in STEPS} == RULES.keys()


@pytest.mark.parametrize(("rule", "start", "data", "expected"), STEPS, ids=[rule for rule, *_ in STEPS])
def test_what_a_rule_leaves(rule, start, data, expected):
    left = premises_of(start, rule, data)
    assert [(set(hypotheses), goal) for hypotheses, goal in left] == [
        (set(hypotheses), goal) for hypotheses, goal in expected
    ]


@pytest.mark.parametrize(("rule", "start", "data"), REFUSALS, ids=[rule for rule, *_ in REFUSALS])
def test_what_a_rule_refuses(rule, start, data):
    with pytest.raises(Rejected):
        premises_of(start, rule, data)


def test_a_conflict_is_a_subset_that_no_truth_table_satisfies():
    atoms = [call(name, sort=FORMULA) for name in "pqrs"]
    tables = [dict(zip(atoms, row, strict=True)) for row in product((False, True), repeat=len(atoms))]

    def holds(formula, table):
        if formula in table:
            return table[formula]
        truths = [holds(part, table) for part in formula.args]
        return {"and": all(truths), "or": any(truths), "not": not any(truths)}[formula.op]

    def drawn(random, depth):
        if not depth or random.random() < 0.3:
            return random.choice([*atoms, *map(negation, atoms)])
        return random.choice([all_of, any_of, any_of])(*(drawn(random, depth - 1) for _ in range(2)))

    conflicts = 0
    for random in map(Random, range(1000 * SCALE)):
        formulas = [drawn(random, 3) for _ in range(4)]
        if (found := conflict(formulas)) is not None:
            assert found <= set(formulas)
            assert not any(all(holds(formula, table) for formula in found) for table in tables), formulas
            conflicts += 1
    assert conflicts > 100 * SCALE
