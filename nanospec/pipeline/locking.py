"""Makes, compares and writes a task's lock."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from nanospec.core.errors import InputError
from nanospec.core.files import locked, write_atomically
from nanospec.core.findings import Finding
from nanospec.core.wording import command_line
from nanospec.spec.digests import fitting_record, ties_by_row_order
from nanospec.spec.lock import BuiltTables, Derived, Lock, load_lock
from nanospec.spec.source_inputs import cut_digest, pins_by_place
from nanospec.spec.tasks import Task
from nanospec.tables.built import is_in_cache, locked_tables
from nanospec.tables.dataset import TaskData
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.waivers import waived_figures

Difference = tuple[tuple[str, ...], object, object]
"""The keys of a value, what the lock has there, and what is right."""

# A lock may lack these, as one from a machine without the data or the model does. What it lacks, it does not claim.
_OPTIONAL = {"tables", "built", "cut", "whole_source", "order", "inputs", "hash", "models", "files"}
# Records have checks of their own, and the rules hold the task's name and its waived figures to the lock.
_NOT_COMPARED_HERE = {"versions", "record", "waivers", "task"}


def built_tables(task: Task, data: TaskData, pooled: list[str] | None) -> BuiltTables:
    built, source = BuiltTables(hashes=data.hashes, order=data.order), task.spec.source
    if not source:
        return built
    uncorrected = cut_digest(source, task.name) if source.corrections else None
    return built.but(inputs=task.inputs, uncorrected=uncorrected, files=pins_by_place(source), pooled=pooled)


def with_tables(lock: Lock, task: Task, data: TaskData, *, accept: bool) -> Lock:
    """The lock with these tables. Unless it is to `accept` them, it keeps its hashes, to which the rules hold them."""
    rebuilt, now = is_rebuilt(task, data), locked_tables(data)
    if is_in_cache(data.root) and not lock.built:
        lock = lock.but(built=built_tables(task, data, None))
    earlier = task.lock.tables_of(rebuilt=rebuilt)
    if earlier and not accept and earlier.hashes != now.hashes:
        return lock
    if accept and earlier and earlier.order not in (None, data.order):
        for name in (name for name in lock.records if name in task.subsets and ties_by_row_order(task, name)):
            lock = lock.with_subset(name, record=None)
    return lock if rebuilt else lock.but(tables=now)


def with_missing_parts(lock: Lock, derived: Lock) -> Lock:
    """`lock`, with the parts of `derived` that it lacks altogether."""
    parts = "tables", "built", "cut", "whole_source"
    lock = lock.but(**{part: getattr(lock, part) or getattr(derived, part) for part in parts})
    for name, subset in derived.subsets.items():
        if not (lock.subset(name).hash or lock.subset(name).inputs):
            lock = lock.with_subset(name, inputs=subset.inputs, hash=subset.hash, versions=subset.versions)
    return lock


def without_stale_records(task: Task) -> Lock:
    lock = task.lock
    for name in (name for name in lock.records if not fitting_record(task, name)):
        lock = lock.with_subset(name, record=None)
    return lock


def without_stale_entries(task: Task) -> Lock:
    """The task's lock without what the spec no longer gives, and with its waivers recorded. This needs no data."""
    lock = without_stale_records(task)
    lock = lock.but(subsets={name: each for name, each in lock.subsets.items() if name in task.subsets})
    if lock.built and not task.spec.source:
        lock = lock.but(built=lock.built.but(inputs=None, uncorrected=None, files={}, pooled=None))
    return lock.but(waivers=waived_figures(task))


def lock_differences(task: Task, derived: Lock) -> list[Finding]:
    return [stale_value(task, *difference) for difference in _differences(task.lock, derived, ())]


def stale_value(task: Task, keys: tuple[str, ...], locked: object, measured: object) -> Finding:
    message = f"the lock has {str(locked)[:80]} for `{'.'.join(keys)}`, but the task gives {str(measured)[:80]}"
    remedy = f"run `{command_line('sync', task.document.path)}`; if that finds nothing to do, add --no-cache"
    subset = keys[1] if keys[0] == "subsets" else None
    return Finding("stale-lock", message, task.locate_in_lock(*keys), remedy, task=task.id, subset=subset)


def _differences(old: object, new: object, keys: tuple[str, ...]) -> Iterator[Difference]:
    if isinstance(old, Derived) and isinstance(new, Derived):
        for key, value in old:
            if key not in _NOT_COMPARED_HERE and (value or key not in _OPTIONAL):
                yield from _differences(value, getattr(new, key), (*keys, key))
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new if keys[-1] == "dropped" else old:
            yield from _differences(old.get(key), new.get(key), (*keys, key))
    elif old != new:
        yield keys, old, new


def save_lock(task: Task, earlier: Lock) -> None:
    """A record that another command has written since `earlier` was read is kept, if it fits."""
    path, lock = task.lock_path, task.lock
    with locked(task.group.folder):
        present = None
        with contextlib.suppress(InputError):
            present = load_lock(path)
        for name, record in present.records.items() if present and present != earlier else ():
            theirs = replace(task, lock=lock.with_subset(name, record=record))
            if lock.subset(name).record == earlier.subset(name).record != record and fitting_record(theirs, name):
                from nanospec.pipeline.outcomes import with_statistics

                lock = with_statistics(theirs)
        lock = lock.but(task=lock.task or task.id)
        if lock.is_empty:
            path.unlink(missing_ok=True)
        elif lock != present:
            write_atomically(path, lock.to_json())
