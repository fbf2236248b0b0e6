"""The right answers, and the rounding error that a careful implementation may make in each entry."""
