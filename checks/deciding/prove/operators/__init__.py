"""Working out limits, derivatives, integrals and sums, each with its proof."""
