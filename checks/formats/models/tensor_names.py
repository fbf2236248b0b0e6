"""What the name of a tensor says about its place in a network."""

import re
from dataclasses import dataclass
from typing import Literal

Role = Literal["bias", "out by in", "in by out", "weight", "foreign", "unknown"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(["b", "bias", "biases", "intercept", "intercepts", "offset"], "bias"),
    **dict.fromkeys(["weight"], "out by in"),
    **dict.fromkeys(["kernel", "coef", "coefs"], "in by out"),
    **dict.fromkeys(["w", "weights"], "weight"),
    **dict.fromkeys(["mean", "mu", "std", "sigma", "var", "scale", "shift", "min", "max"], "foreign"),
    **dict.fromkeys(["alpha", "gamma", "slope", "mask"], "foreign"),
}
_EARLY_WORDS = {"in", "inp", "input", "hid", "hidden", "first", "inner", "enc", "encoder", "embed", "body", "features"}
_LATE_WORDS = {
    *("out", "output", "head", "tail", "second", "last", "final", "outer"),
    *("dec", "decoder", "readout", "classifier", "regressor"),
}


@dataclass(frozen=True)
class TensorName:
    """A name such as fc1.weight, W1 or Dense_0/kernel: its last word for a role, and the words for its layer."""

    role: Role
    layer: tuple[str, ...]

    @classmethod
    def parse(cls, name: str) -> "TensorName":
        words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d{1,9}", name)]
        for index, word in reversed(list(enumerate(words))):
            if word in _ROLES:
                return cls(_ROLES[word], (*words[:index], *words[index + 1 :]))
        return cls("unknown", tuple(words))

    def is_after(self, other: "TensorName") -> bool:
        """Whether the names say that this layer follows the other: fc10 follows fc9, and head follows body."""
        if self._words() == other._words():
            # Keras puts dense before dense_1. People put fc before fc1, or after it.
            is_ordered = bool(other._numbers()) or self.role == "in by out"
            return is_ordered and self._numbers() > other._numbers()
        return _lateness(self._words() - other._words()) > _lateness(other._words() - self._words())

    def _words(self) -> set[str]:
        return {word for word in self.layer if not word.isdecimal()}

    def _numbers(self) -> list[int]:
        return [int(word) for word in self.layer if word.isdecimal()]


def _lateness(words: set[str]) -> int:
    return len(words & _LATE_WORDS) - len(words & _EARLY_WORDS)
