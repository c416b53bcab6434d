"""A cross-encoder's score for each pair of a query and a document, computed once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from nanospec.baselines.cache import FACTS, Cache, digest_texts
from nanospec.baselines.encoding import Embedding
from nanospec.baselines.models import named_prompt
from nanospec.core import progress
from nanospec.core.errors import NanospecError, first_line
from nanospec.core.extras import import_extra
from nanospec.spec.recipes import DenseRecipe

_STORED_AT_ONCE = 128


def logits_of(
    recipe: DenseRecipe, load: Callable[[], Any], pairs: Sequence[tuple[str, str]], cache: Cache, key: object
) -> tuple[list[float], str, bool]:
    """With the prompt that was used, and whether all came from the cache. Logits, because a sigmoid rounds confident
    scores to one value."""
    prompts, default = cache.get(FACTS, [key, "prompts"], lambda: (load().prompts, load().default_prompt_name))[0]
    name = recipe.query_prompt_name or (default if recipe.leaves_prompt_open("query") else None)
    prompt = named_prompt(prompts, recipe.model, name) if name else recipe.query_prompt or ""
    digests = list(map(digest_texts, pairs))
    pair_of = dict(zip(digests, pairs, strict=True))

    def predict(new: list[str]) -> Iterator[dict[str, Embedding]]:
        new = sorted(new, key=lambda digest: -sum(map(len, pair_of[digest])))  # so that a batch is padded little
        with progress.step("Scoring pairs", len(new)) as advance:
            for start in range(0, len(new), _STORED_AT_ONCE):
                some = new[start : start + _STORED_AT_ONCE]
                logits = _predicted(load(), recipe, [pair_of[digest] for digest in some], prompt)
                yield dict(zip(some, logits[:, None, None], strict=True))
                advance(len(some))

    logits, cached = cache.embeddings([key, prompt], digests, predict)
    return [logit.item() for logit in logits], prompt, cached


def _predicted(model: Any, recipe: DenseRecipe, pairs: list[tuple[str, str]], prompt: str) -> Embedding:
    if model.num_labels != 1:
        raise NanospecError(f"{recipe.model} gives {model.num_labels} scores for a pair; name a reranker that gives 1")
    unchanged = import_extra("torch", "dense").nn.Identity()
    try:
        logits = model.predict(pairs, prompt=prompt, activation_fn=unchanged, show_progress_bar=False)
    except (RuntimeError, IndexError) as error:
        raise NanospecError(f"{recipe.model} failed on the pairs ({first_line(error)}); lower --max-length") from error
    if not np.isfinite(logits).all():
        raise NanospecError(f"{recipe.model} gives NaN scores in {recipe.precision}; use another --precision")
    return np.asarray(logits, np.float32)
