"""Puts a built site in place of the last one, and leaves every file that nanospec did not write."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Container, Iterator
from pathlib import Path

from nanospec.core.staging import Stage, refuse_replacing
from nanospec.tables.hashes import file_hash

MARKER = ".nanospec-site"


def stage_site(fresh: Path, stage: Stage, overwrite: bool) -> None:
    """The marker lists each file that was written, with its hash."""
    site = stage.folder
    hashes = {
        path.relative_to(fresh).as_posix(): file_hash(path) for path in sorted(fresh.rglob("*")) if path.is_file()
    }
    own = {name for name in _written_before(site, hashes) if (site / name).resolve().is_relative_to(site)}
    differing = [name for name in hashes if not ((site / name).is_file() and file_hash(site / name) == hashes[name])]
    in_the_way = [] if overwrite else [site / name for name in differing if name not in own]
    refuse_replacing(in_the_way, "nanospec did not write them so: move them away, or pass --overwrite")
    stage.remove(site / name for name in sorted(own - hashes.keys()))
    for name in differing:
        shutil.move(fresh / name, stage.path_for(site / name))
    stage.path_for(site / MARKER).write_text(json.dumps(hashes, indent=0) + "\n", encoding="utf-8")


def _written_before(site: Path, now: Container[str]) -> Iterator[str]:
    """A marker with no list leaves the names of this build, MkDocs' pages, and the folders that only a build has."""
    if not (site / MARKER).is_file():
        return
    try:
        listed = dict(json.loads((site / MARKER).read_bytes()))
    except (ValueError, TypeError):
        listed = None
    for folder, inner, names in os.walk(site):
        inner[:] = [name for name in inner if not name.startswith(".")]
        for path in (path for name in names if (path := Path(folder, name)).is_file()):
            name = path.relative_to(site).as_posix()
            if listed is not None:
                yield from [name] * (name in listed and listed[name] == file_hash(path))
            elif name in now or path.parent.name in ("charts", "configs") or _is_a_built_page(path):
                yield name


def _is_a_built_page(path: Path) -> bool:
    return path.suffix == ".html" and b'content="mkdocs-' in path.read_bytes()
