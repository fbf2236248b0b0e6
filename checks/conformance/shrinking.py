"""From a failing case to the smallest and plainest one that fails in the same way: a greedy search, and its moves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from checks.conformance.arguments import Array
from checks.conformance.case import Case
from checks.conformance.judging.faults import Fault
from checks.conformance.precision import Floats

Indices = NDArray[np.intp]

_MOST_ATTEMPTS = 1000
_MOST_ENTRIES_TRIED_ALONE = 16
_FEW = 6


@dataclass
class Search:
    """Holds the best case so far. `fault_of` asks a candidate, and gives None if it does not fail alike."""

    case: Case
    fault: Fault
    fault_of: Callable[[Case], Fault | None]
    _seen: set[bytes] = field(default_factory=set)

    def take(self, candidate: Case) -> bool:
        """Move to the candidate, if it still fails."""
        key = _fingerprint(candidate)
        if key in self._seen or key == _fingerprint(self.case) or len(self._seen) >= _MOST_ATTEMPTS:
            return False
        self._seen.add(key)
        if fault := self.fault_of(candidate):
            self.case, self.fault = candidate, fault
        return fault is not None

    def descend(self, *moves: Callable[[Case], Iterable[Case]]) -> None:
        """Take the first candidate of each move that still fails, until no move has one."""
        has_moved = True
        while has_moved:
            has_moved = False
            for move in moves:
                has_moved |= self._take_first(move(self.case))

    def _take_first(self, candidates: Iterable[Case]) -> bool:
        return any(map(self.take, candidates))

    def bisect(self, passing: int, failing: int, build: Callable[[int], Case]) -> None:
        """Close in on the number at which failure begins."""
        while failing - passing > 1:
            middle = (passing + failing) // 2
            passing, failing = (passing, middle) if self.take(build(middle)) else (middle, failing)

    def simplify(self, *arguments: str) -> None:
        """Make the named arrays as plain as the fault allows: whole arrays first, then single entries."""
        self.take(replace(self.case, layout="contiguous"))
        for argument in arguments:
            for index, array in enumerate(_arrays(self.case, argument)):
                self._take_first(_with_array(self.case, argument, index, plain) for plain in _plainer(array))
        if sum(array.size for array in self.case.arrays()) <= _MOST_ENTRIES_TRIED_ALONE:
            for argument in arguments:
                for index in range(len(_arrays(self.case, argument))):
                    self._simplify_entries(argument, index)

    def _simplify_entries(self, argument: str, index: int) -> None:
        for position in np.ndindex(_arrays(self.case, argument)[index].shape):
            array = _arrays(self.case, argument)[index].copy()
            for plain in _plainer(np.array(array[position])):
                array[position] = plain
                if self.take(_with_array(self.case, argument, index, array)):
                    break


def narrower(case: Case, axis: str) -> Iterator[Case]:
    """With fewer positions along an axis. Where the fault needs values that a cut loses, a fresh case may do."""
    subject, sizes = case.subject, case.subject.sizes(case)
    for kept in smaller_sizes(sizes[axis]):
        for selection in selections(sizes[axis], kept):
            yield subject.repaired(cut(case, axis, selection))
        fresh = subject.drawn(case.plan, "smaller", {**sizes, axis: kept})
        if fresh and subject.sizes(fresh)[axis] == kept:
            yield replace(case, arguments=fresh.arguments)


def cut(case: Case, axis: str, kept: Indices) -> Case:
    """With only those positions along the axis."""
    arrays = (each for each in case.subject.arguments if isinstance(each, Array) and axis in each.axes)
    return case.having(**{each.name: case[each.name].take(kept, each.axes.index(axis)) for each in arrays})


def smaller_sizes(size: int) -> list[int]:
    """Sizes to try, least first: the small ones, those beside powers of two, and ever smaller cuts."""
    powers = [2**exponent for exponent in range(size.bit_length())]
    sizes = {*range(1, _FEW), *powers, *(power + 1 for power in powers), *(size - power for power in powers)}
    return sorted(smaller for smaller in sizes if 0 < smaller < size)


def selections(size: int, kept: int) -> Iterator[Indices]:
    """Ways to keep so many of the positions along an axis."""
    everything = np.arange(size)
    yield everything[-kept:]
    yield everything[:kept]
    if size <= _FEW and kept in (1, size - 1):
        for position in everything[1:-1]:
            yield np.array([position]) if kept == 1 else np.delete(everything, position)


def _plainer(array: Floats) -> Iterator[Floats]:
    """Plainer arrays, plainest first, up to the one that it already is."""
    short = (np.array([float(f"{entry:.{digits}g}") for entry in array.flat]).reshape(array.shape) for digits in (1, 2))
    for plain in (
        np.zeros(array.shape),
        np.ones(array.shape),
        np.sign(array),
        np.round(array),
        np.round(4 * array) / 4,
        *short,
    ):
        if np.array_equal(plain, array, equal_nan=True):
            return
        yield plain


def _arrays(case: Case, argument: str) -> list[Floats]:
    value = case.arguments.get(argument, [])
    return value if isinstance(value, list) else [value]


def _with_array(case: Case, argument: str, index: int, array: Floats) -> Case:
    arrays = list(_arrays(case, argument))
    arrays[index] = case.precision.round(array) + 0.0
    return case.having(**{argument: arrays if isinstance(case[argument], list) else arrays[0]})


def _fingerprint(case: Case) -> bytes:
    scalars = [value for value in case.arguments.values() if not isinstance(value, list | np.ndarray)]
    arrays = case.arrays()
    header = repr((scalars, case.layout, case.seeds, [array.shape for array in arrays]))
    return b"".join([header.encode(), *(array.tobytes() for array in arrays)])
