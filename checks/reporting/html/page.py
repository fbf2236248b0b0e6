"""The templates that every page is made from, and the filters that they share."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checks.reporting.html.mathematics import formula_html, prose_html, symbol_html
from checks.reporting.html.plots import PLAIN, Styling, legend, plot_svg
from checks.reporting.numbers import counted, readable_duration, readable_number
from checks.reporting.terminal import printable
from checks.results.figures import Plot

_PACKAGE = "checks.reporting.html"


def render_page(template: str, **context: object) -> str:
    """A template, filled in. Every value that is not `Markup` stays text."""
    page = _environment().get_template(template).render(context)
    # A file name can hold a lone surrogate, which UTF-8 cannot.
    return page.encode(errors="backslashreplace").decode()


def _plot(plot: Plot, styling: Styling = PLAIN) -> Markup:
    return Markup(render_page("plot.html", plot=plot, svg=plot_svg(plot, styling), legend=legend(plot, styling)))


def _without_control_characters(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_control_characters,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        duration=readable_duration,
        formula=formula_html,
        number=readable_number,
        plot=_plot,
        prose=prose_html,
        symbol=symbol_html,
    )
    environment.globals["math_font"] = b64encode((files(_PACKAGE) / "fonts" / "math.woff2").read_bytes()).decode()
    return environment
