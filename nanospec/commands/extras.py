"""`extras`: the optional dependencies that some specs need."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.baselines.tokenizers import tokenizer_named
from nanospec.core.files import Paths
from nanospec.spec.loader import load_specs
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.tasks import Task
from nanospec.spec.tokenization import TOKENIZERS, default_tokenizer, tokens_for

_BM25S_AND_ITS_CROSSCHECK = ("bm25s", "pyserini")


def extras(paths: Paths = "specs", *, bm25_only: bool = False) -> list[str]:
    """The sorted names of the extras that are needed to build and check these specs. None need be installed.

    A spec that cannot be loaded is skipped, so that CI goes on to `check`, which reports it.
    """
    needed = {extra for task in load_specs(paths, skeletons=True).tasks for extra in _extras_of(task)}
    return sorted(needed - {"dense"} if bm25_only else needed)


def _extras_of(task: Task) -> Iterator[str]:
    if not task.subsets:  # it will get BM25 for its language
        yield from _BM25S_AND_ITS_CROSSCHECK
        yield from _extras_of_tokens(*default_tokenizer(task.language))
    for name, subset in task.subsets.items():
        recipe = subset.recipe
        if isinstance(recipe, DenseRecipe):
            yield "dense"
        elif isinstance(recipe, Bm25sRecipe | PyseriniRecipe):
            yield from _BM25S_AND_ITS_CROSSCHECK if isinstance(recipe, Bm25sRecipe) else ["pyserini"]
            tokens = recipe.tokenizer or "", recipe.stemmer
            if name in task.inherited_tokens and not task.scores(name):  # it will get its own language's tokens
                tokens = tokens_for(task.language, tokens, task.group.spec.language) or tokens
            yield from _extras_of_tokens(*tokens)


def _extras_of_tokens(tokenizer: str, stemmer: str | None) -> Iterator[str]:
    if tokenizer in TOKENIZERS and (known := tokenizer_named(tokenizer)).module:
        yield known.extra
    if stemmer:
        yield "bm25s"
