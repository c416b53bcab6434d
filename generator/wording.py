"""Readable names for what specs write tersely: subsets, languages, recipes and training values."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tasks import Subset

_LABELS = {"bm25": "BM25", "dense": "Dense", "reranking_hybrid": "Hybrid"}
# Kept here, not in a locale library, so that a page's bytes do not move with a release of CLDR.
_LANGUAGES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """am:Amharic ar:Arabic as:Assamese bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek
        en:English es:Spanish et:Estonian fa:Persian fi:Finnish fr:French gu:Gujarati he:Hebrew hi:Hindi hr:Croatian
        hu:Hungarian id:Indonesian it:Italian ja:Japanese km:Khmer kn:Kannada ko:Korean lt:Lithuanian lv:Latvian
        ml:Malayalam mr:Marathi ms:Malay nl:Dutch no:Norwegian or:Odia pa:Punjabi pl:Polish pt:Portuguese ro:Romanian
        ru:Russian sk:Slovak sl:Slovenian sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu th:Thai tr:Turkish
        uk:Ukrainian ur:Urdu vi:Vietnamese yo:Yoruba zh:Chinese""",
    )
)
_TRAINING_VALUES = {
    "single_positive_question_document_focus": "Single positives: train on question–document pairs",
    "multi_positive_objective": "Use an objective that takes several positives for a query",
}


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    *rest, last = [*names] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def label_of(subset: Subset) -> str:
    return subset.label or _LABELS.get(subset.name, subset.name)


def heading_of(subset: Subset) -> str:
    return "Reranking Hybrid" if subset.name == "reranking_hybrid" and not subset.label else label_of(subset)


def language_name(tag: str) -> str:
    """`Korean (ko)`; a tag with no name here stays as it is."""
    name = _LANGUAGES.get(tag.partition("-")[0])
    return f"{name} ({tag})" if name else "Multilingual" if tag == "multilingual" else tag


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
            return f"BM25 through {engine}, k1 {recipe.k1:g}, b {recipe.b:g}, {_tokens(recipe)}{padding}"
        case DenseRecipe():
            settings = {
                "revision {}": recipe.revision and re.sub(r"^([0-9a-f]{12})[0-9a-f]{28}$", r"\1", recipe.revision),
                "query prompt “{}”": recipe.query_prompt_name or recipe.query_prompt,
                "document prompt “{}”": recipe.document_prompt_name or recipe.document_prompt,
                "at most {:,} tokens": recipe.max_length,
                "{} similarity": recipe.similarity,
                "{}": recipe.precision if recipe.precision != "float32" else None,
            }
            return ", ".join([recipe.model, *(form.format(value) for form, value in settings.items() if value)])
        case RrfRecipe():
            return f"Reciprocal rank fusion of {listed(recipe.of)}, k {recipe.k}"
    return recipe.engine


def _tokens(recipe: Bm25sRecipe | PyseriniRecipe) -> str:
    if isinstance(recipe, PyseriniRecipe) and not recipe.tokenizer:
        return "Lucene's analyzer for " + (recipe.analyzer or "the task's language")
    return f"{recipe.tokenizer} tokens" + (f", {recipe.stemmer} stemmer" if recipe.stemmer else "")
