"""Reads each task's run, which it finds by its file name: `<task>.run`, or `<task>.<label>.run`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.wording import some_of
from nanospec.spec.tasks import Group, Task
from nanospec.systems.one_task import Ranked
from nanospec.tables.compression import extension_of
from nanospec.tables.reader import read_run
from nanospec.validators.runs import UserRun, run_rules

# Not .qrels, and .json only where there are none of these: `nanospec run` writes both beside its runs.
_EXTENSIONS = {".run", ".trec", ".txt", ".tsv", ".csv", ".jsonl", ".parquet", ".arrow", ".xlsx"}


def find_runs(tasks: Sequence[Task], given: Sequence[Path]) -> dict[Task, Path]:
    """`given` are files, or folders that hold runs directly or under <group>/. Ambiguity is an error."""
    if not given:
        raise NanospecError("no run is given; name a run file, or a folder of them")
    for path in given:
        if not path.exists():
            raise NanospecError(f"the run {path} does not exist; name a run file, or a folder of them")
    if len(tasks) == len(given) == 1 and not given[0].is_dir():
        return {tasks[0]: given[0]}
    groups = list(dict.fromkeys(task.group for task in tasks))
    found: dict[Task, dict[Path, Path]] = {}
    for path in given:
        for file in _runs_in(path, groups) if path.is_dir() else [path]:
            owners = _owners(file, groups)
            if not owners and file == path:
                raise NanospecError(f"{file} is named after none of the tasks; name it <task>.run, or select one task")
            owners = [task for task in owners if task in tasks]
            if len(owners) > 1:
                names = some_of([task.id for task in owners])
                raise NanospecError(f"{file} may be the run of {names}; move it into a folder named after its group")
            if owners:
                found.setdefault(owners[0], {})[file.resolve()] = file
    for task, files in found.items():
        if len(files) > 1:
            names = some_of([str(file) for file in files.values()])
            remedy = "give each system a folder of its own, or name the files to score, as in runs/*/*.bm25.run"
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
    fitting = ([task for task in group.tasks if f"{file.name}.".startswith(f"{task.name}.")] for group in groups)
    return [max(tasks, key=lambda task: len(task.name)) for tasks in fitting if tasks]


def read_task_run(files: Mapping[Task, Path], loaded: LoadedTask) -> Ranked:
    task, data, file = loaded.task, loaded.data, files[loaded.task]
    run = UserRun(file, list(read_run(file)), data)
    findings = run_rules.run(task.id, run)
    if run.rows and data.queries.keys().isdisjoint(run.tie_groups):
        raise InputError(findings)  # another task's run has no score here, not a score of 0
    return Ranked(run.lists, findings, file)
