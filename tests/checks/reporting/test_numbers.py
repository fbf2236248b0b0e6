import math

import pytest

from checks.reporting.numbers import counted, readable_duration, readable_number


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0, "0"),
        (-0.25, "−0.25"),
        (1234.5, "1230"),
        (99_999, "10⁵"),
        (-1e-9, "−10⁻⁹"),
        (3.14159e12, "3.14×10¹²"),
        (math.inf, "inf"),
    ],
)
def test_number(value, expected):
    assert readable_number(value) == expected


@pytest.mark.parametrize(("seconds", "expected"), [(2.5, "2.5 s"), (0.01234, "12.3 ms"), (2e-7, "0.2 µs")])
def test_duration(seconds, expected):
    assert readable_duration(seconds) == expected


def test_counted():
    assert [counted(count, "step") for count in (0, 1, 1200)] == ["0 steps", "1 step", "1,200 steps"]
