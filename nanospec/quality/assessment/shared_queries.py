"""Which tasks of a group have the same queries, by their text."""

from __future__ import annotations

from nanospec.core.errors import UnavailableError
from nanospec.pipeline.catalogue import Catalogue
from nanospec.quality.leakage.normalising import normalised
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData


class SharedQueries:
    """Keeps the queries of every task that it has read, and none of their documents."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._queries: dict[Task, set[str] | None] = {}

    def of(self, task: Task, data: TaskData) -> tuple[dict[str, int], list[str]]:
        """How many of the task's queries each other task has, and the tasks whose queries are not at hand."""
        own = _forms(data)
        self._queries[task] = set(own)
        others = {other.id: self._read(other) for other in task.group.tasks if other.id != task.id}
        counts = {other: sum(form in forms for form in own) for other, forms in others.items() if forms is not None}
        return counts, [other for other in others if other not in counts]

    def _read(self, task: Task) -> set[str] | None:
        if task not in self._queries:
            try:
                self._queries[task] = set(_forms(self._catalogue.load(task).data))
            except UnavailableError:
                self._queries[task] = None
        return self._queries[task]


def _forms(data: TaskData) -> list[str]:
    """Without case, spacing and punctuation."""
    return [normalised(text) or text for text in data.queries.values()]
