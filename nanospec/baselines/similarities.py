"""Scores every document for each query: by the model's similarity, or by a truncated or quantized variant of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nanospec.baselines.encoder import Encoder
from nanospec.baselines.encoding import Embedding
from nanospec.baselines.engines.base import best_first
from nanospec.core.errors import NanospecError
from nanospec.core.extras import import_extra
from nanospec.scoring.ties import EQUAL_WITHIN, Ties

Floats = NDArray[np.float64]

_QUERIES_AT_ONCE = 256
# How far float32's rounding moves a value from one processor or batch to another, as a share of the greatest in its
# dimension. Real models have dimensions in which every value is tiny, and those round as finely as the others.
_ROUNDING = 1.5e-6


class QueryScores(NamedTuple):
    """One query's, in the documents' order. Each may differ by its `slack` on another processor.

    `crossing` has the documents that may move into or out of the rescored ones there, with the scores they would get.
    """

    values: Floats
    slack: Floats
    crossing: Sequence[tuple[int, float]] = ()

    def ties(self, ids: Sequence[str], depth: int) -> Ties:
        best = best_first(self.values, depth)
        highest = np.maximum.accumulate((self.values[best] + self.slack[best])[::-1])
        places = [(ids[at], int((highest > score).sum())) for at, score in self.crossing]
        return Ties([ids[at] for at in best], self._joined(best), False, places)

    def _joined(self, best: Sequence[int]) -> list[int]:
        """The places in `best` across which documents may swap. Equal scores with no slack keep the corpus' order."""
        values, slack = self.values[best], self.slack[best]

        def overlaps(low: Floats, high: Floats) -> Any:
            return np.minimum.accumulate(low)[:-1] <= np.maximum.accumulate(high[::-1])[::-1][1:]

        low, high, moves = values - slack, values + slack, slack > 0
        joined = overlaps(np.where(moves, low, np.inf), high) | overlaps(low, np.where(moves, high, -np.inf))
        return (np.flatnonzero(joined) + 1).tolist()


def score_documents(
    encoder: Encoder, queries: Sequence[Embedding], documents: Sequence[Embedding], excluded: Sequence[int | None] = ()
) -> Iterator[QueryScores]:
    """`excluded` has, for each query, the position of a document that takes none of the places that are rescored."""
    recipe = encoder.recipe
    if encoder.kind != "SentenceTransformer":
        return map(_with_rounding, _by_library(encoder, queries, documents))
    ours, theirs = np.concatenate(queries), np.concatenate(documents)
    if (recipe.truncate_dim or 0) > ours.shape[1]:
        raise NanospecError(
            f"{recipe.model} has {ours.shape[1]:,} dimensions, so it cannot keep {recipe.truncate_dim:,}; give fewer"
        )
    ours, theirs = ours[:, : recipe.truncate_dim], theirs[:, : recipe.truncate_dim]
    if not recipe.quantize:
        return map(_with_rounding, _similarities(ours, theirs, encoder.similarity))
    quantized = _by_codes(_unit(ours), _unit(theirs), recipe.quantize)
    if not recipe.rescore:
        return quantized
    rows = zip(quantized, _similarities(ours, theirs, encoder.similarity), excluded or [None] * len(ours), strict=True)
    return (_rescored(*row, recipe.rescore) for row in rows)


def own_positions(queries: Iterable[str], documents: Iterable[str]) -> list[int | None]:
    """For each query's id, the position of the document that has the same."""
    return list(map({document: at for at, document in enumerate(documents)}.get, queries))


def _with_rounding(values: Floats) -> QueryScores:
    return QueryScores(values, np.abs(values) * (EQUAL_WITHIN / 2))


def _in_parts(count: int) -> Iterator[slice]:
    return (slice(start, start + _QUERIES_AT_ONCE) for start in range(0, count, _QUERIES_AT_ONCE))


def _unit(vectors: Embedding) -> Embedding:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)  # type: ignore[no-any-return]


def _similarities(queries: Embedding, documents: Embedding, similarity: str) -> Iterator[Floats]:
    """In NumPy, so that a run from the cache need not import PyTorch."""
    if similarity in ("euclidean", "manhattan"):
        from scipy.spatial.distance import cdist

        metric = "cityblock" if similarity == "manhattan" else similarity
        return (row for part in _in_parts(len(queries)) for row in -cdist(queries[part], documents, metric))
    if similarity == "cosine":
        queries, documents = _unit(queries), _unit(documents)
    return (row.astype(float) for part in _in_parts(len(queries)) for row in queries[part] @ documents.T)


def _by_library(encoder: Encoder, queries: Sequence[Embedding], documents: Sequence[Embedding]) -> Iterator[Floats]:
    torch = import_extra("torch", "dense")
    similarity = import_extra("sentence_transformers", "dense").SimilarityFunction.to_similarity_fn(encoder.similarity)
    sparse = encoder.kind == "SparseEncoder"
    width = 1 + max(int(each[:, 0].max(initial=0)) for each in (*queries, *documents)) if sparse else 0

    def tensors(embeddings: Sequence[Embedding]) -> Any:
        if not sparse:
            return [torch.tensor(each) for each in embeddings]
        rows = np.repeat(np.arange(len(embeddings)), [len(each) for each in embeddings])
        dimensions, weights = np.concatenate(embeddings).T
        places = np.stack([rows, dimensions.astype(np.int64)])
        return torch.sparse_coo_tensor(places, weights, (len(embeddings), width), check_invariants=True).coalesce()

    corpus = tensors(documents)
    for part in _in_parts(len(queries)):
        yield from similarity(tensors(queries[part]), corpus).double().numpy()


def _by_codes(queries: Embedding, documents: Embedding, quantize: str) -> Iterator[QueryScores]:
    """For `binary`, a score is minus the Hamming distance. A value on the edge between two codes gives slack."""
    least = documents.min(axis=0)
    step = (documents.max(axis=0) - least) / 255
    step[step == 0] = 1
    rounding = _ROUNDING * np.abs(documents).max(axis=0)

    def coded(vectors: Embedding) -> Any:
        if quantize == "binary":
            return (vectors > 0) - 0.5
        return np.trunc(((vectors - least) / step - 128).clip(-128, 127)).astype(float)

    def on_edge(vectors: Embedding) -> Any:
        return (coded(vectors + rounding) - coded(vectors - rounding)) * (vectors != 0)

    ours, theirs, our_edges, their_edges = coded(queries), coded(documents), on_edge(queries), on_edge(documents)
    for part in _in_parts(len(queries)):
        products = ours[part] @ theirs.T
        slack = np.abs(ours[part]) @ their_edges.T + our_edges[part] @ np.abs(theirs).T
        if quantize == "binary":  # each bit that differs takes a half off the product
            products, slack = 2 * products - queries.shape[1] / 2, 2 * slack
        yield from map(QueryScores, products, slack)


def _rescored(quantized: QueryScores, floats: Floats, excluded: int | None, count: int) -> QueryScores:
    """The other documents follow in their order, with scores that are moved below the rescored ones."""
    # The codes' scores are whole numbers, so a fraction can hold the corpus' order of equal ones.
    order = quantized.values - np.arange(len(floats)) / len(floats)
    if excluded is not None:
        order[excluded] = -np.inf
    first, slack = best_first(order, count), quantized.slack.copy()
    values = quantized.values - (quantized.values + slack).max() + np.floor(floats.min()) - 1
    crossing = []
    if count < len(floats):
        low, high, inside = order - slack, order + slack, order >= order[first[-1]]
        may_leave, may_enter = low <= np.sort(high)[-count - 1], high >= np.sort(low)[-count]
        across = np.where(inside, values - slack - 0.5, floats)
        crossing = [(at, across[at]) for at in np.flatnonzero(np.where(inside, may_leave, may_enter)).tolist()]
    values[first], slack[first], _ = _with_rounding(floats[first])
    return QueryScores(values, slack, crossing)
