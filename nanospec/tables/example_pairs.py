"""Finds examples in a task's data, which may be a copy with other ids than theirs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from nanospec.tables.dataset import TaskData
from nanospec.tables.stable_ids import ids_in

EXAMPLES = 3


def chosen_pairs(data: TaskData) -> Iterator[tuple[str, str]]:
    """Queries with their best positive, spread over the queries, since neighbours often share a document."""
    step = max(1, len(data.positives) // EXAMPLES)
    for query in islice(data.positives, 0, step * EXAMPLES, step):
        grades = data.judgments[query]
        yield query, max(grades, key=grades.__getitem__)


def pair_in(data: TaskData, query: str, document: str) -> tuple[str, str] | None:
    """The ids that a query and one of its positives have in this data."""
    pairs = product(ids_in(data.queries, query), ids_in(data.corpus, document))
    return next((pair for pair in pairs if pair[1] in data.positives.get(pair[0], ())), None)
