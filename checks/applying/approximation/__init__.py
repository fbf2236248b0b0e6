"""Networks for a formula: certified on an interval, or measured on a ball."""
