"""A user's sentence-transformers model, named or loaded, as a retriever or a reranker."""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from nanospec.baselines.cache import FACTS, Cache
from nanospec.baselines.cross_encoding import logits_of
from nanospec.baselines.encoder import Encoder, named_encoder
from nanospec.baselines.encoding import SIDES, limit_of
from nanospec.baselines.model_kinds import Kind, check_model_takes, checked_kind, has_modules, kind_for, kind_of_loaded
from nanospec.baselines.models import MODEL_PACKAGES, find_model, load_model, model_versions
from nanospec.baselines.similarities import own_positions, score_documents
from nanospec.baselines.versions import installed_versions
from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.config import is_folder_name
from nanospec.spec.recipes import VARIANT_KEYS, DenseRecipe
from nanospec.systems.answers import nearest, pairs_of, reranked
from nanospec.systems.standings import Settings
from nanospec.validators.rankings import unused_prompts_in_words
from nanospec.validators.recipes import recipe_faults
from nanospec.validators.runs import Ranked

_RETRIEVER_ONLY = ("document_prompt", "document_prompt_name", "similarity", *VARIANT_KEYS)
_SET_AT_LOADING = ("revision", "max_length", "precision")


@dataclass(frozen=True)
class UserModel:
    """`instance` is a model that is already in memory. Its weights may change, so nothing of it is cached."""

    recipe: DenseRecipe
    kind: Kind
    instance: Any = None

    @classmethod
    def of(cls, model: Any, settings: Settings, *, reranks: bool) -> Self:
        """From a Hub id, a folder or a loaded model. Refuses a set-up that cannot be meant, and loads nothing."""
        if unusable := [key for key in _RETRIEVER_ONLY if reranks and key in settings]:
            raise NanospecError(f"`{unusable[0]}` is a retriever's setting; leave it out when you rerank")
        if kind := kind_of_loaded(model):
            if unusable := [key for key in _SET_AT_LOADING if key in settings]:
                raise NanospecError(f"`{unusable[0]}` is a setting of a named model; set it on the loaded model itself")
            name = model.model_card_data.base_model or type(model).__name__
            made = cls(_checked_recipe(name, settings), checked_kind(kind, name, reranks=reranks), model)
        else:
            name = os.fspath(model)
            if name and not is_folder_name(name) and (not isinstance(model, str) or Path(name).is_dir()):
                name = f"./{name}"
            recipe = _checked_recipe(name, settings)
            made = cls(recipe, kind_for(find_model(name, recipe.revision, Path()), name, reranks=reranks))
        check_model_takes(made.recipe, made.kind)
        return made

    def described(self, *, with_weights: bool) -> Settings:
        """As it was asked for. What the model itself decides is known once it has run."""
        unused = {"engine", "versions", "tolerance", *(_RETRIEVER_ONLY if self.kind == "CrossEncoder" else ())}
        settings: Settings = self.recipe.model_dump(exclude=unused) | {"class": self.kind}
        if self.instance is None:
            return settings | {"weights": find_model(self.recipe.model, self.recipe.revision, Path()).identity}
        precision = next((str(each.dtype).removeprefix("torch.") for each in self.instance.parameters()), None)
        limit = getattr(self.instance, "max_seq_length", None)
        settings |= {"precision": precision, "max_length": limit if isinstance(limit, int) else None}
        return settings | ({"weights": _weights_hash(self.instance)} if with_weights else {})

    def retrieve(self, depth: int, loaded: LoadedTask) -> Ranked:
        data, recipe, cache = loaded.data, self.recipe, self._cache(loaded)
        with self._running() as versions:
            if self.instance is None:
                encoder = named_encoder(recipe, Path(), cache, loaded.options.trust_remote_code)
            else:
                encoder = Encoder(recipe, self.kind, lambda: self.instance, cache)
            embedded = map(encoder.embed, SIDES, ([*data.queries.values()], [*data.corpus.values()]))
            (queries, documents), cached = zip(*embedded, strict=True)
        excluded = own_positions(data.queries, data.corpus) if loaded.task.exclude_self_matches else ()
        try:
            rows = (scores.values for scores in score_documents(encoder, queries, documents, excluded))
        except NanospecError as error:  # a variant that the model cannot give leaves its other rows standing
            raise UnavailableError(str(error)) from error
        said: dict[str, Any] = {"versions": versions, "settings": encoder.settings(), "notes": (*self._notes(encoder),)}
        return replace(nearest(rows, depth, loaded), cached=all(cached) and cache.on_disk, **said)

    def rerank(self, loaded: LoadedTask, candidates: Mapping[str, list[str]]) -> Ranked:
        recipe, pairs = self.recipe, pairs_of(loaded.data, candidates)
        settings = self.kind, recipe.precision, recipe.max_length, loaded.options.trust_remote_code

        def load() -> Any:
            return self.instance or load_model(find_model(recipe.model, recipe.revision, Path()), *settings)

        with self._running() as versions:
            cache, key = self._cache(loaded), [versions, *settings]
            logits, prompt, cached = logits_of(recipe, load, pairs, cache, key)
            length = cache.get(FACTS, [key, "length"], lambda: [limit_of(load(), "document")])[0][0]
        used = {"query_prompt": prompt, "pair_length": length}
        return replace(reranked(logits, candidates), cached=cached, versions=versions, settings=used)

    def _cache(self, loaded: LoadedTask) -> Cache:
        """One for the task, so that all variants come from one encoding even where nothing is kept on disk."""
        return loaded.keep(UserModel, partial(Cache, loaded.options.cache and self.instance is None))

    @contextlib.contextmanager
    def _running(self) -> Iterator[dict[str, str]]:
        """Gives the versions that the scores depend on."""
        recipe, training = self.recipe, getattr(self.instance, "training", None)
        try:
            if self.instance is None:
                yield model_versions(find_model(recipe.model, recipe.revision, Path()), recipe.precision)
            else:
                yield installed_versions(MODEL_PACKAGES)
        except UnavailableError as error:  # a reference may be out of reach, but the user's own model must run
            raise NanospecError(str(error)) from error
        finally:
            if training is not None:  # encoding switches dropout off, which a training loop would not notice
                self.instance.train(training)

    def _notes(self, encoder: Encoder) -> Iterator[str]:
        recipe = self.recipe
        if unused := encoder.unused_prompts():
            options = " ".join(f"--{side}-prompt-name {names[0]}" for side, names in unused.items())
            yield f"{unused_prompts_in_words(recipe.model, unused)}. To choose one, give {options}"
        is_named_and_dense = self.instance is None and self.kind == "SentenceTransformer"
        if is_named_and_dense and not has_modules(find_model(recipe.model, recipe.revision, Path())):
            yield (
                f"{recipe.model} was not saved by sentence-transformers, so it runs as a dense model with that "
                "library's default pooling. To run it in another way, load it there and save it"
            )


def _checked_recipe(name: str, settings: Settings) -> DenseRecipe:
    try:
        recipe = DenseRecipe.model_validate({"engine": "dense", "model": name, **settings})
    except ValidationError as error:
        fault = error.errors()[0]
        raise NanospecError(f"`{fault['loc'][0]}` is {fault['input']!r}: {fault['msg']}") from error
    for _, message, remedy in recipe_faults(recipe, None):
        raise NanospecError(f"{message}; {remedy}")
    return recipe


def _weights_hash(model: Any) -> str:
    """Tells apart two checkpoints that go by one name, and two set-ups of one, such as its poolings."""
    import torch

    digest = hashlib.sha256(repr(model).encode())  # it shows each module's settings
    for weights in model.parameters():
        digest.update(weights.detach().cpu().reshape(-1).view(torch.uint8).numpy())
    return f"sha256:{digest.hexdigest()}"
