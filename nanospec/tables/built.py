"""What `build` keeps in the cache, under the digests of its inputs. A damaged entry counts as absent."""

from __future__ import annotations

import contextlib
import glob
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.files import cache_home, write_atomically
from nanospec.spec.base import digest_of
from nanospec.spec.digests import recipe_digest
from nanospec.spec.lock import Derived, Ends, LockedTables, with_checksum, without_checksum
from nanospec.spec.migration import note_in_mark
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData, load_task_data

NOT_BUILT = "it is not built; run `nanospec build`"
TABLES_NOTE = "tables.json"

Note = TypeVar("Note", bound=Derived)


class BuiltLists(Derived):
    """Says that this machine made some lists from a task's tables and recipe, and lets them be judged with no engine.

    `range` is what other orders of equal scores give each figure. `undecided` marks a hybrid that those orders move by
    an unknown amount.
    """

    models: dict[str, str] = Field(default={})
    versions: dict[str, str] = Field(default={})
    range: dict[str, Ends] = Field(default={})
    undecided: bool = False


def cache_root(task: Task) -> Path:
    return _built_tasks() / f"{_prefix(task)}{str(task.inputs)[-24:]}"


def is_in_cache(root: Path) -> bool:
    return root.parent == _built_tasks()


def roots_with_hashes(task: Task) -> list[Path]:
    """The task's entries that have its locked hashes, whatever source they came from. The newest is last."""
    entries = _built_tasks().glob(f"{glob.escape(_prefix(task))}{'?' * 24}")
    notes = {root: _read(root / TABLES_NOTE, LockedTables) for root in entries}
    fitting = (root for root, note in notes.items() if note and note.hashes | task.lock.hashes == note.hashes)
    return sorted(fitting, key=lambda root: (root / TABLES_NOTE).stat().st_mtime)


def locked_tables(data: TaskData) -> LockedTables:
    return LockedTables(hashes=data.hashes, order=data.order)


def load_built(root: Path, task: str) -> TaskData:
    try:
        data = load_task_data(root, task)
    except (InputError, UnavailableError):
        data = None
    if data is None or _read(root / TABLES_NOTE, LockedTables) != locked_tables(data):
        raise UnavailableError(f"no data at hand: {NOT_BUILT}")
    return data


def tables_digest(task: Task, data: TaskData) -> str:
    """What lists take from the tables. The definition of recall decides the range of their figures."""
    return digest_of([data.hashes, data.order, task.recall])


def lists_note_path(task: Task, subset: str, data: TaskData, lists_hash: str) -> Path:
    key = digest_of([tables_digest(task, data), recipe_digest(task, subset), lists_hash])
    return cache_home() / "lists" / f"{key[-32:]}.json"


def built_lists(task: Task, subset: str, data: TaskData, lists_hash: str) -> BuiltLists | None:
    note = _read(lists_note_path(task, subset, data, lists_hash), BuiltLists)
    if not note and (marked := note_in_mark(task, subset, tables_digest(task, data), lists_hash)) is not None:
        with contextlib.suppress(ValueError):
            return BuiltLists.model_validate(marked)
    return note


def write_note(path: Path, note: Derived) -> None:
    write_atomically(path, with_checksum(note.model_dump()), durable=False)


def _read(path: Path, kind: type[Note]) -> Note | None:
    try:
        return kind.model_validate(without_checksum(path.read_bytes()))
    except (OSError, ValueError):
        return None


def _prefix(task: Task) -> str:
    return f"{task.group.name}.{task.name}."[-170:]


def _built_tasks() -> Path:
    return cache_home() / "built"
