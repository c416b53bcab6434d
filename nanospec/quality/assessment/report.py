"""What `assess` returns. A figure that could not be measured is None."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from nanospec.core.findings import Finding
from nanospec.core.report import Verdict, Waived

Sign = Literal["copy_of_positive", "positive_of_similar_query", "profiles_agree"]


@dataclass(frozen=True)
class Suspect:
    """An unjudged document that may be a positive of the query. `evidence` has each sign of that, in words."""

    query: str
    document: str
    evidence: dict[Sign, str]


@dataclass(frozen=True)
class SystemChange:
    """A run's nDCG@10 for the task's queries, on the whole `source` and filtered to the `cut`.

    Where too little of a run is left to fill a top 10, a deeper one could score up to `cut_at_most`.
    """

    system: str
    pooled: bool
    source: float
    cut: float
    change: float
    cut_at_most: float


@dataclass(frozen=True)
class Fidelity:
    """The systems, best on the source first. `kendall_tau` is τ-b of their two orders, and `swapped` has the pairs that
    the cut reverses. `kendall_tau_unpooled` leaves out the systems that pooled."""

    systems: list[SystemChange]
    kendall_tau: float | None
    kendall_tau_unpooled: float | None
    swapped: list[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class TaskAssessment:
    """`shared_queries` counts, for each other task of the group, the queries that it has too. `units` counts the
    distinct sets of positives, and `queries_needed` is keyed by nDCG@10 difference. `answers` says it all in words.
    `no_data` says why the tables were not at hand."""

    task: str
    distinct_positives: int | None
    detectable_gap: float | None
    whole_source: dict[str, float]
    suspects: int | None
    queries: int
    source_queries: int | None
    units: int | None
    shared_queries: dict[str, int] | None
    near: Literal["ceiling", "floor", "neither"] | None
    top_100_share: float
    queries_needed: dict[str, int]
    fidelity: Fidelity | None
    no_data: str | None
    answers: list[str] = field(repr=False)
    suspect_pairs: list[Suspect] = field(repr=False)


@dataclass
class Assessment(Verdict):
    """The result of `assess`. It has `to_markdown()`.

    `written` lists the sheet, plot and specs that were written. `corrections` holds, for each task, the corrections
    that a sheet added.
    """

    tasks: list[TaskAssessment] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    corrections: dict[str, list[dict[str, object]]] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str | None = None

    def _is_wrong(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    def to_dict(self) -> dict[str, object]:
        return {
            "tasks": [asdict(task) for task in self.tasks],
            "findings": [finding.to_dict() for finding in self.findings],
            "waived": [waived.to_dict() for waived in self.waived],
            "corrections": self.corrections,
            "written": [path.as_posix() for path in self.written],
            "notes": self.notes,
            "problem": self.problem,
        }

    def to_markdown(self) -> str:
        from nanospec.core.blocks import as_markdown
        from nanospec.quality.assessment.printing import blocks_of

        return as_markdown([*map(str, self.findings), *blocks_of(self)])

    def _repr_markdown_(self) -> str:
        return self.to_markdown()
