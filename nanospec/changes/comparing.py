"""Pairs the tasks of two catalogues, and gathers their changes."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.changes.content import list_changes, table_changes
from nanospec.changes.report import Change, ChangeNote, Diff
from nanospec.changes.settings import setting_changes
from nanospec.changes.sides import Side, are_alike
from nanospec.core.wording import counted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.tasks import CORE_TABLES, Task


def tasks_by_id(catalogue: Catalogue | None) -> dict[str, Task]:
    return {task.id: task for task in catalogue.tasks} if catalogue else {}


def compare(old: Catalogue | None, new: Catalogue | None) -> Diff:
    """One task's tables are in memory at a time."""
    before, after = tasks_by_id(old), tasks_by_id(new)
    diff = Diff(tasks=len(before.keys() | after.keys()))
    for name, task in after.items():
        if old and new and name in before:
            _compare_task(Side(old.load(before[name])), Side(new.load(task)), diff)
        elif old and name in old.specs.unloaded:
            diff.changes.append(
                Change(name, "task-mended", False, "its earlier spec has errors, so nothing was compared")
            )
        else:
            sizes = counted(task.spec.counts.queries, "query"), counted(task.spec.counts.documents, "document")
            diff.changes.append(Change(name, "task-added", False, "a new task, of {} and {}".format(*sizes)))
    added = {_content(task): name for name, task in after.items() if name not in before}
    retired = {f"{group.name}/{name}" for group in (new.groups if new else ()) for name in group.spec.retired}
    for name, task in ((name, task) for name, task in before.items() if name not in after):
        successor = added.get(_content(task))
        told = ("task-renamed", f"the task is now {successor}") if successor else ("task-removed", "the task is gone")
        diff.changes.append(Change(name, told[0], True, told[1]))
        if name not in retired:
            diff.undeclared[name] = f"restore it, or name `{task.name}` under `retired` in {task.group.name}/group.yaml"
            if not any(group.name == task.group.name for group in (new.groups if new else ())):
                diff.undeclared[name] += ", which must stay though it has no task"
    return diff


def _compare_task(old: Side, new: Side, diff: Diff) -> None:
    if are_alike(old, new):
        return
    task, found = new.task, list(_changes(old, new))
    diff.changes += [Change(task.id, each.kind, each.breaking, each.message) for each in found]
    if found and not (old.data and new.data):
        diff.without_data.append(task.id)
    file = f"{task.group.name}/{task.document.path.name}"
    if new.spec.version < old.spec.version:
        diff.undeclared[task.id] = f"a version never falls, or its number could come to mean other data; correct {file}"
    elif any(each.breaking for each in found) and new.spec.version == old.spec.version:
        diff.undeclared[task.id] = f"undo it, or if it is meant, set `version: {old.spec.version + 1}` in {file}"


def _changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    yield from table_changes(old, new)
    yield from list_changes(old, new)
    yield from setting_changes(old, new)


def _content(task: Task) -> object:
    """What a task keeps when it is only renamed."""
    return task.spec.counts, task.spec.mean_chars, *map(task.spec.hashes.get, CORE_TABLES)
