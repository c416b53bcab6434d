"""Turns the scores of a model or a function into ranked lists. Ties keep the order in which documents were offered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.tables.dataset import TaskData
from nanospec.validators.runs import Ranked

# One query's scores by document, in the order offered.
Answer = dict[str, float]


def ranked_from(answers: Iterable[tuple[str, Answer]], depth: int | None = None, exclude_self: bool = False) -> Ranked:
    lists, ties, kept = {}, {}, {}
    for query, scores in answers:
        ids = sorted((each for each in scores if not (exclude_self and each == query)), key=lambda each: -scores[each])
        lists[query] = ids[:depth]
        kept[query] = {document: scores[document] for document in lists[query]}
        lowest = min(kept[query].values(), default=0)
        groups = [list(tied) for score, tied in groupby(ids, scores.__getitem__) if score >= lowest]
        if any(len(tied) > 1 for tied in groups):
            ties[query] = groups
    return Ranked(lists, ties, kept)


def nearest(rows: Iterable[Any], depth: int, loaded: LoadedTask) -> Ranked:
    """Ranks the corpus for each query. `rows` has an array for each query, with a score for each document."""
    ids = list(loaded.data.corpus)
    contenders = min(depth + 1, len(ids))

    def answers() -> Iterator[tuple[str, Answer]]:
        for query, row in zip(loaded.data.queries, rows, strict=True):
            best = np.flatnonzero(row >= np.partition(row, -contenders)[-contenders])
            yield query, {ids[at]: float(row[at]) for at in best}

    return ranked_from(answers(), depth, loaded.task.exclude_self_matches)


def pairs_of(data: TaskData, candidates: Mapping[str, list[str]]) -> list[tuple[str, str]]:
    return [(data.queries[query], data.corpus[document]) for query, ids in candidates.items() for document in ids]


def reranked(scores: Iterable[float], candidates: Mapping[str, list[str]]) -> Ranked:
    """`scores` are in the order of `pairs_of`."""
    remaining = iter(scores)
    return ranked_from((query, {each: next(remaining) for each in ids}) for query, ids in candidates.items())
