"""Exports each group as a Hugging Face data set, with a config for each table and a split for each task."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nanospec.core.files import write_atomically
from nanospec.core.findings import Finding
from nanospec.core.wording import counted
from nanospec.generator.hub_card import CardTask, card_text
from nanospec.interop.exports import hakari_config
from nanospec.interop.exports.base import Exported, ExportFormat, Output
from nanospec.spec.licences import forbids_derivatives, licence_of
from nanospec.spec.tasks import CORE_TABLES, Task
from nanospec.tables.formats import parquet
from nanospec.tables.locate import NONRELEVANT, find_table
from nanospec.tables.writer import write_lists, write_texts

_SPLIT_NAME = re.compile(r"\w+(\.\w+)*")
_RESERVED_SPLIT = "all"


def write(tasks: Iterator[Exported], output: Output) -> None:
    listed: list[CardTask] = []
    metadata: dict[str, dict[str, object]] = {}
    qrels: list[tuple[str, list[tuple[str, str, float]]]] = []
    for exported in tasks:
        task, data = exported.task, exported.data
        lists = {task.subsets[name].table: own for name, own in exported.lists.items()}
        files = {table: _file(table, task.name) for table in (*CORE_TABLES, *lists)}
        for table in task.tables:
            output.stage.remove(find_table(output.stage.folder, table, task.name))
        write_texts(output.path(files["corpus"]), data.corpus)
        write_texts(output.path(files["queries"]), data.queries)
        for table, own in lists.items():
            write_lists(output.path(files[table]), own)
        rows = [(query, key, grade) for query, grades in data.judgments.items() for key, grade in grades.items()]
        qrels.append((files["qrels"], [row for row in rows if row[2] > 0]))
        if rest := [row for row in rows if row[2] <= 0]:
            files[NONRELEVANT] = _file(NONRELEVANT, task.name)
            qrels.append((files[NONRELEVANT], rest))
            output.notes.append(
                f"{task.id}: some loaders take every row of `qrels` for a positive, so `{NONRELEVANT}` has the "
                f"{counted(len(rest), 'judgment')} of grade 0 or less. nanospec reads both"
            )
        split = _split_name(task.name, {each.name for each in task.group.tasks} | {each.split for each in listed})
        if split != task.name:
            output.notes.append(f"{task.id}: `datasets` does not allow that name for a split, so it is `{split}`")
        if forbids_derivatives(task):
            output.warnings.append(_no_derivatives(task))
        listed.append(CardTask(task, split, files))
        metadata[split] = hakari_config.task_metadata(exported)
    _write_qrels(qrels, output)
    if listed:
        write_atomically(output.path("README.md"), card_text(listed))
        write_atomically(output.path(hakari_config.FILE), hakari_config.config_text(listed[0].task.group, metadata))


def _no_derivatives(task: Task) -> Finding:
    message = f"the licence of {task.id}, {licence_of(task)}, forbids sharing a changed copy of the data"
    remedy = "a Nano task is cut from its source, so get the owner's permission before you upload it"
    place = (task if task.spec.licence else task.group).document.locate("licence")
    return Finding("no-derivatives", message, place, remedy, "warning", task.id)


def _file(table: str, task: str) -> str:
    return f"{table}/{task}-00000-of-00001.parquet"


def _write_qrels(files: list[tuple[str, list[tuple[str, str, float]]]], output: Output) -> None:
    """Writes all the qrels with one type of score, because the splits of a config must share their column types."""
    whole = all(grade.is_integer() for _, rows in files for _, _, grade in rows)
    for file, rows in files:
        typed = [(query, document, int(grade) if whole else grade) for query, document, grade in rows]
        parquet.write(
            output.path(file),
            {"query-id": "text", "corpus-id": "text", "score": "integer" if whole else "float"},
            typed,
        )


def _split_name(task: str, taken: set[str]) -> str:
    if _SPLIT_NAME.fullmatch(task) and task.lower() != _RESERVED_SPLIT:
        return task
    name = re.sub(r"\W", "_", task)
    while name in taken:
        name += "_"
    return name


FORMAT = ExportFormat("hub", write)
