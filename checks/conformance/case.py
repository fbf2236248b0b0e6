"""One question put to an implementation, and what the maker of such questions is told."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from checks.conformance import RANDOM_CASES
from checks.conformance.declarations import Declarations
from checks.conformance.precision import PRECISIONS, Floats, Precision

if TYPE_CHECKING:
    from checks.conformance.subject import Subject

LAYOUTS = ("contiguous", "fortran", "strided", "reversed", "reused")


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """The arguments of a call, in order, with all else that is needed to ask and judge it.

    The arguments are in the subject's own form, whatever is declared; `sent` has them as the adapter gets them.
    `name` is permanent, and `trap` says what the case is for. `after` names a call to make first, to expose state.
    A statistical case is asked once with each of its `seeds`. `slack` is an error that is excused beyond the allowance.
    """

    subject: "Subject"
    arguments: Mapping[str, Any]
    dtype: str = "float64"
    declared: Declarations = field(default_factory=Declarations)
    promise: str = ""
    name: str = ""
    trap: str = ""
    layout: str = "contiguous"
    after: str = ""
    seeds: tuple[int, ...] = ()
    slack: float = 0.0

    def __getitem__(self, argument: str) -> Any:
        return self.arguments[argument]

    def having(self, **arguments: Any) -> Self:
        """The same case with some of its arguments replaced."""
        return replace(self, arguments={**self.arguments, **arguments})

    def declaring(self, **declarations: Any) -> Self:
        return replace(self, declared=replace(self.declared, **declarations))

    def asked_of(self, subject: "Subject") -> Self:
        """The case of another subject, whose arguments are among these."""
        return replace(self, subject=subject, arguments={each.name: self[each.name] for each in subject.arguments})

    @property
    def function(self) -> str:
        return self.subject.function

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.dtype]

    @property
    def variant(self) -> str | None:
        """The activation, row function or optimiser that it names."""
        return next((value for value in self.arguments.values() if isinstance(value, str)), None)

    @property
    def sent(self) -> dict[str, Any]:
        return {each.name: each.sent(self[each.name], self) for each in self.subject.arguments}

    @property
    def plan(self) -> "Plan":
        """For more cases of its kind."""
        return Plan(
            subject=self.subject, variant=self.variant, dtype=self.dtype, declared=self.declared, promise=self.promise
        )

    def arrays(self) -> list[Floats]:
        """Every array among the arguments."""
        groups = (value if isinstance(value, list) else [value] for value in self.arguments.values())
        return [member for group in groups for member in group if isinstance(member, np.ndarray)]

    def mapped(self, change: Callable[[Floats], Floats], *arguments: str) -> Self:
        """The same case with the change made to each array of the named arguments, or of all of them."""
        changed = {
            name: [change(array) for array in value] if isinstance(value, list) else change(value)
            for name, value in self.arguments.items()
            if isinstance(value, list | np.ndarray) and (name in arguments or not arguments)
        }
        return self.having(**changed)


@dataclass(frozen=True, kw_only=True)
class Plan:
    subject: "Subject"
    variant: str | None = None
    dtype: str = "float64"
    declared: Declarations = field(default_factory=Declarations)
    promise: str = ""
    seed: int = 0
    random_cases: int = RANDOM_CASES
    is_quick: bool = False

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.dtype]

    def rng(self, name: str) -> np.random.Generator:
        """Random numbers for the case of that name, so that adding a case changes no other."""
        return seeded(self.seed, self.subject.function, self.variant, self.dtype, name)

    def case(self, name: str, trap: str, arguments: Mapping[str, Any], layout: str = "contiguous") -> Case:
        """A case with those of the arguments that the subject takes, and its arrays rounded to the dtype."""
        case = Case(
            subject=self.subject,
            arguments={each.name: arguments[each.name] for each in self.subject.arguments},
            dtype=self.dtype,
            declared=self.declared,
            promise=self.promise,
            name=name,
            trap=trap,
            layout=layout,
        )
        return case.mapped(self.precision.round)


def seeded(*key: object) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(sha256(repr(key).encode()).digest()[:16]))
