"""The rows of a comparison. Figures are keyed by metric: `ndcg@10`, or a name as it was typed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from nanospec.core.findings import Finding
from nanospec.core.report import Waived
from nanospec.spec.models import Recall

Interval = tuple[float, float]
PerQuery = dict[str, dict[str, float]]
Settings = dict[str, object]
Weighting = Literal["queries", "plain"]


@dataclass(frozen=True)
class Difference:
    """A system minus a reference or the baseline. The interval is not corrected; `p_holm` is, over all tests of its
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
    """A document's first 1,000 characters. It has no `grade` if it is unjudged, and no rank in a list that lacks it."""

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
    """A subset's scores, with a system's `differences` from them.

    If it is `tested`, the `scores` come from its stored lists. Otherwise they are the declared ones, and `reason` says
    why.
    """

    subset: str
    depth: int
    scores: dict[str, float]
    tested: bool
    reason: str | None = None
    differences: dict[str, Difference] = field(default_factory=dict)
    per_query: PerQuery = field(default_factory=dict, repr=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class Standing:
    """The scores of a system or a reference.

    A reference with no lists has `declared` scores, and is not tested. `differences` are this row minus the baseline,
    or with no baseline, the one system minus this row. `score` and `evaluate` fill in a system's `references`. `depth`
    is the length of the longest list, and `shallow` names the metrics for which that is too short to test. `ceiling` is
    the nDCG@10 of a perfect reranker of the candidates offered.
    """

    system: str
    reference: bool
    status: Literal["scored", "declared", "not_scored"]
    reason: str | None = None
    queries: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Interval | None] = field(default_factory=dict)
    differences: dict[str, Difference] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    depth: int | None = None
    shallow: list[str] = field(default_factory=list)
    ceiling: float | None = None

    def __repr__(self) -> str:
        scope = getattr(self, "task", None) or f"{getattr(self, 'weighting', '')} mean"
        return f"<{type(self).__name__} of {self.system}, {scope}: {in_brief(self.scores) or self.reason}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskStanding(Standing):
    """A system's or a reference's scores on one task, at its `version`.

    `run` is the file that was read or written. A reranker's `candidates` say whether it got stored lists, lists built
    from the recipe, or a user's run.
    """

    task: str
    version: int
    recall: Recall
    run: str | None = None
    cached: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    candidates: Literal["stored", "built", "run"] | None = None
    missing_queries: list[str] = field(default_factory=list)
    per_query: PerQuery = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, repr=False)
class MeanStanding(Standing):
    """A mean over `tasks`, on which every system was scored. With no `group`, it is over all the selected groups.
    `left_out` are the other tasks."""

    group: str | None
    weighting: Weighting
    tasks: list[str]
    left_out: list[str]


def in_brief(scores: dict[str, float]) -> str:
    return ", ".join(f"{metric} {score:.4f}" for metric, score in scores.items())


@dataclass(repr=False)
class Standings:
    """All that a comparison found. `rows` has every system and reference on each task, and then the means."""

    systems: list[str] = field(default_factory=list)
    settings: dict[str, Settings] = field(default_factory=dict)
    baseline: str | None = None
    metrics: list[str] = field(default_factory=list)
    statistics: dict[str, object] = field(default_factory=dict)
    rows: list[TaskStanding | MeanStanding] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    strict: bool = False
    problem: str | None = None

    def summary(self) -> dict[str, int]:
        """A task counts as scored if all the systems were. With no system, one reference is enough."""
        by_task: dict[str, list[bool]] = {}
        for row in self.rows:
            if isinstance(row, TaskStanding) and not (self.systems and row.reference):
                by_task.setdefault(row.task, []).append(row.status == "scored")
        scored = sum(map(all if self.systems else any, by_task.values()))
        errors = sum(finding.severity == "error" for finding in self.findings)
        return {
            "tasks": len(by_task),
            "errors": errors,
            "warnings": len(self.findings) - errors,
            "waived": len(self.waived),
            "scored": scored,
            "not_scored": len(by_task) - scored,
        }
