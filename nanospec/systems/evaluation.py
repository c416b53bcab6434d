"""What `score` and `evaluate` return. Figures are keyed by metric: `ndcg@10`, `hit@10`, `recall@100`."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Literal

from nanospec.core.findings import Finding
from nanospec.core.report import Verdict, Waived
from nanospec.spec.models import Recall

Interval = tuple[float, float]
PerQuery = dict[str, dict[str, float]]
Weighting = Literal["queries", "plain"]


@dataclass(frozen=True)
class Difference:
    """The system minus a reference. The interval is not corrected; `p_holm` is, over all tests of its table."""

    value: float
    interval: Interval | None
    p: float
    p_holm: float


@dataclass(frozen=True)
class Reference:
    """A subset's profile. With `tested`, `scores` come from its stored lists; else they are declared, for `reason`."""

    subset: str
    depth: int
    scores: dict[str, float]
    tested: bool
    reason: str | None = None
    differences: dict[str, Difference] = field(default_factory=dict)
    per_query: PerQuery = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Table:
    """A system beside the references. `ceiling` is the nDCG@10 of a perfect reranker of the candidates offered."""

    queries: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Interval | None] = field(default_factory=dict)
    ceiling: float | None = None
    references: list[Reference] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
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
    per_query: PerQuery = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class GroupMean(Table):
    """A mean over `tasks`, for the system and the references alike. `left_out` are the group's other tasks."""

    group: str
    weighting: Weighting
    tasks: list[str]
    left_out: list[str]


@dataclass
class Evaluation(Verdict):
    """`system` holds the settings of what was scored. `problem` says why the job could not be done whole."""

    system: dict[str, object] = field(default_factory=dict)
    statistics: dict[str, object] = field(default_factory=dict)
    results: list[TaskScores] = field(default_factory=list)
    means: list[GroupMean] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    strict: bool = False
    problem: str | None = None

    def _is_wrong(self) -> bool:
        return self.summary()["errors"] > 0

    def _lacks_required(self) -> bool:
        return self.strict and self.summary()["not_scored"] > 0

    def summary(self) -> dict[str, int]:
        errors = sum(finding.severity == "error" for finding in self.findings)
        scored = sum(result.status == "scored" for result in self.results)
        return {
            "tasks": len(self.results),
            "errors": errors,
            "warnings": len(self.findings) - errors,
            "waived": len(self.waived),
            "scored": scored,
            "not_scored": len(self.results) - scored,
        }

    def to_dict(self) -> dict[str, object]:
        return {
            "system": self.system,
            "statistics": self.statistics,
            "findings": [finding.to_dict() for finding in self.findings],
            "results": [{"task": result.task} | asdict(result) for result in self.results],
            "means": [{"group": mean.group} | asdict(mean) for mean in self.means],
            "waived": [waived.to_dict() for waived in self.waived],
            "summary": self.summary(),
            "problem": self.problem,
        }
