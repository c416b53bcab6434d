"""Chooses a cut's documents from what the task's own subsets rank highest in the whole source."""

from __future__ import annotations

import contextlib
import logging
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import zip_longest
from typing import TYPE_CHECKING

from nanospec.core import progress
from nanospec.core.errors import UnavailableError
from nanospec.core.wording import choose_from
from nanospec.pipeline.built_lists import model_hashes
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.scoring.metrics import score_lists, without_documents
from nanospec.sources.cutting import Vacancies
from nanospec.spec.figures import SCORE_DECIMALS, TOP_CUTOFF, rounded
from nanospec.spec.lock import PooledSubset, WholeSource
from nanospec.spec.pools import pool_settings
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, RrfRecipe
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData

if TYPE_CHECKING:
    from nanospec.baselines.streaming import Positions

_CHUNK_DOCUMENTS = 2048
# One query may have to fill the corpus alone, but very many queries cannot each hold a list that long.
_MOST_PLACES = 20_000_000
_LEAST_DEPTH = 100

_log = logging.getLogger("nanospec")


def pooling_subsets(task: Task) -> list[str]:
    limits = task.spec.source and task.spec.source.limits
    engines = (name for name, each in task.subsets.items() if each.recipe and not isinstance(each.recipe, RrfRecipe))
    return [*engines] if not limits or limits.pool is None else limits.pool


@dataclass
class Pooler:
    """Chooses a cut's documents from the rankings of the task's subsets.

    Takes rank 1 of every query and subset, then rank 2, and so on. Nothing is loaded until it is called. Afterwards
    `whole_source` has each subset's first documents, and `last_rank` is how deep the pool went.
    """

    task: Task
    subsets: Sequence[str]
    options: RunOptions
    runs_models: bool = True
    whole_source: WholeSource | None = None
    last_rank: int = 0
    _ids: list[str] = field(default_factory=list)
    _text_hashes: array[int] = field(default_factory=lambda: array("q"))
    _rankings: dict[str, dict[str, Positions]] = field(default_factory=dict)

    def __call__(self, vacancies: Vacancies) -> list[str]:
        self._rank(vacancies)
        subsets = {
            name: PooledSubset(
                settings=pool_settings(self.task, name, model_hashes(self.task, name)),
                top={query: [self._ids[at] for at in positions[:TOP_CUTOFF]] for query, positions in own.items()},
                ndcg=0,
            )
            for name, own in self._rankings.items()
        }
        self.whole_source = WholeSource(documents=len(self._ids), subsets=subsets) if subsets else None
        lists = [self._rankings[name][query] for query in vacancies.queries for name in self.subsets]
        chosen, taken = list[str](), {*map(hash, vacancies.taken)}
        for rank, positions in enumerate(zip_longest(*lists), 1):
            self.last_rank = rank
            for at in positions:
                if at is not None and self._text_hashes[at] not in taken:
                    taken.add(self._text_hashes[at])
                    chosen.append(self._ids[at])
                    if len(chosen) == vacancies.count:
                        return chosen
        return chosen

    def ranked_near_the_end(self, margin: int) -> set[str]:
        """The documents that some list has within `margin` ranks of the pool's last."""
        ranks = slice(max(0, self.last_rank - 1 - margin), self.last_rank + margin)
        return {self._ids[at] for own in self._rankings.values() for each in own.values() for at in each[ranks]}

    def _rank(self, vacancies: Vacancies) -> None:
        from nanospec.baselines import streaming
        from nanospec.baselines.cache import Cache
        from nanospec.baselines.engines.base import Search

        task, queries, cache = self.task, vacancies.queries, self.options.cache
        most = min(vacancies.count + len(vacancies.taken), _MOST_PLACES // len(queries))
        depth, trusts = max(most, _LEAST_DEPTH) + task.exclude_self_matches, self.options.trust_remote_code
        search = Search({}, queries, task.language, depth, Cache(cache), task.group.folder, trusts, ())
        recipes = {}
        for name in self.subsets:  # all of them first, since one may take hours
            with self._with_remedy(name):
                recipes[name] = recipe = _recipe(task, name)
                if isinstance(recipe, DenseRecipe) and not self.runs_models:
                    raise UnavailableError("only BM25 was asked for. Run again without --bm25-only or --subset")
                import_module(f"nanospec.baselines.engines.{recipe.engine}").versions(recipe, search)
        for name, recipe in recipes.items():
            total = len(self._ids) or vacancies.total
            with self._with_remedy(name), progress.step(f"Pooling with {name}", total) as advance:
                chunks = self._chunks(vacancies, advance)
                if isinstance(recipe, DenseRecipe):
                    work = f"pooling with `{name}` embeds all {total:,} documents of the source"
                    resumes = ", and goes on where it was stopped" * cache
                    _log.warning("%s: %s%s; %s", task.id, work, resumes, self._how_to_leave_out(name))
                    ranked = streaming.rank_by_embeddings(recipe, search, chunks, cache)
                else:
                    ranked = streaming.rank_by_bm25(recipe, search, chunks)
            self._rankings[name] = {
                query: own[[self._ids[at] != query for at in own]] if task.exclude_self_matches else own
                for query, own in zip(queries, ranked, strict=True)
            }

    def _chunks(self, vacancies: Vacancies, advance: progress.Advance) -> Iterator[list[str]]:
        """The first text of each id, noted by its place in the stream. Pairs repeat a document in many rows."""
        self._ids, self._text_hashes = [], array("q")
        chunk, seen = [], set()
        for identifier, text, _, _ in vacancies.documents():
            if identifier not in seen and (stripped := text.strip()):
                seen.add(identifier)
                self._ids.append(identifier)
                self._text_hashes.append(hash(stripped))
                chunk.append(text)
                if len(chunk) == _CHUNK_DOCUMENTS:
                    yield chunk
                    advance(len(chunk))
                    chunk = []
        yield from [chunk] if chunk else ()

    @contextlib.contextmanager
    def _with_remedy(self, name: str) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            cause = f"`{name}` cannot pool the documents of {self.task.id}: {error}"
            raise UnavailableError(f"{cause}; {self._how_to_leave_out(name)}") from error

    def _how_to_leave_out(self, name: str) -> str:
        others = [each for each in self.subsets if each != name]
        option = f"pool: [{', '.join(others)}]" if others else "fill: sample"
        flags = f", or give `new` {' '.join(f'--pool {each}' for each in others)}" if others else ""
        return f"to leave it out, set `cut: {{{option}}}` in the `source`{flags}"


def _recipe(task: Task, name: str) -> Bm25sRecipe | PyseriniRecipe | DenseRecipe:
    if name not in task.subsets:
        raise UnavailableError(f"the task has no such subset; {choose_from(name, task.subsets)}")
    recipe = task.subsets[name].recipe
    if not isinstance(recipe, Bm25sRecipe | PyseriniRecipe | DenseRecipe):
        raise UnavailableError("it has no BM25 or dense recipe")
    if isinstance(recipe, Bm25sRecipe) and recipe.has_unknown_tokens:
        raise UnavailableError("its tokenizer is unknown")
    return recipe


def scored(whole: WholeSource, task: Task, data: TaskData) -> WholeSource:
    """Adds the nDCG@10 of the stored top documents under the task's labels, so that a correction runs no engine."""

    def ndcg(top: Mapping[str, list[str]]) -> float:
        lists = without_documents(top, task.dropped_documents)
        return float(rounded(score_lists(lists, data.positives).mean("ndcg@10"), SCORE_DECIMALS))

    return whole.but(subsets={name: each.but(ndcg=ndcg(each.top)) for name, each in whole.subsets.items()})
