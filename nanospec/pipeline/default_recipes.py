"""The recipes that nanospec chooses: those of a new group, and those of a task in another language than its group."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Container, Iterable, Mapping

from nanospec.baselines.tokenizers import has_stemmer
from nanospec.baselines.versions import installed_version
from nanospec.core.errors import UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.config import is_folder_name
from nanospec.spec.models import GroupSpec, SubsetSpec
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.tasks import DEFAULT_DEPTH, Task
from nanospec.spec.tokenization import default_tokenizer, tokens_for
from nanospec.spec.yaml.document import Document, KeyPath
from nanospec.spec.yaml.editing import Edit, edit_spec
from nanospec.spec.yaml.parsing import parse_or_raise
from nanospec.spec.yaml.writer import plain_values

BM25, DENSE, HYBRID = "bm25", "dense", "reranking_hybrid"
_HYBRID_DEPTH = 100
_log = logging.getLogger("nanospec")


def _at_hand(tokenizer: str, stemmer: str | None) -> tuple[str, str | None]:
    """The publisher's PyStemmer lacks a few stemmers of later releases."""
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


def with_versions(subset: SubsetSpec, recipe: Recipe | None, versions: Mapping[str, str]) -> SubsetSpec:
    """A fusion has no versions of its own, and a pinned model's is its `revision`."""
    if recipe is None or isinstance(recipe, RrfRecipe):
        return subset
    pinned = getattr(recipe, "revision", None)
    recorded = {package: version for package, version in versions.items() if version != pinned}
    return subset.model_copy(update={"recipe": recipe.model_copy(update={"versions": recorded})})


def with_tokens(recipe: Bm25sRecipe | PyseriniRecipe, tokens: tuple[str, str | None]) -> Recipe:
    tokenizer, stemmer = _at_hand(*tokens)
    if (tokenizer, stemmer) == (recipe.tokenizer, recipe.stemmer):
        return recipe
    return recipe.model_copy(update={"tokenizer": tokenizer, "stemmer": stemmer, "versions": {}})


def fit_to_language(task: Task, names: Container[str]) -> list[str]:
    """Give the task its own language's tokens, in those of these subsets that have no scores. Names those changed."""
    own = dict(task.spec.subsets)
    for name, recipe in task.inherited_tokens.items():
        tokens = tokens_for(task.language, (str(recipe.tokenizer), recipe.stemmer), task.group.spec.language)
        if tokens and name in names and not task.scores(name) and (fitted := with_tokens(recipe, tokens)) != recipe:
            own[name] = own.get(name, SubsetSpec()).model_copy(update={"recipe": fitted})
    changed = [name for name, subset in own.items() if subset != task.spec.subsets.get(name)]
    task.become(task.spec.model_copy(update={"subsets": own}))
    return changed


def subset_changes(loaded: LoadedTask, names: Iterable[str]) -> dict[KeyPath, object]:
    """Writes these of the task's own subsets into its spec, with the versions that made their lists."""
    changes: dict[KeyPath, object] = {}
    for name in names:
        subset = loaded.task.spec.subsets[name]
        with contextlib.suppress(UnavailableError):
            subset = with_versions(subset, subset.recipe, loaded.ranking(name).versions)
        changes["subsets", name] = plain_values(subset)
    return changes


def pin_models(loaded: LoadedTask, built: Iterable[str]) -> tuple[dict[KeyPath, object], Edit]:
    """Pins each Hub model that built these lists, where its recipe stands: the task's changes, and the group's edit."""
    task, group = loaded.task, loaded.task.group
    own: dict[KeyPath, object] = {}
    shared: dict[KeyPath, object] = {}
    for name in built:
        recipe = task.subsets[name].recipe
        if isinstance(recipe, DenseRecipe) and not (recipe.revision or is_folder_name(recipe.model)):
            changes = own if task.spec.subsets.get(name, SubsetSpec()).recipe else shared
            changes["subsets", name, "recipe", "revision"] = loaded.ranking(name).versions["model"]
    edit = edit_spec(group.document, shared) if shared else Edit(group.document.path, "", "")
    if edit.changed:
        document = Document(edit.path, edit.new)
        group.become(parse_or_raise(document, GroupSpec), document)
    return own, edit
