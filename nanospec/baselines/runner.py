"""Builds a task's candidate lists: engine, cache, self-match policy and safeguard."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.engines.base import Search
from nanospec.core.errors import UnavailableError
from nanospec.scoring.metrics import cut_at, with_safeguard, without_self_matches
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import Ties
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, Recipe
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.token_record import RECORD_FILE_OF_TOKENS, RECORDED_TABLE


def _decoded(payload: bytes) -> Ranking:
    """Each id is kept once, however many lists hold it."""
    values = json.loads(payload)
    lists = {query: list(map(sys.intern, ids)) for query, ids in values["lists"].items()}
    ties = {query: Ties(list(map(sys.intern, ids)), *rest) for query, (ids, *rest) in values["ties"].items()}
    return Ranking(**values | {"lists": lists, "ties": ties})


_RUNS: Codec[Ranking] = Codec("runs", lambda ranking: json.dumps(vars(ranking)).encode(), _decoded)
# These keys of a recipe judge a result; they do not change it.
_BOOKKEEPING = {"versions", "tolerance", "pyserini_tolerance"}


@dataclass(eq=False)
class Runner:
    """Runs recipes on one task's data, each at most once."""

    task: Task
    data: TaskData
    cached: bool
    trust_remote_code: bool

    def build(
        self, subset: Subset, sources: Sequence[Ranking] = (), *, folder: Path | None = None, engine: str | None = None
    ) -> Ranking:
        """The lists as they would be stored. A recipe's relative paths start at `folder`, by default the group's."""
        if subset.recipe is None:
            raise UnavailableError(f"`{subset.name}` has no recipe; add one to the subset")
        task, data = self.task, self.data
        depths = (task.subsets[name].depth for name in subset.sources)  # a safeguard id is not fused
        sources = [replace(each, lists=cut_at(each.lists, depth)) for each, depth in zip(sources, depths, strict=True)]
        search = self._search(subset, sources, folder)
        ranking = self._rank(engine or subset.recipe.engine, self._settled(subset, subset.recipe), search)
        if task.exclude_self_matches:
            ranking = replace(ranking, lists=cut_at(without_self_matches(ranking.lists), subset.depth))
        if subset.safeguard:
            ranking = replace(ranking, lists=with_safeguard(ranking.lists, data.positives, subset))
        return ranking

    def cut_off(self, subset: Subset) -> tuple[int, int] | None:
        """How many documents are longer than a dense model reads, and how many tokens that is."""
        from nanospec.baselines.engines.dense import encoder_for

        if not isinstance(subset.recipe, DenseRecipe):
            return None
        return encoder_for(subset.recipe, self._search(subset)).cut_off(list(self.data.corpus.values()))

    def _search(self, subset: Subset, sources: Sequence[Ranking] = (), folder: Path | None = None) -> Search:
        task, data = self.task, self.data
        return Search(
            data.corpus, data.queries, task.language, subset.depth + task.exclude_self_matches, self._cache,
            folder or task.group.folder, self.trust_remote_code, sources, task.exclude_self_matches,
        )  # fmt: skip

    def _settled(self, subset: Subset, recipe: Recipe) -> Recipe:
        if not (isinstance(recipe, Bm25sRecipe) and recipe.has_unknown_tokens):
            return recipe
        if not ((recorded := self.data.recorded_tokens) and recorded.tokenizer and subset.table == RECORDED_TABLE):
            raise UnavailableError(
                f"its tokenizer is unknown, and no {RECORD_FILE_OF_TOKENS} beside the tables settles it; "
                "run `nanospec fetch`, or name it in the recipe"
            )
        return recipe.model_copy(update={"tokenizer": recorded.tokenizer, "stemmer": recorded.stemmer})

    def _rank(self, name: str, recipe: Recipe, search: Search) -> Ranking:
        engine = import_module(f"nanospec.baselines.engines.{name}")
        rank: Callable[[], Ranking] = partial(engine.rank, recipe, search)
        if not hasattr(engine, "versions"):
            return rank()
        versions = engine.versions(recipe, search)
        settings = recipe.model_dump(exclude=_BOOKKEEPING)
        key = [self._content, name, settings, search.language, search.depth, search.trust_remote_code, versions]
        key += [search.exclude_self_matches]
        ranking, cached = self._cache.get(_RUNS, key, rank)
        return replace(ranking, versions=versions, cached=cached)

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.cached)

    @cached_property
    def _content(self) -> list[str]:
        tables = self.data.corpus, self.data.queries
        return [digest_texts(part) for table in tables for part in (table.keys(), table.values())]
