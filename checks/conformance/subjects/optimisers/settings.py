"""Which optimisers an adapter has, and the settings that each is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from checks.conformance.arguments import Argument
from checks.conformance.case import Case
from checks.conformance.declared_values import number, one_of, some_of
from checks.conformance.precision import Precision
from checks.errors import BadInput

EPSILON_PLACES = ("after_root", "inside_root", "before_correction")
SETTINGS = {
    "sgd": ("rate", "weight_decay"),
    "momentum": ("rate", "momentum"),
    "nesterov": ("rate", "momentum"),
    "adagrad": ("rate", "epsilon"),
    "rmsprop": ("rate", "beta", "epsilon"),
    "adam": ("rate", "beta1", "beta2", "epsilon"),
    "adamw": ("rate", "beta1", "beta2", "epsilon", "weight_decay"),
}
_DECAYS = ("beta", "beta1", "beta2")
_LARGEST_SETTING = 1e6


@dataclass(frozen=True)
class Settings(Argument):
    def restored(self, stored: object) -> Any:
        return self._converted(stored, dict[str, float])

    def varied(self, case: Case) -> Any:
        fixed = case.declared.optimisers[case["name"]]
        return {name: value if name in fixed else value / 2 for name, value in case[self.name].items()}


def read_optimisers(what: str, value: object) -> dict[str, dict[str, float]]:
    """Each name with the settings that the code has fixed."""
    stated = value if isinstance(value, dict) else {}
    found = {}
    for name in some_of(what, value, SETTINGS):
        fixed = stated.get(name) or {}
        if not isinstance(fixed, dict):
            raise BadInput(
                f'{what}[{name!r}] must map settings to numbers, as in {{"rate": 0.1}}, not be {fixed!r:.80}'
            )
        for setting in fixed:
            one_of(f"a setting of {name}", setting, SETTINGS[name])
        limits = {setting: 1 if setting in _DECAYS else _LARGEST_SETTING for setting in fixed}
        found[name] = {
            setting: number(f"the {setting} of {name}", fixed[setting], limits[setting]) for setting in fixed
        }
    return found


def unfit_setting(settings: Mapping[str, float], precision: Precision) -> str | None:
    """Why the settings cannot be asked in the dtype, to which code may round them."""
    for name, value in settings.items():
        rounded = float(precision.round(value))
        if name in _DECAYS and not 0 <= rounded < 1:
            return f"{name} = {value:g} rounds to 1 in {precision.name}"
        if name == "epsilon" and value < precision.tiny:
            return f"epsilon = {value:g} is not a normal number of {precision.name}"
        if not 0 <= rounded < precision.largest:
            return f"{name} = {value:g} does not fit {precision.name}"
    return None
