"""A task on its way through the pipeline: how it will read, and what must be written for that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.files import locked
from nanospec.core.report import Report
from nanospec.core.staging import Stage, staging
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import save_lock, with_missing_parts
from nanospec.pipeline.updates import edit_between, edited, is_skeleton
from nanospec.sources.access import Access
from nanospec.sources.reading import FromSource
from nanospec.spec.lock import Lock
from nanospec.spec.tasks import Task, sources_first
from nanospec.spec.yaml.editing import Edit
from nanospec.spec.yaml.values import Changes
from nanospec.tables.dataset import TaskData


@dataclass(frozen=True)
class Plan:
    """How a command uses the pipeline.

    With `accepts`, pins, figures and the lock follow what is measured; otherwise they are held to it.
    Without `writes`, nothing is prepared for the repository. Without `builds`, no source is read and no recipe runs.
    With `trusts_lock`, work whose inputs are as the lock has them is not done again.
    """

    access: Access
    accepts: bool = False
    writes: bool = True
    builds: bool = True
    trusts_lock: bool = False
    subsets: Sequence[str] = ()
    bm25_only: bool = False
    overwrite: bool = False
    repin: bool = False
    complete: bool = False


@dataclass
class Draft:
    """`task` is the task as it will read, and `before` as it was. `measured_lock` is what the pipeline gives.

    `source_error` says why the source could not be read, `no_data` why there are no tables, and `unbuilt` why a subset
    could not be built. `outdated` names the subsets whose inputs are not those in the lock. `files` are to be written
    into the repository, and `cached` were written to the cache.
    """

    plan: Plan
    loaded: LoadedTask
    report: Report = field(default_factory=Report)
    from_source: FromSource | None = None
    source_error: UnavailableError | None = None
    no_data: UnavailableError | None = None
    unbuilt: dict[str, str] = field(default_factory=dict)
    outdated: set[str] = field(default_factory=set)
    files: dict[Path, Callable[[Path], None]] = field(default_factory=dict)
    cached: list[Path] = field(default_factory=list)
    obsolete: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.before, self.measured_lock = self.task, self.task.lock
        self.is_new = is_skeleton(self.task)
        self.rewrites_lock = self.plan.accepts or (self.is_new and self.plan.writes)
        self.loaded = self.loaded.with_task(self.task, replace(self.loaded.options, fuse_stored=True))

    @property
    def task(self) -> Task:
        return self.loaded.task

    @property
    def has_data(self) -> bool:
        return self.no_data is None

    @property
    def chosen(self) -> list[str]:
        """The selected subsets, ordered so that a fusion follows its inputs."""
        return sources_first(self.task.subsets, self.task.chosen(self.plan.subsets, self.plan.bm25_only))

    @property
    def edits(self) -> list[Edit]:
        """The edit of the task's YAML, if there is one."""
        return [edit] if (edit := edit_between(self.before, self.task)).changed else []

    def change(self, changes: Changes) -> None:
        if changes:
            self._go_on(self.loaded.with_task(edited(self.task, changes)))

    def discard_edits(self) -> None:
        self._go_on(self.loaded.with_task(self.before))

    def relock(self, derived: Lock) -> None:
        """Updates the draft's lock.

        `sync` and a new task take the measured lock. `build` and `check` only add the entries that are missing.
        """
        self.measured_lock = derived
        lock = derived if self.rewrites_lock else with_missing_parts(self.before.lock, derived)
        self._go_on(self.loaded.with_task(replace(self.task, lock=lock)))

    def use(self, origin: Path | TaskData | str) -> None:
        self._go_on(LoadedTask(self.task, origin, self.loaded.options))

    def move_to(self, data: TaskData) -> None:
        """The same rows, under the names of the files that are to hold them."""
        self._go_on(replace(self.loaded.with_task(self.task), origin=data))

    def _go_on(self, loaded: LoadedTask) -> None:
        self.report.include(self.loaded.report)
        self.loaded = loaded

    def refusal(self) -> InputError:
        return InputError(Report.of(self.report, self.loaded.report).findings)

    def finished(self, of: LoadedTask) -> LoadedTask:
        """The task as it will read, with the options of `of`. What is found in it goes to the report of `of`."""
        of.report.include(Report.of(self.report, self.loaded.report))
        return replace(self.loaded.with_task(self.task, of.options), report=of.report)

    def stage_files(self, stage: Stage) -> None:
        stage.remove(self.obsolete)
        for path, write in self.files.items():
            write(stage.path_for(path))

    def save_files(self) -> None:
        if self.files or self.obsolete:
            with locked(self.task.group.folder), staging(self.loaded.data.root) as stage:
                self.stage_files(stage)

    def save(self) -> None:
        """Tables, then the spec, then the lock. After a kill, the next run knows its own files and goes on."""
        self.save_files()
        for edit in self.edits:
            edit.write()
        if self.task.lock != self.before.lock or self.before.lock_faults:
            save_lock(self.task, self.before.lock)
