"""From a result, as it was returned, to named arrays; and back."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from checks.conformance.arguments import Result
from checks.conformance.case import Case
from checks.conformance.judging.faults import Fault, Unsupported
from checks.conformance.precision import Floats
from checks.results.conformance import FaultKind


def unpack(case: Case, returned: Any, names: Collection[str]) -> dict[str, Floats]:
    """The named parts of a result, but for any that may be None and is. Whatever else it holds is ignored."""
    results = case.subject.results
    members = [returned] if len(results) == 1 else returned
    if not _is_sequence(members) or len(members) != len(results):
        listed = ", ".join(result.name for result in results)
        raise Fault(FaultKind.SHAPE, f"the result is {_described(returned)}; it should be ({listed})")
    parts: dict[str, Floats] = {}
    for result, member in zip(results, members, strict=True):
        wanted = parts_of(result, names)
        if wanted and result.is_layered:
            parts |= _layers(result.name, member, wanted)
        elif wanted and not (member is None and result.is_optional):
            parts[result.name] = as_array(result.name, member)
    if not parts:
        raise Unsupported(f"the adapter returns no {' or '.join(names)}")
    return parts


def lacks_optional_part(case: Case, returned: Any) -> bool:
    members = zip(case.subject.results, returned, strict=False) if _is_sequence(returned) else ()
    return any(result.is_optional and member is None for result, member in members)


def pack(case: Case, parts: Mapping[str, Any]) -> Any:
    """The parts in the form of the function's result. A member that is not judged is None."""
    members = []
    for result in case.subject.results:
        found = [parts[name] for name in parts_of(result, parts)]
        members.append(None if not found else found if result.is_layered else found[0])
    return members if len(members) > 1 else members[0]


def parts_of(result: Result, names: Collection[str]) -> list[str]:
    return [name for name in names if name.partition("[")[0] == result.name]


def parts_in(case: Case, names: Collection[str], aspect: str | None) -> list[str]:
    """Those of one aspect, or all of them."""
    results = (result for result in case.subject.results if aspect in (None, result.aspect))
    return [name for result in results for name in parts_of(result, names)]


def aspect_of(case: Case, part: str) -> str:
    return next(result.aspect for result in case.subject.results if parts_of(result, [part]))


def as_array(name: str, part: Any, shape: tuple[int, ...] | None = None) -> Floats:
    if part is None:
        raise Fault(FaultKind.SHAPE, f"{name} is missing (None, or null, which some JSON writers put for infinity)")
    try:
        array = np.asarray(part, dtype=np.float64)
    except (ValueError, TypeError, OverflowError) as error:
        raise Fault(FaultKind.SHAPE, f"{name} is not a rectangular array of numbers: {part!r:.80}") from error
    if shape is not None and array.shape != shape:
        raise Fault(FaultKind.SHAPE, f"{name} has shape {array.shape}; it should have shape {shape}", {name: array})
    return array


def _layers(label: str, member: Any, names: list[str]) -> dict[str, Floats]:
    if not _is_sequence(member) or len(member) != len(names):
        found = f"{label} is {_described(member)}"
        raise Fault(FaultKind.SHAPE, f"{found}; it should have an array for each of {len(names)} layers")
    return {name: as_array(name, array) for name, array in zip(names, member, strict=True)}


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _described(value: Any) -> str:
    return f"a list of {len(value)}" if _is_sequence(value) else f"{value!s:.40}"
