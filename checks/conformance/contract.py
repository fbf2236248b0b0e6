"""The names that the adapter contract fixes, and what an adapter declares about itself."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from checks.conformance.precision import PRECISIONS
from checks.errors import BadInput, did_you_mean

ARGUMENTS = {
    "activation": ("name", "z"),
    "activation_derivative": ("name", "z"),
    "forward": ("weights", "biases", "activation", "x"),
    "loss_gradient": ("weights", "biases", "activation", "x", "y"),
    "gradient_step": ("weights", "biases", "activation", "x", "y", "step"),
    "joints": ("weights", "biases"),
    "gaussian_barron_norm": ("d",),
    "sobolev_constant": ("d", "s"),
    "sample_neurons": ("probabilities", "n", "seed"),
    "frank_wolfe": ("atoms", "target", "steps"),
}
ENTRYWISE_FUNCTIONS = ("activation", "activation_derivative")
NETWORK_FUNCTIONS = ("forward", "loss_gradient", "gradient_step")

ACTIVATION_NAMES = (
    "identity",
    "square",
    "relu",
    "leaky_relu",
    "elu",
    "sigmoid",
    "arctan",
    "tanh",
    "softplus",
    "silu",
    "gelu",
    "gelu_tanh",
)
# Each loss is this multiple of half the sum of the squared residuals.
LOSS_SCALES: dict[str, Callable[[int, int], Fraction]] = {
    "half_sum": lambda samples, outputs: Fraction(1),
    "sum": lambda samples, outputs: Fraction(2),
    "half_mean": lambda samples, outputs: Fraction(1, samples),
    "mean": lambda samples, outputs: Fraction(2, samples * outputs),
    "half_mean_all": lambda samples, outputs: Fraction(1, samples * outputs),
}
AXES = ("inputs", "hidden", "outputs", "samples")
STEP_RULES = ("open_loop", "any")
ORDINARY_SIZE = 20
MOST_LAYERS = 5
LARGEST_PIN = 1024


@dataclass(frozen=True, kw_only=True)
class Declarations:
    activations: tuple[str, ...] = ("relu",)
    dtypes: tuple[str, ...] = ("float64",)
    loss: str = "half_sum"
    use_biases: bool = True
    activate_output: bool = False
    sizes: Mapping[str, int] = field(default_factory=dict)
    max_layers: int | None = None
    step_rule: str = "open_loop"


DECLARATION_NAMES = tuple(declaration.name for declaration in fields(Declarations))


def read_declarations(stated: Mapping[str, Any]) -> Declarations:
    """The declarations that an adapter gave, as JSON values, once each has been found valid."""
    for name in stated:
        one_of("a declaration", name, DECLARATION_NAMES)
    return Declarations(**{name: _READERS[name](name, value) for name, value in stated.items()})


def one_of(what: str, value: object, known: Collection[str]) -> str:
    """The value, if it is among the known names."""
    if isinstance(value, str) and value in known:
        return value
    nearest = did_you_mean(str(value).lower(), known)
    raise BadInput(f"{value!r:.80} is not valid for {what}.{nearest} The choices are {', '.join(known)}.")


def some_of(what: str, values: object, known: Collection[str]) -> tuple[str, ...]:
    """The names in a list, each once, in the order of the known ones."""
    listed = values if isinstance(values, list | dict) else [values]
    chosen = {one_of(what, value, known) for value in listed}
    return tuple(name for name in known if name in chosen)


def _flag(what: str, value: object) -> bool:
    if value not in (True, False):
        raise BadInput(f"{what} must be true or false, not {value!r:.80}")
    return bool(value)


def _whole_number(what: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise BadInput(f"{what} must be a whole number from {least} to {most}, not {value!r:.80}")
    return value


def _pins(what: str, value: object) -> dict[str, int]:
    if not isinstance(value, dict):
        raise BadInput(f'{what} must map names to numbers, as in {{"outputs": 1}}, not be {value!r:.80}')
    return {one_of(what, axis, AXES): _whole_number(f"{what}[{axis!r}]", value[axis], 1, LARGEST_PIN) for axis in value}


_READERS: dict[str, Callable[[str, object], Any]] = {
    "activations": lambda what, value: some_of(what, value, ACTIVATION_NAMES),
    "dtypes": lambda what, value: some_of(what, value, PRECISIONS),
    "loss": lambda what, value: one_of(what, value, LOSS_SCALES),
    "use_biases": _flag,
    "activate_output": _flag,
    "sizes": _pins,
    "max_layers": lambda what, value: None if value is None else _whole_number(what, value, 2, 10**6),
    "step_rule": lambda what, value: one_of(what, value, STEP_RULES),
}
