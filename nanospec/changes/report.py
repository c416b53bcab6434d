"""What `diff` returns."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from nanospec.core.findings import Finding
from nanospec.core.report import Verdict


class ChangeNote(NamedTuple):
    """A change that has not yet been assigned to a task."""

    kind: str
    message: str
    breaking: bool = False


@dataclass(frozen=True)
class Change:
    """It is `breaking` if results from before it cannot be compared with results after it."""

    task: str
    kind: str
    breaking: bool
    message: str


@dataclass
class Diff(Verdict):
    """The result of `diff`.

    `undeclared` gives the remedy for each task with a breaking change that its spec does not declare. `renamed` gives
    each renamed task's new id. `without_data` lists the changed tasks that had no tables, so that only their figures
    and hashes were compared.
    """

    changes: list[Change] = field(default_factory=list)
    undeclared: dict[str, str] = field(default_factory=dict)
    without_data: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    tasks: int = 0
    check: bool = False
    problem: str | None = None

    @property
    def breaking(self) -> bool:
        return any(change.breaking for change in self.changes)

    def require_version(
        self, name: str, versions: tuple[int, int], file: str, *, breaking: bool, may_be_raised: bool = False
    ) -> None:
        """`may_be_raised` says that the earlier side may already have the version that was set for this change."""
        if versions[1] < versions[0]:
            self.undeclared[name] = (
                f"a version must not go down, because its number may already name other data; correct {file}"
            )
        elif breaking and versions[1] == versions[0]:
            remedy = f"undo it, or if it is meant, set `version: {versions[0] + 1}` in {file}"
            if may_be_raised and versions[0] > 1:
                remedy = f"nothing is left to do if you raised `version` to {versions[0]} for this; otherwise {remedy}"
            self.undeclared[name] = remedy

    def note_gone(self, task: str, successor: str | None, *, is_retired: bool) -> None:
        told = ("task-renamed", f"the task is now {successor}") if successor else ("task-removed", "the task is gone")
        self.changes.append(Change(task, told[0], True, told[1]))
        self.renamed |= {task: successor} if successor else {}
        if not is_retired:
            self.undeclared[task] = "restore it, or name `{1}` under `retired` in {0}/group.yaml".format(
                *task.split("/")
            )

    def _is_wrong(self) -> bool:
        return bool(self.findings) or (self.check and bool(self.undeclared))

    def to_dict(self) -> dict[str, object]:
        return {
            "changes": [asdict(change) for change in self.changes],
            "breaking": self.breaking,
            "undeclared": [{"task": task, "help": remedy} for task, remedy in self.undeclared.items()],
            "without_data": self.without_data,
            "findings": [finding.to_dict() for finding in self.findings],
            "problem": self.problem,
        }
