"""Writes the tables that a source gave, and tells whether those at hand are the same or may be replaced."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding, Location
from nanospec.core.staging import Stage
from nanospec.core.wording import command_line, counted, some_of
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.sources.reading import FromSource
from nanospec.spec.tasks import CORE_TABLES, Task
from nanospec.tables.dataset import StoredLists, TaskData, load_stored_lists, load_task_data
from nanospec.tables.faults import shown
from nanospec.tables.locate import find_table
from nanospec.tables.marks import Mark
from nanospec.tables.writer import write_judgments, write_texts
from nanospec.validators.lists import is_current


def sound(task: Task, made: FromSource, options: RunOptions) -> LoadedTask:
    """The tables in memory, with the warnings about their source's rows. An error in them is raised."""
    loaded = LoadedTask(task, made.data, options)
    loaded.note(replace(finding, task=task.id) for finding in made.findings)
    if loaded.check_tables().errors:
        raise InputError(loaded.report.findings)
    return loaded


def stage_tables(made: FromSource, root: Path, task: Task, stage: Stage) -> None:
    data = made.data
    paths = {table: stage.path_for(root / table / f"{task.name}.parquet") for table in CORE_TABLES}
    marks = {table: Mark(content=data.hashes[table], cut=made.record, source=task.built_from) for table in CORE_TABLES}
    write_texts(paths["corpus"], data.corpus, marks["corpus"])
    write_texts(paths["queries"], data.queries, marks["queries"])
    write_judgments(paths["qrels"], data.judgments, marks["qrels"])


def keep_source(data: TaskData, replaced: Iterable[Path], group_folder: Path) -> None:
    places = {path.resolve() for path in replaced}
    for file in (file for files in data.files.values() for file in files if file.resolve() in places):
        raise NanospecError(
            f"{file} is the source, and would be replaced by what is cut from it. Move the source elsewhere; "
            f"or, to measure the tables as they are, run `{command_line('sync', '--build', group_folder)}`"
        )


def lists_at(root: Path, table: str, task: str) -> StoredLists | None:
    try:
        return load_stored_lists(root, table, task)
    except (InputError, UnavailableError):
        return None


def is_outdated(loaded: LoadedTask, name: str, overwrite: bool) -> bool:
    """Whether a subset's stored lists are to be made again. Those that nanospec did not make need `overwrite`."""
    task, subset = loaded.task, loaded.task.subsets[name]
    lists = lists_at(loaded.data.root, subset.table, task.name) if subset.recipe else None
    if lists and lists.mark:
        sharing = (each for each, other in task.subsets.items() if other.table == subset.table)
        return not any(is_current(lists.mark, task, loaded.data, each) for each in sharing)
    return overwrite and subset.recipe is not None


def to_replace(task: Task, made: FromSource, root: Path, overwrite: bool) -> list[Path] | None:
    """The files that must give way to the new tables, or None if those at hand are the same."""
    try:
        present = load_task_data(root, task.name)
    except (InputError, UnavailableError):
        present = None
    files = {table: find_table(root, table, task.name) for table in CORE_TABLES}
    if present and _rows_of(present) == _rows_of(made.data):
        origins = [(mark.cut, mark.source) for mark in present.marks.values() if mark]
        if all(origin == (made.record, task.built_from) for origin in origins):
            return None
        return [file for own in files.values() for file in own]
    foreign = [file for table in (present.edited if present else CORE_TABLES) for file in files[table]]
    for table in {subset.table for subset in task.subsets.values()}:
        files[table] = find_table(root, table, task.name)
        foreign += () if (lists := lists_at(root, table, task.name)) and lists.mark else files[table]
    replaced = [file for own in files.values() for file in own]
    keep_source(made.data, replaced, task.group.folder)
    if foreign and not overwrite:
        raise NanospecError(
            f"the source gives other tables than those at hand, and {some_of([*map(str, foreign)])} "
            "would be lost: it was edited by hand, or not made by `build`. To replace it, pass --overwrite"
        )
    return replaced


def _rows_of(data: TaskData) -> object:
    """The corpus' order counts, since it decides ties."""
    return data.hashes, data.order


def differences(task: Task, at_hand: TaskData, given: TaskData) -> Iterator[Finding]:
    """By text, since the Hub's ids are its own. The Hub's tables have no grades, and may have stripped texts."""
    as_hub = task.group.on_hub and not any(at_hand.marks.values())
    here, there = _texts_of(at_hand, as_hub), _texts_of(given, as_hub)
    for table, noun in (("corpus", "document"), ("queries", "query"), ("qrels", "label")):
        sides = (("lacks", there[table] - here[table]), ("adds", here[table] - there[table]))
        if parts := [f"{verb} {counted(rows.total(), noun)} ({_examples(rows)})" for verb, rows in sides if rows]:
            message = f"against its source, {at_hand.name_of(table)} {' and '.join(parts)}"
            remedy = "run `nanospec build --overwrite`; to keep the change, make it in the source"
            yield Finding("differs-from-source", message, Location(at_hand.files[table][0]), remedy, task=task.id)


def _texts_of(data: TaskData, as_hub: bool) -> dict[str, Counter[tuple[object, ...]]]:
    corpus, queries = (
        {key: text.strip() if as_hub else text for key, text in each.items()} for each in (data.corpus, data.queries)
    )
    labels = (
        (queries.get(query), corpus.get(document), *(() if as_hub else (grade,)))
        for query, grades in data.judgments.items()
        for document, grade in grades.items()
        if grade > 0 or not as_hub
    )
    return {
        "corpus": Counter(zip(corpus.values())),
        "queries": Counter(zip(queries.values())),
        "qrels": Counter(labels),
    }


def _examples(rows: Iterable[tuple[object, ...]]) -> str:
    return some_of([" / ".join(map(shown, row)) for row in rows])
