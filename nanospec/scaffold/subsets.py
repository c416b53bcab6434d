"""The candidate subsets of a new group, and what a task that joins a group must override."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from nanospec.baselines.models import find_model
from nanospec.baselines.tokenizers import has_stemmer
from nanospec.baselines.versions import installed_version
from nanospec.core.errors import NanospecError
from nanospec.core.languages import primary_language
from nanospec.spec.config import is_folder_name
from nanospec.spec.models import SubsetSpec
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tasks import DEFAULT_DEPTH, Group
from nanospec.spec.tokenization import default_tokenizer

BM25, DENSE, HYBRID = "bm25", "dense", "reranking_hybrid"
_HYBRID_DEPTH = 100
_log = logging.getLogger("nanospec")


def dense_recipe(model: str, prompts: Mapping[str, str | None], folder: Path) -> DenseRecipe:
    """A Hub model is pinned to today's commit. A folder is respelled to start at the group's."""
    found = find_model(model, None, Path())
    if is_folder_name(model) and not Path(model).is_absolute():
        relative = Path(os.path.relpath(found.name, folder.resolve())).as_posix()
        model = relative if is_folder_name(relative) else f"./{relative}"
    revision = None if found.local else found.identity
    return DenseRecipe.model_validate({"engine": "dense", "model": model, "revision": revision, **prompts})


def _tokenizer_for(language: str) -> tuple[str, str | None]:
    """The publisher's PyStemmer lacks a few stemmers of later releases."""
    tokenizer, stemmer = default_tokenizer(language)
    if stemmer and installed_version("pystemmer") and not has_stemmer(stemmer):
        _log.warning("PyStemmer %s has no %s stemmer, so none is used", installed_version("pystemmer"), stemmer)
        return tokenizer, None
    return tokenizer, stemmer


def default_subsets(language: str, dense: DenseRecipe | None) -> dict[str, SubsetSpec]:
    tokenizer, stemmer = _tokenizer_for(language)
    # Robertson's IDF is zero for a term in half the documents, which small corpora have many of. Lucene's never is.
    # Padding would hand positives to queries that match nothing, since a cut corpus often has them first.
    bm25 = Bm25sRecipe(
        engine="bm25s",
        variant="lucene",
        k1=1.5,
        b=0.75,
        tokenizer=tokenizer,
        stemmer=stemmer,
        padded=False,
        ties="corpus",
    )
    subsets = {BM25: SubsetSpec(depth=DEFAULT_DEPTH, recipe=bm25)}
    if dense:
        fusion = RrfRecipe(engine="rrf", of=[BM25, DENSE], k=100)
        subsets[DENSE] = SubsetSpec(depth=DEFAULT_DEPTH, recipe=dense)
        subsets[HYBRID] = SubsetSpec(depth=_HYBRID_DEPTH, safeguard=True, recipe=fusion)
    return subsets


def task_subsets(group: Group, language: str, dense: DenseRecipe | None) -> dict[str, SubsetSpec]:
    """The subsets that the group lacks, and its recipes refitted to a task in another language."""
    shared, own = group.spec.subsets, {}
    if dense and DENSE in shared:
        _refuse_other_model(group, dense)
    if dense or not shared:
        own = {name: subset for name, subset in default_subsets(language, dense).items() if name not in shared}
    if primary_language(language) != primary_language(group.spec.language):
        for name, subset in shared.items():
            if subset.recipe and (recipe := _for_language(subset.recipe, language)) != subset.recipe:
                own[name] = SubsetSpec(recipe=recipe)
    return own


def _refuse_other_model(group: Group, asked: DenseRecipe) -> None:
    declared = group.spec.subsets[DENSE].recipe
    settings = asked.model_dump(include={"model", "query_prompt_name", "query_prompt", "document_prompt"})
    if any(value not in (None, getattr(declared, key, None)) for key, value in settings.items()):
        raise NanospecError(
            f"{group.document.locate('subsets', DENSE, key=True)}: the group's `dense` subset has another model or "
            "prompt, and its tasks must compare. Leave out --model to build it as declared"
        )


def _for_language(recipe: Recipe, language: str) -> Recipe:
    if isinstance(recipe, Bm25sRecipe | PyseriniRecipe) and recipe.tokenizer:
        tokenizer, stemmer = _tokenizer_for(language)
        if (tokenizer, stemmer) != (recipe.tokenizer, recipe.stemmer):
            return recipe.model_copy(update={"tokenizer": tokenizer, "stemmer": stemmer, "versions": {}})
    elif isinstance(recipe, PyseriniRecipe):
        return recipe.model_copy(update={"analyzer": None})
    return recipe


def with_versions(subset: SubsetSpec, recipe: Recipe | None, versions: Mapping[str, str]) -> SubsetSpec:
    """A fusion has no versions of its own, and a pinned model's is its `revision`."""
    if recipe is None or isinstance(recipe, RrfRecipe):
        return subset
    pinned = getattr(recipe, "revision", None)
    recorded = {package: version for package, version in versions.items() if version != pinned}
    return subset.model_copy(update={"recipe": recipe.model_copy(update={"versions": recorded})})
