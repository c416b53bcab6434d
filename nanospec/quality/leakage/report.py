"""What `audit` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from nanospec.core.report import Verdict
from nanospec.quality.leakage.matching import Kind

Role = Literal["query", "positive"]


class Pair(NamedTuple):
    """A query or a positive, and a training row that holds it. The two texts are cut short."""

    role: Role
    id: str
    text: str
    kind: Kind
    similarity: float
    file: Path
    row: int
    field: str
    training_text: str


@dataclass
class TaskAudit:
    """`queries` and `positives` count the texts that were searched for. `reason` says why a task was not audited."""

    task: str
    queries: int = 0
    positives: int = 0
    pairs: list[Pair] = field(default_factory=list)
    reason: str | None = None

    @property
    def status(self) -> Literal["not_audited", "found", "none_found"]:
        return "not_audited" if self.reason else "found" if self.pairs else "none_found"

    def found(self, role: Role) -> int:
        return len({pair.id for pair in self.pairs if pair.role == role})

    def to_dict(self) -> dict[str, object]:
        counts = {
            "queries": self.queries,
            "positives": self.positives,
            "queries_found": self.found("query"),
            "positives_found": self.found("positive"),
        }
        return {
            "task": self.task,
            "status": self.status,
            "reason": self.reason,
            **(dict.fromkeys(counts) if self.reason else counts),
            "pairs": [pair._asdict() | {"file": pair.file.as_posix()} for pair in self.pairs],
        }


@dataclass
class FileAudit:
    """`rows_found` counts the rows that hold a test text; `written` is the copy without them."""

    file: Path
    rows: int
    rows_found: int
    written: Path | None = None

    def to_dict(self) -> dict[str, object]:
        return vars(self) | {"file": self.file.as_posix(), "written": self.written and self.written.as_posix()}


@dataclass
class AuditReport(Verdict):
    """`recorded` lists the specs into which the outcome was written. `problem` says why the audit is incomplete."""

    tasks: list[TaskAudit] = field(default_factory=list)
    files: list[FileAudit] = field(default_factory=list)
    recorded: list[Path] = field(default_factory=list)
    problem: str | None = None

    def _is_wrong(self) -> bool:
        """Exit status 1 means that the audit was complete and found a copy."""
        return not self.problem and any(task.pairs for task in self.tasks)

    def to_dict(self) -> dict[str, object]:
        return {
            "tasks": [task.to_dict() for task in self.tasks],
            "files": [file.to_dict() for file in self.files],
            "recorded": [path.as_posix() for path in self.recorded],
            "problem": self.problem,
        }
