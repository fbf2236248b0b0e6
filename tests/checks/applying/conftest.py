import pytest

from checks.applying.seminorm import analysis


@pytest.fixture(autouse=True)
def _bugs_fail(monkeypatch):
    """A user sees a bug as "undecided", which a test might take for the expected answer."""

    def raise_again(error):
        raise error

    monkeypatch.setattr(analysis, "internal_error", raise_again)
