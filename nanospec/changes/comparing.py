"""Pairs the tasks of two catalogues, and gathers their changes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from nanospec.changes.collections import compare_collections
from nanospec.changes.content import figure_changes, list_changes, table_changes
from nanospec.changes.report import Change, ChangeNote, Diff
from nanospec.changes.settings import setting_changes
from nanospec.changes.sides import Side, are_alike
from nanospec.core.wording import counted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.updates import is_skeleton
from nanospec.spec.source_file import place_of
from nanospec.spec.tasks import CORE_TABLES, Task

SAMPLE_GROUP = "NanoSample"


def tasks_by_id(catalogue: Catalogue | None) -> dict[str, Task]:
    return {task.id: task for task in catalogue.tasks} if catalogue else {}


def compare(old: Catalogue | None, new: Catalogue | None, *, may_be_raised: bool = False) -> Diff:
    """Lists the changes between two catalogues, with one task's tables in memory at a time.

    `may_be_raised` says that `old` may already have the versions that were set for these changes.
    """
    before, after = tasks_by_id(old), tasks_by_id(new)
    diff = Diff(tasks=len(before.keys() | after.keys()))
    for name, task in after.items():
        if old and new and name in before and (is_skeleton(task) or not is_skeleton(before[name])):
            _compare_task(Side(old.load(before[name])), Side(new.load(task)), diff, may_be_raised)
        elif old and name in old.specs.unloaded:
            diff.changes.append(
                Change(name, "task-mended", False, "its earlier spec has errors, so nothing was compared")
            )
        else:
            sizes = counted(task.spec.counts.queries, "query"), counted(task.spec.counts.documents, "document")
            diff.changes.append(Change(name, "task-added", False, "a new task, of {} and {}".format(*sizes)))
    gone = [task for name, task in before.items() if name not in after]
    successors = _successors(gone, [task for name, task in after.items() if name not in before])
    retired = {f"{group.name}/{name}" for group in (new.groups if new else ()) for name in group.spec.retired}
    groups = {group.name for group in (new.groups if new else ())}
    for task in gone:
        name = task.id
        is_group_gone = task.group.name not in groups
        successor = successors.get(name)
        if is_group_gone and _is_starters_sample(task) and not successor:
            diff.changes.append(Change(name, "task-removed", False, "the starter's sample is gone"))
            continue
        diff.note_gone(name, successor, is_retired=name in retired)
        if is_group_gone:
            diff.undeclared[name] += ", which must stay though it has no task"
    if old and new:
        compare_collections(old, new, diff)
    return diff


def _is_starters_sample(task: Task) -> bool:
    provenance = task.group.spec.provenance
    return task.group.name == SAMPLE_GROUP and provenance is not None and provenance.texts == "model-written"


def _compare_task(old: Side, new: Side, diff: Diff, may_be_raised: bool) -> None:
    if are_alike(old, new):
        return
    task, found = new.task, list(_changes(old, new))
    diff.changes += [Change(task.id, each.kind, each.breaking, each.message) for each in found]
    if found and not (old.data and new.data):
        diff.without_data.append(task.id)
    versions, file = (old.spec.version, new.spec.version), f"{task.group.name}/{task.document.path.name}"
    breaking = any(each.breaking for each in found)
    diff.require_version(task.id, versions, file, breaking=breaking, may_be_raised=may_be_raised)


def _changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    yield from (tables := [*table_changes(old, new)])
    yield from () if any(each.breaking for each in tables) else figure_changes(old, new)
    yield from list_changes(old, new)
    yield from setting_changes(old, new)


def _successors(gone: list[Task], added: list[Task]) -> dict[str, str]:
    """By the old id: the new task with the same content, or failing that, with the same source files."""

    def content(task: Task) -> object:
        return task.spec.counts, task.spec.mean_chars, *map(task.lock.hashes.get, CORE_TABLES)

    def files(task: Task) -> object:
        return {*map(place_of, task.spec.source.files.values())} if task.spec.source else task

    found: dict[str, str] = {}
    for key, old, new in product((content, files), gone, added):
        if old.id not in found and new.id not in found.values() and key(old) == key(new):
            found[old.id] = new.id
    return found
