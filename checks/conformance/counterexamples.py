"""A failing case in words, and as code to paste."""

import sys
from collections.abc import Collection
from keyword import iskeyword
from pathlib import Path

import numpy as np

from checks.conformance.case import Case
from checks.conformance.cases.history import earlier_call
from checks.conformance.investigation import Finding
from checks.conformance.precision import Floats
from checks.conformance.protocol.messages import hello_line, plain_values, request_line
from checks.results.conformance import Counterexample

_LAYOUTS = {
    "fortran": "in column order",
    "strided": "strided",
    "reversed": "with negative strides",
    "reused": "in the same arrays",
}
_LAYOUT_CODE = {
    "fortran": "np.asfortranarray({})",
    "strided": "np.repeat({}, 2, axis=-1)[..., ::2]",
    "reversed": "np.flip(np.flip({}).copy())",
}
_MOST_SHOWN = 4


def counterexample(finding: Finding, first: Case, functions: Collection[str], adapter: Path | None) -> Counterexample:
    case, fault = finding.case, finding.fault
    earlier = earlier_call(case, functions)
    calls = [earlier, case] if earlier else [case]
    return Counterexample(
        kind=fault.kind,
        message=fault.message,
        discrepancy=fault.discrepancy,
        summary=", ".join(filter(None, (_size(case), case.after and f"after {case.after}", _LAYOUTS.get(case.layout)))),
        arguments=plain_values(case.arguments),
        code=_python(calls, adapter) if adapter else _requests(calls),
        found_by=f"{first.name}: {first.trap}",
        standard_error=finding.standard_error,
    )


def _size(case: Case) -> str:
    if "weights" in case.arguments:
        samples = f", {_count(len(case['x']), 'sample')}" if "x" in case.arguments else ""
        return f"{'-'.join(map(str, case.widths))} network{samples}"
    if "z" in case.arguments:
        z = case["z"]
        return (
            f"z = {', '.join(_number(entry, case) for entry in z)}"
            if len(z) <= _MOST_SHOWN
            else f"{len(z)} values of z"
        )
    if "atoms" in case.arguments:
        return ", ".join(map(_count, (*case["atoms"].shape, case["steps"]), ("atom", "point", "step")))
    if case.seeds:
        seeds = f"seed {case['seed']}" if len(case.seeds) == 1 else f"each of {len(case.seeds)} seeds"
        law = case["probabilities"]
        shown = f"probabilities {law.tolist()}" if len(law) <= _MOST_SHOWN else f"{len(law)} probabilities"
        return f"{shown}, n = {case['n']}, {seeds}"
    return ", ".join(f"{name} = {value!r}" for name, value in case.arguments.items())


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _requests(calls: list[Case]) -> str:
    """The lines to feed to a program."""
    return b"\n".join([hello_line(), *map(request_line, range(1, len(calls) + 1), calls)]).decode()


def _python(calls: list[Case], adapter: Path) -> str:
    lines = [
        "import sys",
        "import numpy as np",
        f"sys.path.insert(0, {adapter.parent.as_posix()!r})",
        *_import(adapter),
    ]
    for case in calls:
        call = f"adapter.{case.function}({', '.join(map(_argument, case.arguments, case.arguments.values()))})"
        lines += _assignments(case)
        if len(case.seeds) > 1:
            lines.append(f"print([{call.removesuffix(str(case['seed']) + ')')}seed) for seed in {list(case.seeds)}])")
        else:
            lines.append(f"print({call})")
    return "\n".join(lines)


def _import(adapter: Path) -> list[str]:
    """Lines that load the adapter from the folder where the command was run."""
    name = adapter.stem
    is_taken = name in sys.stdlib_module_names or name == "numpy" or (adapter.parent / name / "__init__.py").exists()
    if adapter.suffix == ".py" and name.isidentifier() and not iskeyword(name) and not is_taken:
        return [f"import {name} as adapter"]
    return ["import runpy, types", f"adapter = types.SimpleNamespace(**runpy.run_path({adapter.as_posix()!r}))"]


def _argument(name: str, value: object) -> str:
    return name if isinstance(value, list | np.ndarray) else repr(value)


def _assignments(case: Case) -> list[str]:
    lines = []
    for name, value in case.arguments.items():
        if case.layout == "reused" and isinstance(value, list | np.ndarray):
            places = (
                [(f"{name}[{layer}]", array) for layer, array in enumerate(value)]
                if isinstance(value, list)
                else [(name, value)]
            )
            lines += [f"{place}[...] = {_array(array, case)}" for place, array in places]
        elif isinstance(value, list):
            lines.append(f"{name} = [{', '.join(_array(array, case) for array in value)}]")
        elif isinstance(value, np.ndarray):
            lines.append(f"{name} = {_array(value, case)}")
    return lines


def _array(array: Floats, case: Case) -> str:
    dtype = "" if case.dtype == "float64" else f", np.{case.dtype}"
    return _LAYOUT_CODE.get(case.layout, "{}").format(f"np.array({_nested(array, case)}{dtype})")


def _nested(array: Floats, case: Case) -> str:
    return f"[{', '.join(_nested(row, case) for row in array)}]" if np.ndim(array) else _number(float(array), case)


def _number(value: float, case: Case) -> str:
    """The exact value if that is short, and otherwise the fewest digits that name it in the dtype."""
    exact = repr(float(value))
    return exact if len(exact) <= 8 else str(np.dtype(case.dtype).type(value))
