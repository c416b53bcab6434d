"""Checks a task's lock against its spec, without reading data."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.findings import Finding
from nanospec.core.wording import command_line, listed
from nanospec.spec.digests import fitting_record, recipe_digest
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.tasks import Task
from nanospec.validators.registry import Problem, lock_rules, sync_rules

CORRECT_THE_SOURCE = (
    "to keep the change, write it under the source's `corrections` or make it in the source's files; "
    "then `nanospec sync --overwrite` builds the tables anew"
)


def sync_help(task: Task) -> str:
    return f"if the change is meant, run `{command_line('sync', task.document.path)}`"


def lock_findings(task: Task) -> list[Finding]:
    """Reports a lock that cannot be read, or that does not match the spec."""
    return [*task.lock_faults, *lock_rules.run(task.id, task)]


@lock_rules("source-changed")
def source_changed(task: Task) -> Iterator[Problem]:
    """The tables were built from another `source` than the spec now declares."""
    if task.source_has_changed:
        yield Problem(
            "the source has changed since the tables were built", task.document.locate("source"), sync_help(task)
        )


@lock_rules("lists-of-another-recipe")
def lists_of_another_recipe(task: Task) -> Iterator[Problem]:
    """A subset's recipe or depth has changed since nanospec built its lists. Run `sync`. For lists that were made
    elsewhere, only `verify` can detect this."""
    for name, locked in task.lock.subsets.items():
        if (
            locked.inputs
            and name in task.subsets
            and task.subsets[name].recipe
            and locked.inputs.recipe != recipe_digest(task, name)
        ):
            message = f"{name}: the recipe has changed since the lists were built"
            yield Problem(message, task.locate_setting(name, "recipe"), sync_help(task), name)


@lock_rules("edited-after-cut", "warning")
def edited_after_cut(task: Task) -> Iterator[Problem]:
    """The tables have changed since they were cut, so the record of the cut no longer describes them. The card says
    so."""
    if task.lock.cut and (tables := task.edited_after_cut):
        remedy = CORRECT_THE_SOURCE if task.spec.source else "waive this rule, and say what was changed"
        yield Problem(f"{listed(tables)} changed after the task was cut", task.locate_in_lock("cut"), remedy)


@sync_rules("stale-lock", waivable=False)
def stale_lock(task: Task) -> Iterator[Problem]:
    """Under `check`, a value in a task's lock differs from what is measured now. Package versions are not compared, and
    a value that varies between processors need only lie within its range."""
    lock, source, faults = task.lock, task.spec.source, list[tuple[tuple[str, ...], str]]()
    if lock.task not in (None, task.id):
        faults.append((("task",), f"the lock was written for {lock.task}"))
    if lock.built and lock.built.inputs and lock.built.files != (pins_by_place(source) if source else None):
        faults.append((("built", "files"), "the lock names other source files than the spec"))
    for name, locked in lock.subsets.items():
        if name not in task.subsets:
            faults.append((("subsets", name), f"the lock has a subset `{name}`, and the spec has none"))
        elif locked.record and not fitting_record(task, name):
            faults.append(
                (
                    ("subsets", name, "record"),
                    f"{name}: the figures or the recipe have changed since the checks were recorded",
                )
            )
    yield from (Problem(message, task.locate_in_lock(*keys), sync_help(task)) for keys, message in faults)
