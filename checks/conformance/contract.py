"""The names that the adapter contract fixes, and the reading of an adapter's declarations."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from checks.conformance.declarations import PROMISES, Declarations
from checks.conformance.declared_values import flag, number, one_of, some_of, whole_number
from checks.conformance.precision import PRECISIONS
from checks.conformance.subjects import SUBJECTS
from checks.conformance.subjects.activations.catalogue import read_formulas, require_usable
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.conformance.subjects.frank_wolfe import STEP_RULES
from checks.conformance.subjects.losses.mathematics import CLASSIFIER_LOSSES, LABELS, LOSSES, REDUCTIONS
from checks.conformance.subjects.networks.shapes import AXES
from checks.conformance.subjects.optimisers.settings import EPSILON_PLACES, SETTINGS, read_optimisers
from checks.conformance.subjects.rows.mathematics import ROW_FUNCTIONS
from checks.errors import BadInput

LARGEST_PIN = 1024
_LARGEST_L2 = 1e6

SIGNATURES = {subject.function: tuple(argument.name for argument in subject.arguments) for subject in SUBJECTS}
Reader = Callable[[str, Any], Any]


class _Later(NamedTuple):
    """A declaration that the first release lacked. An adapter of that time may have a variable of the same name."""

    read: Reader
    kinds: type | tuple[type, ...]
    example: str


def _pins(what: str, value: object) -> dict[str, int]:
    if not isinstance(value, dict):
        raise BadInput(f'{what} must map names to numbers, as in {{"outputs": 1}}, not be {value!r:.80}')
    return {one_of(what, axis, AXES): whole_number(f"{what}[{axis!r}]", value[axis], 1, LARGEST_PIN) for axis in value}


def _first_readers(activations: Collection[str]) -> dict[str, Reader]:
    return {
        "activations": partial(some_of, known=activations),
        "dtypes": partial(some_of, known=PRECISIONS),
        "loss": partial(one_of, known=LOSSES),
        "use_biases": flag,
        "activate_output": flag,
        "sizes": _pins,
        "max_layers": lambda what, value: None if value is None else whole_number(what, value, 2, 10**6),
        "step_rule": partial(one_of, known=STEP_RULES),
    }


def _later_readers(activations: Collection[str]) -> dict[str, _Later]:
    return {
        "reduction": _Later(partial(one_of, known=REDUCTIONS), str, '"mean", "sum" or "batch_mean"'),
        "labels": _Later(partial(one_of, known=LABELS), str, '"one_hot", "probabilities" or "indices"'),
        "output_activation": _Later(partial(one_of, known=(*activations, "softmax")), str, 'a name, such as "softmax"'),
        "l2": _Later(partial(number, below=_LARGEST_L2), (int, float), "a number, such as 0.01"),
        "weight_layout": _Later(partial(one_of, known=("out_in", "in_out")), str, '"out_in" or "in_out"'),
        "row_functions": _Later(partial(some_of, known=ROW_FUNCTIONS), (str, list, dict), 'names, such as ["softmax"]'),
        "optimisers": _Later(read_optimisers, (str, list, dict), 'names, such as ["sgd", "adam"]'),
        "epsilon_at": _Later(
            partial(one_of, known=EPSILON_PLACES), str, '"after_root", "inside_root" or "before_correction"'
        ),
        "formulas": _Later(read_formulas, dict, 'new names with their formulas, such as {"leaky": "max(z, 0.2*z)"}'),
        "promises": _Later(partial(some_of, known=PROMISES), (str, list), 'names, such as ["range", "nan"]'),
    }


DECLARATION_NAMES = (*_first_readers(()), *_later_readers(()))
LATER_FORMS = {name: later.example for name, later in _later_readers(()).items()} | {
    subject.function: f"a function {subject.function}({', '.join(SIGNATURES[subject.function])})"
    for subject in SUBJECTS
    if subject.needs_parameter_names
}
"""The form in which alone each later name counts."""


def every_variant() -> dict[str, Any]:
    """Declarations that list every named activation, row function and optimiser."""
    return {"activations": list(ACTIVATIONS), "row_functions": list(ROW_FUNCTIONS), "optimisers": list(SETTINGS)}


def read_declarations(
    stated: Mapping[str, Any], functions: Collection[str] = (), *, is_deliberate: bool = False
) -> tuple[Declarations, list[str]]:
    """The declarations that an adapter gave as JSON values, and a note for each that is ignored.

    A later name with a wrong value is ignored, unless the adapter is plainly written for the later contract.
    """
    for name in stated:
        one_of("a declaration", name, DECLARATION_NAMES)
    is_deliberate |= any(name in LATER_FORMS for name in functions) or stated.get("loss") in CLASSIFIER_LOSSES
    formulas = stated["formulas"] if isinstance(stated.get("formulas"), dict) else {}
    activations = [*ACTIVATIONS, *(name for name in formulas if name not in ACTIVATIONS)]
    readers = _first_readers(activations)
    found = {name: readers[name](name, value) for name, value in stated.items() if name in readers}
    notes = []
    for name, later in _later_readers(activations).items():
        try:
            if stated.get(name) is not None:
                found[name] = _read_later(name, stated[name], later)
        except BadInput as error:
            if is_deliberate and not isinstance(error, _OtherKind):
                raise
            notes.append(f"{name}, which is ignored: {error}")
    listed = (*found.get("activations", ()), *found.get("row_functions", ()))
    declared, unused = _without_unused(Declarations(**found, listed=listed), found)
    _require_coherent(declared)
    return declared, notes + unused


class _OtherKind(BadInput):
    """The value is not of the kind that the declaration takes."""


def _read_later(name: str, value: object, later: _Later) -> Any:
    if not isinstance(value, later.kinds) or isinstance(value, bool) or str(value).startswith("<"):
        raise _OtherKind(f"it counts only as {later.example}")
    return later.read(name, value)


def _without_unused(declared: Declarations, found: Collection[str]) -> tuple[Declarations, list[str]]:
    used = {*declared.activations, declared.output_activation} - set(ACTIVATIONS)
    notes = [
        f"the formula for {name}, which is ignored: "
        + ("that name is taken, so give it another" if name in ACTIVATIONS else "list it in activations")
        for name in declared.formulas
        if name not in used
    ]
    declared = replace(declared, formulas={name: text for name, text in declared.formulas.items() if name in used})
    if declared.loss in CLASSIFIER_LOSSES:
        return declared, notes
    losses = " or ".join(f'"{loss}"' for loss in CLASSIFIER_LOSSES)
    for name in ("reduction", "labels"):
        if name in found:
            notes.append(f"{name}, which is ignored: it counts only with loss = {losses}")
    return replace(declared, reduction="mean", labels="one_hot"), notes


def _require_coherent(declared: Declarations) -> None:
    if declared.output_activation and declared.activate_output:
        raise BadInput("output_activation and activate_output both say what follows the last layer: keep one")
    if declared.loss == "binary_cross_entropy" and declared.labels == "indices":
        raise BadInput(
            'labels = "indices" is for cross_entropy. With binary_cross_entropy, y has a column for each output'
        )
    if declared.loss == "cross_entropy" and declared.sizes.get("outputs") == 1:
        raise BadInput('cross_entropy needs two outputs or more. For one, declare loss = "binary_cross_entropy"')
    for name in filter(None, (*declared.activations, declared.output_activation)):
        if name not in (*ACTIVATIONS, "softmax") or name in declared.formulas:
            require_usable(name, declared.formulas, taken=ROW_FUNCTIONS)
