"""Builds a task's candidate lists: engine, cache, self-match policy and safeguard."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.engines import ENGINES, recipe_faults
from nanospec.baselines.engines.base import Ranking, Search
from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.scoring.metrics import Positives, cut_at, without_self_matches
from nanospec.spec.config import EvaluationConfig
from nanospec.spec.recipes import Recipe
from nanospec.spec.tasks import Subset, resolve_subsets
from nanospec.tables.dataset import TaskData, load_stored_lists

_RUNS: Codec[Ranking] = Codec(
    "runs", lambda ranking: json.dumps(vars(ranking)).encode(), lambda payload: Ranking(**json.loads(payload))
)
# These keys of a recipe judge a result; they do not change it.
_BOOKKEEPING = {"versions", "tolerance", "pyserini_tolerance"}


@dataclass(frozen=True)
class RunOptions:
    """What the user decides, and a spec cannot. `fuse_stored` builds hybrids from stored lists, not fresh ones."""

    cache: bool = True
    trust_remote_code: bool = False
    fuse_stored: bool = False
    brief: bool = False  # the job has few tasks, so a quick start counts for more than a high top speed


@dataclass(eq=False)
class Runner:
    """Runs recipes on one task's data, each at most once. Relative paths in recipes start at `folder`."""

    data: TaskData
    folder: Path = field(default_factory=Path)
    options: RunOptions = field(default_factory=RunOptions)

    def build(self, config: EvaluationConfig) -> Ranking:
        """The lists of a config's subset, as they would be stored. Raises UnavailableError if they cannot be made."""
        subsets = resolve_subsets(config.subsets)
        subset = _named(subsets, config.subset)
        ranking = self._candidates(config, subsets, subset, ())
        if subset.safeguard:
            return replace(ranking, lists=with_safeguard(ranking.lists, self.data.positives, subset))
        return ranking

    def _candidates(
        self, config: EvaluationConfig, subsets: Mapping[str, Subset], subset: Subset, fusing: tuple[str, ...]
    ) -> Ranking:
        def source(name: str) -> Ranking:
            other = _named(subsets, name)
            if name in (*fusing, subset.name):
                raise NanospecError(f"the subset `{name}` is fused from itself; fuse other subsets")
            if self.options.fuse_stored:
                stored = load_stored_lists(self.data.root, other.table, config.task).lists
                return Ranking(cut_at(stored, other.depth))
            try:
                return self._candidates(config, subsets, other, (*fusing, subset.name))
            except UnavailableError as error:
                raise UnavailableError(
                    f"it needs `{name}` (or, with --fuse-stored, its stored lists): {error}"
                ) from error

        if subset.recipe is None:
            raise UnavailableError(f"`{subset.name}` has no recipe; add one to the subset")
        depth = subset.depth + config.exclude_self_matches
        search = Search(
            self.data.corpus, self.data.queries, config.language, depth, self._cache, self.folder,
            self.options.trust_remote_code, source, self.options.brief,
        )  # fmt: skip
        ranking = self._rank(subset.recipe, search)
        if not config.exclude_self_matches:
            return ranking
        return replace(ranking, lists=cut_at(without_self_matches(ranking.lists), subset.depth), ties={})

    def _rank(self, recipe: Recipe, search: Search) -> Ranking:
        for _, message, remedy in recipe_faults(recipe, search.language):
            raise UnavailableError(f"{message}; {remedy}")
        engine = ENGINES[recipe.engine]
        if engine.versions is None:
            return engine.rank(recipe, search)
        versions = engine.versions(recipe, search)
        settings = recipe.model_dump(exclude=_BOOKKEEPING)
        key = [self._content, settings, search.language, search.depth, search.trust_remote_code, versions]
        ranking, cached = self._cache.get(_RUNS, key, lambda: engine.rank(recipe, search))
        return replace(ranking, versions=versions, cached=cached)

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.options.cache)

    @cached_property
    def _content(self) -> list[str]:
        tables = self.data.corpus, self.data.queries
        return [digest_texts(part) for table in tables for part in (table.keys(), table.values())]


def _named(subsets: Mapping[str, Subset], name: str) -> Subset:
    if name not in subsets:
        raise NanospecError(f"no subset is named `{name}`; declare it under `subsets`")
    return subsets[name]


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
