"""Turns scored tasks into the rows of a comparison: each task's, and then the means."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from nanospec.core.report import Report
from nanospec.core.wording import quoted, some_of
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import depth_needed
from nanospec.spec.tasks import Task
from nanospec.systems.comparison import Comparison, Evaluation
from nanospec.systems.one_task import Contest, ScoredTask
from nanospec.systems.scoreboards import WEIGHTINGS, Board, statistics_used
from nanospec.systems.standings import Difference, MeanStanding, Reference, Standing, TaskStanding

C = TypeVar("C", bound=Comparison)
Scored = Mapping[Task, ScoredTask]


def compared(kind: type[C], catalogue: Catalogue, contest: Contest, tasks: Scored, report: Report, strict: bool) -> C:
    """Builds the comparison from the scored tasks.

    In an Evaluation, each system is also tested against each reference.
    """
    nested = issubclass(kind, Evaluation)
    rows: list[TaskStanding | MeanStanding] = []
    for task, scored in tasks.items():
        rows += _task_rows(task, scored, contest, nested)
    rows += _mean_rows(catalogue, tasks, contest, nested)
    return kind(
        systems=list(contest.systems),
        settings={name: _settings(name, contest, tasks) for name in contest.systems},
        baseline=contest.baseline,
        metrics=list(contest.metrics),
        statistics=statistics_used(contest.seed, "rows" if contest.baseline else "references"),
        rows=rows,
        losses=[loss for scored in tasks.values() for loss in scored.losses],
        notes=list(dict.fromkeys(_notes(tasks, contest))),
        findings=report.findings,
        waived=report.waived,
        strict=strict,
        problem=report.problem or _problem(tasks, contest),
    )


def _settings(name: str, contest: Contest, tasks: Scored) -> dict[str, object]:
    """What was asked for, with what the system said of itself where it ran."""
    settings: dict[str, object] = {}
    for row in filter(None, (scored.measured(name) for scored in tasks.values())):
        settings |= {
            key: own if settings.get(key, own) == own else "varies by task" for key, own in row.settings.items()
        }
    return contest.settings.get(name, {}) | settings


def _problem(tasks: Scored, contest: Contest) -> str | None:
    names = contest.systems or contest.references.values()
    unscored = [name for name in names if not any(scored.measured(name) for scored in tasks.values())]
    if len(unscored) == len(names):
        return "no task could be scored; each result gives its reason"
    if unscored and contest.systems:
        reasons = dict.fromkeys(str(scored.rows[unscored[0]]) for scored in tasks.values())
        return f"{quoted(unscored[0])} could be scored on no task: {'; '.join(reasons)}"
    return None


def _notes(tasks: Scored, contest: Contest) -> Iterator[str]:
    rows = [row for scored in tasks.values() for name in contest.systems if (row := scored.measured(name))]
    yield from (note for row in rows for note in row.notes)
    if "ndcg@10" in contest.metrics and (graded := [task.id for task, scored in tasks.items() if scored.graded]):
        yield (
            f"The grades of {some_of(graded)} were flattened: like the references' figure, this nDCG@10 has binary "
            "gain. For the one that weighs grades, give --metric nDCG@10"
        )
    if tied := [str(row.tied_run) for row in rows if row.tied_run]:
        yield f"Tied scores affected the results when `evaluate` made {some_of(tied)}. The run keeps their order"
    if unequal := [task.id for task, scored in tasks.items() if len(_candidate_hashes(scored)) > 1]:
        yield (
            f"On {some_of(unequal)}, the rerankers were offered different candidates, "
            "so a difference between them may come from their first stages"
        )
    if contest.losses and not any(scored.losses for scored in tasks.values()):
        yield "There are no losses to show: no query scores below a baseline whose lists are at hand"
    baseline = contest.baseline
    if bare := [task.id for task, own in tasks.items() if baseline and own.weights and not own.measured(baseline)]:
        yield f"Nothing is tested on {some_of(bare)}, where the baseline {baseline} has no lists"


def _candidate_hashes(scored: ScoredTask) -> set[str]:
    rows = filter(None, map(scored.measured, scored.rows))
    return {str(found) for row in rows if (found := row.settings.get("candidates_hash"))}


def _task_rows(task: Task, scored: ScoredTask, contest: Contest, nested: bool) -> Iterator[TaskStanding]:
    known: dict[str, Any] = {"task": task.id, "version": task.spec.version, "recall": task.recall}
    if not scored.weights:
        for name in contest.systems or scored.rows:
            reference, reason = name not in contest.systems, str(scored.rows[name])
            yield TaskStanding(system=name, reference=reference, status="not_scored", reason=reason, **known)
        return
    for standing in _standings(Board({task: scored}, "plain", contest.metrics), contest, nested):
        row = TaskStanding(**vars(standing), **known)
        if own := scored.measured(row.system):
            row = replace(
                row,
                run=own.file.as_posix() if own.file else None,
                cached=own.cached,
                versions=own.versions,
                candidates=own.candidates,
                missing_queries=own.missing,
                per_query=own.values.per_query,
            )
        yield row


def _mean_rows(catalogue: Catalogue, tasks: Scored, contest: Contest, nested: bool) -> Iterator[MeanStanding]:
    """Every row of a mean is over the same tasks: those on which all the systems were scored. A system that was
    scored nowhere does not count."""
    systems = [name for name in contest.systems if any(own.measured(name) for own in tasks.values())] or contest.systems
    common = {task: own for task, own in tasks.items() if own.weights and all(map(own.measured, systems))}
    scopes: dict[str | None, list[Task]] = {group.name: group.tasks for group in catalogue.groups}
    if len({task.group for task in common}) > 1:
        scopes[None] = catalogue.tasks
    for group, members in scopes.items():
        done = {task: common[task] for task in members if task in common}
        if done and sum(task in tasks for task in members) > 1:
            ids, left_out = [task.id for task in done], [task.id for task in members if task not in done]
            for weighting in WEIGHTINGS:
                for standing in _standings(Board(done, weighting, contest.metrics), contest, nested):
                    yield MeanStanding(group=group, weighting=weighting, tasks=ids, left_out=left_out, **vars(standing))


def _standings(board: Board, contest: Contest, nested: bool) -> Iterator[Standing]:
    """One family of tests is against the baseline. Each system's tests against the references are another."""
    subsets = {contest.references[subset]: subset for task in board.tasks for subset in task.subsets}
    names, baseline = [*contest.systems, *subsets], contest.baseline
    measured = [name for name in names if board.measured(name)]
    families = {
        system: [(system, name) for name in measured if name in subsets]
        for system in measured
        if nested and system not in subsets
    }
    to_baseline = [(name, baseline) for name in measured if name != baseline] if baseline in measured else []
    intervals, (against_baseline, *others) = board.estimate(measured, [to_baseline, *families.values()], contest.seed)
    tests = {pair: own for family in others for pair, own in family.items()}

    def differences(name: str) -> dict[str, Difference]:
        return against_baseline.get((name, baseline), {}) if baseline else tests.get((names[0], name), {})

    def reference(system: str, name: str) -> Reference:
        subset, rows = subsets[name], board.measured(name)
        depth = board.declared_depth(subset)
        if not rows:
            return Reference(subset, depth, board.declared(subset), tested=False, reason=board.absence(name))
        per_query = rows[0].values.per_query if len(rows) == 1 else {}
        return Reference(subset, depth, board.scores(name), True, None, tests[system, name], per_query)

    for name in names:
        known: dict[str, Any] = {"system": name, "reference": name in subsets, "queries": sum(board.queries)}
        if name in measured:
            yield Standing(
                **known,
                status="scored",
                scores=board.scores(name),
                intervals=intervals[name],
                differences=differences(name),
                references=[reference(name, each) for each in subsets if name in families],
                depth=board.depth(name),
                shallow=board.shallow(name),
                ceiling=board.ceiling(name),
            )
        elif name in subsets and (declared := board.declared(subsets[name])):
            depth = board.declared_depth(subsets[name])
            shallow = [metric for metric in declared if depth < depth_needed(metric)]
            yield Standing(
                **known, status="declared", reason=board.absence(name), scores=declared, depth=depth, shallow=shallow
            )
        else:
            yield Standing(**known, status="not_scored", reason=board.absence(name))
