"""A bm25s recipe's formula, indexed and scored by Lucene. Only the tokens are shared with bm25s."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import islice

from nanospec.baselines.engines import pyserini
from nanospec.baselines.engines.base import Search, spelled
from nanospec.baselines.exact_index import ExactIndex
from nanospec.core import progress
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import Ties, tied_positions
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe

_SPARE_HITS = 20
# Of the documents that hold a term, and of all.
_IDF_OF_VARIANT: dict[str, Callable[[int, int], float]] = {
    "robertson": lambda holding, total: math.log(max(1, (total - holding + 0.5) / (holding + 0.5))),
    "lucene": lambda holding, total: math.log(1 + (total - holding + 0.5) / (holding + 0.5)),
    "atire": lambda holding, total: math.log(total / holding),
}


def versions(recipe: Bm25sRecipe, search: Search) -> dict[str, str]:
    return pyserini.versions(
        PyseriniRecipe(engine="pyserini", tokenizer=recipe.tokenizer, stemmer=recipe.stemmer), search
    )


def rank(recipe: Bm25sRecipe, search: Search) -> Ranking:
    documents, queries = search.tokens(recipe.tokenizer, recipe.stemmer, recipe.normalize)
    ids, ranking = list(search.corpus), Ranking({})
    lucene_idf = _IDF_OF_VARIANT["lucene"]
    idf = lucene_idf if recipe.has_floor else _IDF_OF_VARIANT[recipe.variant]
    with ExactIndex(map(spelled, documents), len(ids)) as index, progress.step("Searching with Lucene"):
        # Lucene's mean length leaves out documents with no token. These settings make up for it.
        by_length = recipe.k1 * recipe.b * len(ids) / max(1, index.with_tokens)
        k1 = recipe.k1 * (1 - recipe.b) + by_length
        index.set_bm25(k1, by_length / k1 if k1 else 0)

        @cache
        def weight(token: int) -> float:
            """Turns Lucene's own IDF into the variant's."""
            holding = index.documents_with(str(token))
            return idf(holding, len(ids)) / lucene_idf(holding, index.with_tokens) if holding else 0

        for query, tokens in zip(search.queries, queries, strict=True):
            boosts = {str(token): times * weight(token) for token, times in Counter(tokens).items() if weight(token)}
            hits, same = _through_last_tie(index, boosts, search.depth) if boosts else ([], [])
            found, matched = [ids[hit] for hit in hits], set(hits)
            unmatched = (document for number, document in enumerate(ids) if number not in matched)
            padding = list(islice(unmatched, max(0, search.depth - len(found)) * recipe.padded))
            ranking.lists[query] = found[: search.depth] + padding
            # Rounding may part or join other documents than in bm25s, but a score of zero is zero in both.
            open_padding = recipe.padded and recipe.ties != "corpus"
            ranking.ties[query] = Ties(found + ([] if open_padding else padding), same, open_padding)
    return ranking


def _through_last_tie(index: ExactIndex, boosts: Mapping[str, float], depth: int) -> tuple[list[int], list[int]]:
    wanted = depth + _SPARE_HITS
    while True:
        hits, scores = index.search(boosts, wanted)
        same = tied_positions(scores)
        end = min(set(range(depth, len(hits))).difference(same), default=len(hits))
        if end < wanted:
            return hits[:end], [position for position in same if position < end]
        wanted *= 4
