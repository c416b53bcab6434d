"""Changes of a collection's members, which move its score."""

from __future__ import annotations

from nanospec.changes.report import Change, Diff
from nanospec.core.wording import counted, some_of
from nanospec.pipeline.catalogue import Catalogue


def compare_collections(old: Catalogue, new: Catalogue, diff: Diff) -> None:
    """Finds changes in each collection's members. A task that was added or removed is reported elsewhere."""
    shared = {task.id for task in old.tasks} & {task.id for task in new.tasks}
    before, after = _members(old), _members(new)
    for name, (version, members) in before.items():
        if name not in after:
            diff.changes.append(Change(name, "collection-removed", False, "the collection is gone"))
            continue
        moves = {"leaves out": (members - after[name][1]) & shared, "takes in": (after[name][1] - members) & shared}
        told = [
            f"{verb} {counted(len(tasks), 'task')}: {some_of(sorted(tasks))}" for verb, tasks in moves.items() if tasks
        ]
        if told:
            diff.changes.append(Change(name, "members-changed", True, f"the collection now {'; and '.join(told)}"))
        if version != after[name][0]:
            diff.changes.append(Change(name, "version-changed", False, f"version {version} → {after[name][0]}"))
        diff.require_version(name, (version, after[name][0]), f"{name}/collection.yaml", breaking=bool(told))


def _members(catalogue: Catalogue) -> dict[str, tuple[int, set[str]]]:
    """Each collection's version and tasks. A group may name a collection that has no file."""
    members: dict[str, tuple[int, set[str]]] = {}
    for group in (group for group in catalogue.groups if group.spec.collection):
        members.setdefault(str(group.spec.collection), (1, set()))[1].update(task.id for task in group.tasks)
    declared = catalogue.specs.collections
    return members | {each.name: (each.spec.version, {task.id for task in each.tasks}) for each in declared}
