"""The pages of `shallowcheck barron` and `shallowcheck approximate`."""

from checks.reporting.functions import approximation_facts, bound_in_words, seminorm_facts, shortened
from checks.reporting.html.page import render_page
from checks.reporting.numbers import counted
from checks.results.functions import Approximation, Seminorm

_WITHOUT_A_NUMBER = {None: ("The seminorm is undecided", "unsure"), "inf": ("The seminorm is infinite", "neutral")}


def seminorm_page(seminorm: Seminorm) -> str:
    """The seminorm, its pictures and what it promises."""
    headline, tone = _WITHOUT_A_NUMBER.get(seminorm.barron_norm, (f"The seminorm is {seminorm.barron_norm}", "good"))
    return _page("seminorm.html", seminorm, headline, tone, seminorm_facts(seminorm))


def approximation_page(approximation: Approximation) -> str:
    """The network's errors, its pictures and how it was built."""
    size, bound = counted(approximation.neurons, "neuron"), approximation.error_bound
    facts = approximation_facts(approximation)
    if approximation.interval and bound is not None:
        interval = facts["interval"].replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")
        headline = f"Within {bound_in_words(bound)} on {interval}, with {size}"
    else:
        ball = f" on the ball of radius {approximation.ball.radius:g}" if approximation.ball else ""
        headline = f"A measured L² error of {approximation.measured_error:.3g}{ball}, with {size}"
    tone = "unsure" if bound is None else "good"
    return _page("approximation.html", approximation, headline, tone, facts)


def _page(template: str, result: Seminorm | Approximation, headline: str, tone: str, facts: dict[str, str]) -> str:
    return render_page(
        template, result=result, name=shortened(result.formula), headline=headline, tone=tone, facts=facts
    )
