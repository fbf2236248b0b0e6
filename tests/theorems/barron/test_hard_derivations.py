import pytest
from sympy import Abs, Eq, Integral, sin

from checks.deciding.derive.arguments import Argument
from tests.theorems.deriving import follows
from theorems import Every, integral, norm
from theorems.barron import barron_dictionary as dictionary
from theorems.barron import barron_theorem as barron
from theorems.barron import ridge_bound as ridge
from theorems.barron.barron_dictionary import OUTER_BOUND, R, a, b, f, rho, s, t, theta, u, v, x, xi

STRONGER = {
    "the identity beyond a": (
        dictionary,
        Every([a, t, theta], dictionary.wave_as_steps(a, t, theta), when=[Abs(t) <= 2 * a]),
    ),
    "half the variation": (dictionary, Every([a, theta], Integral(Abs(sin(s + theta)), (s, -a, a)) <= a)),
    "half the mass": (dictionary, Eq(2 * dictionary.average(1), 1)),
    "twice the ball": (dictionary, Every(x, Eq(dictionary.average_step, f(x) - f(0)), when=[norm(x) <= 2 * R])),
    "half the weight": (dictionary, Every([xi, s], Abs(OUTER_BOUND * dictionary.weight) <= OUTER_BOUND / 2)),
    "half the norm": (
        dictionary,
        Every([u, v, b], integral(dictionary.neuron**2, x, rho) <= OUTER_BOUND**2 / 4, when=[Abs(u) <= OUTER_BOUND]),
    ),
    "no allowance for the distance to the hull": (barron, barron.some_network(barron.BOUND)),
    "half the outer weights": (barron, barron.some_network(barron.BOUND + barron.epsilon, OUTER_BOUND / 2)),
    "half the seminorm": (ridge, ridge.ridge_seminorm <= norm(ridge.b) * ridge.profile_seminorm / 2),
}


@pytest.fixture(autouse=True)
def _without_the_deep_search(monkeypatch):
    """The theorems need none, and on a false statement it runs to its budget."""
    tried = Argument.tried
    monkeypatch.setattr(Argument, "tried", lambda *arguments, **_: tried(*arguments, effort=0))


@pytest.mark.parametrize("module", [dictionary, barron, ridge], ids=lambda module: module.claim.id)
def test_the_theorem_follows_from_its_steps(module):
    assert follows(module.claim, module.claim.theorem.show)


@pytest.mark.parametrize(("module", "show"), STRONGER.values(), ids=STRONGER)
def test_a_stronger_statement_does_not(module, show):
    assert not follows(module.claim, show)
