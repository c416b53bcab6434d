"""Chooses a cut's documents from what the task's own subsets rank highest in the whole source."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from nanospec.core import progress
from nanospec.core.errors import UnavailableError
from nanospec.core.wording import choose_from
from nanospec.sources.cutting import Pool
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.tasks import Task
from nanospec.tables.rows import TextRow

if TYPE_CHECKING:
    from nanospec.baselines.streaming import Positions

_CHUNK_DOCUMENTS = 2048
# One query may have to fill the corpus alone, but very many queries cannot each hold a list that long.
_MOST_PLACES = 20_000_000
_LEAST_DEPTH = 100

_log = logging.getLogger("nanospec")


def pooling(task: Task, subsets: Sequence[str], *, cache: bool, trust_remote_code: bool) -> Pool:
    """Rank 1 of every query and subset, then rank 2, and so on. Nothing is loaded until the pool is asked."""

    def pool(queries: Mapping[str, str], documents: Callable[[], Iterable[TextRow]], most: int) -> list[str]:
        from nanospec.baselines import streaming
        from nanospec.baselines.cache import Cache
        from nanospec.baselines.engines.base import Search

        depth = min(most, max(_LEAST_DEPTH, _MOST_PLACES // len(queries))) + task.exclude_self_matches
        search = Search({}, queries, task.language, depth, Cache(cache), task.group.folder, trust_remote_code, ())
        recipes = {}
        for name in subsets:  # all of them first, since one may take hours
            with _with_remedy(task, name, subsets):
                recipes[name] = recipe = _recipe(task, name)
                import_module(f"nanospec.baselines.engines.{recipe.engine}").versions(recipe, search)
        ids = list(dict.fromkeys(row.id for row in documents() if row.text.strip()))
        rankings = []
        for name, recipe in recipes.items():
            with _with_remedy(task, name, subsets), progress.step(f"Pooling with {name}", len(ids)) as advance:
                chunks = _chunks(documents(), ids, advance)
                if isinstance(recipe, DenseRecipe):
                    work = f"pooling with `{name}` embeds all {len(ids):,} documents of the source"
                    resumes = ", and goes on where it was stopped" * cache
                    _log.warning("%s: %s%s; %s", task.id, work, resumes, _how_to_leave_out(name, subsets))
                    rankings.append(streaming.rank_by_embeddings(recipe, search, chunks, cache))
                else:
                    rankings.append(streaming.rank_by_bm25(recipe, search, chunks))

        def named(query: str, positions: Positions) -> Iterator[str]:
            return (ids[at] for at in positions if not (task.exclude_self_matches and ids[at] == query))

        return _in_turn([named(query, own[at]) for at, query in enumerate(queries) for own in rankings], most)

    return pool


def _recipe(task: Task, name: str) -> Bm25sRecipe | PyseriniRecipe | DenseRecipe:
    if name not in task.subsets:
        raise UnavailableError(f"the task has no such subset; {choose_from(name, task.subsets)}")
    recipe = task.subsets[name].recipe
    if not isinstance(recipe, Bm25sRecipe | PyseriniRecipe | DenseRecipe):
        raise UnavailableError("it has no BM25 or dense recipe")
    if isinstance(recipe, Bm25sRecipe) and recipe.has_unknown_tokens:
        raise UnavailableError("its tokenizer is unknown")
    return recipe


@contextlib.contextmanager
def _with_remedy(task: Task, name: str, subsets: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except UnavailableError as error:
        cause = f"`{name}` cannot pool the documents of {task.id}: {error}"
        raise UnavailableError(f"{cause}; {_how_to_leave_out(name, subsets)}") from error


def _how_to_leave_out(name: str, subsets: Sequence[str]) -> str:
    others = ", ".join(each for each in subsets if each != name)
    option = f"pool: [{others}]" if others else "fill: sample"
    return f"to leave it out, set `cut: {{{option}}}` in the `source`"


def _chunks(documents: Iterable[TextRow], ids: Sequence[str], advance: progress.Advance) -> Iterator[list[str]]:
    """The first text of each of `ids`, which are in the stream's order. Pairs repeat a document in many rows."""
    chunk, taken = [], 0
    for row in documents:
        if taken < len(ids) and row.id == ids[taken] and row.text.strip():
            chunk.append(row.text)
            taken += 1
            if len(chunk) == _CHUNK_DOCUMENTS or taken == len(ids):
                yield chunk
                advance(len(chunk))
                chunk = []


def _in_turn(lists: Sequence[Iterable[str]], most: int) -> list[str]:
    merged: dict[str, None] = {}
    for document in filter(None, chain.from_iterable(zip_longest(*lists))):
        merged[document] = None
        if len(merged) == most:
            break
    return list(merged)
