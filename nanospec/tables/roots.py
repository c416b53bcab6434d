"""Which folder holds the tables of a group, or of a task that was built from its source."""

from __future__ import annotations

import logging
import os
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import StrPath
from nanospec.spec.models import DataSource
from nanospec.spec.tasks import CORE_TABLES, Group, Task
from nanospec.tables.built import NOT_BUILT, cache_root, is_in_cache, roots_with_hashes
from nanospec.tables.dataset import TaskData
from nanospec.tables.hub import fetched_root

_log = logging.getLogger("nanospec")


def checked_data_folder(data: StrPath | None) -> Path | None:
    """A mistyped `--data` would otherwise look like data that is merely absent."""
    if data is not None and not Path(data).is_dir():
        raise NanospecError(f"the data folder {data} does not exist; name the folder that holds <group>/<table>/")
    return None if data is None else Path(data)


def group_root(group: Group, data: Path | None) -> Path | str:
    """`data`/<group> if it exists, then the declared folder, then a fetched copy; or else why there is none."""
    if data and (data / group.name).is_dir():
        return data / group.name
    root = _own_root(group.spec.data, group.folder, f"add {data / group.name}" if data else "pass --data DIR")
    if data and isinstance(root, Path):
        _log.warning("%s does not exist, so %s is read from %s", data / group.name, group.name, root)
    return root


def task_root(task: Task, of_group: Path | str) -> Path | str:
    """`of_group` is the group's root, or why it has none. Its tables win over those that were built into the cache."""
    if isinstance(of_group, Path) and (source := task.group.spec.data) and source.hub:
        fetched = partial(fetched_root, source.hub, source.revision)
        if fetched() == of_group and not fetched({task.name: CORE_TABLES}):
            of_group = f"no data at hand: only other tasks of {source.hub} are fetched; run `nanospec fetch`"
    if task.spec.source is None or (isinstance(of_group, Path) and _holds(of_group, task)):
        return of_group
    if is_in_cache(root := build_root(task)) and root.is_dir():
        return root
    if task.source_has_changed:
        return "no data at hand: its source has changed; run `nanospec sync`"
    return f"no data at hand: {NOT_BUILT}" + ", or `nanospec fetch`" * task.group.on_hub


def config_root(task: Task, data: Path | None) -> Path | str:
    """A config names one task, so `data` may also be its tables' own folder, its group's folder or the specs folder."""
    folders = [data / task.group.name, data] if data else []
    held = (root for folder in folders for root in (folder, folder / "data") if _holds(root, task))
    own = next(held, None) or task_root(task, group_root(task.group, data))
    if isinstance(own, Path) and _holds(own, task):
        return own
    built = [cache_root(task)] if task.inputs else roots_with_hashes(task)
    return built[-1] if built and built[-1].is_dir() else f"no data at hand: {NOT_BUILT}" if task.inputs else own


def absent_tables(root: Path, task: Task) -> list[str]:
    """A table that is there in two forms counts as present; reading it then names the fault."""
    from nanospec.tables.locate import find_table

    try:
        return [table for table in CORE_TABLES if not find_table(root, table, task.name)]
    except InputError:
        return []


def _holds(root: Path, task: Task) -> bool:
    return len(absent_tables(root, task)) < len(CORE_TABLES)


def build_root(task: Task) -> Path:
    """Where `build` writes. A new `data.path` would hide the Hub's tables of the group's other tasks."""
    data = task.group.spec.data
    if data and data.path and (not data.hub or (task.group.folder / data.path).is_dir()):
        return Path(os.path.normpath(task.group.folder / data.path))
    return cache_root(task)


def is_rebuilt(task: Task, data: TaskData) -> bool:
    """Whether a Hub group's task was built from its source. Such a copy has other ids than the Hub's."""
    if not (task.group.on_hub and task.spec.source and data.root == build_root(task)):
        return False
    return is_in_cache(data.root) or bool(task.lock.built and task.lock.built.hashes == data.hashes)


def _own_root(source: DataSource | None, base: Path, otherwise: str) -> Path | str:
    missing = []
    if source and source.path:
        folder = base / source.path
        if folder.is_dir():
            tidy = Path(os.path.normpath(folder))
            return tidy if tidy.resolve() == folder.resolve() else folder
        missing.append(f"{folder} does not exist")
    if source and source.hub:
        if fetched := fetched_root(source.hub, source.revision):
            return fetched
        missing.append(f"{source.hub} is not fetched; run `nanospec fetch`, or {otherwise}")
    elif source and source.path:
        missing.append(f"correct `data.path`, or {otherwise}")
    else:
        missing.append(f"the group declares no `data`; add `data: {{path: data}}`, or {otherwise}")
    return "no data at hand: " + "; ".join(missing)
