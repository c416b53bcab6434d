"""Builds a task's candidate lists: engine, cache, self-match policy and safeguard."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.engines.base import Search
from nanospec.core.errors import UnavailableError
from nanospec.scoring.metrics import Positives, cut_at, without_self_matches
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import Recipe
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.dataset import TaskData

_RUNS: Codec[Ranking] = Codec(
    "runs", lambda ranking: json.dumps(vars(ranking)).encode(), lambda payload: Ranking(**json.loads(payload))
)
# These keys of a recipe judge a result; they do not change it.
_BOOKKEEPING = {"versions", "tolerance", "pyserini_tolerance"}


@dataclass(eq=False)
class Runner:
    """Runs recipes on one task's data, each at most once."""

    task: Task
    data: TaskData
    cached: bool
    trust_remote_code: bool

    def build(self, subset: Subset, sources: Sequence[Ranking] = (), folder: Path | None = None) -> Ranking:
        """The lists as they would be stored. A recipe's relative paths start at `folder`, by default the group's."""
        if subset.recipe is None:
            raise UnavailableError(f"`{subset.name}` has no recipe; add one to the subset")
        task, data = self.task, self.data
        search = Search(
            data.corpus, data.queries, task.language, subset.depth + task.exclude_self_matches, self._cache,
            folder or task.group.folder, self.trust_remote_code, sources,
        )  # fmt: skip
        ranking = self._rank(subset.recipe, search)
        if task.exclude_self_matches:
            ranking = replace(ranking, lists=cut_at(without_self_matches(ranking.lists), subset.depth), ties={})
        if subset.safeguard:
            ranking = replace(ranking, lists=with_safeguard(ranking.lists, data.positives, subset))
        return ranking

    def _rank(self, recipe: Recipe, search: Search) -> Ranking:
        engine = import_module(f"nanospec.baselines.engines.{recipe.engine}")
        rank: Callable[[], Ranking] = partial(engine.rank, recipe, search)
        if not hasattr(engine, "versions"):
            return rank()
        versions = engine.versions(recipe, search)
        settings = recipe.model_dump(exclude=_BOOKKEEPING)
        key = [self._content, settings, search.language, search.depth, search.trust_remote_code, versions]
        ranking, cached = self._cache.get(_RUNS, key, rank)
        return replace(ranking, versions=versions, cached=cached)

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.cached)

    @cached_property
    def _content(self) -> list[str]:
        tables = self.data.corpus, self.data.queries
        return [digest_texts(part) for table in tables for part in (table.keys(), table.values())]


def with_safeguard(lists: dict[str, list[str]], positives: Positives, subset: Subset) -> dict[str, list[str]]:
    """Append a positive to each full list that has none. In a shorter list it would land where it is scored."""

    def draw(query: str) -> str:
        def lot(document: str) -> bytes:
            return hashlib.sha256(json.dumps([subset.safeguard_seed, query, document]).encode()).digest()

        return min(positives[query], key=lot)

    return {
        query: [*documents, draw(query)]
        if len(documents) == subset.depth and positives.get(query) and set(documents).isdisjoint(positives[query])
        else documents
        for query, documents in lists.items()
    }
