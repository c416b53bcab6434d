"""The recipes that nanospec chooses: those of a new group, and those of a task in another language than its group."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Container
from pathlib import Path

from nanospec.core.errors import UnavailableError
from nanospec.spec.config import is_folder_name
from nanospec.spec.models import SubsetSpec
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tasks import DEFAULT_DEPTH, Group, Task
from nanospec.spec.tokenization import default_tokenizer, tokens_for
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.locate import find_table

BM25, DENSE, HYBRID = "bm25", "dense", "reranking_hybrid"
_HYBRID_DEPTH = 100
_log = logging.getLogger("nanospec")


def _at_hand(tokenizer: str, stemmer: str | None) -> tuple[str, str | None]:
    """The publisher's PyStemmer lacks a few stemmers of later releases."""
    from nanospec.baselines.tokenizers import has_stemmer
    from nanospec.baselines.versions import installed_version

    if stemmer and installed_version("pystemmer") and not has_stemmer(stemmer):
        _log.warning("PyStemmer %s has no %s stemmer, so none is used", installed_version("pystemmer"), stemmer)
        return tokenizer, None
    return tokenizer, stemmer


def default_subsets(language: str, dense: DenseRecipe | None) -> dict[str, SubsetSpec]:
    tokenizer, stemmer = _at_hand(*default_tokenizer(language))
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


def with_tokens(recipe: Bm25sRecipe | PyseriniRecipe, tokens: tuple[str, str | None]) -> Recipe:
    tokenizer, stemmer = _at_hand(*tokens)
    if (tokenizer, stemmer) == (recipe.tokenizer, recipe.stemmer):
        return recipe
    return recipe.model_copy(update={"tokenizer": tokenizer, "stemmer": stemmer, "versions": {}})


def language_changes(task: Task, names: Container[str]) -> dict[KeyPath, object]:
    """Gives the task its own language's tokens, in those of these subsets that have neither scores nor lists."""
    changes: dict[KeyPath, object] = {}
    for name, recipe in task.inherited_tokens.items():
        tokens = tokens_for(task.language, (str(recipe.tokenizer), recipe.stemmer), task.group.spec.language)
        root, table = task.group.local_folder, task.subsets[name].table
        is_settled = task.scores(name) or (root and not task.spec.source and find_table(root, table, task.name))
        if tokens and name in names and not is_settled and (fitted := with_tokens(recipe, tokens)) != recipe:
            changes["subsets", name, "recipe"] = plain_values(fitted)
    return changes


def model_pins(owner: Task | Group, names: Container[str]) -> dict[KeyPath, object]:
    """The current commit of each unpinned Hub model in a spec's own recipes. Unreachable models are skipped."""
    changes: dict[KeyPath, object] = {}
    for name, subset in owner.spec.subsets.items():
        recipe = subset.recipe
        if name in names and isinstance(recipe, DenseRecipe) and not (recipe.revision or is_folder_name(recipe.model)):
            from nanospec.baselines.models import find_model

            with contextlib.suppress(UnavailableError):
                changes["subsets", name, "recipe", "revision"] = find_model(recipe.model, None, Path()).identity
    return changes
