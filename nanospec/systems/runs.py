"""A user's runs as a system: files, or mappings and data frames in memory."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import Paths, as_paths
from nanospec.core.findings import Finding
from nanospec.core.wording import choose_from, quoted, some_of
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.tasks import Task
from nanospec.systems.comparison import Evaluation, MadeRun
from nanospec.systems.run_files import find_runs
from nanospec.systems.saved_runs import saved_settings
from nanospec.tables import columns
from nanospec.tables.cells import as_id, as_number
from nanospec.tables.reader import read_run
from nanospec.tables.rows import RunRow
from nanospec.validators.runs import Ranked, UserRun, run_rules
from nanospec.validators.saved_runs import SavedSettings, system_settings_rules, task_settings_rules

# Files and folders; one task's run in memory; such runs by task; or what `evaluate` returned.
Runs = Paths | Mapping[Any, Any] | Evaluation

_FORMS = "give {query: {document: score}}, {query: [documents, best first]}, a DataFrame, or a path"


@dataclass(frozen=True)
class RunSystem:
    """A system that is given by its runs.

    `name` stands for the file of a run in memory. `absence` says why a task has no run. With `faults`, none has.
    """

    name: str
    runs: Mapping[Task, Any]
    absence: str
    saved: Mapping[Task, SavedSettings]
    faults: list[Finding] = field(default_factory=list)

    def read(self, loaded: LoadedTask) -> UserRun:
        """The task's run as it is written, held to no rule."""
        if (task := loaded.task) not in self.runs:
            raise UnavailableError(self.absence)
        given, ranks = self.runs[task], dict[RunRow, float]()
        if isinstance(given, Path):
            return UserRun(given, list(read_run(given, ranks)), loaded.data, ranks)
        place, safeguard = _place(self.name, task), task in self.saved and self.saved[task].system.get("safeguard")
        rows = list(_rows(given, place, ranks))
        return UserRun(place, rows, loaded.data, ranks, in_memory=True, had_safeguard=bool(safeguard))

    def __call__(self, loaded: LoadedTask) -> Ranked:
        task, data, saved = loaded.task, loaded.data, self.saved.get(loaded.task)
        findings = task_settings_rules.run(task.id, saved, task, data) if saved else []
        if any(finding.severity == "error" for finding in findings):
            raise InputError(findings)
        run, saved = self.read(loaded), saved if saved and saved.is_current else SavedSettings({}, Path())
        findings += run_rules.run(task.id, run)
        # Neither a reversed run nor another task's has a score here, not even one of 0.
        if run.reversed_queries or (run.rows and data.queries.keys().isdisjoint(run.lists)):
            raise InputError(findings)
        return Ranked(
            run.lists,
            run.ties,
            run=run,
            had_ties="run-tied-scores" in str(saved.values.get("warnings")),
            settings={key: value for key, value in saved.system.items() if key not in ("kind", "name")},
            findings=findings,
        )


def _place(name: str, task: Task) -> Path:
    return Path(f"<{name}, {task.id}>")


def run_systems(name: str, given: Runs, tasks: Sequence[Task]) -> dict[str, RunSystem]:
    """What `evaluate` returned may hold several. Each then has its own name after `name`."""
    if not (isinstance(given, Evaluation) and len(given.made) > 1):
        return {name: run_system(name, given, tasks)}
    return {f"{name}: {own}": _evaluated(f"{name}: {own}", made, tasks) for own, made in given.made.items()}


def run_system(name: str, given: Runs, tasks: Sequence[Task]) -> RunSystem:
    if isinstance(given, Evaluation):
        if len(given.made) > 1:
            raise NanospecError(f"the result holds {len(given.made)} systems; evaluate one, or give it to `compare`")
        return _evaluated(name, given.made.get(given.name, {}), tasks)
    if isinstance(given, Mapping) or _is_table(given):
        runs, absence = _by_task(name, given, tasks), "no run is given for the task; add one under its id"
    else:
        try:
            paths = as_paths(given)
        except TypeError as error:
            raise NanospecError(f"{reprlib.repr(given)} is no run; {_FORMS}") from error
        runs = find_runs(tasks, paths)
        absence = "no run is named after the task; add <task>.run, or <group>/<task>.run"
    saved = {task: own for task, run in runs.items() if isinstance(run, Path) and (own := saved_settings(run))}
    if faults := system_settings_rules.run(None, list(saved.values())):
        return RunSystem(name, {}, "its runs are of two systems; see the findings", {}, faults)
    return RunSystem(name, runs, absence, saved)


def _evaluated(name: str, made: Mapping[str, MadeRun], tasks: Sequence[Task]) -> RunSystem:
    if not made:
        raise NanospecError(f"the result given as {quoted(name)} holds no runs; give one that `evaluate` scored")
    runs = {task: made[task.id] for task in tasks if task.id in made}
    saved = {task: SavedSettings(run.settings, _place(name, task)) for task, run in runs.items()}
    return RunSystem(name, {task: run.scores for task, run in runs.items()}, "it was not evaluated on the task", saved)


def _is_table(run: object) -> bool:
    """A pandas DataFrame, or a ranx Run."""
    return hasattr(run, "to_dict")


def _is_run(value: object) -> bool:
    """As opposed to one query's documents."""
    if isinstance(value, Mapping):
        return any(isinstance(inner, Mapping | list | tuple) or getattr(inner, "ndim", 0) for inner in value.values())
    return isinstance(value, str | os.PathLike) or (_is_table(value) and getattr(value, "ndim", 2) == 2)


def _by_task(name: str, given: Any, tasks: Sequence[Task]) -> dict[Task, Any]:
    if _is_table(given) or not any(map(_is_run, given.values())):
        if len(tasks) != 1:
            remedy = "select one task, or give {task id: run}"
            raise NanospecError(f"{quoted(name)} is one run, and {len(tasks):,} tasks are selected; {remedy}")
        return {tasks[0]: given}
    runs = {}
    known = [task for group in dict.fromkeys(task.group for task in tasks) for task in group.tasks]
    for key, run in given.items():
        owners = [task for task in known if key in (task.id, task.name)]
        if not owners:
            remedy = choose_from(str(key), (task.id for task in tasks))
            raise NanospecError(f"{quoted(name)} has a run for {quoted(str(key))}, which is no task; {remedy}")
        if len(owners) > 1:
            raise NanospecError(f"{quoted(key)} may be {some_of([task.id for task in owners])}; write the task's id")
        if owners[0] in runs:
            raise NanospecError(f"{quoted(name)} has two runs for {owners[0].id}; keep one")
        runs[owners[0]] = Path(run) if isinstance(run, str | os.PathLike) else run
    return runs


def _rows(run: Any, place: Path, ranks: dict[RunRow, float]) -> Iterator[RunRow]:
    """Cells are read as a file's are, and rows are counted from 1."""
    entries = _frame_entries(run, place) if hasattr(run, "columns") else _mapping_entries(run, place)
    for number, cells in enumerate(entries, 1):
        query, document, score, rank = (cell.item() if getattr(cell, "ndim", 1) == 0 else cell for cell in cells)
        ids = as_id(query, "query", place, number), as_id(document, "document", place, number)
        row = RunRow(*ids, as_number(score, "score", place, number), place, number)
        if isinstance(rank, int | float):
            ranks[row] = rank
        yield row


def _frame_entries(frame: Any, place: Path) -> Iterable[tuple[Any, ...]]:
    # In PyTerrier's frames, `docid` is a number of the index's own.
    names = [name for name in map(str, frame.columns) if not (name == "docid" and "docno" in frame.columns)]
    found = columns.RANKINGS.match(names, place, None)
    if columns.DOCUMENT_IDS in found:
        lists = zip(frame[found[columns.QUERY_ID]], frame[found[columns.DOCUMENT_IDS]], strict=True)
        return (entry for query, ids in lists for entry in _mapping_entries({query: ids}, place))
    ranks = next((frame[name] for name in columns.RANK.candidates(names)), [None] * len(frame))
    scores = frame[found[columns.SCORE]] if columns.SCORE in found else -frame[found[columns.RANK]]
    return zip(frame[found[columns.QUERY_ID]], frame[found[columns.DOCUMENT_ID]], scores, ranks, strict=True)


def _mapping_entries(run: Any, place: Path) -> Iterator[tuple[Any, ...]]:
    run = run.to_dict() if _is_table(run) else run
    if not isinstance(run, Mapping):
        raise NanospecError(f"{place} is {reprlib.repr(run)}, which is no run; {_FORMS}")
    for query, own in run.items():
        if hasattr(own, "items"):
            yield from ((query, document, score, None) for document, score in own.items())
        elif isinstance(own, list | tuple) or getattr(own, "ndim", 0) == 1:
            yield from ((query, document, -rank, None) for rank, document in enumerate(own, 1))
        else:
            raise NanospecError(f"{place} has {reprlib.repr(own)} for query {query!r}, which is no ranking; {_FORMS}")
