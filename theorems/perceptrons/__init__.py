"""Multilayer perceptrons: activations, degrees and gradients."""
