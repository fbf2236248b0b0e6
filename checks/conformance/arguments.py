"""The kinds of argument and of result that a subject may have."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from checks.conformance.case import Case
from checks.conformance.precision import Floats

_Entry = float | Literal["NaN"]
_Vector = Annotated[list[_Entry], msgspec.Meta(min_length=1)]
_OF_DIMENSION: dict[int, Any] = {1: _Vector, 2: Annotated[list[_Vector], msgspec.Meta(min_length=1)]}


@dataclass(frozen=True)
class Argument:
    """The function may write to one that `is_writable`."""

    name: str
    _: KW_ONLY
    is_writable: bool = False

    def restored(self, stored: object) -> Any:
        """The value that a file of saved cases holds. Raises ValueError if it is not of this kind."""
        raise NotImplementedError

    def varied(self, case: Case) -> Any:
        """Another value, for a call that differs from the case in this argument."""
        raise NotImplementedError

    def sent(self, value: Any, case: Case) -> Any:
        """The value in the form that the adapter has declared."""
        return value

    def _converted(self, stored: object, kind: Any) -> Any:
        try:
            return msgspec.convert(stored, kind)
        except msgspec.ValidationError as error:
            raise ValueError(f"{self.name}: {error}") from error


@dataclass(frozen=True)
class Name(Argument):
    """One of the subject's variants."""

    def restored(self, stored: object) -> Any:
        return self._converted(stored, str)

    def varied(self, case: Case) -> Any:
        others = (other for other in case.subject.variants(case.declared) if other != case[self.name])
        return next(others, case[self.name])


@dataclass(frozen=True)
class Whole(Argument):
    least: int
    most: int

    def restored(self, stored: object) -> Any:
        return self._converted(stored, Annotated[int, msgspec.Meta(ge=self.least, le=self.most)])

    def varied(self, case: Case) -> Any:
        return case[self.name] + 1


@dataclass(frozen=True)
class Real(Argument):
    """Another call has it times `factor`."""

    least: float
    most: float
    factor: float = 0.5

    def restored(self, stored: object) -> Any:
        return self._converted(stored, Annotated[float, msgspec.Meta(ge=self.least, le=self.most)])

    def varied(self, case: Case) -> Any:
        return case[self.name] * self.factor


@dataclass(frozen=True)
class Array(Argument):
    """Arrays are equally long along `axes` of the same name. Another call has it times `factor`."""

    axes: tuple[str, ...]
    factor: float = 0.5

    def restored(self, stored: object) -> Any:
        return np.array(self._converted(stored, _OF_DIMENSION[len(self.axes)]), dtype=np.float64)

    def varied(self, case: Case) -> Any:
        return case.precision.round(self.factor * case[self.name])


@dataclass(frozen=True)
class Layers(Argument):
    """A list with an array for each layer. Matrices are (out, in), until they are sent."""

    dimension: int
    factor: float = 0.5

    def restored(self, stored: object) -> Any:
        kind: Any = _OF_DIMENSION[self.dimension]
        layers = self._converted(stored, Annotated[list[kind], msgspec.Meta(min_length=2)])
        return [np.array(layer, dtype=np.float64) for layer in layers]

    def varied(self, case: Case) -> Any:
        return [case.precision.round(self.factor * layer) for layer in case[self.name]]

    def sent(self, value: list[Floats], case: Case) -> Any:
        return [layer.T for layer in value] if case.declared.weight_layout == "in_out" else value


@dataclass(frozen=True)
class Result:
    """One member of what a function returns. Parts of one `aspect` are judged together, and explained together.

    One that `is_layered` is a list, whose parts are called `name[0]` and so on. One that `is_optional` may be None.
    """

    name: str
    aspect: str = "result"
    _: KW_ONLY
    is_layered: bool = False
    is_optional: bool = False
