"""Offers a subset's candidates to a reranker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nanospec.baselines.runner import Runner, RunOptions
from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.scoring.metrics import cut_at, without_self_matches
from nanospec.spec.config import config_for
from nanospec.spec.tasks import Subset, Task
from nanospec.spec.yaml.parsing import choose_from
from nanospec.systems.task import Offered, Ranked
from nanospec.tables.dataset import TaskData, load_stored_lists
from nanospec.validators.repeats import quoted

Reorder = Callable[[TaskData, Mapping[str, list[str]]], Ranked]


@dataclass(frozen=True)
class Reranker:
    reorder: Reorder
    subset: str
    depth: int | None
    safeguard: bool
    options: RunOptions

    def check(self, tasks: list[Task]) -> None:
        """Refuses a set-up that cannot be meant, before any model is loaded."""
        subsets = [task.subsets[self.subset] for task in tasks if self.subset in task.subsets]
        if not subsets:
            known = dict.fromkeys(name for task in tasks for name in task.subsets)
            remedy = choose_from(self.subset, known)
            raise NanospecError(f"none of the selected tasks has a subset `{self.subset}`; {remedy}")
        for subset in subsets:
            if self.safeguard and not subset.safeguard:
                raise NanospecError(f"`{self.subset}` has no safeguard ids to offer; leave out --safeguard")
            if self.depth and self.depth > subset.depth:
                raise NanospecError(f"`{self.subset}` has depth {subset.depth}; give at most that as --depth")
            if self.safeguard and self.depth and self.depth < subset.depth:
                raise NanospecError(
                    f"the safeguard ids of `{self.subset}` belong to its whole depth, {subset.depth}; "
                    "leave out --depth or --safeguard"
                )

    def __call__(self, task: Task, data: TaskData) -> Ranked:
        if self.subset not in task.subsets:
            raise UnavailableError(f"the task has no subset `{self.subset}`; declare one")
        subset = task.subsets[self.subset]
        whole = self._whole_lists(task, data, subset)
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

    def _whole_lists(self, task: Task, data: TaskData, subset: Subset) -> Offered:
        try:
            return Offered(load_stored_lists(data.root, subset.table, task.name).lists, "stored")
        except UnavailableError:
            runner = Runner(data, task.group.folder, self.options)
        try:
            return Offered(runner.build(config_for(task, subset.name, runner.folder)).lists, "built")
        except UnavailableError as error:
            raise UnavailableError(f"`{subset.name}` has no stored lists, and they cannot be built: {error}") from error
