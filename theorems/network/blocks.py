"""Splitting samples into blocks, so that no array of all samples by all neurons is made."""

from collections.abc import Iterator

# Half a megabyte of float64, which a core's cache holds.
BLOCK_ENTRIES = 2**16


def row_blocks(rows: int, entries_per_row: int) -> Iterator[slice]:
    """Consecutive slices that cover the rows, each as long as fits in the cache."""
    length = max(1, BLOCK_ENTRIES // max(1, entries_per_row))
    return (slice(start, start + length) for start in range(0, rows, length))
