"""What a maker of cases is told."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import numpy as np

from checks.conformance import RANDOM_CASES
from checks.conformance.case import Case
from checks.conformance.contract import Declarations
from checks.conformance.precision import PRECISIONS, Precision


@dataclass(frozen=True, kw_only=True)
class Plan:
    function: str
    activation: str | None = None
    dtype: str = "float64"
    declared: Declarations = field(default_factory=Declarations)
    seed: int = 0
    random_cases: int = RANDOM_CASES

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.dtype]

    def rng(self, name: str) -> np.random.Generator:
        """Random numbers for the case of that name, so that adding a case changes no other."""
        key = repr((self.seed, self.function, self.activation, self.dtype, name))
        return np.random.default_rng(int.from_bytes(sha256(key.encode()).digest()[:16]))

    def case(self, name: str, trap: str, arguments: dict[str, Any], layout: str = "contiguous") -> Case:
        """A case of the plan's function, with its arrays rounded to the dtype."""
        case = Case(
            function=self.function,
            arguments=arguments,
            dtype=self.dtype,
            declared=self.declared,
            name=name,
            trap=trap,
            layout=layout,
        )
        return case.mapped(self.precision.round)
