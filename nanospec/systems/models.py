"""A user's sentence-transformers model as a retriever, or a cross-encoder as a reranker."""

from __future__ import annotations

import json
import logging
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.engines import dense
from nanospec.baselines.engines.base import Search
from nanospec.baselines.model_settings import SETTINGS_FILE, SIDES, model_file, own_prompt_names, with_own_settings
from nanospec.baselines.models import MODEL_PACKAGES, find_model, load_model, named_prompt
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.extras import import_extra
from nanospec.core.files import StrPath
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.spec.config import is_folder_name
from nanospec.spec.recipes import DenseRecipe
from nanospec.systems.answers import nearest, pairs_of, reranked
from nanospec.tables.dataset import TaskData
from nanospec.validators.recipes import recipe_faults
from nanospec.validators.runs import Ranked

RETRIEVER_ONLY = ("document_prompt", "document_prompt_name", "similarity")
_LOGITS: Codec[list[float]] = Codec("logits", lambda logits: json.dumps(logits).encode(), json.loads)
_WITHOUT_SCORING_HEAD = ("Model", "ForMaskedLM", "ForPreTraining")

_log = logging.getLogger("nanospec")


def check_model(recipe: DenseRecipe, *, reranks: bool) -> None:
    """The library loads either kind of model as the other, with a random or a missing head, and ranks by noise."""
    found = find_model(recipe.model, recipe.revision, Path())
    architecture = "".join((model_file(found, "config.json").get("architectures") or [])[:1])
    saved = model_file(found, SETTINGS_FILE)
    if saved.get("model_type") == "CrossEncoder" or architecture.endswith("ForSequenceClassification"):
        if not reranks:
            raise NanospecError(f"{recipe.model} is a cross-encoder, so it cannot retrieve; add --rerank SUBSET")
    elif reranks and architecture.endswith(_WITHOUT_SCORING_HEAD):
        raise NanospecError(f"{recipe.model} is no cross-encoder ({architecture}); leave out --rerank to retrieve")
    if not reranks:
        note_unused_prompts(recipe, saved.get("prompts") or {})


def note_unused_prompts(recipe: DenseRecipe, prompts: Mapping[str, str | None]) -> None:
    """The library takes a prompt by itself only if it is named after its side."""
    real = [name for name, text in prompts.items() if text]
    chosen = recipe.query_prompt, recipe.query_prompt_name, recipe.document_prompt, recipe.document_prompt_name
    if real and all(prompt is None for prompt in chosen) and not own_prompt_names(recipe, prompts, None):
        _log.warning("%s has prompts (%s), and none is used; see --query-prompt-name", recipe.model, ", ".join(real))


def retrieve(recipe: DenseRecipe, depth: int, loaded: LoadedTask) -> Ranked:
    task, data, options = loaded.task, loaded.data, loaded.options
    search = Search(
        data.corpus, data.queries, task.language, depth, Cache(options.cache), Path(), options.trust_remote_code, ()
    )
    try:
        versions = dense.versions(recipe, search)
        (queries, documents), cached = zip(*(dense.embed(recipe, search, side) for side in SIDES), strict=True)
    except UnavailableError as error:  # a reference may be out of reach, but the user's own model must run
        raise NanospecError(str(error)) from error
    rows = _similarities(queries, documents, recipe.similarity)
    return replace(nearest(rows, depth, loaded), cached=all(cached), versions=versions)


def _similarities(queries: Any, documents: Any, similarity: str | None) -> Iterator[Any]:
    """The engine's scores, with each query's own length put back. Double precision keeps their order."""
    for query, scores in zip(queries, dense.ordering_scores(queries, documents, similarity), strict=True):
        scores, squared = scores.astype(float), float(query.astype(float) @ query)
        if similarity == "euclidean":
            yield -((squared - 2 * scores).clip(min=0) ** 0.5)
        else:
            yield scores / max(squared**0.5, 1e-12) if similarity == "cosine" else scores


def rerank(recipe: DenseRecipe, options: RunOptions, data: TaskData, candidates: Mapping[str, list[str]]) -> Ranked:
    pairs = pairs_of(data, candidates)
    settings = recipe.precision, recipe.max_length, options.trust_remote_code
    try:
        found = find_model(recipe.model, recipe.revision, Path())
        versions = installed_versions(MODEL_PACKAGES) | {"model": found.identity}
        content = digest_texts(text for pair in pairs for text in pair)
        key = [versions, settings, recipe.query_prompt, recipe.query_prompt_name, content]
        logits, cached = Cache(options.cache).get(
            _LOGITS, key, lambda: predict(load_model(found, "CrossEncoder", *settings), recipe, pairs)
        )
    except UnavailableError as error:
        raise NanospecError(str(error)) from error
    return replace(reranked(logits, candidates), cached=cached, versions=versions)


def predict(model: Any, recipe: DenseRecipe, pairs: list[tuple[str, str]]) -> list[float]:
    if model.num_labels != 1:
        raise NanospecError(f"{recipe.model} gives {model.num_labels} scores for a pair; name a reranker that gives 1")
    name = recipe.query_prompt_name
    prompt = named_prompt(model, recipe.model, name) if name else recipe.query_prompt
    with progress.step("Scoring pairs", len(pairs)) as advance:
        # Logits, because a sigmoid rounds confident scores to one value.
        unchanged = import_extra("torch", "dense").nn.Identity()
        unchanged.register_forward_hook(lambda _, __, batch: advance(len(batch)))
        prompted = {} if prompt is None else {"prompt": prompt}
        try:
            scores = model.predict(pairs, activation_fn=unchanged, show_progress_bar=False, **prompted)
        except (RuntimeError, IndexError) as error:
            cause = first_line(error)
            raise NanospecError(f"{recipe.model} failed on the pairs ({cause}); lower --max-length") from error
    logits = [float(score) for score in scores]
    if not all(map(math.isfinite, logits)):
        raise NanospecError(f"{recipe.model} gives NaN scores in {recipe.precision}; use another --precision")
    return logits


def recipe_for(model: StrPath, settings: dict[str, object], reranks: bool) -> DenseRecipe:
    """A retriever's has the model's own settings written in, so that a report and a saved run say what ran."""
    name = os.fspath(model)
    if name and not is_folder_name(name) and (not isinstance(model, str) or Path(name).is_dir()):
        name = f"./{name}"
    recipe = checked_recipe(name, settings, reranks)
    return recipe if reranks else with_own_settings(recipe, Path())


def checked_recipe(name: str, settings: dict[str, object], reranks: bool) -> DenseRecipe:
    for key in RETRIEVER_ONLY:
        if reranks and key in settings:
            raise NanospecError(f"`{key}` is a retriever's setting; leave it out when you rerank")
    try:
        recipe = DenseRecipe.model_validate({"engine": "dense", "model": name, **settings})
    except ValidationError as error:
        fault = error.errors()[0]
        raise NanospecError(f"`{fault['loc'][0]}` is {fault['input']!r}: {fault['msg']}") from error
    for _, message, remedy in recipe_faults(recipe, None):
        raise NanospecError(f"{message}; {remedy}")
    return recipe
