"""What SymPy's assumptions say, as statements. It is trusted, as part of the translation."""

from collections.abc import Callable
from inspect import isroutine
from typing import Any

from sympy.core.assumptions import _assume_defined

from checks.kernel.formulas import all_of, at_most, below, unequal, whole
from checks.kernel.terms import ZERO, OutOfReach, Term, apply, node

_ASSUMPTIONS: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: below(0, x),
    "negative": lambda x: below(x, 0),
    "zero": lambda x: node("=", x, ZERO),
    "integer": whole,
    "even": lambda x: whole(x / 2),
    "odd": lambda x: whole((x + 1) / 2),
    "rational": lambda x: node("!=", apply("is_rational", x), ZERO),
    "prime": lambda x: node("!=", apply("is_prime", x), ZERO),
}


def assumed(declared: Any, value: Term) -> Term:
    """What SymPy's assumptions on a symbol, an array or a function say of one of its values."""
    facts = getattr(declared, "assumptions0", None)
    facts = facts if isinstance(facts, dict) else dict(declared.default_assumptions)
    if facts.get("real") is False or (facts.get("complex") and not facts.get("real")):
        raise OutOfReach(f"{declared} is not real")
    typed = dict(getattr(declared, "_assumptions_orig", None) or getattr(declared, "_kwargs", None) or facts)
    # SymPy accepts any word, as in Function("f", increasing=True), and ignores it.
    words = (name for name in typed.keys() - _assume_defined - {"nargs"} if not isroutine(typed[name]))
    if unknown := sorted(words):
        raise OutOfReach(f"{declared} is declared {unknown[0]}, which is none of SymPy's assumptions")
    if isinstance(declared, type) and (facts.get("even") or facts.get("odd")) and not facts.get("zero"):
        raise OutOfReach(
            f"to SymPy, even and odd speak of the values of {declared}, and not of its symmetry: "
            "write the one that is meant as a hypothesis"
        )
    if any(facts.get(name) is not None for name in ("algebraic", "transcendental")) and not facts.get("rational"):
        raise OutOfReach(f"nothing is known of what {declared} assumes")
    said = _signs(facts, value)
    for name, opposite in (
        ("integer", "noninteger"),
        ("even", ""),
        ("odd", ""),
        ("rational", "irrational"),
        ("prime", ""),
    ):
        holds = typed.get(name) if typed.get(opposite) is None else not typed[opposite]
        if holds is not None and not (name == "rational" and facts.get("integer")):
            said.append(_ASSUMPTIONS[name](value) if holds else node("not", _ASSUMPTIONS[name](value)))
    if typed.get("composite") is not None:
        is_composite = all_of(whole(value), below(1, value), node("not", _ASSUMPTIONS["prime"](value)))
        said.append(is_composite if typed["composite"] else node("not", is_composite))
    return all_of(*said)


def _signs(facts: dict[str, bool | None], value: Term) -> list[Term]:
    if known := [name for name in ("positive", "negative", "zero") if facts.get(name)]:
        return [_ASSUMPTIONS[name](value) for name in known]
    said = []
    if facts.get("negative") is False or facts.get("extended_negative") is False:
        said.append(at_most(0, value))
    if facts.get("positive") is False or facts.get("extended_positive") is False:
        said.append(at_most(value, 0))
    if facts.get("zero") is False:
        said.append(unequal(value, 0))
    if facts.get("extended_positive"):
        said.append(below(0, value))
    if facts.get("extended_negative"):
        said.append(below(value, 0))
    return said
