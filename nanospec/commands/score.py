"""`score`: a user's run files, beside the reference profiles."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from nanospec.commands.validate import usable_specs
from nanospec.core.errors import InputError
from nanospec.spec.loader import Paths, StrPath, as_paths
from nanospec.spec.tasks import Task
from nanospec.systems.comparison import compare
from nanospec.systems.evaluation import Evaluation
from nanospec.systems.run_files import find_runs
from nanospec.systems.task import NotScored, Ranked, System
from nanospec.tables.dataset import TaskData
from nanospec.tables.reader import read_run
from nanospec.tables.roots import checked_data_folder
from nanospec.validators.runs import UserRun, run_rules


def score(paths: Paths, runs: Paths, *, data: StrPath | None = None, seed: int = 0, strict: bool = False) -> Evaluation:
    """Score TREC runs. `runs` is one task's file, or files and folders in which each run is named after its task."""
    data_folder, given = checked_data_folder(data), as_paths(runs)
    try:
        tasks = usable_specs(paths).tasks
    except InputError as error:
        return Evaluation(findings=list(error.findings), problem="nothing was scored, because the specs have errors")
    files = find_runs(tasks, given)
    no_run = NotScored("no run is named after the task; add <task>.run, or <group>/<task>.run")
    systems: dict[Task, System | NotScored] = {
        task: partial(_read, files[task]) if task in files else no_run for task in tasks
    }
    return compare(systems, {"kind": "run"}, data=data_folder, seed=seed, strict=strict)


def _read(file: Path, task: Task, data: TaskData) -> Ranked:
    run = UserRun(file, list(read_run(file)), data)
    findings = run_rules.run(task.id, run)
    if run.rows and data.queries.keys().isdisjoint(run.tie_groups):
        raise InputError(findings)  # another task's run has no score here, not a score of 0
    return Ranked(run.lists, findings, file)
