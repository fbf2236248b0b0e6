"""What an approximation returns."""

from typing import NamedTuple

from checks.results.functions import Approximation
from theorems.network import ShallowNetwork


class Fitted(NamedTuple):
    """A network, and the record of how good it is."""

    network: ShallowNetwork
    result: Approximation
