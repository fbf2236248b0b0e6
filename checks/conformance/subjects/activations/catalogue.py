"""From an activation's name to the activation, whether the contract gives it or the adapter's own formula does."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from checks.conformance.declarations import Declarations
from checks.conformance.subjects.activations.activation import Activation
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.errors import BadInput

if TYPE_CHECKING:
    from checks.conformance.subjects.activations.formula import Formula

# It becomes a part of an id.
_NAME = re.compile(r"\w[\w.+-]{0,39}")


def activation_of(name: str, declared: Declarations) -> Activation:
    return ACTIVATIONS.get(name) or _formula(declared.formulas[name])


def read_formulas(what: str, value: Mapping[str, object]) -> dict[str, str]:
    texts = {name: text for name, text in value.items() if isinstance(text, str) and not text.startswith("<")}
    if len(texts) < len(value):
        raise BadInput(f'{what} must map each name to text, as in {{"leaky": "max(z, 0.2*z)"}}')
    return texts


def require_usable(name: str, formulas: Mapping[str, str], taken: Collection[str]) -> None:
    if name not in formulas:
        raise BadInput(f'formulas must give {name!r:.50} as text, such as "max(z, 0.2*z)"')
    if name in taken or not _NAME.fullmatch(name):
        rule = "a row function has it" if name in taken else "use up to 40 letters, digits and _ . + -"
        raise BadInput(f"{name!r:.50} cannot be the name of a formula: {rule}")
    try:
        _formula(formulas[name])
    except BadInput as error:
        raise BadInput(f"in the formula for {name}, {error}") from error


def readings_of(declared: Declarations) -> dict[str, str]:
    return {name: _formula(text).reading for name, text in declared.formulas.items()}


@lru_cache(maxsize=64)
def _formula(text: str) -> "Formula":
    # It loads SymPy, which most adapters never need.
    from checks.conformance.subjects.activations.formula import Formula

    return Formula.read(text)
