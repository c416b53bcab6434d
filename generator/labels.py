"""Readable names for what specs write tersely: subsets, recipes and training values."""

from __future__ import annotations

import re

from nanospec.core.languages import language_name
from nanospec.core.wording import listed
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tasks import Subset

_LABELS = {"bm25": "BM25", "dense": "Dense", "reranking_hybrid": "Hybrid"}
_TRAINING_VALUES = {
    "single_positive_question_document_focus": "Single positives: train on question–document pairs",
    "multi_positive_objective": "Use an objective that takes several positives for a query",
}


def label_of(subset: Subset) -> str:
    return subset.label or _LABELS.get(subset.name, subset.name)


def heading_of(subset: Subset) -> str:
    return "Reranking Hybrid" if subset.name == "reranking_hybrid" and not subset.label else label_of(subset)


def language_label(tag: str) -> str:
    return "Several languages" if tag == "multilingual" else language_name(tag)


def readable(value: str) -> str:
    """An imported constant, such as `not_found`, as words. Other text is left alone."""
    if not re.fullmatch(r"[a-z]+(_[A-Za-z0-9]+)*", value):
        return value
    return _TRAINING_VALUES.get(value) or value[0].upper() + value[1:].replace("_", " ")


def recipe_in_words(recipe: Recipe | None) -> str:
    if recipe is None:
        return "No recipe is declared"
    words = _method(recipe)
    if recipe.versions:
        words += "; made with " + listed(f"{package} {version}" for package, version in recipe.versions.items())
    return words + (f"; a rerun may differ by {recipe.tolerance:f}" if recipe.tolerance else "")


def _method(recipe: Recipe) -> str:
    match recipe:
        case Bm25sRecipe() | PyseriniRecipe():
            engine = f"bm25s ({recipe.variant})" if isinstance(recipe, Bm25sRecipe) else "Pyserini"
            padding = ", no zero-score documents" if isinstance(recipe, Bm25sRecipe) and not recipe.padded else ""
            folding = ", normalized text" if recipe.normalize else ""
            return f"BM25 through {engine}, k1 {recipe.k1:g}, b {recipe.b:g}, {_tokens(recipe)}{folding}{padding}"
        case DenseRecipe():
            settings = {
                "revision {}": recipe.revision and re.sub(r"^([0-9a-f]{12})[0-9a-f]{28}$", r"\1", recipe.revision),
                "query prompt “{}”": recipe.query_prompt_name or recipe.query_prompt,
                "document prompt “{}”": recipe.document_prompt_name or recipe.document_prompt,
                "the model's own {}": _own_prompts(recipe),
                "at most {:,} tokens": recipe.max_length,
                "{} similarity": recipe.similarity or "the model's own",
                "the first {:,} dimensions": recipe.truncate_dim,
                "{} codes": recipe.quantize,
                "the first {:,} documents rescored": recipe.rescore,
                "{}": recipe.precision if recipe.precision != "float32" else None,
            }
            return ", ".join([recipe.model, *(form.format(value) for form, value in settings.items() if value)])
        case RrfRecipe():
            return f"Reciprocal rank fusion of {listed(recipe.of)}, k {recipe.k}"
    return recipe.engine


def _own_prompts(recipe: DenseRecipe) -> str | None:
    query, document = recipe.leaves_prompt_open("query"), recipe.leaves_prompt_open("document")
    if not (query or document):
        return None
    return "prompts if any" if query and document else f"{'query' if query else 'document'} prompt if any"


def _tokens(recipe: Bm25sRecipe | PyseriniRecipe) -> str:
    if isinstance(recipe, PyseriniRecipe) and not recipe.tokenizer:
        return "Lucene's analyzer for " + (recipe.analyzer or "the task's language")
    if isinstance(recipe, Bm25sRecipe) and recipe.has_unknown_tokens:
        return "with a tokenizer that the spec does not know"
    return f"{recipe.tokenizer} tokens" + (f", {recipe.stemmer} stemmer" if recipe.stemmer else "")


def shortened(name: str, most: int) -> str:
    """Cuts out the middle of a long name, because the names in one group often differ only at their end."""
    return name if len(name) <= most else f"{name[: most // 3]}…{name[len(name) - (most - most // 3 - 1) :]}"
