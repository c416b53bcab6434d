"""Offers a subset's candidates to a reranker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nanospec.core.errors import NanospecError, UnavailableError, UnreadableError
from nanospec.core.wording import choose_from, command_line, quoted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.metrics import Lists, cut_at, without_self_matches
from nanospec.tables.dataset import TaskData
from nanospec.validators.runs import Offered, Ranked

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
        offered = candidates_of(loaded, self.subset, self.depth, self.safeguard)
        return replace(self.reorder(loaded.data, offered.lists), candidates=offered)


def candidates_of(loaded: LoadedTask, name: str, depth: int | None = None, safeguard: bool = False) -> Offered:
    """The subset's stored lists, or else lists built from its recipe. A query with no candidate is left out."""
    task, data = loaded.task, loaded.data
    if name not in task.subsets:
        raise UnavailableError(f"{task.id} has no subset `{name}`; {choose_from(name, task.subsets)}")
    whole, built = _whole_lists(loaded, name)
    lists = cut_at(whole, (depth or task.subsets[name].depth) + (safeguard and task.subsets[name].safeguard))
    lists = without_self_matches(lists) if task.exclude_self_matches else lists
    offered = {query: list(dict.fromkeys(lists[query])) for query in data.queries if lists.get(query)}
    for query, documents in offered.items():
        if unknown := [document for document in documents if document not in data.corpus]:
            raise NanospecError(
                f"`{name}` lists {quoted(unknown[0])} for query {quoted(query)}, but "
                f"{data.name_of('corpus')} lacks it; run `{command_line('validate', task.document.path)}`"
            )
    return Offered(name, offered, built)


def _whole_lists(loaded: LoadedTask, name: str) -> tuple[Lists, bool]:
    try:
        return loaded.stored(name).stored.lists, False
    except UnavailableError as error:
        if isinstance(error, UnreadableError):
            raise
    try:
        return loaded.ranking(name).lists, True
    except UnavailableError as error:
        raise UnavailableError(f"`{name}` has no stored lists, and they cannot be built: {error}") from error
