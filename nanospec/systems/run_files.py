"""Finds each task's run by its file name: `<task>.run`, or `<task>.<label>.run`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.wording import some_of
from nanospec.spec.tasks import Group, Task
from nanospec.systems.saved_runs import settings_beside
from nanospec.tables.compression import extension_of

# Not .qrels, and .json only where there are none of these: `nanospec run` writes both beside its runs.
_EXTENSIONS = {".run", ".trec", ".txt", ".tsv", ".csv", ".jsonl", ".parquet", ".arrow", ".xlsx"}


def find_runs(tasks: Sequence[Task], given: Sequence[Path]) -> dict[Task, Path]:
    """`given` are files, or folders that hold runs directly or under <group>/. Ambiguity is an error."""
    if not given:
        raise NanospecError("no run is given; name a run file, or a folder of them")
    for path in given:
        if not path.exists():
            raise NanospecError(f"the run {path} does not exist; name a run file, or a folder of them")
    settings = set(map(settings_beside, (path for path in given if not path.is_dir())))
    given = [path for path in given if path not in settings]  # a shell's * takes them too
    if len(tasks) == len(given) == 1 and not given[0].is_dir():
        return {tasks[0]: given[0]}
    groups = list(dict.fromkeys(task.group for task in tasks))
    found: dict[Task, dict[Path, Path]] = {}
    for path in given:
        for file in _runs_in(path, groups) if path.is_dir() else [path]:
            owners = _owners(file, groups)
            if not owners and file == path:
                remedy = "name it <task>.run, or select one task. For several systems, use `nanospec compare`"
                raise NanospecError(f"{file} is named after none of the tasks; {remedy}")
            owners = [task for task in owners if task in tasks]
            if len(owners) > 1:
                names = some_of([task.id for task in owners])
                raise NanospecError(f"{file} may be the run of {names}; move it into a folder named after its group")
            if owners:
                found.setdefault(owners[0], {})[file.resolve()] = file
    for task, files in found.items():
        if len(files) > 1:
            names = some_of([str(file) for file in files.values()])
            remedy = (
                "a system has one run for each task, and `score` takes one system. Name only its files, as in "
                "runs/*/*.bm25.run, or give each system to `nanospec compare` as --system NAME=RUNS"
            )
            raise NanospecError(f"{task.id} has {len(files)} runs: {names}; {remedy}")
    return {task: file for task, files in found.items() for file in files.values()}


def _runs_in(folder: Path, groups: Sequence[Group]) -> list[Path]:
    folders = [folder, *(folder / group.name for group in groups if (folder / group.name).is_dir())]
    try:
        files = sorted(file for each in folders for file in each.iterdir() if not file.is_dir())
    except OSError as error:
        raise NanospecError(f"cannot read {error.filename}: {error.strerror}; check its permissions") from error
    runs = [file for file in files if extension_of(file) in _EXTENSIONS]
    return runs or [file for file in files if extension_of(file) == ".json"]


def _owners(file: Path, groups: Sequence[Group]) -> list[Task]:
    """In each group that the file may belong to, the task with the longest name that fits: names may hold dots."""
    folder = file.absolute().parent.name
    # Task names repeat across groups, so a folder named after a group that is not selected holds nothing for these.
    if any((group.folder.resolve().parent / folder / "group.yaml").is_file() for group in groups):
        groups = [group for group in groups if group.name == folder]
    fitting = ([task for task in group.tasks if _is_named_after(file, task)] for group in groups)
    return [max(tasks, key=lambda task: len(task.name)) for tasks in fitting if tasks]


def _is_named_after(file: Path, task: Task) -> bool:
    """MTEB saves <name>_predictions.json, and `mteb_tasks` begins each name with <group>.<task>."""
    name = f"{file.name}."
    if predicted := re.match(r"(.+?)(_default)?_predictions\.json", name):
        name = f"{predicted[1]}.".removeprefix(f"{task.group.name}.")
    return any(each.startswith(f"{task.name}.") for each in (name, f"{file.name}."))
