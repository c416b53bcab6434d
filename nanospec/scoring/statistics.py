"""Confidence intervals and paired tests for a weighted mean of tasks. Queries are sampled; tasks are fixed.

Queries with the same positives tend to succeed or fail together, so they are resampled and swapped as one unit.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE: Final = 0.95
RESAMPLES: Final = 9_999

_VALUES_AT_ONCE = 2_000_000
_ROWS_AT_ONCE = _VALUES_AT_ONCE // RESAMPLES
# Sums that differ only by the order of their terms must count as equal.
_COMPARED_DECIMALS = 12

Floats = NDArray[np.float64]


def units_of(positives: Iterable[Iterable[str]]) -> list[int]:
    """The unit of each query, numbered from 0. Queries share a unit if their sets of positives are equal."""
    numbers: dict[frozenset[str], int] = {}
    return [numbers.setdefault(frozenset(own), len(numbers)) for own in positives]


@dataclass(frozen=True)
class Ratios:
    """Statistics of one task, a row each and a column a unit. A statistic is Σ numerators ÷ Σ denominators."""

    task: str
    numerators: Floats
    denominators: Floats

    @classmethod
    def of(cls, task: str, values: ArrayLike, units: Sequence[int], weights: ArrayLike = 1) -> Ratios:
        """From each query's values. Weights of 1 give a mean; a query's number of positives gives pooled recall."""
        rows, sizes = np.broadcast_arrays(np.atleast_2d(values), weights)
        return cls(task, *(np.array([np.bincount(units, row) for row in each]) for each in (rows * sizes, sizes)))

    @property
    def units(self) -> int:
        return int(self.numerators.shape[1])

    def rows(self, start: int, stop: int | None = None) -> Ratios:
        return Ratios(self.task, self.numerators[start:stop], self.denominators[start:stop])


def intervals(tasks: Sequence[Ratios], weights: Sequence[float], seed: int) -> list[tuple[float, float] | None]:
    """A percentile bootstrap interval for each row, resampling within each task. None without two units to vary."""
    rows = len(tasks[0].numerators)
    if all(task.units < 2 for task in tasks):
        return [None] * rows
    found: list[tuple[float, float] | None] = []
    # Every block of rows gets the same draws, so the blocks bound the memory and change no result.
    for start in range(0, rows, _ROWS_AT_ONCE):
        block = (task.rows(start, start + _ROWS_AT_ONCE) for task in tasks)
        means = sum(weight * _resampled(task, seed) for task, weight in zip(block, weights, strict=True))
        ends = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=-1).round(_COMPARED_DECIMALS)
        found += zip(*ends.tolist(), strict=True)
    return found


def _resampled(task: Ratios, seed: int) -> Any:
    from scipy import stats

    def ratios(drawn: NDArray[np.intp], axis: int = -1) -> Any:
        # Counting the draws serves every row at once.
        draws = np.atleast_2d(drawn)
        cells = draws + task.units * np.arange(len(draws))[:, None]
        counts = np.bincount(cells.ravel(), minlength=draws.size).reshape(drawn.shape).T.astype(np.float64)
        return (task.numerators @ counts) / (task.denominators @ counts)

    if task.units < 2:
        return task.numerators / task.denominators
    # A stream of its own keeps a task's interval the same whichever other tasks are selected.
    stream = np.random.default_rng([seed, *hashlib.sha256(task.task.encode()).digest()])
    return stats.bootstrap(
        (np.arange(task.units),),
        ratios,
        n_resamples=RESAMPLES,
        batch=_batch(task.units),
        method="percentile",
        rng=stream,
    ).bootstrap_distribution


def paired_p_values(differences: Sequence[Ratios], weights: Sequence[float], seed: int) -> list[float]:
    """For each row, a two-sided randomization test that the weighted mean of the tasks' differences is zero."""
    # Both systems share the denominators, so swapping a unit between them only flips the sign of its term.
    terms = [
        weight * task.numerators / task.denominators.sum(axis=1, keepdims=True)
        for task, weight in zip(differences, weights, strict=True)
    ]
    return [_sign_flip_test(row[row != 0], seed) for row in np.hstack(terms)]


def _sign_flip_test(terms: Floats, seed: int) -> float:
    from scipy import stats

    def size_of_sum(signs: NDArray[Any], axis: int = -1) -> Any:
        return np.abs(signs @ terms).round(_COMPARED_DECIMALS)

    def random_signs(size: tuple[int, ...]) -> Any:
        return 2.0 * stream.integers(2, size=size, dtype=bool) - 1

    if len(terms) < 2:
        return 1.0
    stream, observed = np.random.default_rng(seed), np.ones(len(terms))
    if 2 ** len(terms) <= RESAMPLES:
        exact = stats.permutation_test(
            (observed,), size_of_sum, permutation_type="samples", n_resamples=np.inf, alternative="greater"
        )
        return float(exact.pvalue)
    sampled = stats.monte_carlo_test(
        observed, random_signs, size_of_sum, n_resamples=RESAMPLES, batch=_batch(len(terms)), alternative="greater"
    )
    return float(sampled.pvalue)


def signs(differences: Sequence[float] | Floats) -> list[int]:
    """1 for a win, 0 for a tie and -1 for a loss."""
    return [int(sign) for sign in np.sign(np.round(differences, _COMPARED_DECIMALS))]


def _batch(units: int) -> int:
    return max(1, _VALUES_AT_ONCE // units)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, which holds the family-wise error rate under any dependence. scipy lacks it."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for smaller, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(p_values) - smaller) * p_values[index]))
    return adjusted
