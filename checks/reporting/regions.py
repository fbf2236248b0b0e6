"""A count of regions in words, for the terminal and the page."""

from checks.reporting.numbers import counted
from checks.reporting.terminal import console, printable
from checks.results.regions import RegionCount

MOST_JOINTS_PRINTED = 12


def print_regions(count: RegionCount) -> None:
    """The counts, then the joints, then what the reader of the model assumed."""
    rows = facts(count)
    if count.joints:
        rows["joints"] = ", ".join(joints_in_words(count.joints, MOST_JOINTS_PRINTED))
    width = max(map(len, rows))
    lines = [f"{count.model}: {size_in_words(count)}", *(f"  {label:{width}}  {text}" for label, text in rows.items())]
    console().print(printable("\n".join([*lines, *count.notes])), soft_wrap=True)


def size_in_words(count: RegionCount) -> str:
    sizes = (count.inputs, "input"), (count.hidden_units, "hidden unit"), (count.outputs, "output")
    return ", ".join(counted(*size) for size in sizes)


def facts(count: RegionCount) -> dict[str, str]:
    """Each number under its label. Those that explain a count below the bound are left out when they are zero."""
    repeated = count.hidden_units - count.constant_units - count.distinct_boundaries
    rows = {
        "activation regions": f"{count.activation_regions:,}",
        "bound": f"{count.bound:,}" + (" (attained)" if count.activation_regions == count.bound else ""),
        "constant units": count.constant_units and f"{count.constant_units:,}",
        "repeated boundaries": repeated and f"{repeated:,}",
        "linear pieces": count.linear_pieces and f"{count.linear_pieces:,}",
    }
    return {label: str(text) for label, text in rows.items() if text}


def joints_in_words(joints: tuple[float | None, ...], most: int) -> list[str]:
    """The joints in full precision, with the middle left out if there are too many."""
    if len(joints) > most:
        gap = f"… {len(joints) - most:,} more …"
        return [*joints_in_words(joints[: most // 2], most), gap, *joints_in_words(joints[-most // 2 :], most)]
    return ["beyond the largest float" if joint is None else repr(joint) for joint in joints]
