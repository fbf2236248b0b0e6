"""Tests of citations on finite models. For theorems/classical/<topic>.py, write test_<topic>.py beside this file:

    CASES = [
        Case(
            JENSEN,  # Implies(And(convex(f), probability(P)), f(integral(s, s, P)) <= integral(f(s), s, P))
            twin=Implies(probability(P), f(integral(s, s, P)) <= integral(f(s), s, P)),
            models=[
                Structure(1, {f: Lambda(s, norm(s)), P: (dirac(vector(1)) + dirac(vector(-2))) / 2}),
                Structure(2, {f: Lambda(s, -norm(s)), P: (dirac(vector(1, 0)) + dirac(vector(0, 1))) / 2}),
            ],
        ),
    ]

    @pytest.mark.parametrize("case", CASES, ids=str)
    def test_citation(case):
        case.check()

The citation must hold in every model, each of its conclusions must have its premises met in some model, and some model
must reject the twin (or each of a list of twins). A symbol that a model leaves out takes all sampled values. Functions,
predicates, arrays and families of measures take `Lambda`s. `Structure(..., candidates={delta: [epsilon / 2]})` gives
further values for a bound symbol, which is how a `Some` finds its witness.

Arithmetic is exact on rationals, and otherwise carries an error bound, so no case states a tolerance. Integrals against
`volume` are by quadrature about the origin in dimensions 1 to 3: keep their features within a radius of about 8, and
nest them only in dimension 1 and without waves. `samples=` trades the points of each quantifier against time.
"""

from dataclasses import dataclass
from typing import Any

from sympy import And, Implies, IndexedBase, Symbol, ordered, sympify, true

from checks.crosschecking.satisfaction import Truth, truth_in
from checks.crosschecking.structures import Structure, vector
from theorems import Cited, Every, Some
from theorems.symbolic.logic import Measure, listed
from theorems.symbolic.measures import Dirac

__all__ = ["Case", "Structure", "vector"]


@dataclass(frozen=True)
class Case:
    citation: Cited
    twin: Any
    models: list[Structure]
    samples: int = 100

    def __str__(self):
        return self.citation.title

    def check(self):
        statement = self.citation.statement
        for model in self.models:
            _require_nonnegative_masses(model)
            truth, place = self._truth(Every, statement, model)
            assert truth != Truth.UNKNOWN, f"{self} cannot be evaluated in {model}"
            assert truth > Truth.UNKNOWN, f"{self} is false at {place} in {model}"
        for premises in _premises(statement):
            is_met = any(self._truth(Some, premises, model)[0] > Truth.UNKNOWN for model in self.models)
            assert is_met, f"{self} says nothing in these models: none meets {premises}"
        assert listed(self.twin), f"{self} has no twin"
        for twin in listed(self.twin):
            is_rejected = any(self._truth(Every, twin, model)[0] < Truth.UNKNOWN for model in self.models)
            assert is_rejected, f"no model of {self} rejects the twin {twin}"

    def _truth(self, quantifier, statement, model):
        """With the symbols that the model leaves out bound by the quantifier."""
        given = {*model.values, *(array.label for array in statement.atoms(IndexedBase))}
        left_out = [x for x in ordered(statement.free_symbols - given) if isinstance(x, Symbol)]
        return truth_in(model, quantifier(left_out, statement) if left_out else statement, samples=self.samples)


def _premises(statement):
    """For each conclusion, the statement that everything on which it depends holds at once."""
    if isinstance(statement, Implies):
        return [And(statement.args[0], rest) for rest in _premises(statement.args[1])]
    if isinstance(statement, Every):
        return [Some(statement.bound, rest, statement.when) for rest in _premises(statement.statement)]
    if isinstance(statement, And):
        return list(dict.fromkeys(rest for part in statement.args for rest in _premises(part)))
    return [true]


def _require_nonnegative_masses(model):
    for constant, value in model.values.items():
        if isinstance(constant, Measure) and not callable(value := sympify(value)):
            masses = (value.coeff(term) for term in value.atoms(Dirac, Measure))
            assert not any(mass.is_negative for mass in masses), f"{constant} has a negative mass in {model}"
