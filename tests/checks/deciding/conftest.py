import pytest

from checks.deciding import steps
from checks.deciding.steps import universal


@pytest.fixture(autouse=True)
def bugs_fail_the_test(monkeypatch, request):
    """A user would see the step undecided, which many of these tests would accept."""

    def raised(error):
        raise error

    def disagreed(values):
        raise AssertionError(f"the second opinion disagrees at {values}")

    if request.node.get_closest_marker("plants_a_bug") is None:
        monkeypatch.setattr(steps, "internal_error", raised)
        monkeypatch.setattr(universal, "disagreement", disagreed)
