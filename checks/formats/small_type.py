"""Subscripts and superscripts in plain Unicode."""

RAISED = dict(zip("0123456789+-−=()dikmnsT⊤′*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵈⁱᵏᵐⁿˢᵀᵀ′**", strict=True))
LOWERED = dict(zip("0123456789+-−=()ijkmnst", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ᵢⱼₖₘₙₛₜ", strict=True))


def in_small_type(text: str, alphabet: dict[str, str]) -> str | None:
    """The text raised or lowered, or None if Unicode lacks one of its characters."""
    return "".join(map(alphabet.__getitem__, text)) if set(text) <= alphabet.keys() else None
