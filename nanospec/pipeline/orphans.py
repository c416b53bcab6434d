"""Locks and tables that belong to no task, and the task that they belong to after a rename."""

from __future__ import annotations

import contextlib
import filecmp
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.files import write_atomically
from nanospec.core.findings import Finding, Location, Severity
from nanospec.core.wording import command_line, some_of
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.digests import fitting_record
from nanospec.spec.lock import LOCK_SUFFIX, NO_LOCK, Lock, load_lock
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.tasks import CORE_TABLES, Group, Task
from nanospec.tables.dataset import load_stored_lists, load_task_data, table_hash
from nanospec.tables.measure import measure_counts, measure_lengths


@dataclass
class Orphan:
    """The files of a task that the group does not have. Its lock, if it has one, is the last."""

    group: Group
    name: str
    files: list[Path] = field(default_factory=list)

    @property
    def lock(self) -> Lock:
        with contextlib.suppress(InputError):
            return load_lock(self.files[-1]) if self.files[-1].suffix == LOCK_SUFFIX else NO_LOCK
        return NO_LOCK

    def targets(self, task: Task) -> list[Path]:
        return [file.with_name(task.name + file.name[len(self.name) :]) for file in self.files]

    def move(self, task: Task) -> None:
        """Copies all the files before it removes any, so that an interrupted move can be finished."""
        copied = []
        for file, target in zip(self.files, self.targets(task), strict=True):
            if target.exists() and target.samefile(file):  # the file system ignores letter case
                file.rename(target)
            else:
                write_atomically(target, file.read_bytes())
                copied.append(file)
        for file in copied:
            file.unlink()

    def remove(self) -> None:
        for file in self.files:
            file.unlink(missing_ok=True)

    def is_all_built(self) -> bool:
        """Whether nanospec built every file from a source, so that none is lost with it."""
        lock = self.lock
        lists = {subset.hash for subset in lock.subsets.values() if subset.inputs}
        for file in (file for file in self.files if file.suffix != LOCK_SUFFIX):
            table = file.parent.name
            try:
                content = (
                    table_hash(table, [file])
                    if table in CORE_TABLES
                    else load_stored_lists(file.parent.parent, table, self.name).hash
                )
            except (InputError, UnavailableError):
                return False
            if not (lock.built and lock.built.inputs and content and content in {lock.built.hashes.get(table), *lists}):
                return False
        return True

    def is_now(self, task: Task, *, edited: bool) -> bool:
        """Whether the task is this one under a new name. If also `edited`, it need only have its files or size."""
        pairs = [pair for pair in zip(self.files, self.targets(task), strict=True) if pair[1].exists()]
        if not all(filecmp.cmp(*pair, shallow=False) for pair in pairs):
            return False
        if len(pairs) == len(self.files):
            return True
        if task.lock_path.exists() and task.lock_path not in self.targets(task):
            return False
        if (built := self.lock.built) and built.inputs and task.spec.source:
            return built.files == pins_by_place(task.spec.source) if edited else built.inputs == task.inputs
        return (bool(pairs) or task.name not in _files_by_task(self.group)) and self._has_figures_of(task, edited)

    def _has_figures_of(self, task: Task, edited: bool) -> bool:
        try:
            data = load_task_data(self.files[0].parent.parent, self.name)
        except (InputError, UnavailableError):
            # With no tables at hand, a record's digest of the figures tells.
            return any(fitting_record(replace(task, lock=self.lock), name) for name in task.subsets)
        if mismatches(declared_figures(task.spec.counts), measure_counts(data)):
            return False
        return edited or not mismatches(declared_figures(task.spec.mean_chars), measure_lengths(data))


def renamed_tasks(orphans: list[Orphan]) -> dict[str, Task]:
    """Matches orphaned files with renamed tasks, by the old name. Exact matches come first, and ambiguous ones do not
    count."""
    found: dict[str, Task] = {}
    for edited in (False, True):
        pairs = [
            (orphan.name, task)
            for orphan in orphans
            for task in orphan.group.tasks
            if orphan.name not in found and task not in found.values() and orphan.is_now(task, edited=edited)
        ]
        times = Counter(side for pair in pairs for side in pair)
        found |= {name: task for name, task in pairs if times[name] == times[task] == 1}
    return found


def _files_by_task(group: Group) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    if group.local_folder:
        from nanospec.tables.locate import NONRELEVANT, task_of

        root = Path(os.path.normpath(group.local_folder))
        tables = {NONRELEVANT, *CORE_TABLES, *(table for task in group.tasks for table in task.tables)}
        for file in (file for table in sorted(tables) for file in sorted(root.glob(f"{table}/[!.]*"))):
            if name := task_of(file):
                files.setdefault(name, []).append(file)
    return files


def orphans_of(group: Group) -> list[Orphan]:
    """The files that belong to no task. There are none while a task file has errors, since they may be that task's."""
    files = _files_by_task(group)
    for file in sorted(group.folder.glob(f"[!.]*{LOCK_SUFFIX}")):
        files.setdefault(file.stem, []).append(file)
    names = {task.name for task in group.tasks}
    orphans = [Orphan(group, name, own) for name, own in files.items() if name not in names and group.whole]
    # A folder outside the group's may hold other groups' tables too.
    is_own = group.local_folder and group.local_folder.resolve().is_relative_to(group.folder.resolve())
    return [each for each in orphans if is_own or each.files[-1].suffix == LOCK_SUFFIX]


def orphan_findings(group: Group) -> Iterator[Finding]:
    for orphan in orphans_of(group):
        was_task = orphan.files[-1].suffix == LOCK_SUFFIX or orphan.name in group.spec.retired
        severity: Severity = "error" if was_task else "warning"
        names = some_of(
            [file.name if file.suffix == LOCK_SUFFIX else f"{file.parent.name}/{file.name}" for file in orphan.files]
        )
        remedy = (
            f"after a rename, run `{command_line('sync', group.folder)}`. If it cannot tell whose they are, give them "
            "their task's name and folder yourself; if that task is gone for good, delete them"
        )
        message = f"{group.name} has no task `{orphan.name}`, but still has {names}"
        yield Finding("orphaned-file", message, Location(orphan.files[-1]), remedy, severity)
