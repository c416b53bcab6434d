"""Turns a review sheet's answers into `corrections` and `dismissed_suspects`. One faulty row stops them all."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding, capped
from nanospec.core.wording import choose_from, command_line, quoted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.quality.assessment.sheet import SheetRow, read_sheet, shown_text, spellings
from nanospec.spec.lock import Lock
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.editing import Edit, edit_spec, written_values
from nanospec.tables.built import roots_with_hashes
from nanospec.tables.dataset import TaskData
from nanospec.tables.faults import fault, shown

_WORDS = dict.fromkeys(("yes", "y", "true"), 1) | dict.fromkeys(("no", "n", "false"), 0)
_GRADE = re.compile(r"([0-9]{1,3})(?:[.,]00?)?")


@dataclass
class Review:
    """What a sheet changes. `answered` and `blank` count its rows, and `dismissed` the newly dismissed suspects."""

    answered: int
    blank: int
    dismissed: int = 0
    corrections: dict[str, list[dict[str, object]]] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)


def read_review(path: Path, catalogue: Catalogue) -> Review:
    """Writes nothing. Raises InputError, with every row that cannot be used."""
    rows, findings, by_task = read_sheet(path), list[Finding](), dict[Task, list[SheetRow]]()
    answered = [row for row in rows if row["relevant"].strip()]
    for row in answered:
        try:
            by_task.setdefault(_task_of(row, catalogue.tasks), []).append(row)
        except InputError as error:
            findings += error.findings
    review = Review(len(answered), len(rows) - len(answered))
    for task, own in by_task.items():
        labels = _Labels(task, _tables(catalogue, task))
        for row in own:
            try:
                labels.take(row)
            except InputError as error:
                findings += error.attributed(task.id)
        changes: dict[KeyPath, object] = {}
        if labels.added:
            earlier = written_values(task.document)["source"].get("corrections") or []
            changes["source", "corrections"] = [*earlier, *labels.added]
            review.corrections[task.id] = labels.added
        for query, documents in labels.dismissed.items():
            changes["dismissed_suspects", query] = [*task.spec.dismissed_suspects.get(query, ()), *documents]
            review.dismissed += len(documents)
        if changes:
            review.edits.append(edit_spec(task.document, changes))
    if findings:
        raise InputError(capped(findings))
    return review


def _fault(row: SheetRow, message: str, remedy: str) -> InputError:
    return fault("invalid-review", row.place.file, row.place.line, message, remedy)


def _task_of(row: SheetRow, tasks: list[Task]) -> Task:
    name = spellings(row["task"])[-1]
    if found := [task for task in tasks if task.id == name or (not name and len(tasks) == 1)]:
        return found[0]
    message = f"{quoted(name)} is not among the selected tasks" if name else "the row names no `task`"
    choices = choose_from(name, (each.id for each in tasks))
    raise _fault(row, message, f"select the task, or correct the cell; {choices}")


def _tables(catalogue: Catalogue, task: Task) -> TaskData:
    if task.group.on_hub or not task.spec.source:
        cause = "its tables are those on the Hub" if task.group.on_hub else "it has no `source`"
        raise NanospecError(
            f"{task.id} takes no `corrections`, because {cause}; nothing was written. Change the labels in its qrels, "
            "and run `nanospec sync`"
        )
    # Until `sync` has built an earlier sheet's corrections, the cache has only the tables without them.
    earlier = roots_with_hashes(replace(task, lock=Lock(tables=task.lock.tables))) if task.lock.tables else []
    for loaded in (catalogue.load(task), *(LoadedTask(task, root) for root in earlier)):
        try:
            return loaded.data
        except UnavailableError:
            if loaded.report.errors:
                raise InputError(loaded.report.errors) from None
    make = command_line("sync" if task.source_has_changed else "build", task.document.path)
    raise NanospecError(f"the sheet's ids cannot be checked without the tables of {task.id}; run `{make}` first")


class _Labels:
    """A task's labels, and the corrections that rows add to them. An answer that they already agree with adds none.

    A no for an unjudged document only dismisses it. As a label, it would change the task and outdate its results.
    """

    def __init__(self, task: Task, data: TaskData) -> None:
        self._data, self._answers = data, dict[tuple[str, str], tuple[int, SheetRow]]()
        self._task, self.added, self.dismissed = task, list[dict[str, object]](), dict[str, list[str]]()

    def take(self, row: SheetRow) -> None:
        pair = _id_in(row, "query", self._data.queries), _id_in(row, "document", self._data.corpus)
        (query, document), grade = pair, _grade_in(row)
        first_grade, first = self._answers.setdefault(pair, (grade, row))
        if first_grade != grade:
            raise _fault(row, f"row {first.place.line} gives the same pair another answer", "keep one of the rows")
        for index, each in enumerate(self._task.corrections):
            if (each.query, each.document) == pair or each.drop_query == query or each.drop_document == document:
                if _agrees(grade, each.grade or 0):
                    return
                place = self._task.document.locate("source", "corrections", index)
                raise _fault(row, f"the correction at {place} says otherwise", "remove it, or clear this answer")
        if first is not row:
            return
        label = self._data.judgments.get(query, {}).get(document)
        if not _agrees(grade, label or 0):
            reason = " ".join(spellings(row["reason"])[-1].split())
            reason = reason or f"Marked as {'' if grade else 'not '}relevant in a review."
            self.added.append({"query": query, "document": document, "grade": grade, "reason": reason})
        elif label is None and document not in self._task.spec.dismissed_suspects.get(query, ()):
            self.dismissed.setdefault(query, []).append(document)


def _agrees(answer: int, grade: float) -> bool:
    """A plain yes agrees with any positive grade, and a no with any other."""
    return answer == grade if answer > 1 else bool(answer) == (grade > 0)


def _grade_in(row: SheetRow) -> int:
    answer = spellings(row["relevant"])[-1].casefold()
    if number := _GRADE.fullmatch(answer):
        return int(number[1])
    if answer not in _WORDS:
        remedy = "write yes or no, or a whole grade such as 2; leave the cell empty if you are unsure"
        raise _fault(row, f"`relevant` holds {shown(row['relevant'])}, which is not yes, no or a grade", remedy)
    return _WORDS[answer]


def _id_in(row: SheetRow, side: str, texts: Mapping[str, str]) -> str:
    """The text beside an id shows if it has become another one, as when `007` is saved as `7`."""
    cell, beside = row[f"{side}_id"], shown_text(spellings(row[f"{side}_text"])[-1])
    found = next((each for each in spellings(cell) if each in texts), None)
    if found is not None and (not beside or beside == shown_text(texts[found])):
        return found
    meant = next((key for key, text in texts.items() if beside and shown_text(text) == beside), None)
    if found is not None and meant is None:  # the text was edited, which changes no label
        return found
    message = f"the task has no {side} {shown(cell)}" if found is None else f"{shown(cell)} has another text"
    if meant is None:
        raise _fault(row, message, "correct the id; if the task has changed since, write a new sheet with --review")
    remedy = "a spreadsheet may have changed the id, or sorted one column alone; correct the row"
    raise _fault(row, f"{message}; the row's text is that of the {side} {shown(meant)}", remedy)
