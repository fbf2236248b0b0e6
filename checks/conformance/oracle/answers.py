"""One way in to the oracle, for every function whose answer is a matter of values."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from flint import ctx

from checks.conformance.case import Case
from checks.conformance.oracle import certified, constants, frank_wolfe, joints, networks
from checks.conformance.oracle.activations import ACTIVATIONS
from checks.conformance.oracle.balls import Ball
from checks.conformance.oracle.expected import Expected, vague_parts
from checks.conformance.oracle.plain import Numbers


class _Oracle(NamedTuple):
    expect: Callable[[Case], Expected | None]
    certify: Callable[[Case, Expected], dict[str, Numbers]]


# A case is looked up when it is made, when it is judged and when its failure is explained.
_KNOWN: WeakKeyDictionary[Case, Expected | None] = WeakKeyDictionary()


def expect(case: Case) -> Expected | None:
    """The right answer with its allowance, or None for a case that the contract does not ask."""
    if case not in _KNOWN:
        with np.errstate(all="ignore"):
            _KNOWN[case] = _ORACLES[case.function].expect(case)
    return _KNOWN[case]


def certify(case: Case, expected: Expected) -> dict[str, Numbers]:
    """The same parts, as arrays of Arb balls."""
    with ctx.workprec(certified.BITS), np.errstate(all="ignore"):
        return _ORACLES[case.function].certify(case, expected)


def _expect_entrywise(case: Case) -> Expected | None:
    z = Ball.exactly(case["z"])
    value, slope = ACTIVATIONS[case["name"]].enclose(z, case.precision)
    parts = {"result": value if case.function == "activation" else slope}
    if not np.all(np.abs(parts["result"].value) <= case.precision.largest):
        return None
    return Expected(parts, vague_parts(parts.items()), (z,))


_ORACLES = {
    "activation": _Oracle(_expect_entrywise, certified.certify_passes),
    "activation_derivative": _Oracle(_expect_entrywise, certified.certify_passes),
    "forward": _Oracle(networks.expect_forward, certified.certify_passes),
    "loss_gradient": _Oracle(networks.expect_loss_gradient, certified.certify_passes),
    "gradient_step": _Oracle(networks.expect_gradient_step, certified.certify_passes),
    "joints": _Oracle(joints.expect_joints, joints.certify_joints),
    "gaussian_barron_norm": _Oracle(constants.expect_constant, constants.certify_constant),
    "sobolev_constant": _Oracle(constants.expect_constant, constants.certify_constant),
    "frank_wolfe": _Oracle(
        frank_wolfe.expect_frank_wolfe,
        lambda case, expected: {"result": certified.balls(frank_wolfe.certified_iterates(case)[0])},
    ),
}
