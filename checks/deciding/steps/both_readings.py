"""Refuting a statement whose hypotheses about f(k) or a[i] may be meant for one index, or for all."""

from collections.abc import Sequence

from checks.deciding.refute.countermodels import counter_model
from checks.deciding.shapes import has_unknowns
from checks.deciding.steps.satisfiability import counter_model_verdict
from checks.deciding.suggestions import Suggestion
from checks.deciding.translate import Translation, name_of
from checks.kernel.checking import Statement
from checks.kernel.terms import Term, bind, node
from checks.results.verification import Verdict


def refutation_under_both(statement: Statement, doubtful: Sequence[Term], translation: Translation) -> Verdict | None:
    """By a witness that also meets the hypotheses at all values of the doubtful symbols."""
    ranges = [each for each in statement.given if not has_unknowns(each)]
    for_all_values = []
    for hypothesis in filter(has_unknowns, statement.given):
        if indices := [x for x in doubtful if x in hypothesis.free]:
            guards = (each for each in ranges if not each.free.isdisjoint(indices))
            general = node("implies", node("and", *guards), hypothesis)
            for x in indices:
                general = bind("every", x, general)
            for_all_values.append(general)
    both = statement._replace(given=(*statement.given, *for_all_values))
    found = counter_model(both, Suggestion(), effort=0) or counter_model(both, Suggestion(), effort=1)
    where = f"at the witness, even if the hypotheses are meant for every {' and '.join(map(name_of, doubtful))}"
    return found and counter_model_verdict(both, found, translation, where)
