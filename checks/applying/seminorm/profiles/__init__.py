"""Fourier transforms of functions of one variable, with rigorous bounds on all that they leave out."""
