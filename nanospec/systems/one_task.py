"""Scores systems and the references on one task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, UnavailableError, UnreadableError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.measures import MetricValues, Run, Scorer, has_unequal_positives
from nanospec.scoring.metrics import cut_at, score_ceiling
from nanospec.scoring.statistics import units_of
from nanospec.systems.evaluation import Loss
from nanospec.systems.losses import greatest_losses
from nanospec.validators.runs import Ranked, ScoredAnswer, answer_rules, run_rules

# Raises UnavailableError if the task lacks something, and any other NanospecError if the system failed.
System = Callable[[LoadedTask], Ranked]

_UNUSABLE = "an input cannot be used; see the findings"


@dataclass(frozen=True)
class Contest:
    """`references` has the name under which each subset stands, which no system has.

    With no `baseline`, losses are counted against the task's strongest reference.
    """

    systems: Mapping[str, System]
    references: Mapping[str, str]
    metrics: tuple[str, ...]
    losses: int = 0
    baseline: str | None = None


@dataclass(frozen=True)
class Measured:
    """One system or reference on one task. It keeps no lists but a model's or a function's `scores`.

    `tied_run` names a run whose ties decided a figure when `evaluate` made it.
    """

    values: MetricValues
    shallow: list[str]
    missing: list[str] = field(default_factory=list)
    ceiling: float | None = None
    built_candidates: bool | None = None
    scores: Run = field(default_factory=dict)
    file: Path | None = None
    tied_run: Path | None = None
    cached: bool = False
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ScoredTask:
    """`rows` has each system and reference by name: its figures, or the reason why there are none.

    `units` has each query's unit for resampling.
    """

    rows: dict[str, Measured | str]
    weights: dict[str, list[int]] = field(default_factory=dict)
    graded: bool = False
    hashes: dict[str, str] = field(default_factory=dict)
    losses: list[Loss] = field(default_factory=list)
    units: list[int] = field(default_factory=list)


def score_task(contest: Contest, loaded: LoadedTask) -> ScoredTask:
    task, findings = loaded.task, list[Finding]()
    references = {contest.references[subset]: subset for subset in task.subsets}
    try:
        loaded.check_data()  # data that is not the declared data makes every comparison with a declared figure wrong
        scorer = Scorer(contest.metrics, loaded.scorable, task.recall, task.exclude_self_matches)
        answers = {name: _answer(system, loaded, scorer, findings) for name, system in contest.systems.items()}
        answers |= {name: _stored_answer(subset, loaded, scorer) for name, subset in references.items()}
        scored = {name: answer for name, answer in answers.items() if not isinstance(answer, str)}
        return ScoredTask(
            {name: answer if isinstance(answer, str) else _measured(answer) for name, answer in answers.items()},
            {metric: scorer.weights(metric) for metric in contest.metrics},
            has_unequal_positives(loaded.data),
            loaded.data.hashes if any(each.ranked.scores for each in scored.values()) else {},
            greatest_losses(task.id, scored, contest.systems, contest.baseline, contest.losses),
            units_of(loaded.data.positives.values()),
        )
    except UnavailableError as error:
        return ScoredTask(dict.fromkeys([*contest.systems, *references], str(error)))
    finally:
        # Warnings about a task are for its maintainer, who gets them from `validate`.
        waived = [each for each in loaded.report.waived if each.finding.severity == "error"]
        loaded.report = Report(loaded.report.errors, waived=waived)
        loaded.note(findings)


def _answer(system: System, loaded: LoadedTask, scorer: Scorer, findings: list[Finding]) -> ScoredAnswer | str:
    task = loaded.task
    try:
        ranked = system(loaded)
    except UnavailableError as error:
        return str(error)
    except InputError as error:
        findings += error.attributed(task.id)
        return _UNUSABLE
    if run := ranked.run:
        findings += run_rules.run(task.id, run)
        if run.rows and loaded.data.queries.keys().isdisjoint(run.lists):
            return _UNUSABLE  # another task's run has no score here, not a score of 0
    answer = ScoredAnswer(ranked, scorer, Location(run.file if run else task.document.path))
    findings += answer_rules.run(task.id, answer)
    return answer


def _stored_answer(subset: str, loaded: LoadedTask, scorer: Scorer) -> ScoredAnswer | str:
    try:
        loaded.check_lists(subset)
    except UnavailableError as error:
        return "its stored list cannot be read" if isinstance(error, UnreadableError) else "no stored list at hand"
    lists = cut_at(loaded.stored(subset).stored.lists, loaded.task.subsets[subset].depth)
    # They are scored as they are stored, like the declared figures.
    return ScoredAnswer(Ranked(lists), replace(scorer, exclude_self_matches=False), Location(loaded.data.root))


def _measured(answer: ScoredAnswer) -> Measured:
    ranked, offered = answer.ranked, answer.ranked.candidates
    return Measured(
        answer.values,
        answer.shallow,
        answer.missing,
        ceiling=score_ceiling(offered.lists, answer.scorer.data.positives).mean("ndcg@10") if offered else None,
        built_candidates=offered.built if offered else None,
        scores=ranked.scores,
        file=ranked.run.file if ranked.run and not ranked.run.in_memory else None,
        tied_run=ranked.run.file if ranked.run and ranked.had_ties else None,
        cached=ranked.cached,
        versions=ranked.versions,
    )
