"""`list`: the tasks, and whether their data is at hand."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from nanospec.core.files import Paths, StrPath
from nanospec.core.findings import Finding
from nanospec.core.report import Verdict
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.selection import Choices
from nanospec.spec.tasks import Task


@dataclass(frozen=True)
class ListedTask:
    """`data` is the folder of its tables if they are at hand; else `reason` says why they are not."""

    task: str
    version: int
    language: str
    document_language: str
    family: str | None
    queries: int
    documents: int
    subsets: list[str]
    at_hand: bool
    data: str | None
    reason: str | None


@dataclass
class TaskList(Verdict):
    """`findings` are the errors of specs that could not be read."""

    tasks: list[ListedTask] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    problem: str | None = None

    def to_dict(self) -> dict[str, object]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"tasks": list(map(asdict, self.tasks)), "findings": findings, "problem": self.problem}

    def _is_wrong(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


def list_tasks(
    paths: Paths = "specs", *, language: Choices = (), family: Choices = (), data: StrPath | None = None
) -> TaskList:
    """List the selected tasks, and whether their tables are on this machine. No table is read or downloaded."""
    catalogue = Catalogue(paths, data, skeletons=True)
    catalogue.narrow(language, family)
    faults = [finding for finding in catalogue.specs.findings if finding.severity == "error"]
    unused = [finding for finding in catalogue.data_findings() if finding.rule == "unused-data-folder"]
    return TaskList([_listed(task, catalogue) for task in catalogue.tasks], faults + unused)


def _listed(task: Task, catalogue: Catalogue) -> ListedTask:
    spec, found = task.spec, catalogue.tables_at_hand(task)
    folder, reason = (
        (None, found.removeprefix("no data at hand: ")) if isinstance(found, str) else (found.as_posix(), None)
    )
    return ListedTask(
        task.id, spec.version, task.language, task.languages[-1], spec.family, spec.counts.queries,
        spec.counts.documents, list(task.subsets), folder is not None, folder, reason,
    )  # fmt: skip
