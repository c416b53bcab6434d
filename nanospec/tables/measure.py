"""Measures the figures that a spec declares about its data."""

from __future__ import annotations

from collections.abc import Collection

from nanospec.tables.dataset import TaskData


def measure_counts(data: TaskData) -> dict[str, int]:
    return {
        "queries": len(data.queries),
        "documents": len(data.corpus),
        "positive_qrels": sum(map(len, data.positives.values())),
        "judgments": sum(map(len, data.judgments.values())),
    }


def measure_positives(data: TaskData) -> dict[str, float]:
    from statistics import median

    sizes = [len(data.positives.get(query, ())) for query in data.queries] or [0]
    return {
        "mean": sum(sizes) / len(sizes),
        "min": min(sizes),
        "median": median(sizes),
        "max": max(sizes),
        "multi_positive_queries": sum(size > 1 for size in sizes),
    }


def measure_lengths(data: TaskData) -> dict[str, float]:
    return {"query": _mean_length(data.queries.values()), "document": _mean_length(data.corpus.values())}


def _mean_length(texts: Collection[str]) -> float:
    return sum(len(text.strip()) for text in texts) / max(1, len(texts))


def measure_length_spread(data: TaskData) -> dict[str, dict[str, float]]:
    from statistics import median

    sides = {"query": data.queries, "document": data.corpus}
    lengths = {side: [len(text.strip()) for text in texts.values()] or [0] for side, texts in sides.items()}
    return {side: {"min": min(each), "median": median(each), "max": max(each)} for side, each in lengths.items()}
