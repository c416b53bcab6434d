"""What `sync` does with the pipeline: it accepts what is measured, and reruns and records what has changed."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.core.wording import some_of
from nanospec.pipeline.derivation import derive
from nanospec.pipeline.draft import Draft, Plan
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import without_stale_entries
from nanospec.pipeline.orphans import orphans_of, renamed_tasks
from nanospec.pipeline.profile_checks import ProfileChecks
from nanospec.pipeline.recording import with_records
from nanospec.pipeline.updates import group_changes, is_skeleton
from nanospec.pipeline.validation import validate_task
from nanospec.pipeline.verification import verify_task, with_waived
from nanospec.spec.lock import Lock, sides_of_conflict
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.editing import Edit, edit_spec
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.locks import lock_findings
from nanospec.validators.registry import lock_rules

_log = logging.getLogger("nanospec")


@dataclass(frozen=True)
class NotSynced:
    """A task (`<group>/<task>`), one of its subsets, or a group, whose figures were left unchecked."""

    name: str
    subset: str | None
    reason: str


@dataclass
class Synced(Report):
    """`synced` names the tasks that were measured, and `built` has their new tables and lists.

    `written` are locks, pages and moved files. In a dry run, nothing is written or removed.
    """

    synced: list[str] = field(default_factory=list)
    not_synced: list[NotSynced] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    built: list[Path] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)

    def add(self, other: Synced) -> None:
        self.include(other)
        for part in ("synced", "not_synced", "edits", "built", "removed"):
            getattr(self, part).extend(getattr(other, part))
        self.written += [path for path in other.written if path not in self.written]

    def leave(self, name: str, subset: str | None, reason: str, *, fails: bool = False) -> None:
        self.not_synced.append(NotSynced(name, subset, reason))
        if fails:
            subject = f"`{subset}` of {name} could not be built" if subset else f"{name} could not be synced"
            self.problem = self.problem or f"{subject}: {reason}"


def sync_task(loaded: LoadedTask, plan: Plan, dry_run: bool) -> tuple[Task, Synced]:
    """Syncs one task and returns it updated. A task that fails keeps its files."""
    task, report = loaded.task, Synced()
    try:
        if not plan.builds and (outdated := Report(lock_rules.run(task.id, task)).errors):
            raise InputError(outdated)
        if task.lock_faults:
            draft = derive(_after_damage(loaded), replace(plan, trusts_lock=False))
        else:
            draft = derive(loaded, plan)
        if draft.has_data:
            _measure(draft, loaded, report)
        else:
            _leave_unmeasured(draft, loaded, report)
        if not dry_run:
            draft.save()
    except InputError as error:
        report.findings += error.attributed(task.id)
        report.leave(task.id, None, "it has errors; fix them, or waive those that you accept")
        return task, report
    except NanospecError as error:
        report.leave(task.id, None, str(error), fails=True)
        return task, report
    if draft.has_data:
        report.synced.append(task.id)
    report.edits += draft.edits
    report.built += [*draft.cached, *draft.files]
    report.removed += [path for path in draft.obsolete if path not in draft.files]
    if draft.task.lock != task.lock or task.lock_faults:
        report.written.append(task.lock_path)
    return draft.task, report


def _after_damage(loaded: LoadedTask) -> LoadedTask:
    """One side of a merge conflict still tells which files nanospec built, and which documents it pooled."""
    task, at_hand = loaded.task, None
    with contextlib.suppress(UnavailableError):
        at_hand = loaded.with_task(task).data.hashes
    sides = sides_of_conflict(task.lock_path) if task.lock_path.is_file() else []
    if lock := max(sides, key=lambda side: bool(side.tables and side.tables.hashes == at_hand), default=None):
        lock = lock.but(subsets={name: subset.but(record=None) for name, subset in lock.subsets.items()})
        return loaded.with_task(replace(task, lock=lock))
    if task.spec.source and task.spec.source.limits and task.spec.source.limits.pool:
        remedy = "restore it, since it has the documents that were pooled; or delete it, to pool them anew"
        raise InputError(replace(fault, help=remedy) for fault in task.lock_faults)
    return loaded


def not_synced(loaded: LoadedTask) -> tuple[Task, Synced]:
    return loaded.task, Synced(not_synced=[NotSynced(loaded.task.id, None, str(loaded.origin))])


def _leave_unmeasured(draft: Draft, start: LoadedTask, report: Synced) -> None:
    """With no data, only what the spec itself has outdated leaves the lock."""
    task = draft.task
    with contextlib.suppress(UnavailableError):
        draft.loaded.check_tables()
    if draft.loaded.report.errors:
        raise draft.refusal()
    if faults := Report(lock_findings(task)).errors:
        raise InputError(faults)
    report.leave(
        task.id,
        None,
        str(draft.source_error or draft.no_data),
        fails=bool(task.group.local_folder) and not draft.is_new,
    )
    draft.discard_edits()
    draft.relock(without_stale_entries(draft.task))
    draft.relock(_recorded(draft, draft.finished(start), [], report))


def _measure(draft: Draft, start: LoadedTask, report: Synced) -> None:
    task = draft.task
    if task.lock_faults:
        _log.warning("%s cannot be relied on, so it is written anew from what can be measured here", task.lock_path)
    draft.relock(without_stale_entries(task))
    if draft.source_error:
        report.leave(task.id, None, f"its tables were not compared with their source: {draft.source_error}")
    for name, reason in draft.unbuilt.items():
        report.leave(task.id, name, reason, fails=name in draft.outdated)
    loaded = draft.finished(start)
    stale = draft.outdated & {*draft.unbuilt}
    names = [name for name in draft.chosen if name in task.spec.profiles and name not in stale]
    due = [name for name in names if draft.plan.builds and not (draft.plan.trusts_lock and _is_recorded(loaded, name))]
    draft.relock(_recorded(draft, loaded, due, report))
    rerun = {result.subset for result in report.results if result.check == "rerun" and result.measured}
    loaded.note(each for each in _older_lists(draft.before, draft.task) if each.subset not in rerun)
    judged = replace(loaded.with_task(replace(draft.task, lock_faults=())), report=loaded.report)
    report.results += validate_task(judged)
    loaded.report.findings = [each for each in loaded.report.findings if each.subset not in stale]
    report.results = [each for each in report.results if each.subset not in stale]


def _older_lists(before: Task, task: Task) -> Iterator[Finding]:
    """Others' lists that stayed while the texts changed. Only a rerun could tell whether they still fit."""
    old, new = before.lock.hashes, task.lock.hashes
    if any(old.get(table, new.get(table)) != new.get(table) for table in ("corpus", "queries")):
        for name, subset in task.subsets.items():
            if subset.recipe and name in new and old.get(name) == new[name] and not task.lock.subset(name).inputs:
                message = f"{name}: the texts have changed, but the stored lists may be those of the earlier texts"
                remedy = "run `nanospec verify` to find out; to rebuild them, run `nanospec sync --overwrite`"
                place = task.document.locate("profiles")
                yield Finding("lists-older-than-texts", message, place, remedy, "warning", task.id, name)


def _is_recorded(loaded: LoadedTask, name: str) -> bool:
    record, checks = loaded.task.lock.subset(name).record, set(ProfileChecks(loaded, name).engines) - {"rescore"}
    checks -= set() if loaded.task.subsets[name].recipe else {"rerun"}
    with contextlib.suppress(UnavailableError):
        checks |= {"rescore"} if loaded.stored(name).is_shared else set()
    if not record or record.rebuilt != (rebuilt := is_rebuilt(loaded.task, loaded.data)):
        return bool(record and rebuilt)
    return bool(record.outcomes) and checks <= {check for check, held in record.checks.items() if held.basis}


def _recorded(draft: Draft, loaded: LoadedTask, names: list[str], report: Synced) -> Lock:
    """The statistics are computed again only if a record has come, gone or lacks its units, or the task is renamed."""
    task, fresh = loaded.task, {}
    if names:
        verified = verify_task(loaded, names, record=True)
        report.results, fresh = report.results + with_waived(task, verified.results), verified.records
    has_changed = (task.lock.records, task.id) != (draft.before.lock.records, task.lock.task)
    lacks_units = any(record.outcomes and not record.outcomes.units for record in task.lock.records.values())
    if fresh or lacks_units or (task.lock.records and has_changed):
        return with_records(loaded, fresh)
    return task.lock if task.lock.is_empty else task.lock.but(task=task.id)


def settle_orphans(group: Group, report: Synced, dry_run: bool) -> dict[str, str]:
    """Moves a renamed task's files, and removes what was built for a retired one. Gives the new ids by the old."""
    orphans = orphans_of(group)
    renamed = renamed_tasks(orphans)
    for orphan in orphans:
        if task := renamed.get(orphan.name):
            report.written += orphan.targets(task)
            report.removed += orphan.files
            if not dry_run:
                orphan.move(task)
        elif orphan.name in group.spec.retired and orphan.is_all_built():
            report.removed += orphan.files
            if not dry_run:
                orphan.remove()
    return {f"{group.name}/{name}": task.id for name, task in renamed.items()}


def sync_group(group: Group, report: Synced, dry_run: bool) -> None:
    """Corrects the totals and weighted scores that the group declares."""
    if not (group.spec.totals or group.spec.profiles):
        return
    if not group.whole:
        report.leave(group.name, None, "a task file of the group has errors; `nanospec validate` shows them")
    elif skeletons := [task.name for task in group.tasks if is_skeleton(task)]:
        report.leave(group.name, None, f"the group's figures need the counts of {some_of(skeletons)}")
    elif changes := group_changes(group):
        try:
            edit = edit_spec(group.document, changes)
            if not dry_run:
                edit.write()
            report.edits.append(edit)
        except NanospecError as error:
            report.leave(group.name, None, str(error), fails=True)
