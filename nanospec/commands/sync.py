"""`sync`: measures data and stored lists, and writes the figures into the specs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.benchmark.building import build_lists, sources_first
from nanospec.benchmark.measuring import measure_task
from nanospec.benchmark.updates import group_changes, is_skeleton, task_changes
from nanospec.commands.validate import usable_specs
from nanospec.core import progress
from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding, some_of
from nanospec.core.report import Report
from nanospec.spec.loader import Paths, StrPath
from nanospec.spec.models import TaskSpec
from nanospec.spec.tasks import Group, Subset, Task
from nanospec.spec.yaml.document import Document, KeyPath
from nanospec.spec.yaml.editing import Edit, edit_spec
from nanospec.spec.yaml.parsing import parse_or_raise
from nanospec.tables.dataset import StoredLists, TaskData, load_stored_lists, load_task_data
from nanospec.tables.roots import checked_data_folder, group_root
from nanospec.tables.writer import write_lists
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import integrity_rules, list_rules
from nanospec.validators.waivers import apply_waivers


@dataclass(frozen=True)
class NotSynced:
    """A task (`<group>/<task>`), one of its subsets, or a group, whose figures were left unchecked."""

    name: str
    subset: str | None
    reason: str


@dataclass
class SyncReport(Report):
    """`synced` names the tasks that were measured. In a dry run, `edits` and `built` are not written."""

    synced: list[str] = field(default_factory=list)
    not_synced: list[NotSynced] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    built: list[Path] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {
            "synced": self.synced,
            "not_synced": [vars(each) for each in self.not_synced],
            "edits": [{"file": edit.path.as_posix(), "diff": edit.diff} for edit in self.edits],
            "built": [path.as_posix() for path in self.built],
        }


def sync(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    build: bool = False,
    complete: bool = False,
    dry_run: bool = False,
    trust_remote_code: bool = False,
) -> SyncReport:
    """Correct the declared figures, and fill in skeletons and subsets with no profile.

    `build` makes the lists that are missing; `complete` adds every figure and hash that a task leaves out.
    """
    job = _Sync(checked_data_folder(data), build, complete, dry_run, trust_remote_code)
    specs = usable_specs(paths, skeletons=True)
    report = job.report
    report.tasks = len(specs.tasks)
    with progress.step("Syncing", len(specs.tasks)) as advance:
        for task in specs.tasks:
            job.sync_task(task)
            advance(1)
    for group in specs.groups:
        job.sync_group(group)
    if not (report.synced or report.edits or report.errors):
        report.problem = report.problem or "no task could be synced" + ("" if specs.tasks else ": add a task file")
    return report


def _older_lists(task: Task, changes: Collection[KeyPath], kept: list[str]) -> list[Finding]:
    """Lists that stayed while declared figures of the texts moved. Their scores say nothing of the new texts."""
    spec = task.spec
    moved: list[str] = [
        table for table in ("corpus", "queries") if table in spec.hashes and ("hashes", table) in changes
    ]
    moved += [key for key, length in spec.mean_chars or () if length is not None and ("mean_chars", key) in changes]
    older = [name for name in kept if name in spec.profiles and task.subsets[name].recipe]
    older = [name for name in older if not (name in spec.hashes and ("hashes", name) in changes)]
    if not (moved and older):
        return []
    message = f"the texts have changed, but the stored lists of {', '.join(older)} may be those of the earlier texts"
    remedy = "`nanospec verify` tells; to rebuild them, delete their files and run `nanospec sync --build`"
    return [Finding("lists-older-than-texts", message, task.document.locate("profiles"), remedy, "warning", task.id)]


@dataclass
class _Sync:
    data_folder: Path | None
    build: bool
    complete: bool
    dry_run: bool
    trust_remote_code: bool
    report: SyncReport = field(default_factory=SyncReport)

    def sync_task(self, task: Task) -> None:
        """Afterwards `task` is as the new text reads, so that its group sums the new figures."""
        try:
            data = load_task_data(group_root(task.group, self.data_folder), task.name)
            self._refuse_errors(task, integrity_rules.run(task.id, data))
            if not data.positives:
                raise UnavailableError("no query has a positive, so there is nothing to measure; check the qrels")
            tables, built = self._lists_of(task, data)
            lists = {name: tables[own.table].lists for name, own in task.subsets.items() if own.table in tables}
            measured = measure_task(task, data, lists)
            changes = task_changes(task, measured, complete=self.complete)
            kept = [name for name in lists if tables[task.subsets[name].table] not in built]
            self.report.findings += _older_lists(task, changes, kept)
            edit = edit_spec(task.document, changes)
            document = Document(edit.path, edit.new)
            spec = parse_or_raise(document, TaskSpec)
            self._save(edit, built)
        except InputError as error:
            self.report.findings += [replace(finding, task=task.id) for finding in error.findings]
            self._leave(task.id, None, "its data or lists have errors; mend them, or waive those that are known")
        except UnavailableError as error:
            self._leave(task.id, None, str(error))
        except NanospecError as error:
            self._fail(task.id, None, error)
        else:
            task.spec, task.document = spec, document
            self.report.synced.append(task.id)

    def sync_group(self, group: Group) -> None:
        if not (group.spec.totals or group.spec.profiles):
            return
        if not group.whole:
            self._leave(group.name, None, "a task file of the group has errors; `nanospec validate` shows them")
        elif skeletons := [task.name for task in group.tasks if is_skeleton(task)]:
            self._leave(group.name, None, f"the group's figures need the counts of {some_of(skeletons)}")
        else:
            try:
                self._save(edit_spec(group.document, group_changes(group)), [])
            except NanospecError as error:
                self._fail(group.name, None, error)

    def _lists_of(self, task: Task, data: TaskData) -> tuple[dict[str, StoredLists], list[StoredLists]]:
        """The sound lists by table, and those of them that were built now."""
        tables: dict[str, StoredLists] = {}
        missing: list[tuple[Subset, str]] = []
        findings: list[Finding] = []
        for subset in sources_first(task):
            try:
                tables[subset.table] = load_stored_lists(data.root, subset.table, task.name)
                findings += list_rules.run(task.id, StoredSubset(task, data, subset, tables[subset.table]))
            except UnavailableError as error:
                missing.append((subset, str(error)))
        self._refuse_errors(task, findings)
        built = []
        for subset, reason in missing:
            if subset.recipe is None:
                self._leave(task.id, subset.name, "it has no stored lists and no recipe; add one or the other")
            elif not self.build:
                self._leave(task.id, subset.name, reason)
            elif subset.table not in tables:
                try:
                    fresh, found = build_lists(task, data, subset, tables, trust_remote_code=self.trust_remote_code)
                except NanospecError as error:
                    self._fail(task.id, subset.name, error)
                    continue
                self._refuse_errors(task, found + list_rules.run(task.id, StoredSubset(task, data, subset, fresh)))
                tables[subset.table] = fresh
                built.append(fresh)
        return tables, built

    def _refuse_errors(self, task: Task, findings: list[Finding]) -> None:
        checked = apply_waivers(task, findings)
        self.report.waived += checked.waived
        if checked.errors:
            raise InputError(checked.findings)
        self.report.findings += checked.findings

    def _save(self, edit: Edit, built: list[StoredLists]) -> None:
        # Lists go first: if the run ends between the two, the next one measures them.
        for stored in built:
            if not self.dry_run:
                write_lists(stored.files[0], stored.lists)
            self.report.built.append(stored.files[0])
        if edit.changed:
            if not self.dry_run:
                edit.write()
            self.report.edits.append(edit)

    def _leave(self, name: str, subset: str | None, reason: str) -> None:
        self.report.not_synced.append(NotSynced(name, subset, reason))

    def _fail(self, name: str, subset: str | None, error: NanospecError) -> None:
        self._leave(name, subset, str(error))
        subject = f"`{subset}` of {name} could not be built" if subset else f"{name} could not be synced"
        self.report.problem = self.report.problem or f"{subject}: {error}"
