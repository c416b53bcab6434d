"""A task's measured figures, rounded as specs are written."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from nanospec.spec.figures import MEAN_DECIMALS, METRIC_LABELS, SCORE_DECIMALS, rounded
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.measure import measure_counts, measure_length_spread, measure_lengths, measure_positives
from nanospec.validators.lists import StoredSubset

POSITIVES_MEAN_DECIMALS = 3


def measure_task(task: Task, data: TaskData, subsets: Sequence[StoredSubset]) -> dict[str, Any]:
    """Every figure that a task's spec can declare, unrounded, under the spec's keys."""
    return {
        "counts": measure_counts(data),
        "positives_per_query": measure_positives(data),
        "mean_chars": measure_lengths(data),
        "length_spread": measure_length_spread(data) if task.spec.length_spread else {},
        "profiles": {each.subset.name: each.measured.figures for each in subsets},
    }


def as_written(task: Task, measured: dict[str, Any]) -> dict[str, Any]:
    """What a new spec declares of `measure_task`'s figures: rounded, and without those that would add nothing."""
    counts, spread = dict(measured["counts"]), measured["positives_per_query"]
    if counts["judgments"] == counts["positive_qrels"]:
        del counts["judgments"]
    return {
        "counts": counts,
        "positives_per_query": spread
        | {"mean": _trimmed(spread["mean"], POSITIVES_MEAN_DECIMALS), "median": _trimmed(spread["median"], 1)},
        "mean_chars": {key: rounded(length, MEAN_DECIMALS) for key, length in measured["mean_chars"].items()},
        "profiles": {
            name: {metric: rounded(figures[metric], SCORE_DECIMALS) for metric in METRIC_LABELS}
            | ({"safeguard_rows": figures["safeguard_rows"]} if task.subsets[name].safeguard else {})
            for name, figures in measured["profiles"].items()
        },
    }


def _trimmed(value: float, decimals: int) -> Decimal:
    return Decimal(f"{rounded(value, decimals).normalize():f}")
