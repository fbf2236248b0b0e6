"""Definite functions and sequences that meet a theorem's assumptions, and at which a statement fails."""

from collections.abc import Iterator, Sequence

from checks.deciding.derive.deriver import Deriver
from checks.deciding.refute.witnesses import Witness, Witnesses
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE
from checks.kernel.models import Model
from checks.kernel.terms import Term


def counter_models(statement: Statement, hint: Model, invariants: Sequence[Term], *, effort: int) -> Iterator[Witness]:
    """Models of what is given in which the conclusion fails; so, for a false conclusion, any models.

    They start from the author's `hint`. The `invariants` follow from what is given, and may help to show that a
    recursion meets it for ever. Effort 0 is a glance, and 1 a long search.
    """
    witnesses = Witnesses(statement, Deriver())
    if found := witnesses.any_example() if statement.conclusion is FALSE else witnesses.found(effort=effort):
        yield found
