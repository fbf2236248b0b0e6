"""The theory of shallow networks as checkable claims, and the vocabulary for writing more."""

from theorems.proof.claim import Claim
from theorems.proof.derivation import Apply, Cited, Have, Obtain, Theorem
from theorems.proof.exhibits import Benchmark, Figure, Series
from theorems.proof.steps import Agrees, Exists, Expectation, ForAll, ForEach, ForRandom, Induction
from theorems.symbolic.convexity import convex, differentiable, minimises, smooth, strongly_convex, subgradient
from theorems.symbolic.logic import Every, Some, predicates
from theorems.symbolic.measures import (
    dimension,
    dirac,
    euclidean,
    expectation,
    independent,
    indicator,
    integrable,
    integral,
    measures,
    probability,
    same_law,
    volume,
)
from theorems.symbolic.vectors import gradient, inner, norm, unit_vector, vector_functions, vectors

__all__ = [
    "Agrees",
    "Apply",
    "Benchmark",
    "Cited",
    "Claim",
    "Every",
    "Exists",
    "Expectation",
    "Figure",
    "ForAll",
    "ForEach",
    "ForRandom",
    "Have",
    "Induction",
    "Obtain",
    "Series",
    "Some",
    "Theorem",
    "convex",
    "differentiable",
    "dimension",
    "dirac",
    "euclidean",
    "expectation",
    "gradient",
    "independent",
    "indicator",
    "inner",
    "integrable",
    "integral",
    "measures",
    "minimises",
    "norm",
    "predicates",
    "probability",
    "same_law",
    "smooth",
    "strongly_convex",
    "subgradient",
    "unit_vector",
    "vector_functions",
    "vectors",
    "volume",
]
