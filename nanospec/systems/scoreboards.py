"""Systems and references on one task or on a mean of tasks, with intervals and paired tests."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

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
from nanospec.systems.one_task import Measured, ScoredTask
from nanospec.systems.standings import Difference, Interval, Weighting

WEIGHTINGS: tuple[Weighting, ...] = ("queries", "plain")
Pair = tuple[str, str]
Tests = dict[Pair, dict[str, Difference]]


def statistics_used(seed: int, tested: str) -> dict[str, object]:
    return {
        "interval": "percentile bootstrap over queries",
        "confidence": CONFIDENCE,
        "test": "two-sided paired randomization test",
        "correction": "Holm",
        "family": f"all tested {tested} and metrics of one task, or of one mean",
        "resamples": RESAMPLES,
        "seed": seed,
    }


@dataclass(frozen=True)
class Board:
    """The scores of systems and references on tasks that have all been scored. Rows are looked up by name."""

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
        found = [row for scored in self.tasks.values() if (row := scored.measured(name))]
        return found if len(found) == len(self.tasks) else []

    def scores(self, name: str) -> dict[str, float]:
        return self.mean([row.values.means for row in self.measured(name)])

    def shallow(self, name: str) -> list[str]:
        return [metric for metric in self.metrics if any(metric in row.shallow for row in self.measured(name))]

    def depth(self, name: str) -> int:
        """The least over the tasks; of those in which it bounds a metric, if there are any."""
        rows = self.measured(name)
        return min(row.values.depth for row in [row for row in rows if row.shallow] or rows)

    def ceiling(self, name: str) -> float | None:
        return self.mean([{} if row.ceiling is None else {name: row.ceiling} for row in self.measured(name)]).get(name)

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
        self, names: Sequence[str], families: Sequence[Sequence[Pair]], seed: int
    ) -> tuple[dict[str, dict[str, Interval | None]], list[Tests]]:
        """The intervals of the named rows, and the corrected difference within each pair.

        A metric is not tested if either row's lists are too short for it, since their depth would decide the outcome.
        """
        if not names:
            return {}, [{} for _ in families]
        values = {(name, metric): self._values(name, metric) for name in names for metric in self.metrics}
        sound = {(name, metric) for name in names for metric in {*self.metrics} - {*self.shallow(name)}}
        gaps = {
            (a, b, metric): [own - other for own, other in zip(values[a, metric], values[b, metric], strict=True)]
            for pairs in families
            for a, b in pairs
            for metric in self.metrics
            if {(a, metric), (b, metric)} <= sound
        }
        rows, ratios = [*values.items(), *gaps.items()], []
        for at, (task, scored) in enumerate(self.tasks.items()):
            sizes = [scored.weights[key[-1]] for key, _ in rows]
            ratios.append(Ratios.of(task.id, [own[at] for _, own in rows], scored.units, sizes))
        bounds = dict(zip((key for key, _ in rows), intervals(ratios, self._weights, seed), strict=True))
        of_gaps = [each.rows(len(values)) for each in ratios]
        p = dict(zip(gaps, paired_p_values(of_gaps, self._weights, seed) if gaps else (), strict=True))

        def corrected(pairs: Sequence[Pair]) -> Tests:
            keys, tests = [key for key in gaps if key[:2] in pairs], Tests({pair: {} for pair in pairs})
            for key, p_holm in zip(keys, holm([p[key] for key in keys]), strict=True):
                a, b, metric = key
                tally = map(signs(np.hstack(gaps[key])).count, (1, 0, -1))
                gap = self.scores(a)[metric] - self.scores(b)[metric]
                tests[a, b][metric] = Difference(gap, bounds[key], p[key], p_holm, *tally)
            return tests

        own = {name: {metric: bounds[name, metric] for metric in self.metrics} for name in names}
        return own, list(map(corrected, families))

    def _values(self, name: str, metric: str) -> list[Floats]:
        """For each task, each query's."""
        return [np.array([own[metric] for own in row.values.per_query.values()]) for row in self.measured(name)]
