"""The templates that every page is made from, and the filters that they share."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checks.reporting.html.plots import legend, plot_svg
from checks.reporting.terminal import printable
from checks.results.figures import Plot


def render_page(template: str, **context: object) -> str:
    """A template, filled in. Every value that is not `Markup` stays text."""
    return _environment().get_template(template).render(context)


def _plot(plot: Plot) -> Markup:
    return Markup(render_page("plot.html", plot=plot, svg=plot_svg(plot), legend=legend(plot)))


def _without_control_characters(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("checks.reporting.html"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_control_characters,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(plot=_plot)
    return environment
