"""The built-in claims. Each is the `claim` of a module that is named after it, in the package of its topic."""

import re
from importlib import import_module
from pkgutil import iter_modules

from theorems import Claim

TOPICS = {
    "perceptrons": "Perceptrons and their gradients",
    "regions": "Linear regions",
    "approximation": "Universal approximation",
    "barron": "Barron's theorem",
    "frank_wolfe": "Frank–Wolfe",
}


def _modules() -> dict[str, str]:
    packages = (import_module(f"theorems.{topic}") for topic in TOPICS)
    found = ((package, module) for package in packages for module in iter_modules(package.__path__))
    return {module.name.replace("_", "-"): f"{package.__name__}.{module.name}" for package, module in found}


def built_in(claim_id: str) -> Claim | None:
    module = _modules().get(claim_id)
    claim: Claim | None = getattr(import_module(module), "claim", None) if module else None
    return claim


def built_in_claims() -> list[Claim]:
    """All of them, in the order of the chapter."""
    return sorted(filter(None, map(built_in, _modules())), key=place_in_chapter)


def _package(claim: Claim) -> str:
    return _modules()[claim.id].split(".")[1]


def topic(claim: Claim) -> str:
    return TOPICS[_package(claim)]


def place_in_chapter(claim: Claim) -> tuple[int, str, int, str]:
    """By topic and section; within a section, a lemma comes before what uses it."""
    section = re.search(r"§([\d.]+)", claim.source)
    return list(TOPICS).index(_package(claim)), section[1] if section else "~", _depth(claim), claim.id


def _depth(claim: Claim) -> int:
    return 1 + max((_depth(used) for used in map(built_in, claim.uses) if used), default=0)
