"""A task's tables as plain dictionaries, checked against its spec."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nanospec.core.errors import InputError, NanospecError, UnavailableError, UnreadableError
from nanospec.core.findings import Location
from nanospec.core.wording import counted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.systems.reranking import candidates_of

_log = logging.getLogger("nanospec")


@dataclass(eq=False, repr=False)
class TaskTables:
    """A task's data. `queries` and `corpus` map ids to texts. `qrels` maps each query id to its document ids and their
    grades, and a grade above 0 is a positive. `candidates(subset)` maps query ids to document ids, best first."""

    id: str
    language: str
    queries: dict[str, str]
    corpus: dict[str, str]
    qrels: dict[str, dict[str, float]]
    subsets: list[str]
    exclude_self_matches: bool
    _candidates: Callable[[str, bool], dict[str, list[str]]]

    def candidates(self, subset: str, *, safeguard: bool = False) -> dict[str, list[str]]:
        """The stored lists, or else lists built from the recipe."""
        lists = self._candidates(subset, safeguard)
        return {query: lists.get(query, []) for query in self.queries}

    def __repr__(self) -> str:
        return f"<{self.id}: {counted(len(self.queries), 'query')}, {counted(len(self.corpus), 'document')}>"


def tables_of(loaded: LoadedTask) -> TaskTables:
    task, data = loaded.task, loaded.data
    return TaskTables(
        task.id, task.language, dict(data.queries), dict(data.corpus), grades_of(loaded), list(task.subsets),
        task.exclude_self_matches, partial(checked_candidates, loaded),
    )  # fmt: skip


def grades_of(loaded: LoadedTask) -> dict[str, dict[str, float]]:
    """The qrels, with whole grades as integers, because trec_eval's wrappers refuse floats."""
    return {
        query: {document: int(grade) if grade.is_integer() else grade for document, grade in own.items()}
        for query, own in loaded.data.judgments.items()
    }


def whole_grades(loaded: LoadedTask, graded: bool) -> dict[str, dict[str, int]]:
    """Other tools take only integers, so a fractional grade is refused and never rounded."""
    data = loaded.data
    if graded and (row := next((row for row in data.judgment_rows if not row.grade.is_integer()), None)):
        remedy = "scale the grades, or leave out `graded`"
        raise NanospecError(f"{Location(row.file, row.row)}: the grade {row.grade:g} is not whole; {remedy}")
    return data.whole_grades(graded)


def checked_tasks(catalogue: Catalogue) -> list[LoadedTask]:
    """Loads the tasks, and raises on any error or missing data, because other tools cannot report findings."""
    if not catalogue.usable().tasks:
        raise NanospecError("no task is selected; name a task file, or a folder that holds some")
    for unused in catalogue.data_findings():
        _log.warning("%s", unused)
    tasks = list(map(catalogue.load, catalogue.tasks))
    for loaded in tasks:
        try:
            loaded.check_data()
        except UnavailableError as error:
            if not loaded.report.errors:
                raise UnavailableError(f"{loaded.task.id}: {error}") from error
        if loaded.report.errors:
            raise InputError(loaded.report.errors)
    return tasks


def checked_candidates(loaded: LoadedTask, subset: str, safeguard: bool = False) -> dict[str, list[str]]:
    """A subset's lists, after checking them. A query with no candidate is left out."""
    try:
        offered = candidates_of(loaded, subset, safeguard=safeguard)
    except UnreadableError as error:
        raise InputError(loaded.report.errors) from error
    if not offered.origin == "built" and (errors := loaded.check_lists(subset).errors):
        raise InputError(errors)
    return offered.lists
