"""Unpacks members of a zip or tar archive into the cache, within limits, and nowhere else."""

from __future__ import annotations

import filecmp
import hashlib
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath

from nanospec.core.errors import InputError
from nanospec.core.files import cannot_write, locked, scratch_beside, swap_in
from nanospec.core.wording import some_of
from nanospec.sources.access import cached_file
from nanospec.tables.compression import compression_of, extension_of
from nanospec.tables.faults import GET_A_WHOLE_COPY, fault, shown, unreadable

MAX_MEMBERS = 200_000
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 100_000_000

_FEW_MEMBERS = 1000
_BROKEN = tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError
_CLASH = FileExistsError, NotADirectoryError, IsADirectoryError

_Extract = Callable[[Path], object] | None
"""Writes a member into a folder. A link or a device has none."""


def is_archive(path: Path) -> bool:
    return extension_of(path) in (".zip", ".tar", ".tgz", ".tbz2", ".txz")


def unpacked(archive: Path, digest: str, pattern: str | None) -> Path:
    """A folder with the members that fit a path or a glob, or lie in a folder that does. It is made anew each time."""
    folder = cached_file(digest, f"{archive.name[-100:]}.{hashlib.sha256(repr(pattern).encode()).hexdigest()[:8]}")
    with scratch_beside(folder) as scratch:
        try:
            _extract(archive, pattern, scratch)
        except _BROKEN as error:
            if isinstance(error, OSError) and error.errno and not isinstance(error, _CLASH):
                raise cannot_write(folder, error) from error
            message = f"the file is no whole zip or tar archive: {error}"
            raise unreadable(archive, None, message, GET_A_WHOLE_COPY) from error
        with locked(folder):  # another task may be reading it, so it gives way only if it is damaged
            names = _files_in(scratch)
            if names != _files_in(folder) or any(filecmp.cmpfiles(folder, scratch, names, shallow=False)[1:]):
                swap_in(scratch, folder)
    return folder


def _files_in(folder: Path) -> set[Path]:
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


def _extract(archive: Path, pattern: str | None, folder: Path) -> None:
    # A zip's directory is checked before anything is written. A tar has none, and must be read once more for that.
    names, check_at = list[str](), 0 if zipfile.is_zipfile(archive) else _FEW_MEMBERS
    for path, extract in _checked_members(archive):
        if len(names) == check_at:
            deque(_checked_members(archive), maxlen=0)
        names.append(str(path))
        if pattern is None or any(_fits(each, PurePosixPath(pattern)) for each in (path, *path.parents)):
            if extract is None or (folder / path).exists():
                cause = "occurs twice" if extract else "is a link or a device, not a file"
                raise _unsafe(archive, f"the member {shown(str(path))} {cause}")
            extract(folder)
    if not folder.exists():
        message = f"the archive has no member {shown(pattern or '*')}; it has: {some_of(names) or 'none'}"
        raise fault("invalid-mapping", archive, None, message, "correct `member`")


def _fits(path: PurePosixPath, pattern: PurePosixPath) -> bool:
    """`*` stays within a folder; `**` does not."""
    if "**" in str(pattern):
        return fnmatchcase(str(path), str(pattern).replace("**/", "*"))
    return path == pattern or (len(path.parts) == len(pattern.parts) and path.match(str(pattern)))


def _checked_members(archive: Path) -> Iterator[tuple[PurePosixPath, _Extract]]:
    """Without folders and hidden files."""
    allowed, total = max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * archive.stat().st_size), 0
    for count, (name, size, extract) in enumerate(_members(archive), 1):
        if count > MAX_MEMBERS or (total := total + size) > allowed:
            limit = f"{MAX_MEMBERS:,} members" if count > MAX_MEMBERS else f"{allowed:,} unpacked bytes"
            raise _unsafe(archive, f"the archive is past its limit of {limit}")
        if re.search(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)", name):
            raise _unsafe(archive, f"the member {shown(name)} leads out of the archive")
        if not re.search(r"/$|(^|/)(\.[^/]|__MACOSX)", name):
            yield PurePosixPath(name), extract


def _members(archive: Path) -> Iterator[tuple[str, int, _Extract]]:
    with archive.open("rb") as binary:
        if binary.peek(2).startswith(b"PK"):
            zipped = zipfile.ZipFile(binary)
            for entry in zipped.infolist():
                entry.filename, is_link = entry.filename.replace("\\", "/"), stat.S_ISLNK(entry.external_attr >> 16)
                yield entry.filename, entry.file_size, None if is_link else partial(zipped.extract, entry)
            return
        packing = compression_of(binary.peek(16))
        with tarfile.open(fileobj=packing.open(binary, "rb") if packing else binary, mode="r|") as tar:
            tar.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
            for info in tar:
                info.name = info.name.replace("\\", "/")
                extract = partial(tar.extract, info, set_attrs=False)
                yield info.name + "/" * info.isdir(), info.size, extract if info.isfile() else None


def _unsafe(archive: Path, message: str) -> InputError:
    return fault("unsafe-archive", archive, None, message, "if you trust it, unpack it yourself and name the files")
