"""The floating-point formats. The harness holds every number as a float64 that the format can represent."""

from dataclasses import dataclass
from typing import Any, Self

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Precision:
    """`tiny` is the smallest normal number, and `bits` the length of the significand."""

    name: str
    dtype: np.dtype[Any]
    bits: int
    tiny: float
    largest: float

    @classmethod
    def of(cls, kind: type) -> Self:
        limits = ml_dtypes.finfo(kind)  # type: ignore[no-untyped-call]
        return cls(kind.__name__, np.dtype(kind), limits.nmant + 1, float(limits.smallest_normal), float(limits.max))

    @property
    def unit(self) -> float:
        """The relative error of one rounding in this format, plus that of the same rounding in the float64 oracle."""
        return 2.0**-self.bits + 2.0**-53

    @property
    def top_exponent(self) -> int:
        """Every finite number is below two to this power."""
        return int(np.frexp(self.largest)[1])

    @property
    def has_16_bits(self) -> bool:
        return self.dtype.itemsize == 2

    @property
    def library_roundings(self) -> int:
        """What exp, log or tanh may cost. No library has them in bfloat16 itself: each rounds a float32 result."""
        return 3 if self.bits <= 8 else 8

    @property
    def lossy_others(self) -> list["Precision"]:
        """The formats that cannot hold all the numbers of this one."""
        return [other for other in PRECISIONS.values() if other.bits < self.bits or other.largest < self.largest / 2]

    @property
    def module(self) -> str:
        """The module that has the dtype, as Python code calls it."""
        return "np" if hasattr(np, self.name) else "ml_dtypes"

    def round(self, values: ArrayLike) -> Floats:
        if self.dtype == np.float64:
            return np.array(values, dtype=np.float64)
        with np.errstate(over="ignore"):
            return np.array(values, dtype=self.dtype).astype(np.float64, copy=False)

    def beside(self, values: ArrayLike, direction: float) -> Floats:
        """The next numbers of this format towards the direction."""
        narrow = np.asarray(values, dtype=self.dtype)
        return np.asarray(np.nextafter(narrow, np.asarray(direction, self.dtype)), dtype=np.float64)

    def rank(self, size: float) -> int:
        """How many numbers of this format lie from zero up to the size. They are in the order of their bit patterns."""
        return int(np.array([size], self.dtype).view(f"u{self.dtype.itemsize}")[0])

    def ranked(self, ranks: ArrayLike) -> Floats:
        return np.array(ranks, f"u{self.dtype.itemsize}").view(self.dtype).astype(np.float64)

    def literal(self, value: float) -> str:
        """The exact value if that is short, and otherwise the fewest digits that name it in this format."""
        exact = repr(float(value))
        return exact if len(exact) <= 8 else str(self.dtype.type(value))


PRECISIONS = {kind.__name__: Precision.of(kind) for kind in (np.float64, np.float32, np.float16, ml_dtypes.bfloat16)}
FLOAT64, FLOAT32 = PRECISIONS["float64"], PRECISIONS["float32"]
