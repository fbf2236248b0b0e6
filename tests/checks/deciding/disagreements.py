"""Holds the kernel's verdicts on generated statements against the independent evaluator.

python -m tests.checks.deciding.disagreements --count 100000
"""

import argparse
import sys
import traceback
from collections import Counter
from itertools import islice

from sympy import sympify

from checks.crosschecking import falsification, falsified_at
from checks.deciding.budget import attempt
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.witnesses import Witnesses
from checks.deciding.steps.universal import question_of
from checks.deciding.steps.wording import in_words
from checks.kernel.checking import proves
from checks.kernel.terms import OutOfReach
from tests.checks.deciding.generated import cases


def is_no_witness(case, witness, question):
    if witness.model.functions:
        return False
    values = {name: sympify(value) for name, value in in_words(witness.model, question.translation).items()}
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    return falsified_at(case.statement, case.given, values) is False


def outcome(case, seconds, *, thorough):
    """The prover is asked directly, since the search would otherwise shield it from most false statements.

    Unless `thorough`, it is asked only where it could disagree: about the statements that the evaluator falsifies.
    """
    is_falsified = falsification(case.statement, case.given) is not None
    if not (is_falsified or thorough):
        return "not falsified"
    try:
        question = question_of(case.statement, case.given)
    except OutOfReach:
        question = None
    if question is None:
        return "out of reach"
    statement, prover = question.statement, Prover()
    if proof := attempt(seconds, lambda: prover.proof(statement.to_prove(), effort=0)):
        proves(statement, proof)
        return "DISAGREEMENT" if is_falsified else "proved"
    search = Witnesses(statement, prover)
    if thorough and question.can_refute and (witness := attempt(seconds, lambda: search.found(effort=1))):
        return "DISAGREEMENT" if case.label == "true" or is_no_witness(case, witness, question) else "refuted"
    return "falsified, not proved" if is_falsified else "undecided"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=0.25, help="of processor time, for each search")
    parser.add_argument("--thorough", action="store_true", help="also prove and refute what is not falsified")
    options, counts = parser.parse_args(), Counter()
    for position, case in enumerate(islice(cases(options.seed), options.count), start=1):
        try:
            found = outcome(case, options.seconds, thorough=options.thorough)
        except Exception:
            found = "INTERNAL ERROR"
            traceback.print_exc(-3, file=sys.stdout)
        counts[found] += 1
        if found.isupper():
            print(f"{found}: number {position}: {case.statement} given {list(case.given)}", flush=True)
        if position % 2000 == 0 or position == options.count:
            print(f"{position:,}: {dict(counts)}", flush=True)
    sys.exit(any(name.isupper() for name in counts))


if __name__ == "__main__":
    main()
