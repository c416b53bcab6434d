"""Ranks a corpus that is too large to hold, in one pass. Ties keep the documents' order."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nanospec.baselines import lucene
from nanospec.baselines.cache import Cache
from nanospec.baselines.engines import dense
from nanospec.baselines.engines.base import Search, best_first
from nanospec.baselines.similarities import score_documents
from nanospec.baselines.tokenizers import tokenize
from nanospec.baselines.tokenizers.folding import fold_for_analyzer
from nanospec.core.extras import import_extra
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.tokenization import analyzer_for

Positions = NDArray[np.int64]
"""One query's documents, best first, by their places in the stream."""

_DELTA = 0.5  # bm25s' default
_QUERIES_AT_ONCE = 256
_WORDS_REMEMBERED = 500_000
# Of the documents that hold a term, and of all.
_IDF_OF_VARIANT: dict[str, Callable[[int, int], float]] = {
    "robertson": lambda holding, total: math.log(max(1, (total - holding + 0.5) / (holding + 0.5))),
    "lucene": lambda holding, total: math.log(1 + (total - holding + 0.5) / (holding + 0.5)),
    "atire": lambda holding, total: math.log(total / holding),
    "bm25l": lambda holding, total: math.log((total + 1) / (holding + 0.5)),
    "bm25+": lambda holding, total: math.log((total + 1) / holding),
}


class _Best:
    """One query's highest scores so far, of those above `floor`."""

    def __init__(self, depth: int, floor: float = -math.inf) -> None:
        self._depth, self._floor, self._seen, self._held = depth, floor, 0, 0
        self._scores, self._positions = [np.zeros(0, np.float32)], [np.zeros(0, np.int64)]

    def add(self, scores: NDArray[Any]) -> None:
        """The scores of the next documents in the stream."""
        if len(above := np.flatnonzero(scores > self._floor)):
            self._scores.append(scores[above])
            self._positions.append(above + self._seen)
        self._seen, self._held = self._seen + len(scores), self._held + len(above)
        if self._held > 2 * self._depth:
            self.ranked()

    def ranked(self) -> Positions:
        scores = np.concatenate(self._scores)
        best = np.array(best_first(scores, self._depth), np.int64)
        self._scores, self._positions, self._held = [scores[best]], [np.concatenate(self._positions)[best]], len(best)
        if self._held == self._depth:
            self._floor = scores[best[-1]]
        return self._positions[0]


class _TermNumbers(dict[str, int]):
    """For each word, the number of its stem among the queries' terms, from 1; or 0. A word is stemmed only once."""

    def __init__(self, queries: Iterable[list[str]], stemmer: str | None) -> None:
        self._stem = import_extra("Stemmer", "bm25s").Stemmer(stemmer, 0).stemWord if stemmer else str
        stems = dict.fromkeys(map(self._stem, chain.from_iterable(queries)))
        self._of_stem = {stem: number for number, stem in enumerate(stems, 1)}
        self.width = len(stems) + 1

    def __missing__(self, word: str) -> int:
        if len(self) >= _WORDS_REMEMBERED:
            self.clear()
        number = self[word] = self._of_stem.get(self._stem(word), 0)
        return number


@dataclass(frozen=True)
class _TermCounts:
    """A sparse table of how often some texts hold the queries' terms, in the narrowest types that fit."""

    counts: NDArray[Any]
    terms: NDArray[Any]
    starts: NDArray[Any]
    lengths: NDArray[Any]

    @classmethod
    def of(cls, texts: Iterable[list[str]], numbers: _TermNumbers) -> _TermCounts:
        lengths, starts, terms = [], [0], list[int]()
        for tokens in texts:
            terms += filter(None, map(numbers.__getitem__, tokens))
            starts.append(len(terms))
            lengths.append(len(tokens))
        columns = np.fromiter(terms, np.int32, len(terms))
        table = csr_array((np.ones_like(columns), columns, starts), (len(lengths), numbers.width))
        table.sum_duplicates()
        parts = table.data, table.indices, table.indptr, np.array(lengths)
        return cls(*(part.astype(np.min_scalar_type(part.max(initial=0))) for part in parts))

    def table(self, values: NDArray[Any], width: int) -> Any:
        return csr_array((values, self.terms, self.starts), (len(self.lengths), width))


def rank_by_bm25(
    recipe: Bm25sRecipe | PyseriniRecipe, search: Search, chunks: Iterable[Sequence[str]]
) -> list[Positions]:
    """Only documents that score. For Pyserini, Lucene's formula with exact lengths stands in for its rounded ones."""
    tokens = list(_tokens(recipe, search.language, list(search.queries.values())))
    numbers = _TermNumbers(tokens, recipe.stemmer if recipe.tokenizer else None)
    queries, width = _TermCounts.of(tokens, numbers), numbers.width
    parts = [_TermCounts.of(_tokens(recipe, search.language, chunk), numbers) for chunk in chunks]
    total = sum(len(part.lengths) for part in parts)
    mean_length = max(1, sum(int(part.lengths.sum()) for part in parts)) / total
    holding: Any = sum(np.bincount(part.terms, minlength=width) for part in parts)
    variant = recipe.variant if isinstance(recipe, Bm25sRecipe) else "lucene"
    idf = np.array([_IDF_OF_VARIANT[variant](each, total) if each else 0.0 for each in holding.tolist()])
    weights, ranked = queries.table(queries.counts * idf[queries.terms], width), []
    for start in range(0, len(tokens), _QUERIES_AT_ONCE):
        block = weights[start : start + _QUERIES_AT_ONCE].T.toarray(order="C")
        best = [_Best(search.depth, floor=0) for _ in block.T]
        for part in parts:
            norms = np.repeat(1 - recipe.b + recipe.b * part.lengths / mean_length, np.diff(part.starts))
            scores = part.table(_saturated(part.counts / norms, recipe.k1, variant), width) @ block
            # Single precision rounds away the last digits, in which processors differ.
            for own, row in zip(best, scores.T.astype(np.float32, order="C"), strict=True):
                own.add(row)
        ranked += [own.ranked() for own in best]
    return ranked


def _saturated(counts: Any, k1: float, variant: str) -> Any:
    """What a term adds to a document that holds it, over one that does not; but for a factor that changes no order."""
    if variant == "bm25l":
        return (counts + _DELTA) / (k1 + counts + _DELTA) - _DELTA / (k1 + _DELTA)
    return counts / (k1 + counts)


def _tokens(recipe: Bm25sRecipe | PyseriniRecipe, language: str, texts: Sequence[str]) -> Iterable[list[str]]:
    """Before the recipe's `stemmer`."""
    if recipe.tokenizer:
        return tokenize(texts, recipe.tokenizer, None, recipe.normalize)
    assert isinstance(recipe, PyseriniRecipe)
    analyzer = analyzer_for(recipe.analyzer or language)
    return (lucene.analyze(fold_for_analyzer(text, analyzer) if recipe.normalize else text, analyzer) for text in texts)


def rank_by_embeddings(
    recipe: DenseRecipe, search: Search, chunks: Iterable[Sequence[str]], cached: bool
) -> list[Positions]:
    """A run that was killed goes on where it stopped, since the cache has each text's embedding.

    Quantized codes depend on the corpus, which is yet to be chosen, so the float embeddings rank.
    """
    encoder = dense.encoder_for(recipe.model_copy(update={"quantize": None, "rescore": None}), search)
    queries = encoder.embed("query", list(search.queries.values()))[0]
    best = [_Best(search.depth) for _ in queries]
    for chunk in chunks:
        # A cache holds on to all that it has given, so each chunk gets a new one.
        documents = replace(encoder, cache=Cache(cached)).embed("document", chunk)[0]
        for own, scores in zip(best, score_documents(encoder, queries, documents), strict=True):
            own.add(scores.values)
    return [own.ranked() for own in best]
