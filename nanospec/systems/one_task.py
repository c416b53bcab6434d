"""Scores systems and the references on one task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from nanospec.core.errors import InputError, UnavailableError, UnreadableError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.measures import MetricValues, Run, Scorer, has_unequal_positives
from nanospec.scoring.metrics import cut_at, score_ceiling
from nanospec.scoring.statistics import units_of
from nanospec.spec.tasks import Task
from nanospec.systems.losses import greatest_losses
from nanospec.systems.standings import Loss, Settings
from nanospec.validators.runs import Ranked, ScoredAnswer, answer_rules

# Raises UnavailableError if the task lacks something, InputError for a run that cannot be used, and any other
# NanospecError if the system failed.
System = Callable[[LoadedTask], Ranked]

_UNUSABLE = "an input cannot be used; see the findings"


@dataclass(frozen=True)
class Contest:
    """What a comparison is asked to measure.

    `references` has the name under which each subset stands, which no system has. With no `baseline`, losses are
    counted against the task's strongest reference.
    """

    systems: Mapping[str, System]
    settings: Mapping[str, Settings]
    references: Mapping[str, str]
    metrics: tuple[str, ...]
    losses: int
    baseline: str | None
    seed: int


@dataclass(frozen=True)
class Measured:
    """One system or reference on one task. It keeps no lists but a model's or a function's `scores`.

    `tied_run` names a run whose ties decided a figure when `evaluate` made it.
    """

    values: MetricValues
    shallow: list[str]
    missing: list[str]
    ceiling: float | None
    candidates: Literal["stored", "built", "run"] | None
    scores: Run
    file: Path | None
    tied_run: Path | None
    cached: bool
    versions: dict[str, str]
    settings: Settings
    notes: tuple[str, ...]
    warnings: list[str]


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

    def measured(self, name: str) -> Measured | None:
        return row if isinstance(row := self.rows.get(name), Measured) else None

    def joined(self, other: ScoredTask) -> ScoredTask:
        """With the rows of another contest on the same task."""
        whole, failed = (self, other) if self.weights else (other, self)
        hashes, losses = self.hashes or other.hashes, self.losses + other.losses
        return replace(whole, rows=failed.rows | whole.rows, hashes=hashes, losses=losses)


def score_task(contest: Contest, loaded: LoadedTask) -> ScoredTask:
    task, findings = loaded.task, list[Finding]()
    references = {contest.references[subset]: subset for subset in task.subsets}
    try:
        loaded.check_data()  # data that is not the declared data makes every comparison with a declared figure wrong
        scorer = Scorer.of(contest.metrics, task, loaded.scorable)
        stored = {name: _stored_answer(subset, loaded, scorer) for name, subset in references.items()}
        rows = {name: _measured(answer, []) for name, answer in stored.items()}
        rival, losses = _rival(contest, stored), list[Loss]()
        # One system's lists are held at a time, besides the baseline's, which therefore comes first.
        for name in sorted(contest.systems, key=lambda name: name != contest.baseline):
            own = list[Finding]()
            answer = _answer(contest.systems[name], loaded, scorer, own)
            rows[name] = _measured(answer, own)
            findings += _named(own, name, task) if len(contest.settings) > 1 else own
            if contest.losses and not isinstance(answer, str):
                rival = (name, answer) if name == contest.baseline else rival
                losses += greatest_losses(task.id, (name, answer), rival, contest.losses) if rival else ()
            del answer
        has_scores = any(isinstance(row, Measured) and row.scores for row in rows.values())
        return ScoredTask(
            rows,
            {metric: scorer.weights(metric) for metric in contest.metrics},
            has_unequal_positives(loaded.data),
            loaded.data.hashes if has_scores else {},
            losses,
            units_of(loaded.data.positives.values()),
        )
    except UnavailableError as error:
        return ScoredTask(dict.fromkeys([*contest.systems, *references], str(error)))
    finally:
        # Warnings about a task are for its maintainer, who gets them from `validate`.
        waived = [each for each in loaded.report.waived if each.finding.severity == "error"]
        loaded.report = Report(loaded.report.errors, waived=waived)
        loaded.note(findings)


def _named(findings: list[Finding], system: str, task: Task) -> list[Finding]:
    """A run's finding names its file. A model's is placed at the task, which does not tell several models apart."""
    return [
        replace(each, message=f"{system}: {each.message}") if each.location.file == task.document.path else each
        for each in findings
    ]


def _rival(contest: Contest, stored: Mapping[str, ScoredAnswer | str]) -> tuple[str, ScoredAnswer] | None:
    """The reference against which losses are counted."""
    scored = [(name, answer) for name, answer in stored.items() if not isinstance(answer, str)]
    wanted = [each for each in scored if contest.baseline in (None, each[0])]
    return max(wanted, key=lambda each: each[1].values.means[contest.metrics[0]], default=None)


def _answer(system: System, loaded: LoadedTask, scorer: Scorer, findings: list[Finding]) -> ScoredAnswer | str:
    task = loaded.task
    try:
        ranked = system(loaded)
    except UnavailableError as error:
        return str(error)
    except InputError as error:
        findings += error.attributed(task.id)
        return _UNUSABLE
    answer = ScoredAnswer(ranked, scorer, Location(ranked.run.file if ranked.run else task.document.path))
    findings += [*ranked.findings, *answer_rules.run(task.id, answer)]
    return answer


def _stored_answer(subset: str, loaded: LoadedTask, scorer: Scorer) -> ScoredAnswer | str:
    try:
        loaded.check_lists(subset)
    except UnavailableError as error:
        return "its stored list cannot be read" if isinstance(error, UnreadableError) else "no stored list at hand"
    lists = cut_at(loaded.stored(subset).stored.lists, loaded.task.subsets[subset].depth)
    # They are scored as they are stored, like the declared figures.
    return ScoredAnswer(Ranked(lists), replace(scorer, exclude_self_matches=False), Location(loaded.data.root))


def _measured(answer: ScoredAnswer | str, findings: list[Finding]) -> Measured | str:
    if isinstance(answer, str):
        return answer
    ranked, offered = answer.ranked, answer.ranked.candidates
    return Measured(
        answer.values,
        answer.shallow,
        answer.missing,
        ceiling=score_ceiling(offered.lists, answer.scorer.data.positives).mean("ndcg@10") if offered else None,
        candidates=offered.origin if offered else None,
        scores=ranked.scores,
        file=ranked.run.file if ranked.run and not ranked.run.in_memory else None,
        tied_run=ranked.run.file if ranked.run and ranked.had_ties else None,
        cached=ranked.cached,
        versions=ranked.versions,
        settings=ranked.settings,
        notes=ranked.notes,
        warnings=[each.rule for each in findings if each.severity == "warning"],
    )
