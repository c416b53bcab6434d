"""Finds the settings that would stop a recipe from running on any machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nanospec.core.wording import choose_from
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tokenization import ANALYZER_LANGUAGES, STEMMERS, TOKENIZERS, analyzer_for


class RecipeFault(NamedTuple):
    key: str
    message: str
    remedy: str


def recipe_faults(recipe: Recipe, language: str | None) -> Iterator[RecipeFault]:
    """`language` is the task's language, or None if the recipe is checked apart from a task."""
    if isinstance(recipe, Bm25sRecipe | PyseriniRecipe):
        tokenizer = None if isinstance(recipe, Bm25sRecipe) and recipe.has_unknown_tokens else recipe.tokenizer
        for key, name, known in (("tokenizer", tokenizer, TOKENIZERS), ("stemmer", recipe.stemmer, STEMMERS)):
            if name is not None and name not in known:
                yield RecipeFault(key, f"no {key} is named `{name}`", choose_from(name, known))
    match recipe:
        case PyseriniRecipe(tokenizer=str(), analyzer=str()):
            yield RecipeFault("analyzer", "`analyzer` and `tokenizer` exclude each other", "keep one")
        case PyseriniRecipe(tokenizer=None):
            yield from _analyzer_faults(recipe, recipe.analyzer or language)
        case DenseRecipe():
            for key in ("query_prompt", "document_prompt"):
                if getattr(recipe, key) is not None and getattr(recipe, f"{key}_name"):
                    yield RecipeFault(key, f"`{key}` and `{key}_name` exclude each other", "keep one")
            if recipe.rescore and not recipe.quantize:
                yield RecipeFault(
                    "rescore", "nothing is quantized, so `rescore` changes nothing", "add int8 or binary as `quantize`"
                )
        case RrfRecipe() if len(set(recipe.of)) < len(recipe.of):
            yield RecipeFault("of", "a subset is named twice", "name each once")


def _analyzer_faults(recipe: PyseriniRecipe, language: str | None) -> Iterator[RecipeFault]:
    if recipe.stemmer:
        yield RecipeFault("stemmer", "Lucene's analyzers do their own stemming", "remove it, or name a `tokenizer`")
    if language and analyzer_for(language) not in ANALYZER_LANGUAGES:
        remedy = f"set `tokenizer: unicode` instead, or `analyzer` to one of {' '.join(ANALYZER_LANGUAGES)}"
        yield RecipeFault("analyzer", f"Lucene has no analyzer for `{language}`", remedy)
