"""Finds unjudged documents that may be positives. It changes no label."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import get_args

from nanospec.core.wording import listed
from nanospec.generator.labels import label_of
from nanospec.quality.assessment.report import Sign, Suspect
from nanospec.quality.leakage.matching import Copy, Matcher
from nanospec.scoring.metrics import Lists, without_self_matches
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.dataset import TaskData

AGREED_RANKS = 3
# A corpus of filled-in forms can have thousands of near copies of one positive.
_MOST_COPIES = 10
_MOST_OVERLAPS = 50
_TEXTS_AT_ONCE = 64
# A query that only contains another asks something more.
_LIKE_LENGTH = 1.25

_Lead = tuple[str, str, str]
"""A query, a document, and the evidence in words."""


def find_suspects(task: Task, data: TaskData, lists: Mapping[str, Lists]) -> list[Suspect]:
    """`lists` are the subsets' own, by name. The pairs with the most and the strongest signs come first."""
    leads: dict[Sign, Iterator[_Lead]] = {
        "copy_of_positive": _copies_of_positives(data),
        "positive_of_similar_query": _positives_of_similar_queries(data),
        "profiles_agree": _agreed_on(task, lists),
    }
    evidence: dict[tuple[str, str], dict[Sign, str]] = {}
    reviewed = _reviewed(task)
    for sign in get_args(Sign):
        for query, document, words in leads[sign]:
            is_known = query in data.queries and document in data.corpus
            is_excluded = task.exclude_self_matches and query == document
            is_judged = document in data.judgments.get(query, ()) or (query, document) in reviewed
            if is_known and not is_excluded and not is_judged:
                evidence.setdefault((query, document), {}).setdefault(sign, words)
    return sorted((Suspect(*pair, signs) for pair, signs in evidence.items()), key=lambda each: -len(each.evidence))


def _reviewed(task: Task) -> set[tuple[str | None, str | None]]:
    """Pairs that a person has judged. The qrels lack a correction until `sync`, and a removed positive for good if
    the cut has `negatives: drop`."""
    corrected = {(each.query, each.document) for each in task.corrections}
    return corrected | {(query, each) for query, own in task.spec.dismissed_suspects.items() for each in own}


def independent_subsets(task: Task, lists: Mapping[str, Lists]) -> list[list[Subset]]:
    """Those that have lists, grouped by what makes them err alike. A fusion only repeats its sources."""
    families: dict[object, list[Subset]] = {}
    for subset in (task.subsets[name] for name in lists):
        match subset.recipe:
            case Bm25sRecipe() | PyseriniRecipe():
                families.setdefault("BM25", []).append(subset)
            case DenseRecipe():
                families.setdefault(("model", subset.recipe.model), []).append(subset)
            case None if not (subset.safeguard or "hybrid" in subset.name):
                families.setdefault(("table", subset.table), []).append(subset)
    return list(families.values())


def _agreed_on(task: Task, lists: Mapping[str, Lists]) -> Iterator[_Lead]:
    """What two independent profiles both rank highly, the highest first."""
    votes: dict[tuple[str, str], dict[int, tuple[int, str]]] = {}
    for family, subsets in enumerate(independent_subsets(task, lists)):
        for subset in subsets:
            own = without_self_matches(lists[subset.name]) if task.exclude_self_matches else lists[subset.name]
            for query, documents in own.items():
                for rank, document in enumerate(documents[:AGREED_RANKS], 1):
                    best = votes.setdefault((query, document), {})
                    best[family] = min(best.get(family, vote := (rank, label_of(subset))), vote)
    agreed = {pair: sorted(own.values()) for pair, own in votes.items() if len(own) > 1}
    for pair, ranks in sorted(agreed.items(), key=lambda item: (item[1][0][0] + item[1][1][0], item[0])):
        yield *pair, "It is at " + listed(f"rank {rank} for {label}" for rank, label in ranks) + "."


def _copies_of_positives(data: TaskData) -> Iterator[_Lead]:
    positives = sorted(data.corpus.keys() & set().union(*data.positives.values()))
    copies = _near_copies({each: data.corpus[each] for each in positives}, data.corpus)
    for query, own in data.positives.items():
        found = ((copy, each) for each in sorted(own) for copy in copies.get(each, ()))
        for copy, positive in islice((pair for pair in found if pair[0] not in data.judgments[query]), _MOST_COPIES):
            yield query, copy, f"It holds a near copy of the positive {positive}."


def _positives_of_similar_queries(data: TaskData) -> Iterator[_Lead]:
    for one, copies in _near_copies(data.queries, data.queries).items():
        for other in copies[:_MOST_COPIES]:
            shorter, longer = sorted(len(data.queries[each]) for each in (one, other))
            for query, twin in ((one, other), (other, one)) if longer <= _LIKE_LENGTH * shorter else ():
                for document in sorted(data.positives.get(twin, ())):
                    yield query, document, f"It is a positive of the near-copy query {twin}."


def _near_copies(sought: Mapping[str, str], among: Mapping[str, str]) -> dict[str, list[str]]:
    """The ids of the texts that hold nearly all of each sought text, the closest first.

    A text that overlaps very many others is sought no further, or boilerplate would have every pair aligned.
    """
    overlaps: dict[str, list[tuple[Copy, str]]] = {key: [] for key in sought}
    ids, matcher, others = [*sought], Matcher([*sought.values()]), [*among]
    for start in range(0, len(others), _TEXTS_AT_ONCE):
        batch = others[start : start + _TEXTS_AT_ONCE]
        for copy in matcher.copies_in([among[key] for key in batch]):
            overlaps[ids[copy.test]].append((copy, batch[copy.training]))
        if (left := [key for key in ids if len(overlaps[key]) <= _MOST_OVERLAPS]) != ids:
            ids, matcher = left, Matcher([sought[key] for key in left])
    closest = {key: sorted(own, key=lambda each: (-each[0].similarity, each[1])) for key, own in overlaps.items()}
    return {
        key: [other for copy, other in own if copy.kind != "partial" and other != key] for key, own in closest.items()
    }
