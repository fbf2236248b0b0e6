"""The three floating-point formats. The harness holds every number as a float64 that the format can represent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Precision:
    """`tiny` is the smallest normal number, and `bits` the length of the significand."""

    name: str
    bits: int
    tiny: float
    largest: float

    @classmethod
    def of(cls, name: str) -> Self:
        limits = np.finfo(np.dtype(name))
        return cls(name, limits.nmant + 1, float(limits.smallest_normal), float(limits.max))

    @property
    def unit(self) -> float:
        """The relative error of one rounding in this format, plus that of the same rounding in the float64 oracle."""
        return 2.0**-self.bits + 2.0**-53

    @property
    def top_exponent(self) -> int:
        """Every finite number is below two to this power."""
        return int(np.frexp(self.largest)[1])

    def round(self, values: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return np.array(values, dtype=self.name).astype(np.float64, copy=False)

    def beside(self, values: ArrayLike, direction: float) -> Floats:
        """The next numbers of this format towards the direction."""
        narrow = np.asarray(values, dtype=self.name)
        return np.asarray(np.nextafter(narrow, narrow.dtype.type(direction)), dtype=np.float64)


PRECISIONS = {name: Precision.of(name) for name in ("float64", "float32", "float16")}
FLOAT64 = PRECISIONS["float64"]
