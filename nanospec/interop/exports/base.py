"""The types that every export format uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import write_atomically
from nanospec.core.findings import Finding, Location
from nanospec.core.staging import Stage
from nanospec.scoring.metrics import cut_at
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData


@dataclass(frozen=True)
class Exported:
    """A task with its data, and the stored lists that are at hand, by subset name."""

    task: Task
    data: TaskData
    lists: dict[str, dict[str, list[str]]]

    def scored_lists(self) -> dict[str, dict[str, list[str]]]:
        """The lists without their safeguard ids, which another tool would count as retrieved."""
        return {name: cut_at(lists, self.task.subsets[name].depth) for name, lists in self.lists.items()}

    @property
    def is_graded(self) -> bool:
        return any(row.grade > 1 for row in self.data.judgment_rows)

    def require_whole_grades(self, tool: str) -> None:
        for row in self.data.judgment_rows:
            if not row.grade.is_integer():
                raise NanospecError(
                    f"{Location(row.file, row.row)}: the grade {row.grade:g} is not whole, and {tool} reads no others. "
                    "Scale the grades to whole numbers, or export with --to hub"
                )


@dataclass
class Output:
    """One group's output folder. `notes` tell the user what had to change to fit the format."""

    stage: Stage
    notes: list[str] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)

    def path(self, *parts: str) -> Path:
        return self.stage.path_for(self.stage.folder.joinpath(*parts))

    def note_version(self, task: Task) -> None:
        self.supersede(f"{task.name}/VERSION")
        if task.spec.version > 1:
            write_atomically(self.path(task.name, "VERSION"), f"{task.id} version {task.spec.version}\n")

    def supersede(self, pattern: str) -> None:
        """Removes the matching files of an earlier export, unless this export writes them again."""
        self.stage.remove(self.stage.folder.glob(pattern))


@dataclass(frozen=True)
class ExportFormat:
    """An export format. `write` gets one group's tasks, which are loaded one at a time."""

    name: str
    write: Callable[[Iterator[Exported], Output], None]
