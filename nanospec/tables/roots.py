"""Which folder holds a group's tables."""

from __future__ import annotations

import logging
import os
from pathlib import Path

from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.core.files import StrPath
from nanospec.spec.models import DataSource
from nanospec.spec.tasks import Group
from nanospec.tables.hub import fetched_root

_log = logging.getLogger("nanospec")


def checked_data_folder(data: StrPath | None) -> Path | None:
    """A mistyped `--data` would otherwise look like data that is merely absent."""
    if data is not None and not Path(data).is_dir():
        raise NanospecError(f"the data folder {data} does not exist; name the folder that holds <group>/<table>/")
    return None if data is None else Path(data)


def group_root(group: Group, data: Path | None) -> Path:
    """`data`/<group> if it exists, then the declared folder, then a fetched copy."""
    if data and (data / group.name).is_dir():
        return data / group.name
    root = _own_root(group.spec.data, group.folder, f"add {data / group.name}" if data else "pass --data DIR")
    if data:
        _log.warning("%s does not exist, so %s is read from %s", data / group.name, group.name, root)
    return root


def _own_root(source: DataSource | None, base: Path, otherwise: str) -> Path:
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
    raise UnavailableError("no data at hand: " + "; ".join(missing))
