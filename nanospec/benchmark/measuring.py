"""A task's measured figures, rounded as specs are written."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from nanospec.scoring.metrics import Lists, measure_profile
from nanospec.spec.figures import MEAN_DECIMALS, METRIC_LABELS, SCORE_DECIMALS, rounded
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.hashes import hash_lists
from nanospec.tables.measure import measure_counts, measure_lengths, measure_positives

POSITIVES_MEAN_DECIMALS = 3


def measure_task(task: Task, data: TaskData, lists: Mapping[str, Lists]) -> dict[str, Any]:
    """Every figure and hash that a task's spec can declare, unrounded, under the spec's keys. `lists` are by subset."""
    return {
        "counts": measure_counts(data),
        "positives_per_query": measure_positives(data),
        "mean_chars": measure_lengths(data),
        "profiles": {
            name: measure_profile(own, data.positives, task.subsets[name], task.recall).figures
            for name, own in lists.items()
        },
        "hashes": data.hashes | {name: hash_lists(own) for name, own in lists.items()},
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
        "hashes": measured["hashes"],
    }


def _trimmed(value: float, decimals: int) -> Decimal:
    return Decimal(f"{rounded(value, decimals).normalize():f}")
