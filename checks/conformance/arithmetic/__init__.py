"""The few array operations in which a subject's mathematics is written, and the arithmetics that carry them out.

One text gives the float64 value with its error bound (`error_bounds`), the same value in Arb or with a mistake put in
(`plain`), and its gradient in each of those (`quantities`).
"""
