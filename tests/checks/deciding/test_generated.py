"""A short form of `tox -e generated`."""

from collections import Counter
from itertools import islice

import pytest

from tests.checks.deciding.disagreements import outcome
from tests.checks.deciding.generated import cases


@pytest.mark.parametrize("seed", range(4))
def test_no_verdict_is_contradicted_by_the_independent_evaluator(seed):
    counts = Counter()
    for case in islice(cases(seed), 75):
        counts[found := outcome(case, 0.4, thorough=True)] += 1
        assert found != "DISAGREEMENT", case
    # Or a prover that gave up at once would pass.
    assert min(counts["proved"], counts["refuted"]) >= 15
