"""What an adapter declares about itself. `contract.py` reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ORDINARY_SIZE = 20
WIDE_SUMS, RELATIVE_ACCURACY, RANGE, NAN = PROMISES = ("wide_sums", "relative_accuracy", "range", "nan")


@dataclass(frozen=True, kw_only=True)
class Declarations:
    """`listed` holds the activations and row functions that the adapter names itself, not by default."""

    activations: tuple[str, ...] = ("relu",)
    dtypes: tuple[str, ...] = ("float64",)
    loss: str = "half_sum"
    use_biases: bool = True
    activate_output: bool = False
    sizes: Mapping[str, int] = field(default_factory=dict)
    max_layers: int | None = None
    step_rule: str = "open_loop"
    reduction: str = "mean"
    labels: str = "one_hot"
    output_activation: str | None = None
    l2: float = 0.0
    weight_layout: str = "out_in"
    row_functions: tuple[str, ...] = ("softmax",)
    optimisers: Mapping[str, Mapping[str, float]] = field(default_factory=lambda: {"sgd": {"weight_decay": 0.0}})
    epsilon_at: str = "after_root"
    formulas: Mapping[str, str] = field(default_factory=dict)
    promises: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
