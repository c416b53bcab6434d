"""Reads format version 1 as version 2. No other code knows of version 1."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from nanospec.spec.migration.defaults import group_defaults, read_config, read_task, task_changes
from nanospec.spec.migration.locks import RECORD_FILE, note_in_mark, with_locks
from nanospec.spec.models import SPEC_VERSION, GroupSpec
from nanospec.spec.tasks import Group, Owner, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.shapes import shape_of_model
from nanospec.spec.yaml.values import changed
from nanospec.spec.yaml.writer import plain_values

__all__ = [
    "RECORD_FILE",
    "changes_to_write",
    "note_in_mark",
    "read_config",
    "read_group",
    "read_task",
    "remove_leftovers",
]


def read_group(group: Group) -> Group:
    """Fills in the old defaults, and makes locks from the hashes and records that version 1 stored."""
    as_written = group
    if group.spec.spec_version == 1 and (defaults := group_defaults(group)):
        spec = GroupSpec.model_validate(changed(plain_values(group.spec), defaults))
        group = replace(group, spec=spec).with_tasks(group.tasks)
    return with_locks(group, as_written.spec) if any(task.spec.spec_version == 1 for task in group.tasks) else group


def changes_to_write(owner: Owner) -> dict[KeyPath, object]:
    """The changes that upgrade a spec's file to version 2. A task's lock must be written before them."""
    if owner.spec.spec_version == SPEC_VERSION:
        return {}
    changes: dict[KeyPath, Any] = {("spec_version",): SPEC_VERSION}
    if isinstance(owner, Task):
        return changes | task_changes(owner.document.values(shape_of_model(type(owner.spec)))[0], owner.group.spec)
    if isinstance(owner, Group):
        written = owner.document.values(shape_of_model(GroupSpec))[0]
        return changes | group_defaults(replace(owner, spec=GroupSpec.model_validate(written)))
    return changes


def remove_leftovers(group: Group) -> None:
    """Removes verified.json once every task is at version 2, and so has its records in a lock."""
    if group.whole and not any(map(changes_to_write, group.tasks)):
        (group.folder / RECORD_FILE).unlink(missing_ok=True)
