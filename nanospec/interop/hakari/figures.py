"""The figures of a published task, under a spec's keys."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from nanospec.interop.hakari.configs import TaskConfig, TextStats
from nanospec.interop.hakari.metadata import SourceSubset, SourceTask

_SAME_MEAN = Decimal("0.00001")


def published_figures(task: SourceTask, config: TaskConfig) -> dict[str, Any]:
    spread, lengths = task.positives_per_query, task.text_stats_chars
    return {
        "counts": task.counts.model_dump(include={"queries", "documents", "positive_qrels"}),
        "positives_per_query": {"mean": spread.average}
        | spread.model_dump(include={"min", "median", "max", "multi_positive_queries"}),
        "mean_chars": {"query": lengths.query_mean, "document": lengths.document_mean},
        "length_spread": {side: own for side in ("query", "document") if (own := _spread(task, config, side))} or None,
        "profiles": {name: _profile(subset) for name, subset in task.candidate_subsets.items()},
    }


def stats_of_other_texts(task: SourceTask, config: TaskConfig) -> dict[str, TextStats]:
    """The config's text statistics whose count or mean differs from the task's, as when they are of an earlier cut."""
    sizes = {"query": task.counts.queries, "document": task.counts.documents}
    return {
        side: stats
        for side, size in sizes.items()
        if (stats := getattr(config, f"{side}_text_stats"))
        and not (stats.count == size and _are_same(stats.mean_chars, getattr(task.text_stats_chars, f"{side}_mean")))
    }


def _are_same(mean: Decimal | None, other: Decimal | None) -> bool:
    return mean is not None and other is not None and abs(mean - other) < _SAME_MEAN


def _spread(task: SourceTask, config: TaskConfig, side: str) -> dict[str, Any]:
    stats = None if side in stats_of_other_texts(task, config) else getattr(config, f"{side}_text_stats")
    of_config = {key: getattr(stats, f"{key}_chars", None) for key in ("min", "median", "max")}
    spread = {key: getattr(task.text_stats_chars, f"{side}_{key}", None) or own for key, own in of_config.items()}
    return {key: figure for key, figure in spread.items() if figure is not None}


def _profile(subset: SourceSubset) -> dict[str, Any]:
    scores = {"ndcg@10": subset.ndcg_at_10, "hit@10": subset.hit_at_10, "recall@100": subset.recall_at_100}
    if subset.safeguard_positive_rows is None:
        return scores
    return scores | {"safeguard_rows": subset.safeguard_positive_rows, "mean_candidates": subset.candidate_count_mean}
