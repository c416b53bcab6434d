"""What `score` and `evaluate` share: runs a system on each task, and gathers the tables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from nanospec.benchmark.catalogue import Catalogue
from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.spec.tasks import Group, Task
from nanospec.systems.evaluation import Evaluation, GroupMean, TaskScores, Weighting
from nanospec.systems.one_task import Measured, System, score_task
from nanospec.systems.saved_runs import save_system_run
from nanospec.systems.scoreboards import build_table, statistics_used

NOTHING_SCORED = "nothing was scored, because the specs have errors"
_WEIGHTINGS: tuple[Weighting, ...] = ("queries", "plain")


def evaluate_system(
    catalogue: Catalogue,
    system: System,
    description: dict[str, object],
    *,
    seed: int,
    strict: bool,
    left_out: Mapping[Task, str] | None = None,
    out: Path | None = None,
    overwrite: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Evaluation:
    """`left_out` has the reason for each task that the system has no answer to."""
    if not isinstance(seed, int) or seed < 0:
        raise NanospecError(f"the seed is {seed!r}; give a whole number, 0 or more")
    report, left_out = Report(catalogue.data_findings(strict)), left_out or {}
    tasks = [task for task in catalogue.tasks if task not in left_out]
    done = {**left_out, **catalogue.each(partial(score_task, system), report, "Scoring", jobs, scheduler, tasks)}
    evaluation = Evaluation(
        description, statistics_used(seed), [], [], report.findings, report.waived, strict, report.problem
    )
    groups: dict[Group, dict[Task, Measured | str]] = {}
    for task in catalogue.tasks:
        outcome = done[task]
        if isinstance(outcome, Measured) and out:
            outcome = _saved(task, outcome, out, evaluation, overwrite)
        evaluation.results.append(_task_scores(task, outcome, seed))
        groups.setdefault(task.group, {})[task] = outcome
    for group, outcomes in groups.items():
        scored = {task: outcome for task, outcome in outcomes.items() if isinstance(outcome, Measured)}
        if scored and len(outcomes) > 1:
            evaluation.means += [_group_mean(group, scored, weighting, seed) for weighting in _WEIGHTINGS]
    if not evaluation.summary()["scored"]:
        evaluation.problem = evaluation.problem or "no task could be scored; each result gives its reason"
    return evaluation


def _saved(task: Task, measured: Measured, out: Path, evaluation: Evaluation, overwrite: bool) -> Measured:
    """A run that cannot be written does not cost its scores."""
    file = out / task.group.name / f"{task.name}.run"
    try:
        save_system_run(file, measured.ranked.lists, evaluation.system, overwrite)
    except NanospecError as error:
        evaluation.problem = evaluation.problem or str(error)
        return measured
    return replace(measured, ranked=replace(measured.ranked, file=file))


def _task_scores(task: Task, outcome: Measured | str, seed: int) -> TaskScores:
    if isinstance(outcome, str):
        return TaskScores(task=task.id, status="not_scored", recall=task.recall, reason=outcome)
    ranked = outcome.ranked
    return TaskScores(
        task=task.id,
        status="scored",
        recall=task.recall,
        run=ranked.file.as_posix() if ranked.file else None,
        cached=ranked.cached,
        versions=ranked.versions,
        candidates=ranked.candidates.origin if ranked.candidates else None,
        missing_queries=outcome.missing,
        per_query=outcome.scored.per_query,
        **vars(build_table({task: outcome}, "plain", seed)),
    )


def _group_mean(group: Group, scored: Mapping[Task, Measured], weighting: Weighting, seed: int) -> GroupMean:
    return GroupMean(
        group=group.name,
        weighting=weighting,
        tasks=[task.id for task in scored],
        left_out=[task.id for task in group.tasks if task not in scored],
        **vars(build_table(scored, weighting, seed)),
    )
