"""The files and addresses that a source may read. Only the user can widen this; a spec cannot."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import StrPath, cache_home
from nanospec.core.findings import Finding, Location

SOURCES_VARIABLE = "NANOSPEC_SOURCES"


class NotAtHandError(UnavailableError):
    """A source's file is not on this machine, and is not to be downloaded."""


@dataclass
class Access:
    """The files and addresses that a source may read.

    `copies` is a folder of files that stand in for downloads. `downloaded` is by address.
    """

    copies: Path | None = None
    outside: bool = False
    offline: bool = False
    downloaded: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, sources: StrPath | None, outside: bool, offline: bool = False) -> Access:
        folder = sources or os.environ.get(SOURCES_VARIABLE)
        if folder and not Path(folder).is_dir():
            raise NanospecError(f"the sources folder {folder} does not exist; correct --sources or {SOURCES_VARIABLE}")
        return cls(Path(folder) if folder else None, outside, offline)

    @cached_property
    def copies_by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        seen = set()
        for folder, inner, names in os.walk(self.copies, followlinks=True) if self.copies else ():
            real = os.path.realpath(folder)
            inner[:] = [] if real in seen else sorted(inner)
            for name in () if real in seen else names:
                found.setdefault(name, []).append(Path(folder, name))
            seen.add(real)
        return found

    def require_inside(self, path: Path, group_folder: Path, place: Location) -> None:
        if not (self.outside or is_inside(path, group_folder)):
            message = f"{path} is outside the repository, {repository_of(group_folder)}, or in its .git folder"
            remedy = "move it into the repository; or, if you trust the spec, pass --allow-outside"
            raise InputError([Finding("source-outside-repository", message, place, remedy)])


def cached_file(digest: str, name: str) -> Path:
    return cache_home() / "sources" / digest / name


def repository_of(group_folder: Path) -> Path:
    """The folder that holds the specs folder. Moving a group upwards cannot take that out of its checkout."""
    folder = Path(os.path.abspath(group_folder))  # noqa: PTH100
    tops = (each for each in (folder, folder.parent) if (each / ".git").exists())
    return Path(os.path.realpath(next(tops, folder.parent if folder.name == "specs" else folder.parent.parent)))


def is_inside(path: Path, group_folder: Path) -> bool:
    """Whether a path lies in the repository once links are followed. `.git` does not count, as it may hold a token."""
    real, repository = Path(os.path.realpath(path)), repository_of(group_folder)
    return real.is_relative_to(repository) and ".git" not in real.relative_to(repository).as_posix().lower().split("/")
