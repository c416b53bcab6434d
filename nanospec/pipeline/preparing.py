"""What changes in a group before its tasks go through the pipeline: its format, default recipe and model pins."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from nanospec.core.errors import InputError
from nanospec.pipeline.default_recipes import BM25, default_subsets, model_pins
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.locking import save_lock
from nanospec.pipeline.updates import edit_between, edited, edited_group, is_skeleton
from nanospec.spec import migration
from nanospec.spec.digests import recipe_digest
from nanospec.spec.tasks import Group, Task, sources_first
from nanospec.spec.yaml.document import KeyPath, read_text
from nanospec.spec.yaml.editing import Edit
from nanospec.spec.yaml.writer import plain_values


@dataclass(frozen=True)
class Prepared:
    before: Group
    group: Group

    @property
    def edits(self) -> list[Edit]:
        edits = [edit_between(self.before, self.group), *map(edit_between, self.before.tasks, self.group.tasks)]
        return [edit for edit in edits if edit.changed]

    def save(self) -> None:
        """Locks go first, since they take over what the older format kept in other places."""
        for task in self.before.tasks:
            if migration.changes_to_write(task) and read_text(task.document.path) == task.document.text:
                save_lock(task, task.lock)
        for edit in self.edits:
            edit.write()
        migration.remove_leftovers(self.group)


def prepared(group: Group, selected: Collection[str], plan: Plan) -> Prepared:
    """`selected` names the tasks that are to be built."""
    outdated = [task for task in group.tasks if migration.changes_to_write(task)]
    faults = [*group.faults, *(fault for task in outdated for fault in task.lock_faults)]
    if faults and (outdated or migration.changes_to_write(group)):
        raise InputError(faults)  # what cannot be read could not be carried over
    bare = [
        task for task in group.tasks if plan.builds and task.name in selected and not task.subsets and is_skeleton(task)
    ]
    default: dict[KeyPath, object] = {}
    if bare:
        default["subsets", BM25] = plain_values(default_subsets(group.spec.language, None)[BM25])
    # The default goes into the group, unless that would hand another task a subset that it does not have.
    is_shared = all(BM25 in task.subsets or (not task.subsets and is_skeleton(task)) for task in group.tasks)
    due = {task: _due(task, plan) if task.name in selected and plan.builds else set() for task in group.tasks}
    inherited = {
        name for task in group.tasks for name in due[task] if not getattr(task.spec.subsets.get(name), "recipe", None)
    }
    changes = migration.changes_to_write(group) | (default if is_shared else {}) | model_pins(group, inherited)
    tasks = []
    for task in group.tasks:
        own = migration.changes_to_write(task) | model_pins(task, due[task])
        if task in bare and not is_shared:
            own["subsets", BM25] = plain_values(default_subsets(task.language, None)[BM25])
        tasks.append(edited(task, own))
    return Prepared(group, edited_group(group, changes).with_tasks(tasks))


def _due(task: Task, plan: Plan) -> set[str]:
    """The subsets whose lists are about to be built for the first time, or by another recipe."""

    def is_due(name: str) -> bool:
        inputs = task.lock.subset(name).inputs
        return inputs.recipe != recipe_digest(task, name) if inputs else name not in task.spec.profiles

    return set(filter(is_due, sources_first(task.subsets, task.chosen(plan.subsets, plan.bm25_only))))
