"""Runs an embedding model for a recipe, with the model's own settings as defaults. Each text is embedded once."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from nanospec.baselines.cache import FACTS, Cache, digest_texts
from nanospec.baselines.encoding import BUDGET_VARIABLE, SIDES, Embedding, Side, count_cut_off, encode, limit_of
from nanospec.baselines.model_kinds import Kind, check_model_takes, kind_for
from nanospec.baselines.models import find_model, load_model, model_versions, named_prompt
from nanospec.core.errors import UnavailableError, first_line
from nanospec.spec.recipes import DenseRecipe

# The names that `encode_query` and `encode_document` look for, in their order.
_PROMPT_NAMES = {"query": ("query",), "document": ("document", "passage", "corpus")}
_MEANT_FOR = {"query": re.compile("(?i)query|question"), "document": re.compile("(?i)doc|passage|corpus")}


class OwnSettings(NamedTuple):
    """What a model says of itself once it is loaded. `lengths` are in tokens, by side."""

    prompts: dict[str, str]
    default_prompt_name: str | None
    similarity: str
    truncate_dim: int | None
    lengths: dict[str, int | None]


@dataclass(frozen=True)
class Encoder:
    """`load` is called only if the cache lacks something. `key` has all that the embeddings depend on but the texts."""

    recipe: DenseRecipe
    kind: Kind
    load: Callable[[], Any]
    cache: Cache
    key: object = None

    @cached_property
    def own(self) -> OwnSettings:
        def ask() -> OwnSettings:
            model = self.load()
            prompts = {name: text or "" for name, text in model.prompts.items()}
            lengths: dict[str, int | None] = {side: limit_of(model, side) for side in SIDES}
            dimensions = getattr(model, "truncate_dim", None)
            return OwnSettings(prompts, model.default_prompt_name, model.similarity_fn_name, dimensions, lengths)

        return OwnSettings(*self.cache.get(FACTS, [self.key, "settings"], ask)[0])

    @property
    def similarity(self) -> str:
        return self.recipe.similarity or self.own.similarity

    def prompt_name(self, side: Side) -> str | None:
        """The recipe's, or the one that the library would choose. None where the prompt is given as text, or empty."""
        if not self.recipe.leaves_prompt_open(side):
            return getattr(self.recipe, f"{side}_prompt_name")  # type: ignore[no-any-return]
        name = next((each for each in _PROMPT_NAMES[side] if each in self.own.prompts), self.own.default_prompt_name)
        return name if name and self.own.prompts.get(name) else None

    def prompt(self, side: Side) -> str:
        if name := self.prompt_name(side):
            return named_prompt(self.own.prompts, self.recipe.model, name)
        return getattr(self.recipe, f"{side}_prompt") or ""

    def unused_prompts(self) -> dict[str, list[str]]:
        """For each side that is left with no prompt, the names of the saved prompts that may be meant for it.

        The library gives every model empty `query` and `document` prompts, which hide `passage` and the default one.
        """
        used = {self.prompt_name(side) for side in SIDES}
        saved = [name for name, text in self.own.prompts.items() if text and name not in used]
        bare = [side for side in SIDES if self.recipe.leaves_prompt_open(side) and not self.prompt(side)]
        named = {side: list(filter(_MEANT_FOR[side].search, saved)) for side in SIDES}
        others = [name for name in saved if not any(name in own for own in named.values())]
        others = [name for name in others if len(bare) == len(SIDES) or name == self.own.default_prompt_name]
        return {side: names for side in bare if (names := named[side] or others)}

    def settings(self) -> dict[str, object]:
        """What it runs with, whether the recipe or the model chose it."""
        dimensions = self.recipe.truncate_dim or self.own.truncate_dim
        settings: dict[str, object] = {"similarity": self.similarity, "truncate_dim": dimensions}
        for side in SIDES:
            own = {"prompt": self.prompt(side), "prompt_name": self.prompt_name(side), "length": self.own.lengths[side]}
            settings |= {f"{side}_{key}": value for key, value in own.items()}
        return settings

    def embed(self, side: Side, texts: Sequence[str]) -> tuple[list[Embedding], bool]:
        """With whether all of them came from the cache."""
        prompt = self.prompt(side)
        return self.cache.embeddings([self.key, side, prompt], texts, partial(self._encode, side, prompt))

    def cut_off(self, documents: Sequence[str]) -> tuple[int, int] | None:
        """How many documents are longer than the model reads, and how many tokens that is."""
        prompt = self.prompt("document")
        key = [self.key, "cut off", prompt, digest_texts(documents)]
        counts = self.cache.get(FACTS, key, lambda: count_cut_off(self.load(), documents, prompt))[0]
        return (counts[0], counts[1]) if counts else None

    def _encode(self, side: Side, prompt: str, texts: Sequence[str]) -> Iterable[dict[str, Embedding]]:
        import numpy as np

        name, model = self.recipe.model, self.load()
        try:
            for batch in encode(model, side, texts, prompt):
                if not all(np.isfinite(embedding).all() for embedding in batch.values()):
                    raise UnavailableError(
                        f"{name} gives NaN embeddings; check its weights, or use another `precision`"
                    )
                yield batch
        except (RuntimeError, IndexError) as error:
            remedy = f"lower `max_length`, or if memory ran out, {BUDGET_VARIABLE}"
            raise UnavailableError(f"{name} failed on the {side} texts ({first_line(error)}); {remedy}") from error


def named_encoder(recipe: DenseRecipe, folder: Path, cache: Cache, trust_remote_code: bool) -> Encoder:
    """Of a model on the Hub, or in a folder whose relative path starts at `folder`."""
    found = find_model(recipe.model, recipe.revision, folder)
    kind = kind_for(found, recipe.model, reranks=False)
    check_model_takes(recipe, kind)
    settings = kind, recipe.precision, recipe.max_length, trust_remote_code
    key = [model_versions(found, recipe.precision), *settings]
    return Encoder(recipe, kind, partial(load_model, found, *settings), cache, key)
