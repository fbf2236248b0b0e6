"""Splitting samples into blocks, so that no array of all samples by all neurons is made."""

from collections.abc import Iterator

# A megabyte of float64: enough rows for a fast matrix product, and few enough to stay in the cache.
BLOCK_ENTRIES = 2**17


def block_length(entries_per_row: int) -> int:
    """How many rows fit in the cache, or 1 if none does."""
    return max(1, BLOCK_ENTRIES // max(1, entries_per_row))


def row_blocks(rows: int, entries_per_row: int) -> Iterator[slice]:
    """Consecutive slices that cover the rows, each as long as fits in the cache."""
    length = block_length(entries_per_row)
    return (slice(start, start + length) for start in range(0, rows, length))
