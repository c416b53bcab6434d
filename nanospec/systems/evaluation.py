"""What `score`, `evaluate` and `compare` return. Figures are keyed by metric: `ndcg@10`, or a name as it was typed."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from nanospec.core.extras import import_package
from nanospec.core.findings import Finding
from nanospec.core.report import Verdict, Waived
from nanospec.core.wording import counted, some_of
from nanospec.spec.models import Recall

Interval = tuple[float, float]
PerQuery = dict[str, dict[str, float]]
Weighting = Literal["queries", "plain"]


@dataclass(frozen=True)
class Difference:
    """The system minus a reference or the baseline. The interval is not corrected; `p_holm` is, over all tests of its
    table. `wins`, `ties` and `losses` count queries."""

    value: float
    interval: Interval | None
    p: float
    p_holm: float
    wins: int = 0
    ties: int = 0
    losses: int = 0


@dataclass(frozen=True)
class Passage:
    """A document, with its first 1,000 characters. One that is not judged has no `grade`; one not listed, no rank."""

    id: str
    text: str
    grade: float | None
    rank: int | None
    baseline_rank: int | None


@dataclass(frozen=True)
class Loss:
    """A query on which a system scores below the baseline: the `positive` that fell furthest, and what came `first`."""

    task: str
    system: str
    baseline: str
    metric: str
    query: str
    text: str
    score: float
    baseline_score: float
    positive: Passage
    first: Passage | None


@dataclass(frozen=True)
class Reference:
    """A subset's profile. With `tested`, `scores` come from its stored lists; else they are declared, for `reason`."""

    subset: str
    depth: int
    scores: dict[str, float]
    tested: bool
    reason: str | None = None
    differences: dict[str, Difference] = field(default_factory=dict)
    per_query: PerQuery = field(default_factory=dict, repr=False)


@dataclass(frozen=True, kw_only=True)
class Table:
    """A system beside the references. `ceiling` is the nDCG@10 of a perfect reranker of the candidates offered.
    `depth` is the length of the system's longest list, and `shallow` has the metrics that this bounds."""

    queries: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Interval | None] = field(default_factory=dict)
    ceiling: float | None = None
    references: list[Reference] = field(default_factory=list)
    depth: int | None = None
    shallow: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskScores(Table):
    """`run` is the file read or written. A reranker's `candidates` are the stored lists, or were built by recipe."""

    task: str
    status: Literal["scored", "not_scored"]
    recall: Recall
    reason: str | None = None
    run: str | None = None
    cached: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    candidates: Literal["stored", "built"] | None = None
    missing_queries: list[str] = field(default_factory=list)
    per_query: PerQuery = field(default_factory=dict, repr=False)

    def __repr__(self) -> str:
        return f"<TaskScores {self.task}: {_brief(self.scores) or self.reason}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupMean(Table):
    """A mean over `tasks`, for the system and the references alike. `left_out` are the group's other tasks."""

    group: str
    weighting: Weighting
    tasks: list[str]
    left_out: list[str]

    def __repr__(self) -> str:
        return f"<GroupMean {self.group}, {self.weighting}: {_brief(self.scores)}>"


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A system or a reference against the baseline. A reference with no lists has `declared` scores, and no test.
    `depth` is the length of the longest list, and `shallow` has the metrics that this bounds."""

    system: str
    reference: bool
    status: Literal["scored", "declared", "not_scored"]
    reason: str | None = None
    queries: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Interval | None] = field(default_factory=dict, repr=False)
    differences: dict[str, Difference] = field(default_factory=dict, repr=False)
    depth: int | None = None
    shallow: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class TaskStanding(Standing):
    """`run` is the file that was read."""

    task: str
    run: str | None = None
    per_query: PerQuery = field(default_factory=dict, repr=False)


@dataclass(frozen=True, kw_only=True)
class MeanStanding(Standing):
    """A mean over `tasks`, on which every system was scored. With no `group`, it is over all the selected groups."""

    group: str | None
    weighting: Weighting
    tasks: list[str] = field(repr=False)
    left_out: list[str] = field(repr=False)


def _brief(scores: dict[str, float]) -> str:
    return ", ".join(f"{metric} {score:.4f}" for metric, score in scores.items())


class SystemScores(Verdict):
    """What an evaluation and a comparison share."""

    findings: list[Finding]
    waived: list[Waived]
    strict: bool
    notes: list[str]
    losses: list[Loss]

    @abstractmethod
    def _scored_tasks(self) -> list[bool]: ...

    def _is_wrong(self) -> bool:
        return self.summary()["errors"] > 0

    def _lacks_required(self) -> bool:
        return self.strict and self.summary()["not_scored"] > 0

    def summary(self) -> dict[str, int]:
        errors, scored = sum(finding.severity == "error" for finding in self.findings), self._scored_tasks()
        return {
            "tasks": len(scored),
            "errors": errors,
            "warnings": len(self.findings) - errors,
            "waived": len(self.waived),
            "scored": sum(scored),
            "not_scored": len(scored) - sum(scored),
        }

    def _closing_fields(self) -> dict[str, object]:
        return {
            "waived": [waived.to_dict() for waived in self.waived],
            "summary": self.summary(),
            "problem": self.problem,
            "notes": self.notes,
            "losses": [asdict(loss) for loss in self.losses],
        }

    def _extent(self) -> str:
        counts = self.summary()
        parts = [f"{counts['scored']:,} of {counted(counts['tasks'], 'task')} scored"]
        parts += [counted(counts[f"{kind}s"], kind) for kind in ("error", "warning") if counts[f"{kind}s"]]
        parts += [counted(len(self.notes), "note")] if self.notes else []
        return ", ".join(parts) + (f"; {self.problem}" if self.problem else "")

    def to_markdown(self, per_query: bool = False) -> str:
        from nanospec.systems.printing import as_markdown

        return as_markdown(self, per_query)

    def to_dataframe(self, per_query: bool = False) -> Any:
        """A row for each task and system, or with `per_query`, for each of their queries."""
        from nanospec.systems.records import records_of

        return import_package("pandas").DataFrame(records_of(self, per_query))

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


@dataclass(repr=False)
class Evaluation(SystemScores):
    """`system` holds the settings of what was scored, and `runs` a model's or a function's scores, by task, query and
    document. `problem` says why the job could not be done whole. It has `to_markdown()` and `to_dataframe()`."""

    system: dict[str, object] = field(default_factory=dict)
    statistics: dict[str, object] = field(default_factory=dict)
    results: list[TaskScores] = field(default_factory=list)
    means: list[GroupMean] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    strict: bool = False
    problem: str | None = None
    metrics: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    runs: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.system.get("name", "your system"))

    def __repr__(self) -> str:
        scored = [result for result in self.results if result.scores]
        whole: list[Table] = [*(mean for mean in self.means if len(mean.tasks) == len(scored))]
        whole += scored if len(scored) == 1 else []
        scores = f"{_brief(whole[0].scores)}; " if whole else ""
        return f"<Evaluation of {self.system.get('name', self.system.get('model', 'runs'))}: {scores}{self._extent()}>"

    def _scored_tasks(self) -> list[bool]:
        return [result.status == "scored" for result in self.results]

    def to_dict(self) -> dict[str, object]:
        return {
            "system": self.system,
            "statistics": self.statistics,
            "findings": [finding.to_dict() for finding in self.findings],
            "results": [{"task": result.task} | asdict(result) for result in self.results],
            "means": [{"group": mean.group} | asdict(mean) for mean in self.means],
            **self._closing_fields(),
            "metrics": self.metrics,
        }


@dataclass(repr=False)
class Comparison(SystemScores):
    """A result for each task and each system or reference. A task counts as scored if all `systems` were. It has
    `to_markdown()`, `to_latex()`, `to_csv()` and `to_dataframe()`."""

    systems: list[str] = field(default_factory=list)
    baseline: str | None = None
    metrics: list[str] = field(default_factory=list)
    statistics: dict[str, object] = field(default_factory=dict)
    results: list[TaskStanding] = field(default_factory=list)
    means: list[MeanStanding] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    strict: bool = False
    problem: str | None = None

    def __repr__(self) -> str:
        return f"<Comparison of {some_of(self.systems) or 'the references'} against {self.baseline}: {self._extent()}>"

    def _scored_tasks(self) -> list[bool]:
        by_task: dict[str, list[bool]] = {}
        for result in self.results:
            if not (self.systems and result.reference):
                by_task.setdefault(result.task, []).append(result.status == "scored")
        return list(map(all if self.systems else any, by_task.values()))

    def to_dict(self) -> dict[str, object]:
        return {
            "systems": self.systems,
            "baseline": self.baseline,
            "metrics": self.metrics,
            "statistics": self.statistics,
            "findings": [finding.to_dict() for finding in self.findings],
            "results": [{"task": result.task} | asdict(result) for result in self.results],
            "means": [{"group": mean.group} | asdict(mean) for mean in self.means],
            **self._closing_fields(),
        }

    def to_latex(self) -> str:
        from nanospec.systems.printing import as_latex

        return as_latex(self)

    def to_csv(self, per_query: bool = False) -> str:
        from nanospec.systems.records import as_csv, records_of

        return as_csv(records_of(self, per_query))
