"""The Barron seminorm of a formula: enclosed from its Fourier measure, or shown to be infinite."""
