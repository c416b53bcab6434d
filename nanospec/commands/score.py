"""`score`: a user's runs, beside the reference profiles."""

from __future__ import annotations

from collections.abc import Sequence

from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import checked_metrics
from nanospec.systems.all_tasks import NOTHING_SCORED
from nanospec.systems.evaluation import Evaluation
from nanospec.systems.one_system import evaluate_system
from nanospec.systems.runs import Runs, run_system


def score(
    paths: Paths,
    runs: Runs,
    *,
    data: StrPath | None = None,
    seed: int = 0,
    strict: bool = False,
    metrics: str | Sequence[str] | None = None,
    losses: int = 0,
) -> Evaluation:
    """Score one system's runs: one task's file, or files and folders in which each run is named after its task.

    In memory, a run is `{query: {document: score}}`, `{query: [documents]}` or a DataFrame, and several are
    `{task id: run}`. `metrics` are ir-measures' names. `losses` asks for that many of each task's worst queries.
    """
    asked, catalogue = checked_metrics(metrics), Catalogue(paths, data)
    if catalogue.faults:
        return Evaluation(findings=catalogue.faults, problem=NOTHING_SCORED)
    system = run_system("run", runs, catalogue.tasks)
    left_out = {task: system.absence for task in catalogue.tasks if task not in system.runs}
    return evaluate_system(
        catalogue, system, {"kind": "run"}, metrics=asked, losses=losses, seed=seed, strict=strict, left_out=left_out
    )
