"""How small a difference between two systems a task's paired test can find. It needs no NumPy, so cards can use it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist, fmean
from typing import Final

POWER: Final = 0.8
SIGNIFICANCE: Final = 0.05
# With five units, even the least p of a randomization test is 2 ÷ 2⁵, which is above 0.05.
LEAST_UNITS: Final = 6

_CRITICAL = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)
# Guenther's correction: a test that has to estimate the variance needs this many more units.
_SPARE_UNITS = _CRITICAL**2 / 2


@dataclass(frozen=True)
class Power:
    """`deviation` is that of one unit's difference, scaled so that `deviation` ÷ √`units` is the standard error."""

    deviation: float
    units: int
    queries: int

    @property
    def detectable_gap(self) -> float:
        return (_CRITICAL + NormalDist().inv_cdf(POWER)) * self.deviation / math.sqrt(self.units - _SPARE_UNITS)

    def queries_for(self, gap: float) -> int:
        """The queries needed to detect a gap, if new queries share their positives as often as these do."""
        units = (self.detectable_gap / gap) ** 2 * (self.units - _SPARE_UNITS) + _SPARE_UNITS
        return math.ceil(units * self.queries / self.units)


def power_of(systems: Iterable[Sequence[float]], units: Sequence[int]) -> Power | None:
    """From each system's score on each query. The variance is the mean over the pairs of systems that differ.

    None with no such pair, or with too few units for any difference to be significant.
    """
    if (count := len(set(units))) < LEAST_UNITS:
        return None
    pairs = ([own - rival for own, rival in zip(*pair, strict=True)] for pair in combinations(systems, 2))
    variances = [variance for differences in pairs if (variance := _variance(differences, units)) > 1e-12]
    return Power(math.sqrt(fmean(variances)), count, len(units)) if variances else None


def _variance(differences: Sequence[float], units: Sequence[int]) -> float:
    """The cluster-robust estimate. With a unit for each query, it is the sample variance."""
    mean, residuals = fmean(differences), dict.fromkeys(units, 0.0)
    for unit, difference in zip(units, differences, strict=True):
        residuals[unit] += difference - mean
    queries_per_unit = len(units) / len(residuals)
    return math.fsum((each / queries_per_unit) ** 2 for each in residuals.values()) / (len(residuals) - 1)
