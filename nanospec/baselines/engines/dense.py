"""Exact search over sentence-transformers embeddings."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from nanospec.baselines.cache import Codec, digest_texts
from nanospec.baselines.encoding import BUDGET_VARIABLE, count_cut_off, encode
from nanospec.baselines.engines.base import Search, best_first
from nanospec.baselines.model_settings import Side, with_own_settings
from nanospec.baselines.models import MODEL_PACKAGES, find_model, load_model, named_prompt
from nanospec.baselines.versions import installed_versions
from nanospec.core.errors import UnavailableError, first_line
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import Ties, tied_positions
from nanospec.spec.recipes import DenseRecipe

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Embeddings = NDArray[np.float32]

_QUERIES_AT_ONCE = 256
_TIED_PAST_DEPTH = 20


def _to_bytes(embeddings: Embeddings) -> bytes:
    import numpy as np

    buffer = io.BytesIO()
    np.save(buffer, embeddings)
    return buffer.getvalue()


def _from_bytes(payload: bytes) -> Any:
    import numpy as np

    return np.load(io.BytesIO(payload), allow_pickle=False)


_EMBEDDINGS: Codec[Embeddings] = Codec("embeddings", _to_bytes, _from_bytes)
_COUNTS: Codec[list[int]] = Codec("counts", lambda counts: json.dumps(counts).encode(), json.loads)


def versions(recipe: DenseRecipe, search: Search) -> dict[str, str]:
    found = find_model(recipe.model, recipe.revision, search.folder)
    return installed_versions(MODEL_PACKAGES) | {"model": found.identity}


def _model_and_prompt(recipe: DenseRecipe, search: Search, side: Side) -> tuple[Any, str]:
    """For a recipe that has the model's own settings written in: '' keeps the library from choosing again."""
    found, name = find_model(recipe.model, recipe.revision, search.folder), getattr(recipe, f"{side}_prompt_name")
    model = load_model(found, "SentenceTransformer", recipe.precision, recipe.max_length, search.trust_remote_code)
    return model, named_prompt(model, recipe.model, name) if name else getattr(recipe, f"{side}_prompt") or ""


def _key(recipe: DenseRecipe, search: Search, side: Side, texts: list[str]) -> list[object]:
    prompt = getattr(recipe, f"{side}_prompt") or "", getattr(recipe, f"{side}_prompt_name")
    settings = [*prompt, recipe.precision, recipe.max_length]
    return [versions(recipe, search), settings, search.trust_remote_code, digest_texts(texts)]


def embed(recipe: DenseRecipe, search: Search, side: Side) -> tuple[Embeddings, bool]:
    """With whether they came from the cache."""
    recipe = with_own_settings(recipe, search.folder)
    texts = list((search.queries if side == "query" else search.corpus).values())

    def compute() -> Embeddings:
        import numpy as np

        model, text = _model_and_prompt(recipe, search, side)
        try:
            embeddings = encode(model, side, texts, text)
        except (RuntimeError, IndexError) as error:
            remedy = f"lower `max_length`, or if memory ran out, {BUDGET_VARIABLE}"
            raise UnavailableError(
                f"{recipe.model} failed on the {side} texts ({first_line(error)}); {remedy}"
            ) from error
        if not np.isfinite(embeddings).all():
            raise UnavailableError(
                f"{recipe.model} gives NaN embeddings in {recipe.precision}; use another `precision`"
            )
        return embeddings

    return search.cache.get(_EMBEDDINGS, _key(recipe, search, side, texts), compute)


def cut_off(recipe: DenseRecipe, search: Search) -> tuple[int, int] | None:
    def compute() -> list[int]:
        model, prompt = _model_and_prompt(recipe, search, "document")
        return count_cut_off(model, texts, prompt)

    recipe, texts = with_own_settings(recipe, search.folder), list(search.corpus.values())
    counts = search.cache.get(_COUNTS, _key(recipe, search, "document", texts), compute)[0]
    return (counts[0], counts[1]) if counts else None


def ordering_scores(queries: Embeddings, documents: Embeddings, similarity: str | None) -> Iterator[Embeddings]:
    """For each query, numbers that order the documents as the similarity does."""
    import numpy as np

    if similarity == "manhattan":
        from scipy.spatial.distance import cdist

        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            yield from -cdist(queries[start : start + _QUERIES_AT_ONCE], documents, "cityblock").astype(np.float32)
        return
    if similarity == "cosine":
        lengths = np.linalg.norm(documents, axis=1, keepdims=True).clip(min=1e-12)
        documents = (documents / lengths).astype(np.float32, copy=False)
    # A query's own length changes no order, under cosine or under distance.
    offset = (documents * documents).sum(axis=1) / 2 if similarity == "euclidean" else 0
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        yield from queries[start : start + _QUERIES_AT_ONCE] @ documents.T - offset


def rank(recipe: DenseRecipe, search: Search) -> Ranking:
    recipe = with_own_settings(recipe, search.folder)
    (queries, _), (documents, _) = embed(recipe, search, "query"), embed(recipe, search, "document")
    ids, ranking = list(search.corpus), Ranking({})
    for query, own in zip(search.queries, ordering_scores(queries, documents, recipe.similarity), strict=True):
        best = best_first(own, search.depth + _TIED_PAST_DEPTH)
        ranking.ties[query] = Ties([ids[at] for at in best], tied_positions(own[best].tolist()), False)
        ranking.lists[query] = ranking.ties[query].ids[: search.depth]
    return ranking
