"""What `validate`, `verify` and `check` return."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, Self

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location

Status = Literal["match", "agrees", "mismatch", "not_run", "waived"]
Basis = Literal["exact", "ties", "tolerance"]


@dataclass(frozen=True)
class MovedQuery:
    """A query's nDCG@10 in the stored list and in a rerun."""

    query: str
    stored: float
    measured: float


@dataclass(frozen=True)
class Result:
    """One check of one task.

    `reason` explains a `mismatch` or `not_run`, and `location` points to the wrong figure. `fused_stored` marks a
    hybrid that was fused from stored lists, and so was not rerun from the corpus. `basis` says how closely a check of
    `verify` passed: exactly, within the `range` that orders of tied documents give, or within a `tolerance`. The rerun
    of a model has the `settings` that it ran with, such as its prompts and similarity.
    """

    task: str
    subset: str | None
    check: str
    status: Status
    engine: str | None = None
    cached: bool = False
    declared: dict[str, float] = field(default_factory=dict)
    measured: dict[str, float] = field(default_factory=dict)
    reason: str | None = None
    causes: tuple[str, ...] = ()
    moved_queries: tuple[MovedQuery, ...] = ()
    location: Location | None = None
    fused_stored: bool = False
    basis: Basis | None = None
    range: dict[str, list[float]] | None = None
    tolerance: float | None = None
    settings: dict[str, object] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return self.status in ("match", "agrees")

    def to_dict(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "location"} | {
            "causes": list(self.causes),
            "moved_queries": [vars(move) for move in self.moved_queries],
            "file": self.location and self.location.file.as_posix(),
            "line": self.location and self.location.line,
        }


@dataclass(frozen=True)
class Waived:
    """A finding that a spec accepts, and why."""

    finding: Finding
    reason: str

    def to_dict(self) -> dict[str, object]:
        return self.finding.to_dict() | {"reason": self.reason}


@dataclass(frozen=True)
class Preview:
    """A query and one of its positives, shown when a task is first built."""

    task: str
    query: str
    positive: str


class Verdict(ABC):
    """What a command returns. `problem` says why the job could not be completed."""

    problem: str | None

    @property
    def exit_code(self) -> int:
        """0 if every check that ran passed, 1 if something is wrong, and 2 if the job could not be done."""
        return 1 if self._is_wrong() else 2 if self.problem else int(self._lacks_required())

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @classmethod
    def stopped_by(cls, error: NanospecError) -> Self:
        outcome = cls()
        if isinstance(error, InputError) and hasattr(outcome, "findings"):
            outcome.findings = list(error.findings)
        else:
            outcome.problem = str(error)
        return outcome

    @abstractmethod
    def to_dict(self) -> dict[str, object]: ...

    @abstractmethod
    def _is_wrong(self) -> bool: ...

    def _lacks_required(self) -> bool:
        return False


@dataclass
class Report(Verdict):
    """With `strict`, a check that did not run is a failure. `problem` says why the job could not be completed."""

    findings: list[Finding] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    tasks: int = 0
    strict: bool = False
    problem: str | None = None
    previews: list[Preview] = field(default_factory=list, kw_only=True)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def _is_wrong(self) -> bool:
        return bool(self.errors) or any(result.status == "mismatch" for result in self.results)

    def _lacks_required(self) -> bool:
        return self.strict and any(result.status == "not_run" for result in self.results)

    @staticmethod
    def of(*parts: Report) -> Report:
        whole = Report()
        for part in parts:
            whole.include(part)
        return whole

    def include(self, other: Report) -> None:
        """Add another report's findings and results. A finding that both hold is kept once."""
        if other.findings:
            known = set(self.findings)
            self.findings += [finding for finding in other.findings if finding not in known]
        self.waived += [waived for waived in other.waived if waived not in self.waived]
        self.previews += [preview for preview in other.previews if preview not in self.previews]
        self.results += other.results
        self.problem = self.problem or other.problem

    def summary(self) -> dict[str, int]:
        statuses = Counter(result.status for result in self.results)
        return {
            "tasks": self.tasks,
            "errors": len(self.errors),
            "warnings": len(self.findings) - len(self.errors),
            "waived": len(self.waived),
            "passed": statuses["match"] + statuses["agrees"],
            "mismatch": statuses["mismatch"],
            "not_run": statuses["not_run"],
        }

    def to_dict(self) -> dict[str, object]:
        return {
            "findings": [finding.to_dict() for finding in self.findings],
            "results": [result.to_dict() for result in self.results],
            "waived": [waived.to_dict() for waived in self.waived],
            "summary": self.summary(),
            "problem": self.problem,
        } | ({"previews": [vars(preview) for preview in self.previews]} if self.previews else {})
