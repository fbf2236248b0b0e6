"""The theory of shallow networks as checkable claims, and the vocabulary for writing more."""

from theorems.proof.claim import Claim
from theorems.proof.exhibits import Benchmark, Figure, Series
from theorems.proof.steps import Agrees, Cited, Exists, Expectation, ForAll, ForEach, ForRandom, Induction
from theorems.symbolic.vectors import inner, norm, vectors

__all__ = [
    "Agrees",
    "Benchmark",
    "Cited",
    "Claim",
    "Exists",
    "Expectation",
    "Figure",
    "ForAll",
    "ForEach",
    "ForRandom",
    "Induction",
    "Series",
    "inner",
    "norm",
    "vectors",
]
