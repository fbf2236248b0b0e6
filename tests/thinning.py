"""Long tables of cases, of which CI has time for a part."""

import pytest


def thinned(cases, stride, name=str, always_slow=()):
    """Parameters of a test. One in every `stride` runs in CI, and the rest under `tox -e slow`."""
    return [
        pytest.param(case, id=name(case), marks=pytest.mark.slow if index % stride or name(case) in always_slow else ())
        for index, case in enumerate(cases)
    ]
