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
from nanospec.scoring.ties import EQUAL_WITHIN

Floats = NDArray[np.float64]

_QUERIES_AT_ONCE = 256
# How far float32's rounding moves a value of a vector of length 1, from one processor or batch to another.
_ROUNDING = 2e-7


class QueryScores(NamedTuple):
    """One query's, in the documents' order. Each may differ by its `slack` on another processor."""

    values: Floats
    slack: Floats

    def open_ties(self, best: Sequence[int]) -> list[int]:
        """The places in `best` that another processor may fill from above them, and the other way round."""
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

    def coded(vectors: Embedding) -> Any:
        if quantize == "binary":
            return (vectors > 0) - 0.5
        return np.trunc(((vectors - least) / step - 128).clip(-128, 127)).astype(float)

    def on_edge(vectors: Embedding) -> Any:
        return (coded(vectors + _ROUNDING) - coded(vectors - _ROUNDING)) * (vectors != 0)

    ours, theirs, our_edges, their_edges = coded(queries), coded(documents), on_edge(queries), on_edge(documents)
    for part in _in_parts(len(queries)):
        products = ours[part] @ theirs.T
        slack = np.abs(ours[part]) @ their_edges.T + our_edges[part] @ np.abs(theirs).T
        if quantize == "binary":  # each bit that differs takes a half off the product
            products, slack = 2 * products - queries.shape[1] / 2, 2 * slack
        yield from map(QueryScores, products, slack)


def _rescored(quantized: QueryScores, floats: Floats, excluded: int | None, count: int) -> QueryScores:
    """The other documents follow in their order, with scores that are moved below the rescored ones."""
    first = [at for at in best_first(quantized.values, count + 1) if at != excluded][:count]
    values, slack = quantized.values - quantized.values.max() + floats.min() - 1, quantized.slack.copy()
    values -= slack.max()  # so that no slack reaches up among the rescored
    values[first], slack[first] = _with_rounding(floats[first])
    return QueryScores(values, slack)
