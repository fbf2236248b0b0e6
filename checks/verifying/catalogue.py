"""The built-in claims. Each is the `claim` of a module that is named after it, in the package of its topic."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from checks.verifying.as_typed import as_typed
from theorems import Claim

TOPICS = {
    "perceptrons": "Perceptrons and their gradients",
    "regions": "Linear regions",
    "approximation": "Universal approximation",
    "barron": "Barron's theorem",
    "frank_wolfe": "Frank–Wolfe",
}


def _modules() -> Iterator[tuple[str, str]]:
    """The id that each module's claim would have, and the module's package."""
    for package in TOPICS:
        for module in iter_modules(import_module(f"theorems.{package}").__path__):
            yield module.name.replace("_", "-"), package


@cache
def _found(claim_id: str) -> tuple[Claim, str] | None:
    for package in (package for name, package in _modules() if name == claim_id):
        with as_typed():
            module = import_module(f"theorems.{package}.{claim_id.replace('-', '_')}")
        if claim := getattr(module, "claim", None):
            return claim, package
    return None


def built_in(claim_id: str) -> Claim | None:
    return found[0] if (found := _found(claim_id)) else None


def built_in_claims() -> list[Claim]:
    """All of them, in the order of the chapter."""
    return sorted(filter(None, map(built_in, dict(_modules()))), key=place_in_chapter)


def _package(claim: Claim) -> str:
    found = _found(claim.id)
    assert found is not None
    return found[1]


def topic(claim: Claim) -> str:
    return TOPICS[_package(claim)]


def place_in_chapter(claim: Claim) -> tuple[int, str, int, str]:
    """By topic and section; within a section, a lemma comes before what uses it."""
    section = re.search(r"§([\d.]+)", claim.source)
    return list(TOPICS).index(_package(claim)), section[1] if section else "~", _depth(claim), claim.id


def _depth(claim: Claim) -> int:
    return 1 + max((_depth(used) for used in map(built_in, claim.uses) if used), default=0)
