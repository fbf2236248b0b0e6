"""A failing case in words, and as code to paste."""

import sys
from keyword import iskeyword
from pathlib import Path
from typing import Any

import numpy as np

from checks.conformance.arithmetic.interface import Numbers
from checks.conformance.case import Case
from checks.conformance.history import earlier_call
from checks.conformance.investigation import Finding
from checks.conformance.protocol.implementation import Implementation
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


def counterexample(finding: Finding, first: Case, implementation: Implementation) -> Counterexample:
    case, fault = finding.case, finding.fault
    earlier = earlier_call(case, implementation.offer.functions)
    calls = [earlier, case] if earlier else [case]
    circumstances = case.subject.size_in_words(case), case.after and f"after {case.after}", _LAYOUTS.get(case.layout)
    return Counterexample(
        kind=fault.kind,
        message=fault.message,
        discrepancy=fault.discrepancy,
        summary=", ".join(filter(None, circumstances)),
        arguments=plain_values(case.sent),
        code=_requests(calls) if implementation.kind == "program" else _python(calls, implementation.file),
        found_by=f"{first.name}: {first.trap}",
        standard_error=finding.standard_error,
        needs_other_checks=finding.needs_other_checks,
    )


def _requests(calls: list[Case]) -> str:
    """The lines to feed to a program."""
    return b"\n".join([hello_line(), *map(request_line, range(1, len(calls) + 1), calls)]).decode()


def _python(calls: list[Case], adapter: Path | None) -> str:
    """Without an adapter to call, only the arrays."""
    module = calls[0].precision.module
    lines = ["import numpy as np", *([] if module == "np" else [f"import {module}"])]
    if adapter:
        lines = ["import sys", *lines, f"sys.path.insert(0, {adapter.parent.as_posix()!r})", *_import(adapter)]
    for case in calls:
        lines += _assignments(case)
        call = f"adapter.{case.function}({', '.join(map(_argument, case.arguments, case.arguments.values()))})"
        if adapter and len(case.seeds) > 1:
            lines.append(f"print([{call.removesuffix(f'{case.seeds[0]})')}seed) for seed in {list(case.seeds)}])")
        elif adapter:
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
    for name, value in case.sent.items():
        if case.layout == "reused" and isinstance(value, list):
            lines += [f"{name}[{layer}][...] = {_array(array, case)}" for layer, array in enumerate(value)]
        elif isinstance(value, list):
            lines.append(f"{name} = [{', '.join(_array(array, case) for array in value)}]")
        elif isinstance(value, np.ndarray):
            lines.append(f"{name}{'[...]' if case.layout == 'reused' else ''} = {_array(value, case)}")
    return lines


def _array(array: Numbers, case: Case) -> str:
    if array.dtype.kind == "i":
        contents = f"{array.tolist()}, np.int64"
    else:
        dtype = "" if case.dtype == "float64" else f", {case.precision.module}.{case.dtype}"
        contents = _nested(array, case) + dtype
    return _LAYOUT_CODE.get(case.layout, "{}").format(f"np.array({contents})")


def _nested(array: Any, case: Case) -> str:
    if np.ndim(array):
        return f"[{', '.join(_nested(row, case) for row in array)}]"
    return "np.nan" if np.isnan(array) else case.precision.literal(array)
