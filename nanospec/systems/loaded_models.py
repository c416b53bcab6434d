"""A sentence-transformers model that is already in memory. Its weights may change, so nothing is cached."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nanospec.baselines.model_settings import SIDES, own_prompt_names
from nanospec.baselines.models import MODEL_PACKAGES, named_prompt
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.recipes import DenseRecipe
from nanospec.systems.answers import nearest, pairs_of, reranked
from nanospec.systems.models import checked_recipe, predict
from nanospec.tables.dataset import TaskData
from nanospec.validators.runs import Ranked

_SET_AT_LOADING = ("revision", "max_length", "precision")
_QUERIES_AT_ONCE = 256


def is_loaded_model(model: object) -> bool:
    """Told without importing the library."""
    return any(kind.__module__.startswith("sentence_transformers.") for kind in type(model).__mro__)


def settings_of(model: Any, settings: dict[str, object], reranks: bool) -> tuple[DenseRecipe, dict[str, object]]:
    """The checked settings, and the description of the model as it is set up."""
    if unusable := [key for key in _SET_AT_LOADING if key in settings]:
        raise NanospecError(f"`{unusable[0]}` is a setting of a named model; set it on the loaded model itself")
    name = getattr(getattr(model, "model_card_data", None), "base_model", None) or type(model).__name__
    if reranks and not hasattr(model, "predict"):
        raise NanospecError(f"{name} is no cross-encoder; leave out `rerank` to retrieve")
    if not reranks and not hasattr(model, "encode_query"):
        raise NanospecError(f"{name} cannot retrieve; for a cross-encoder, add rerank=SUBSET")
    recipe = checked_recipe(name, settings, reranks)
    precision = next((str(each.dtype).removeprefix("torch.") for each in model.parameters()), None)
    max_length = getattr(model, "max_seq_length", None)
    own = {"model": name, "max_length": max_length if isinstance(max_length, int) else None, "precision": precision}
    if not reranks:
        own |= {"similarity": model.similarity_fn_name, "truncate_dim": getattr(model, "truncate_dim", None)}
        own |= own_prompt_names(recipe, getattr(model, "prompts", {}), getattr(model, "default_prompt_name", None))
    return recipe, own | settings


def weights_hash(model: Any) -> str:
    """Tells apart two checkpoints that go by one name."""
    import torch

    digest = hashlib.sha256()
    for weights in model.parameters():
        digest.update(weights.detach().cpu().reshape(-1).view(torch.uint8).numpy())
    return f"sha256:{digest.hexdigest()}"


def retrieve(model: Any, recipe: DenseRecipe, depth: int, loaded: LoadedTask) -> Ranked:
    """A side that is given no prompt gets the model's, as in the library's evaluators."""
    from sentence_transformers import SimilarityFunction

    def embed(side: str, texts: Mapping[str, str]) -> Any:
        prompt, name = getattr(recipe, f"{side}_prompt"), getattr(recipe, f"{side}_prompt_name")
        prompt = named_prompt(model, recipe.model, name) if name else prompt
        with progress.step(f"Embedding {side} texts"):
            encode = getattr(model, f"encode_{side}")
            return encode(list(texts.values()), prompt=prompt, convert_to_tensor=True, show_progress_bar=False)

    def rows() -> Iterator[Any]:
        for start in range(0, len(loaded.data.queries), _QUERIES_AT_ONCE):
            scores = similarity(_part(queries, start), documents).float().cpu().numpy()
            if not np.isfinite(scores).all():
                raise NanospecError(f"{recipe.model} gives NaN similarities; check its weights and its precision")
            yield from scores

    chosen = "similarity" in recipe.model_fields_set
    similarity = SimilarityFunction.to_similarity_fn(recipe.similarity) if chosen else model.similarity
    with _mode_kept(model):
        embedded = map(embed, SIDES, (loaded.data.queries, loaded.data.corpus))
        # In half precision, similarities would be rounded into ties.
        queries, documents = (each.float() if hasattr(each, "float") else each for each in embedded)
    return replace(nearest(rows(), depth, loaded), versions=installed_versions(MODEL_PACKAGES))


def _part(queries: Any, start: int) -> Any:
    """A sparse tensor cannot be sliced."""
    import torch

    if getattr(queries, "is_sparse", False):
        end = min(start + _QUERIES_AT_ONCE, len(queries))
        return queries.index_select(0, torch.arange(start, end, device=queries.device))
    return queries[start : start + _QUERIES_AT_ONCE]


def rerank(model: Any, recipe: DenseRecipe, data: TaskData, candidates: Mapping[str, list[str]]) -> Ranked:
    with _mode_kept(model):
        logits = predict(model, recipe, pairs_of(data, candidates))
    return replace(reranked(logits, candidates), versions=installed_versions(MODEL_PACKAGES))


@contextlib.contextmanager
def _mode_kept(model: Any) -> Iterator[None]:
    """Encoding switches dropout off, which a training loop would not notice."""
    training = model.training
    try:
        yield
    finally:
        model.train(training)
