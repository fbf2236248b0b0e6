"""The benchmark that each claim carries."""

import numpy as np
import pytest

from checks.verifying.catalogue import built_in_claims


@pytest.mark.parametrize("claim", built_in_claims(), ids=lambda claim: claim.id)
def test_claim(benchmark, claim):
    benchmark.extra_info.update(name=claim.id, description=claim.benchmark.title)
    arguments = claim.benchmark.arguments(np.random.default_rng(0))
    assert benchmark(claim.benchmark.function, *arguments) is not None
