"""From a failing case to the smallest and plainest one that fails in the same way."""
