"""What a source may reach: the user's settings, which no spec can give."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import StrPath
from nanospec.core.findings import Finding, Location

SOURCES_VARIABLE = "NANOSPEC_SOURCES"


@dataclass
class Access:
    """`copies` is a folder of files that stand in for downloads. `downloaded` is by address."""

    copies: Path | None = None
    outside: bool = False
    downloaded: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, sources: StrPath | None, outside: bool) -> Access:
        folder = sources or os.environ.get(SOURCES_VARIABLE)
        if folder and not Path(folder).is_dir():
            raise NanospecError(f"the sources folder {folder} does not exist; correct --sources or {SOURCES_VARIABLE}")
        return cls(Path(folder) if folder else None, outside)

    @cached_property
    def copies_by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for folder, _, names in sorted(os.walk(self.copies, followlinks=True)) if self.copies else ():
            for name in names:
                found.setdefault(name, []).append(Path(folder, name))
        return found

    def require_inside(self, path: Path, group_folder: Path, place: Location) -> None:
        if not (self.outside or is_inside(path, group_folder)):
            message = f"{path} is outside the repository, {repository_of(group_folder)}, or in its .git folder"
            remedy = "move it into the repository; or, if you trust the spec, pass --allow-outside"
            raise InputError([Finding("source-outside-repository", message, place, remedy)])


def repository_of(group_folder: Path) -> Path:
    return Path(os.path.realpath(Path(os.path.abspath(group_folder)).parent.parent))  # noqa: PTH100


def is_inside(path: Path, group_folder: Path) -> bool:
    """Links are followed. A checkout's .git may hold a token."""
    real, repository = Path(os.path.realpath(path)), repository_of(group_folder)
    return real.is_relative_to(repository) and ".git" not in real.relative_to(repository).as_posix().lower().split("/")
