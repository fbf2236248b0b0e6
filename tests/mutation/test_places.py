import pytest

from tests.mutation.places import is_unjudged

SOURCE = """
def kernel(x: int | float, count=10) -> int | None:
    return draw(x, count=11)
def _shared(): return 12
def _points(): return 13
def _series(): return _points() + _shared() + 14
claim = Claim(
    steps=[ForRandom("√√√√", x < 15, cases=integers(16), measure=_shared)],
    figures=[Figure("", _series)],
    benchmark=Benchmark("", kernel, lambda: 17),
)
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [(text, True) for text in ("| float", "| None", "13", "14", "cases", "16", "17")]
    + [(text, False) for text in ("10", "11", "12", "15", "measure")],
)
def test_only_exhibits_draws_and_annotations_are_set_apart(text, expected):
    line, column = next((number, row.index(text)) for number, row in enumerate(SOURCE.splitlines(), 1) if text in row)
    assert is_unjudged(SOURCE, line, column) == expected
