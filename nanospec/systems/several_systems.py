"""Puts named systems and the references side by side, each against one baseline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.core.wording import choose_from, quoted, some_of
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import depth_needed
from nanospec.spec.tasks import Task
from nanospec.systems.all_tasks import NONE_COULD_BE, notes_on, reference_names, score_tasks
from nanospec.systems.evaluation import Comparison, MeanStanding, Standing, TaskStanding
from nanospec.systems.one_task import Contest, Measured, ScoredTask
from nanospec.systems.runs import RunSystem
from nanospec.systems.scoreboards import WEIGHTINGS, Board, statistics_used


def compare_systems(
    catalogue: Catalogue,
    systems: Mapping[str, RunSystem],
    baseline: str | None,
    *,
    metrics: tuple[str, ...],
    losses: int,
    seed: int,
    strict: bool,
) -> Comparison:
    references = reference_names(catalogue, systems)
    names = [*systems, *references.values()]
    if baseline is None:
        baseline = names[0] if len(systems) > 1 else next(iter(references.values()), names[0])
    elif baseline not in names:
        raise NanospecError(f"the baseline {quoted(baseline)} is no system or subset; {choose_from(baseline, names)}")
    contest, report = Contest(systems, references, metrics, losses, baseline), Report(catalogue.data_findings(strict))
    absences = " or ".join(dict.fromkeys(system.absence for system in systems.values()))
    left_out = {task: absences for task in catalogue.tasks if not any(task in each.runs for each in systems.values())}
    tasks = score_tasks(catalogue, contest, report, left_out if systems else {})
    comparison = Comparison(
        list(systems), baseline, list(metrics), statistics_used(seed, "rows"),
        results=[row for task, scored in tasks.items() for row in _task_rows(task, scored, contest, seed)],
        means=list(_mean_rows(catalogue, tasks, contest, seed)),
        losses=[loss for scored in tasks.values() for loss in scored.losses],
        notes=notes_on(tasks, contest), findings=report.findings, waived=report.waived, strict=strict,
    )  # fmt: skip
    if bare := [task.id for task, own in tasks.items() if own.weights and not _has(own, baseline)]:
        comparison.notes.append(f"Nothing is tested on {some_of(bare)}, where the baseline {baseline} has no lists")
    unscored = [name for name in systems if not any(_has(own, name) for own in tasks.values())]
    if not any(_has(own, name) for own in tasks.values() for name in systems or names):
        comparison.problem = NONE_COULD_BE
    elif unscored:
        comparison.problem = f"{quoted(unscored[0])} could be scored on no task; its results give the reasons"
    comparison.problem = report.problem or comparison.problem
    return comparison


def _has(scored: ScoredTask, name: str) -> bool:
    return isinstance(scored.rows.get(name), Measured)


def _task_rows(task: Task, scored: ScoredTask, contest: Contest, seed: int) -> Iterator[TaskStanding]:
    if not scored.weights:
        for name in contest.systems or scored.rows:
            own = name in contest.systems
            yield TaskStanding(
                task=task.id, system=name, reference=not own, status="not_scored", reason=str(scored.rows[name])
            )
        return
    for standing in _standings(Board({task: scored}, "plain", contest.metrics), contest, seed):
        more: dict[str, Any] = {}
        if isinstance(row := scored.rows[standing.system], Measured):
            more = {"run": row.file and row.file.as_posix(), "per_query": row.values.per_query}
        yield TaskStanding(task=task.id, **vars(standing), **more)


def _mean_rows(
    catalogue: Catalogue, tasks: Mapping[Task, ScoredTask], contest: Contest, seed: int
) -> Iterator[MeanStanding]:
    """Every row of a mean is over the same tasks: those on which all the systems were scored."""
    common = {task: own for task, own in tasks.items() if own.weights and all(_has(own, n) for n in contest.systems)}
    scopes: dict[str | None, list[Task]] = {group.name: group.tasks for group in catalogue.groups}
    if len({task.group for task in common}) > 1:
        scopes[None] = catalogue.tasks
    for group, members in scopes.items():
        done = {task: common[task] for task in members if task in common}
        if done and sum(task in tasks for task in members) > 1:
            ids, left_out = [task.id for task in done], [task.id for task in members if task not in done]
            for weighting in WEIGHTINGS:
                for standing in _standings(Board(done, weighting, contest.metrics), contest, seed):
                    yield MeanStanding(group=group, weighting=weighting, tasks=ids, left_out=left_out, **vars(standing))


def _standings(board: Board, contest: Contest, seed: int) -> Iterator[Standing]:
    subsets = {contest.references[subset]: subset for task in board.tasks for subset in task.subsets}
    names, baseline = [*contest.systems, *subsets], str(contest.baseline)
    measured = [name for name in names if board.measured(name)]
    pairs = [(name, baseline) for name in measured if name != baseline and baseline in measured]
    intervals, differences = board.estimate(measured, pairs, seed) if measured else ({}, {})
    for name in names:
        known: dict[str, Any] = {"system": name, "reference": name in subsets, "queries": sum(board.queries)}
        if name in measured:
            yield Standing(
                **known,
                status="scored",
                scores=board.scores(name),
                intervals=intervals[name],
                differences=differences.get((name, baseline), {}),
                depth=board.depth(name),
                shallow=board.shallow(name),
            )
        elif name in subsets and (declared := board.declared(subsets[name])):
            depth = board.declared_depth(subsets[name])
            shallow = [metric for metric in declared if depth < depth_needed(metric)]
            yield Standing(
                **known, status="declared", reason=board.absence(name), scores=declared, depth=depth, shallow=shallow
            )
        else:
            yield Standing(**known, status="not_scored", reason=board.absence(name))
