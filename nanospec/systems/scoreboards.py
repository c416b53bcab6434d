"""Systems and references on one task or on a mean of tasks, with intervals and paired tests."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from nanospec.scoring.statistics import (
    CONFIDENCE,
    RESAMPLES,
    Floats,
    Ratios,
    holm,
    intervals,
    paired_p_values,
    signs,
)
from nanospec.spec.tasks import Task
from nanospec.systems.evaluation import Difference, Interval, Weighting
from nanospec.systems.one_task import Measured, ScoredTask

WEIGHTINGS: tuple[Weighting, ...] = ("queries", "plain")
Pair = tuple[str, str]


def statistics_used(seed: int, tested: str) -> dict[str, object]:
    return {
        "interval": "percentile bootstrap over queries (those with the same positives are one unit)",
        "confidence": CONFIDENCE,
        "test": "two-sided paired randomization test",
        "correction": "Holm",
        "family": f"all tested {tested} and metrics of one task, or of one mean",
        "resamples": RESAMPLES,
        "seed": seed,
    }


@dataclass(frozen=True)
class Board:
    """Its rows are asked for by name. Every task has been scored."""

    tasks: Mapping[Task, ScoredTask]
    weighting: Weighting
    metrics: Sequence[str]

    @cached_property
    def queries(self) -> list[int]:
        return [len(scored.weights[self.metrics[0]]) for scored in self.tasks.values()]

    @cached_property
    def _weights(self) -> list[float]:
        counts = self.queries if self.weighting == "queries" else [1] * len(self.tasks)
        return [count / sum(counts) for count in counts]

    def measured(self, name: str) -> list[Measured]:
        """The row in each task, or nothing unless all have it."""
        found = [row for scored in self.tasks.values() if isinstance(row := scored.rows.get(name), Measured)]
        return found if len(found) == len(self.tasks) else []

    def scores(self, name: str) -> dict[str, float]:
        return self.mean([row.values.means for row in self.measured(name)])

    def shallow(self, name: str) -> list[str]:
        return [metric for metric in self.metrics if any(metric in row.shallow for row in self.measured(name))]

    def depth(self, name: str) -> int:
        """The least over the tasks; of those in which it bounds a metric, if there are any."""
        rows = self.measured(name)
        return min(row.values.depth for row in [row for row in rows if row.shallow] or rows)

    def declared(self, subset: str) -> dict[str, float]:
        profiles = ({key: float(score) for key, score in task.scores(subset).items()} for task in self.tasks)
        return self.mean([{metric: own[metric] for metric in self.metrics if metric in own} for own in profiles])

    def declared_depth(self, subset: str) -> int:
        return min(task.subsets[subset].depth for task in self.tasks if subset in task.subsets)

    def absence(self, name: str) -> str:
        rows = [scored.rows.get(name, "no such subset") for scored in self.tasks.values()]
        reasons = [row for row in rows if isinstance(row, str)]
        extent = f" for {len(reasons)} of {len(rows)} tasks" if len(rows) > 1 else ""
        return " or ".join(dict.fromkeys(reasons)) + extent

    def mean(self, figures: Sequence[Mapping[str, float]]) -> dict[str, float]:
        """Of each figure that every task has."""
        return {
            key: math.fsum(weight * own[key] for own, weight in zip(figures, self._weights, strict=True))
            for key in figures[0]
            if all(key in own for own in figures)
        }

    def estimate(
        self, names: Sequence[str], pairs: Sequence[Pair], seed: int
    ) -> tuple[dict[str, dict[str, Interval | None]], dict[Pair, dict[str, Difference]]]:
        """The intervals of the named rows, and each pair's first minus its second. The pairs' tests are one family."""
        values = {name: self._values(name) for name in {*names, *(name for pair in pairs for name in pair)}}
        ratios, gaps, first = [], [], len(names) * len(self.metrics)
        for at, (task, scored) in enumerate(self.tasks.items()):
            rows = np.vstack(
                [*(values[name][at] for name in names), *(values[a][at] - values[b][at] for a, b in pairs)]
            )
            sizes = np.array([scored.weights[metric] for metric in self.metrics] * (len(names) + len(pairs)), float)
            ratios.append(Ratios.of(task.id, rows, scored.units, sizes))
            gaps.append(rows[first:])
        bounds = iter(intervals(ratios, self._weights, seed))
        own = {name: {metric: next(bounds) for metric in self.metrics} for name in names}
        p_values = paired_p_values([each.rows(first) for each in ratios], self._weights, seed) if pairs else []
        tests = zip(product(pairs, self.metrics), p_values, holm(p_values), np.hstack(gaps), strict=True)
        differences: dict[Pair, dict[str, Difference]] = {pair: {} for pair in pairs}
        for ((a, b), metric), p, corrected, by_query in tests:
            tally = (signs(by_query).count(sign) for sign in (1, 0, -1))
            gap = self.scores(a)[metric] - self.scores(b)[metric]
            differences[a, b][metric] = Difference(gap, next(bounds), p, corrected, *tally)
        return own, differences

    def _values(self, name: str) -> list[Floats]:
        """For each task, a row a metric and a column a query."""
        return [
            np.array([[own[metric] for own in row.values.per_query.values()] for metric in self.metrics])
            for row in self.measured(name)
        ]
