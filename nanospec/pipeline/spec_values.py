"""A task's measured figures, rounded as specs are written."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from nanospec.spec.figures import MEAN_DECIMALS, METRIC_LABELS, SCORE_DECIMALS, rounded
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.measure import measure_counts, measure_length_spread, measure_lengths, measure_positives
from nanospec.tables.roots import is_in_cache, is_rebuilt
from nanospec.validators.lists import StoredSubset

POSITIVES_MEAN_DECIMALS = 3


def measure_task(task: Task, data: TaskData, subsets: Sequence[StoredSubset]) -> dict[str, Any]:
    """Every figure and hash that a task's spec can declare, unrounded, under the spec's keys.

    Lists in the cache vary with the machine, and a rebuilt copy has other ids than the Hub's, so neither is pinned.
    """
    pinned = [each for each in subsets if each.subset.name in task.spec.hashes or not is_in_cache(data.root)]
    hashes = data.hashes | {each.subset.name: each.stored.hash for each in pinned}
    return {
        "counts": measure_counts(data),
        "positives_per_query": measure_positives(data),
        "mean_chars": measure_lengths(data),
        "length_spread": measure_length_spread(data) if task.spec.length_spread else {},
        "profiles": {each.subset.name: each.measured.figures for each in subsets},
        "hashes": {} if is_rebuilt(task, data) else hashes,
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
