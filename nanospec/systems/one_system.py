"""What `score` and `evaluate` share: one system beside each of the references."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.ordering import strictly_falling
from nanospec.spec.tasks import Task
from nanospec.systems.all_tasks import NONE_COULD_BE, check_counts, notes_on, reference_names, score_tasks
from nanospec.systems.evaluation import Evaluation, GroupMean, Reference, Table, TaskScores
from nanospec.systems.one_task import Contest, Measured, System
from nanospec.systems.saved_runs import save_system_run
from nanospec.systems.scoreboards import WEIGHTINGS, Board, statistics_used

_OWN = "your system"  # no subset's name has a space


def evaluate_system(
    catalogue: Catalogue,
    system: System,
    description: dict[str, object],
    *,
    metrics: tuple[str, ...],
    losses: int,
    seed: int,
    strict: bool,
    left_out: Mapping[Task, str] | None = None,
    out: Path | None = None,
    overwrite: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Evaluation:
    check_counts(seed, losses)
    contest = Contest({_OWN: system}, reference_names(catalogue, ()), metrics, losses)
    report = Report(catalogue.data_findings(strict))
    tasks = score_tasks(catalogue, contest, report, left_out or {}, jobs, scheduler)
    evaluation = Evaluation(
        description, statistics_used(seed, "references"), [], [], report.findings, report.waived, strict,
        report.problem, list(metrics), notes_on(tasks, contest),
    )  # fmt: skip
    for task, scored in tasks.items():
        if isinstance(own := scored.rows[_OWN], str):
            evaluation.results.append(TaskScores(task=task.id, status="not_scored", recall=task.recall, reason=own))
            continue
        if description["kind"] != "run":
            evaluation.runs[task.id] = {query: strictly_falling(scores) for query, scores in own.scores.items()}
        if out:
            own = replace(own, file=_saved(task, own, scored.hashes, out, evaluation, overwrite))
        evaluation.results.append(_task_scores(task, own, _table(Board({task: scored}, "plain", metrics), seed)))
        evaluation.losses += [replace(loss, system=evaluation.name) for loss in scored.losses]
    for group in catalogue.groups:
        selected = [task for task in tasks if task.group is group]
        done = {task: tasks[task] for task in selected if isinstance(tasks[task].rows[_OWN], Measured)}
        evaluation.means += [
            GroupMean(
                group=group.name,
                weighting=weighting,
                tasks=[task.id for task in done],
                left_out=[task.id for task in group.tasks if task not in done],
                **vars(_table(Board(done, weighting, metrics), seed)),
            )
            for weighting in WEIGHTINGS
            if done and len(selected) > 1
        ]
    if not evaluation.summary()["scored"]:
        evaluation.problem = evaluation.problem or NONE_COULD_BE
    return evaluation


def _saved(
    task: Task, own: Measured, hashes: dict[str, str], out: Path, evaluation: Evaluation, overwrite: bool
) -> Path | None:
    """A run that cannot be written does not cost its scores."""
    file = out / task.group.name / f"{task.name}.run"
    settings = {
        "system": evaluation.system,
        "task": task.id,
        "version": task.spec.version,
        "hashes": hashes,
        "versions": own.versions,
        "scores": own.values.means,
        "warnings": [each.rule for each in evaluation.findings if each.task == task.id and each.severity == "warning"],
    }
    try:
        save_system_run(file, evaluation.runs[task.id], settings, overwrite)
    except NanospecError as error:
        evaluation.problem = evaluation.problem or str(error)
        return None
    return file


def _task_scores(task: Task, own: Measured, table: Table) -> TaskScores:
    return TaskScores(
        task=task.id,
        status="scored",
        recall=task.recall,
        run=own.file.as_posix() if own.file else None,
        cached=own.cached,
        versions=own.versions,
        candidates=None if own.built_candidates is None else "built" if own.built_candidates else "stored",
        missing_queries=own.missing,
        per_query=own.values.per_query,
        **vars(table),
    )


def _table(board: Board, seed: int) -> Table:
    subsets = dict.fromkeys(name for task in board.tasks for name in task.subsets)
    intervals, differences = board.estimate([_OWN], [(_OWN, name) for name in subsets if board.measured(name)], seed)

    def reference(name: str) -> Reference:
        depth = board.declared_depth(name)
        if not (rows := board.measured(name)):
            return Reference(name, depth, board.declared(name), tested=False, reason=board.absence(name))
        per_query = rows[0].values.per_query if len(rows) == 1 else {}
        return Reference(name, depth, board.scores(name), True, None, differences[_OWN, name], per_query)

    ceilings = [{} if row.ceiling is None else {"ceiling": row.ceiling} for row in board.measured(_OWN)]
    return Table(
        queries=sum(board.queries),
        scores=board.scores(_OWN),
        intervals=intervals[_OWN],
        ceiling=board.mean(ceilings).get("ceiling"),
        references=list(map(reference, subsets)),
        depth=board.depth(_OWN),
        shallow=board.shallow(_OWN),
    )
