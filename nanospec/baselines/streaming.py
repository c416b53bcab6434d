"""Ranks a corpus that is too large to hold, in one pass. Ties keep the documents' order."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nanospec.baselines import lucene
from nanospec.baselines.cache import Cache
from nanospec.baselines.engines import dense
from nanospec.baselines.engines.base import Search, best_first
from nanospec.baselines.model_settings import with_own_settings
from nanospec.baselines.tokenizers import tokenize
from nanospec.baselines.tokenizers.folding import fold_for_analyzer
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.tokenization import analyzer_for

Positions = NDArray[np.int64]
"""One query's documents, best first, by their places in the stream."""

_DELTA = 0.5  # bm25s' default
# Of the documents that hold a term, and of all.
_IDF_OF_VARIANT: dict[str, Callable[[int, int], float]] = {
    "robertson": lambda holding, total: math.log(max(1, (total - holding + 0.5) / (holding + 0.5))),
    "lucene": lambda holding, total: math.log(1 + (total - holding + 0.5) / (holding + 0.5)),
    "atire": lambda holding, total: math.log(total / holding),
    "bm25l": lambda holding, total: math.log((total + 1) / (holding + 0.5)),
    "bm25+": lambda holding, total: math.log((total + 1) / holding),
}


def rank_by_bm25(
    recipe: Bm25sRecipe | PyseriniRecipe, search: Search, chunks: Iterable[Sequence[str]]
) -> list[Positions]:
    """Only documents that score. For Pyserini, Lucene's formula with exact lengths stands in for its rounded ones."""
    queries = [Counter(tokens) for tokens in _tokens(recipe, search.language, list(search.queries.values()))]
    postings = {term: (array("I"), array("I")) for query in queries for term in query}
    lengths = array("I")
    for chunk in chunks:
        for tokens in _tokens(recipe, search.language, chunk):
            for term, times in Counter(filter(postings.__contains__, tokens)).items():
                postings[term][0].append(len(lengths))
                postings[term][1].append(times)
            lengths.append(len(tokens))
    variant = recipe.variant if isinstance(recipe, Bm25sRecipe) else "lucene"
    norms = 1 - recipe.b + recipe.b * np.asarray(lengths) * (len(lengths) / max(1, sum(lengths)))
    ranked = []
    for query in queries:
        scores = np.zeros(len(lengths))
        for term, times in query.items():
            holders, counts = map(np.asarray, postings[term])
            if len(holders):
                idf = _IDF_OF_VARIANT[variant](len(holders), len(lengths))
                scores[holders] += times * idf * _saturated(counts / norms[holders], recipe.k1, variant)
        matches = np.flatnonzero(scores > 0)
        ranked.append(matches[best_first(scores[matches], search.depth)])
    return ranked


def _saturated(counts: Any, k1: float, variant: str) -> Any:
    """What a term adds to a document that holds it, over one that does not; but for a factor that changes no order."""
    if variant == "bm25l":
        return (counts + _DELTA) / (k1 + counts + _DELTA) - _DELTA / (k1 + _DELTA)
    return counts / (k1 + counts)


def _tokens(recipe: Bm25sRecipe | PyseriniRecipe, language: str, texts: Sequence[str]) -> Iterable[list[str]]:
    if recipe.tokenizer:
        return tokenize(texts, recipe.tokenizer, recipe.stemmer, recipe.normalize)
    assert isinstance(recipe, PyseriniRecipe)
    analyzer = analyzer_for(recipe.analyzer or language)
    return (lucene.analyze(fold_for_analyzer(text, analyzer) if recipe.normalize else text, analyzer) for text in texts)


def rank_by_embeddings(
    recipe: DenseRecipe, search: Search, chunks: Iterable[Sequence[str]], cached: bool
) -> list[Positions]:
    """Each chunk is a cache entry of its own, so a run that was killed goes on where it stopped."""
    recipe = with_own_settings(recipe, search.folder)
    queries, seen = dense.embed(recipe, search, "query")[0], 0
    positions = [np.zeros(0, np.int64)] * len(queries)
    scores = [np.zeros(0, np.float32)] * len(queries)
    for chunk in chunks:
        # A cache holds on to all that it has given, so each chunk gets a new one.
        part = replace(search, corpus={str(at): text for at, text in enumerate(chunk)}, cache=Cache(cached))
        documents, places = dense.embed(recipe, part, "document")[0], np.arange(seen, seen + len(chunk))
        for query, new in enumerate(dense.ordering_scores(queries, documents, recipe.similarity)):
            joined = np.concatenate([scores[query], new])
            best = np.array(best_first(joined, search.depth))
            scores[query], positions[query] = joined[best], np.concatenate([positions[query], places])[best]
        seen += len(chunk)
    return positions
