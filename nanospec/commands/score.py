"""`score`: a user's run files, beside the reference profiles."""

from __future__ import annotations

from functools import partial

from nanospec.benchmark.catalogue import Catalogue
from nanospec.core.files import Paths, StrPath, as_paths
from nanospec.systems.all_tasks import NOTHING_SCORED, evaluate_system
from nanospec.systems.evaluation import Evaluation
from nanospec.systems.run_files import find_runs, read_task_run


def score(paths: Paths, runs: Paths, *, data: StrPath | None = None, seed: int = 0, strict: bool = False) -> Evaluation:
    """Score TREC runs. `runs` is one task's file, or files and folders in which each run is named after its task."""
    catalogue = Catalogue(paths, data)
    if catalogue.faults:
        return Evaluation(findings=catalogue.faults, problem=NOTHING_SCORED)
    files = find_runs(catalogue.tasks, as_paths(runs))
    no_run = "no run is named after the task; add <task>.run, or <group>/<task>.run"
    left_out = {task: no_run for task in catalogue.tasks if task not in files}
    system = partial(read_task_run, files)
    return evaluate_system(catalogue, system, {"kind": "run"}, seed=seed, strict=strict, left_out=left_out)
