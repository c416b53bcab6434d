"""Unpacks members of a zip or tar archive into the cache, within limits, and nowhere else."""

from __future__ import annotations

import filecmp
import hashlib
import lzma
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from nanospec.core.errors import InputError
from nanospec.core.files import cannot_write, locked, scratch_beside, swap_in
from nanospec.core.wording import some_of
from nanospec.sources.downloads import cached_file
from nanospec.tables.compression import compression_of, extension_of
from nanospec.tables.faults import GET_A_WHOLE_COPY, fault, shown, unreadable

MAX_MEMBERS = 200_000
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 100_000_000


class _Member(NamedTuple):
    name: str
    size: int
    is_link: bool
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    return extension_of(path) in (".zip", ".tar", ".tgz", ".tbz2", ".txz")


def unpacked(archive: Path, digest: str, pattern: str | None) -> Path:
    """A folder with the members that fit a path or a glob, or lie in a folder that does. It is made anew each time."""
    folder = cached_file(digest, f"{archive.name[-100:]}.{hashlib.sha256(repr(pattern).encode()).hexdigest()[:8]}")
    with scratch_beside(folder) as scratch:
        try:
            _extract(archive, pattern, scratch)
        except (
            tarfile.TarError,
            zipfile.BadZipFile,
            zlib.error,
            lzma.LZMAError,
            EOFError,
            RuntimeError,
            ValueError,
        ) as error:
            raise _broken(archive, error) from error
        except OSError as error:
            is_of_disk = error.errno and not isinstance(error, FileExistsError | NotADirectoryError | IsADirectoryError)
            raise cannot_write(folder, error) if is_of_disk else _broken(archive, error) from error
        with locked(folder):  # another task may be reading it, so it gives way only if it is damaged
            if not _holds_the_same(folder, scratch):
                swap_in(scratch, folder)
    return folder


def _holds_the_same(folder: Path, fresh: Path) -> bool:
    names, present = (
        {file.relative_to(each) for file in each.rglob("*") if file.is_file()} for each in (fresh, folder)
    )
    return names == present and all(filecmp.cmp(folder / name, fresh / name, shallow=False) for name in names)


def _broken(archive: Path, error: Exception) -> InputError:
    return unreadable(archive, None, f"the file is no whole zip or tar archive: {error}", GET_A_WHOLE_COPY)


def _extract(archive: Path, pattern: str | None, folder: Path) -> None:
    allowed = max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * archive.stat().st_size)
    names, size = [], 0
    for count, member in enumerate(_members(archive), 1):
        path, size = PurePosixPath(member.name.replace("\\", "/")), size + member.size
        if count > MAX_MEMBERS or size > allowed:
            limit = f"{MAX_MEMBERS:,} members" if count > MAX_MEMBERS else f"{allowed:,} unpacked bytes"
            raise _unsafe(archive, f"the archive is past its limit of {limit}")
        if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:", member.name):
            raise _unsafe(archive, f"the member {shown(member.name)} leads out of the archive")
        if member.name.endswith("/") or any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        names.append(str(path))
        if pattern is None or any(_fits(each, PurePosixPath(pattern)) for each in (path, *path.parents)):
            if member.is_link or (content := member.open()) is None:
                raise _unsafe(archive, f"the member {shown(member.name)} is a link or a device, not a file")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as target:
                shutil.copyfileobj(content, target)
    if not folder.exists():
        message = f"the archive has no member {shown(pattern or '*')}; it has: {some_of(names) or 'none'}"
        raise fault("invalid-mapping", archive, None, message, "correct `member`")


def _fits(path: PurePosixPath, pattern: PurePosixPath) -> bool:
    """`*` stays within a folder; `**` does not."""
    if "**" in str(pattern):
        return fnmatchcase(str(path), str(pattern).replace("**/", "*"))
    return path == pattern or (
        len(path.parts) == len(pattern.parts) and all(map(fnmatchcase, path.parts, pattern.parts))
    )


def _members(archive: Path) -> Iterator[_Member]:
    with archive.open("rb") as binary:
        if binary.peek(2).startswith(b"PK"):
            zipped = zipfile.ZipFile(binary)
            for entry in zipped.infolist():
                is_link = stat.S_ISLNK(entry.external_attr >> 16)
                yield _Member(entry.filename, entry.file_size, is_link, partial(zipped.open, entry))
            return
        packing = compression_of(binary.peek(16))
        with tarfile.open(fileobj=packing.open(binary, "rb") if packing else binary, mode="r|") as tar:
            for info in tar:
                yield _Member(
                    info.name + "/" * info.isdir(), info.size, not info.isfile(), partial(tar.extractfile, info)
                )


def _unsafe(archive: Path, message: str) -> InputError:
    return fault("unsafe-archive", archive, None, message, "if you trust it, unpack it yourself and name the files")
