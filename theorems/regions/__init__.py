"""The linear regions of ReLU networks."""

from theorems.regions.arrangement import count_activation_regions, region_bound
from theorems.regions.crossings import joints

__all__ = ["count_activation_regions", "joints", "region_bound"]
