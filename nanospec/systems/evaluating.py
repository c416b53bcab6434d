"""Runs `evaluate`'s models on the tasks, one model at a time, and keeps or saves their runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.ordering import strictly_falling
from nanospec.spec.tasks import Task
from nanospec.systems.all_tasks import score_tasks
from nanospec.systems.comparison import MadeRun
from nanospec.systems.entrants import Entrant
from nanospec.systems.one_task import Contest, Measured, ScoredTask
from nanospec.systems.saved_runs import save_system_run


def score_models(
    catalogue: Catalogue,
    contest: Contest,
    models: Sequence[Sequence[Entrant]],
    report: Report,
    jobs: int,
    scheduler: str | None,
) -> dict[Task, ScoredTask]:
    """Each model goes through all the tasks before the next is loaded. Losses are counted against a reference."""
    tasks: dict[Task, ScoredTask] = {}
    baseline = None if contest.baseline in contest.systems else contest.baseline
    for entrants in models:
        own, part = replace(contest, systems={each.name: each.system for each in entrants}, baseline=baseline), Report()
        for task, scored in score_tasks(catalogue, own, part, {}, jobs, scheduler).items():
            tasks[task] = tasks[task].joined(scored) if task in tasks else scored
        # Each pass finds the same faults in a task's data.
        report.findings += [each for each in part.findings if each not in report.findings]
        report.waived += [each for each in part.waived if each not in report.waived]
        report.problem = report.problem or part.problem
    return tasks


def kept_runs(
    entrant: Entrant, tasks: dict[Task, ScoredTask], report: Report, out: Path | None, overwrite: bool
) -> dict[str, MadeRun]:
    """By task. With `out` they are saved too, and their rows get the files' names. One that cannot be written is the
    report's problem, and keeps its scores."""
    runs = {}
    for task, scored in tasks.items():
        if not (own := scored.measured(entrant.name)):
            continue
        runs[task.id] = run = _made_run(entrant, task, own, scored.hashes)
        if out:
            file = out / entrant.folder / task.group.name / f"{task.name}.run"
            try:
                save_system_run(file, run.scores, run.settings, overwrite)
                scored.rows[entrant.name] = replace(own, file=file)
            except NanospecError as error:
                report.problem = report.problem or str(error)
    return runs


def _made_run(entrant: Entrant, task: Task, own: Measured, hashes: dict[str, str]) -> MadeRun:
    settings = {
        "system": entrant.settings | own.settings,
        "task": task.id,
        "version": task.spec.version,
        "hashes": hashes,
        "versions": own.versions,
        "scores": own.values.means,
        "warnings": own.warnings,
    }
    return MadeRun({query: strictly_falling(scores) for query, scores in own.scores.items()}, settings)
