"""Checks a declared collection against its groups."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import choose_from, suggestion
from nanospec.spec.tasks import Collection, Group
from nanospec.validators.registry import Problem, collection_rules


@collection_rules("unknown-member", waivable=False)
def unknown_member(collection: Collection, groups: list[Group]) -> Iterator[Problem]:
    """A collection and its groups disagree. It lists a group twice or one that does not exist, or excludes an unknown
    task. Or a group names a declared collection that does not list it."""
    spec, locate, root = collection.spec, collection.document.locate, collection.document.path.parent.resolve().parent
    loaded = [group.name for group in groups]
    for index, name in enumerate(spec.groups):
        if name in spec.groups[:index]:
            yield Problem(f"`{name}` is listed twice", locate("groups", index), "list it once")
        elif name not in loaded and not any(root.glob(f"{name}/group.*")):
            remedy = choose_from(name, sorted(file.parent.name for file in root.glob("*/group.*")))
            yield Problem(f"no group is named `{name}`", locate("groups", index), remedy)
    tasks = [each for group in collection.groups for task in group.tasks for each in (task.id, task.name)]
    for index, name in enumerate(spec.exclude if collection.whole else ()):
        if name not in tasks:
            remedy = f"did you mean `{close}`?" if (close := suggestion(name, tasks)) else "write it as group/task"
            yield Problem(f"none of its groups has a task `{name}`", locate("exclude", index), remedy)
    for group in groups:
        if group.spec.collection == spec.name and group.name not in spec.groups:
            remedy = f"add it to `groups` in {collection.document.path}, or remove this key"
            yield Problem(f"{spec.name} does not list {group.name}", group.document.locate("collection"), remedy)
