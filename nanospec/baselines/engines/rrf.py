"""Reciprocal rank fusion."""

from __future__ import annotations

import math
from collections.abc import Sequence

from nanospec.baselines.engines.base import Search
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import RrfRecipe


def fuse(lists: Sequence[Sequence[str]], k: int) -> list[str]:
    """Ranks count from 1. Ties go to the better rank in any list, then to the smaller id as a string."""
    ranks: dict[str, list[int]] = {}
    for documents in lists:
        for rank, document in enumerate(dict.fromkeys(documents), 1):
            ranks.setdefault(document, []).append(rank)

    def order(document: str) -> tuple[float, int, str]:
        return -math.fsum([1 / (k + rank) for rank in ranks[document]]), min(ranks[document]), document

    return sorted(ranks, key=order)


def rank(recipe: RrfRecipe, search: Search) -> Ranking:
    sources = search.sources
    lists = {
        query: fuse([source.lists.get(query, []) for source in sources], recipe.k)[: search.depth]
        for query in search.queries
    }
    versions = {package: version for source in sources for package, version in source.versions.items()}
    return Ranking(lists, versions=versions, cached=any(source.cached for source in sources))
