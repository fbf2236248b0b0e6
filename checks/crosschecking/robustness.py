"""Whether assumptions that hold on a small sample can be trusted to hold everywhere."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import sympy as sp

from checks.crosschecking.arithmetic import Doubt, Infinite, Undefined, is_exact, known_sign
from checks.crosschecking.evaluation import Value
from checks.crosschecking.points import admits
from checks.crosschecking.satisfaction import Truth
from checks.crosschecking.structures import Variable
from checks.crosschecking.trees import Node
from checks.crosschecking.unrolling import Unrolled

HORIZON = 64
LARGEST_NUMBER = 32
FEWEST_POINTS = 8
_SCALES = (Fraction(1, 2**10), Fraction(2**5), Fraction(2**20))


def may_reach_far(statement: Node) -> bool:
    """Whether a proof from it, or of it, may use an index beyond the horizon or a point between the samples."""
    for part in statement.walk():
        if part.kind == "limit" or type(part.data) is Infinite or part.data in (sp.floor, sp.ceiling):
            return True
        if type(part.data) is Fraction and max(abs(part.data.numerator), part.data.denominator) > LARGEST_NUMBER:
            return True
    return False


def is_sampled(statement: Node) -> bool:
    return statement.has("every", "some")


def fails_visibly(node: Node, affirmed: bool = True, continuous: frozenset[str] = frozenset()) -> bool:
    """Whether, if it fails, it does so on a set with some width, and not only where two numbers are equal."""
    if node.kind == "compare":
        return node.free.isdisjoint(continuous) or (0 in node.data if affirmed else node.data != (0,))
    if node.kind in ("every", "some"):
        conditions, statement = node.args[0].args
        if (node.kind == "every") != affirmed:
            return node.kind == "every" or not is_sampled(node.args[0])
        inside = continuous | {x.name for x in node.data[1] if not _is_index(x)}
        return fails_visibly(conditions, False, inside) and fails_visibly(statement, affirmed, inside)
    if node.kind == "equivalent":
        return all(fails_visibly(part, side, continuous) for part in node.args for side in (True, False))
    if node.kind in ("and", "or", "not", "implies"):
        flips = [node.kind == "not" or (node.kind == "implies" and at == 0) for at in range(len(node.args))]
        return all(fails_visibly(x, affirmed != flip, continuous) for x, flip in zip(node.args, flips, strict=True))
    return node.kind in ("holds", "defined")


def _is_index(variable: Variable) -> bool:
    return ("integer", True) in variable.facts


class Scrutiny(Unrolled):
    """The same model on a far larger sample, which holds the points that an earlier evaluation came upon."""

    def __init__(self, earlier: Unrolled) -> None:
        super().__init__(earlier.signature, earlier.seeds, samples=600, operations=4 * 10**6)
        self.integers = [Fraction(k) for k in (*range(HORIZON + 1), *range(-1, -9, -1))]
        calls = ((*arguments, value) for (_, arguments), value in earlier.terms.items())
        met = [*earlier.witness.values(), *(x for call in calls for x in call)]
        self._met = [x for x in dict.fromkeys(met) if all(map(is_exact, x if type(x) is tuple else [x]))][:100]

    def pool(self, variable: Variable) -> list[Value]:
        usual = super().pool(variable)
        if _is_index(variable):
            return usual
        if variable.is_vector:
            scaled = (tuple(scale * x for x in point) for scale in _SCALES for point in usual[:16])
            return [*usual, *scaled, *(x for x in self._met if type(x) is tuple)]
        more = [*(scale * x for scale in _SCALES for x in usual), *(Fraction(n, 24) for n in range(-96, 97))]
        return usual + [x for x in (*more, *self._met) if type(x) is not tuple and admits(variable.facts, x)]

    def is_enough(self, variables: Sequence[Variable], tried: int, doubtful: int) -> bool:
        return not doubtful and (tried >= FEWEST_POINTS or all(map(_is_index, variables)))

    def upholds(self, assumption: Node) -> bool:
        return fails_visibly(assumption) and self.truth(assumption, {}) > Truth.UNKNOWN and self._lasts(assumption)

    def _lasts(self, node: Node) -> bool:
        """Whether a bound for every index has slack that will not run out beyond the horizon."""
        if node.kind == "and":
            return all(map(self._lasts, node.args))
        if node.kind != "every" or len(node.data[1]) > 1 or not _is_index(index := node.data[1][0]):
            return True
        conditions, statement = node.args[0].args
        scopes = [self.cells(index.name, Fraction(HORIZON // share)) for share in (4, 2, 1)]
        if self.truth(conditions, scopes[-1]) == Truth.FALSE:
            return True
        for bound in statement.args if statement.kind == "and" else [statement]:
            if bound.kind != "compare" or sum(bound.data) == 0:
                continue
            try:
                slacks = [sum(bound.data) * self.differences(bound, scope)[0] for scope in scopes]
            except (Doubt, Undefined):
                return False
            early, late = (before - after for before, after in pairwise(slacks))
            # If each doubling of the index loses 3/4 of what the last did, thrice the last loss is still to come.
            if known_sign(late) == 1 and 1 in (known_sign(4 * late - 3 * early), known_sign(3 * late - slacks[-1])):
                return False
        return True
