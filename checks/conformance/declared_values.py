"""Reading the values of declarations, which arrive as JSON."""

from collections.abc import Collection

from checks.errors import BadInput, did_you_mean


def one_of(what: str, value: object, known: Collection[str]) -> str:
    """The value, if it is among the known names."""
    if isinstance(value, str) and value in known:
        return value
    nearest = did_you_mean(str(value)[:80].lower(), known)
    raise BadInput(f"{value!r:.80} is not valid for {what}.{nearest} The choices are {', '.join(known)}.")


def some_of(what: str, values: object, known: Collection[str]) -> tuple[str, ...]:
    """The names in a list, each once, in the order of the known ones."""
    listed = values if isinstance(values, list | dict) else [values]
    chosen = {one_of(what, value, known) for value in listed}
    return tuple(name for name in known if name in chosen)


def flag(what: str, value: object) -> bool:
    if value not in (True, False):
        raise BadInput(f"{what} must be true or false, not {value!r:.80}")
    return bool(value)


def whole_number(what: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise BadInput(f"{what} must be a whole number from {least} to {most}, not {value!r:.80}")
    return value


def number(what: str, value: object, below: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < below:
        raise BadInput(f"{what} must be a number that is at least 0 and below {below:g}, not {value!r:.80}")
    return float(value)
