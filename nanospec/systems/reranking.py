"""Offers a subset's candidates to a reranker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nanospec.benchmark.catalogue import Catalogue
from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import NanospecError, UnavailableError, UnreadableError
from nanospec.core.wording import quoted
from nanospec.scoring.metrics import cut_at, without_self_matches
from nanospec.systems.one_task import Offered, Ranked
from nanospec.tables.dataset import TaskData

Reorder = Callable[[TaskData, Mapping[str, list[str]]], Ranked]


@dataclass(frozen=True)
class Reranker:
    reorder: Reorder
    subset: str
    depth: int | None
    safeguard: bool

    def check(self, catalogue: Catalogue) -> None:
        """Refuses a set-up that cannot be meant, before any model is loaded."""
        catalogue.require_subset(self.subset)
        for subset in (task.subsets[self.subset] for task in catalogue.tasks if self.subset in task.subsets):
            if self.safeguard and not subset.safeguard:
                raise NanospecError(f"`{self.subset}` has no safeguard ids to offer; leave out --safeguard")
            if self.depth and self.depth > subset.depth:
                raise NanospecError(f"`{self.subset}` has depth {subset.depth}; give at most that as --depth")
            if self.safeguard and self.depth and self.depth < subset.depth:
                raise NanospecError(
                    f"the safeguard ids of `{self.subset}` belong to its whole depth, {subset.depth}; "
                    "leave out --depth or --safeguard"
                )

    def __call__(self, loaded: LoadedTask) -> Ranked:
        task, data = loaded.task, loaded.data
        if self.subset not in task.subsets:
            raise UnavailableError(f"the task has no subset `{self.subset}`; declare one")
        subset = task.subsets[self.subset]
        whole = self._whole_lists(loaded)
        lists = cut_at(whole.lists, (self.depth or subset.depth) + self.safeguard)
        lists = without_self_matches(lists) if task.exclude_self_matches else lists
        offered = {query: list(dict.fromkeys(lists[query])) for query in data.queries if lists.get(query)}
        for query, documents in offered.items():
            if unknown := [document for document in documents if document not in data.corpus]:
                raise NanospecError(
                    f"`{self.subset}` lists {quoted(unknown[0])} for query {quoted(query)}, but "
                    f"{data.name_of('corpus')} lacks it; run `nanospec validate {task.document.path}`"
                )
        return replace(self.reorder(data, offered), candidates=replace(whole, lists=offered))

    def _whole_lists(self, loaded: LoadedTask) -> Offered:
        try:
            return Offered(loaded.stored(self.subset).stored.lists, "stored")
        except UnavailableError as error:
            if isinstance(error, UnreadableError):
                raise
        try:
            return Offered(loaded.ranking(self.subset).lists, "built")
        except UnavailableError as error:
            raise UnavailableError(f"`{self.subset}` has no stored lists, and they cannot be built: {error}") from error
