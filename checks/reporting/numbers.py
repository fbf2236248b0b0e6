"""Numbers as a reader would write them."""

from checks.formats.small_type import RAISED

_TIME_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))


def readable_number(value: float, digits: int = 3) -> str:
    """The number to so many significant digits, with a power of ten where it is far from 1: 0.25, 10⁻⁹, 3×10¹²."""
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if not exponent or -3 <= int(exponent) <= 4:
        return f"{float(f'{value:.{digits}g}'):.15g}".replace("-", "−")
    factor = f"{float(mantissa):.15g}"
    sign_or_factor = factor.removesuffix("1") if factor in ("1", "-1") else f"{factor}×"
    return sign_or_factor.replace("-", "−") + "10" + str(int(exponent)).translate(str.maketrans(RAISED))


def readable_duration(seconds: float) -> str:
    """The time in the largest unit of which it holds one."""
    size, unit = next((scale for scale in _TIME_UNITS if seconds >= scale[0]), _TIME_UNITS[-1])
    return f"{readable_number(seconds / size)} {unit}"


def counted(count: int, noun: str) -> str:
    """The count with its noun: 1 step, 1,200 steps."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
