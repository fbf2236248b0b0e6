"""A function of each row alone, and its backward pass."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from checks.conformance.arguments import Array, Name
from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.quantities import Quantity, gradients
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import NAN, RANGE, WIDE_SUMS, Declarations
from checks.conformance.diagnosis.mistakes import Mistake, rounding_arguments
from checks.conformance.expected import Expected, expect
from checks.conformance.precision import Floats
from checks.conformance.subject import HEADROOM, CaseMaker, asked
from checks.conformance.subjects.rows import cases, mistakes
from checks.conformance.subjects.rows.cases import LONG, MAIN, Rows
from checks.conformance.subjects.rows.logits import AXES, OfLogits
from checks.conformance.subjects.rows.mathematics import NORM_EPSILON, ROW_FUNCTIONS, ROWS

_RANGES = {"softmax": (0, 1), "log_softmax": (-np.inf, 0)}


class _OfRows(OfLogits):
    logits = "z"

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        return {WIDE_SUMS: self._wide_cases} if plan.precision.has_16_bits else {}

    def admits(self, case: Case) -> bool:
        """Libraries merge the moments of a row's blocks by the square of their difference, which may be an entry."""
        return case["name"] != "layer_norm" or not np.any(case["z"] ** 2 >= case.precision.largest)

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        name, length = case["name"], case["z"].shape[1]
        if case.promise == NAN:
            yield from mistakes.nan_mistakes()
        if name == "layer_norm":
            yield from mistakes.layer_norm_mistakes(length)
        else:
            yield from mistakes.softmax_backward_mistakes() if "upstream" in case.arguments else ()
            yield from mistakes.softmax_mistakes(length)
        yield from mistakes.other_functions(name)
        yield from rounding_arguments(case)

    def _result(self, case: Case, calculation: Calculation, z: Quantity) -> Quantity:
        result: Quantity = getattr(calculation.scope(ROWS, z=z, precision=case.precision), case["name"])
        return result

    def _wide_cases(self, plan: Plan) -> Iterator[Case]:
        return asked(self.cases_of(plan, cases.rows_for_wide_sums(plan)))


class RowFunction(_OfRows):
    function = "row_function"
    arguments = Name("name"), Array("z", AXES, factor=-0.5)

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return declared.row_functions

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        makers = {**super().promised(plan), NAN: lambda plan: asked(self.cases_of(plan, cases.rows_with_nan(plan)))}
        return makers | ({RANGE: self._all_cases} if plan.variant in _RANGES else {})

    def not_tested(self, declared: Declarations) -> Iterable[str]:
        missing = [name for name in ROW_FUNCTIONS if name not in declared.row_functions]
        return [*([f"row functions: {', '.join(missing)}"] if missing else []), *super().not_tested(declared)]

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        return {"result": self._result(case, calculation, calculation.exactly(case["z"]))}

    def expect(self, case: Case) -> Expected | None:
        """A row that holds NaN has nothing else in its answer. The other rows are judged as ever."""
        is_lost = np.isnan(case["z"]).any(axis=1)
        if not is_lost.any():
            return super().expect(case)
        expected = expect(case.having(z=np.where(is_lost[:, None], 0, case["z"])))
        if expected is None:
            return None
        value, radius = (np.array(numbers) for numbers in expected.parts["result"])
        value[is_lost], radius[is_lost] = np.nan, 0
        return replace(expected, parts={"result": Bounded(value, radius)}, vague=frozenset())

    def bounds(self, case: Case) -> tuple[float, float]:
        return _RANGES[case["name"]]

    def _all_cases(self, plan: Plan) -> Iterator[Case]:
        makers = self.designed_cases, self.searching_cases
        return chain.from_iterable(make(plan, extreme=extreme) for make in makers for extreme in (False, True))


class _Upstream(Array):
    """It is held in the shape of z. For log_sum_exp, whose result is a vector, the first column is sent."""

    def sent(self, value: Floats, case: Case) -> Floats:
        return value[:, 0] if case["name"] == "log_sum_exp" else value


class RowBackward(_OfRows):
    function = "backward"
    arguments = (*RowFunction.arguments, _Upstream("upstream", AXES))
    simpler = RowFunction()

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return [name for name in declared.row_functions if name in declared.listed]

    def companions(self, plan: Plan, name: str, z: Floats) -> Mapping[str, Mapping[str, Floats]]:
        rng = plan.rng(f"upstream-{name}")
        mixed = rng.integers(3, 16, z.shape) / 8 * rng.choice([-1, 1], z.shape)
        first = np.broadcast_to(np.arange(z.shape[1]) == 0, z.shape) * 1.0
        upstreams = {"": first if name in ("pair", "zeros") else mixed}
        if name == f"shape-{MAIN[0]}x{MAIN[1]}":
            faint = 2.0 ** -(plan.precision.top_exponent // 3)
            upstreams |= {"+first": first, "+ones": np.ones(z.shape), "+zeros": 0 * first}
            upstreams |= {"+large": 8 * mixed, "+faint": faint * mixed}
        if name.startswith("long"):
            upstreams["+last"] = first[:, ::-1]
        if plan.promise == WIDE_SUMS:
            lopsided = np.where(first, 512, 0.9 * 512 * 2.0**-plan.precision.bits)
            upstreams = {"": 256 * first, "+large-first": lopsided, "+large-last": lopsided[:, ::-1]}
        return {suffix: {"upstream": upstream} for suffix, upstream in upstreams.items()}

    def admits(self, case: Case) -> bool:
        """Layer norm's backward pass is often written with the deviation's cube, which must then be a normal number."""
        if case["name"] != "layer_norm":
            return True
        cubes, precision = (case["z"].var(axis=1) + NORM_EPSILON) ** 1.5, case.precision
        return super().admits(case) and bool(
            np.all((HEADROOM / precision.largest < cubes) & (cubes * precision.tiny < 1 / 2))
        )

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        z = calculation.exactly(case["z"]).variable()
        result, upstream = self._result(case, calculation, z), case.sent["upstream"]
        if result.shape != upstream.shape:
            raise ValueError("with that mistake, the upstream gradient does not fit")
        return {"result": gradients(result, [z], upstream)[0]}

    def _wide_cases(self, plan: Plan) -> Iterator[Case]:
        level = Rows("level", "A sum of upstream gradients loses its small terms.", np.resize([0.5, -0.5], (1, LONG)))
        return chain(asked(self.cases_of(plan, [level])), super()._wide_cases(plan))
