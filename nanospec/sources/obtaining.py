"""Gets a source's files from the repository, a copy, the cache or the network, and checks their pins."""

from __future__ import annotations

import contextlib
import glob
import hashlib
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.files import base_name, in_name_order
from nanospec.core.findings import Finding, Location
from nanospec.sources.access import Access, NotAtHandError, cached_file
from nanospec.sources.archives import is_archive, unpacked
from nanospec.spec.source_file import SourceFile, pin_of
from nanospec.tables.hashes import file_hash
from nanospec.tables.hub import fetch_files
from nanospec.tables.locate import entries

Locate = Callable[..., Location]
"""The place of a key in the spec."""


@dataclass
class Obtained:
    """A source's files on this machine.

    `files` lie at or under `root`. An `archive` is what they were unpacked from, into `base`; it has the pin. `parsed`
    has the rows of those files that are held in memory, so that several mappings share one reading.
    """

    declared: SourceFile
    locate: Locate
    base: Path
    root: Path
    files: list[Path]
    archive: Path | None = None
    revision: str | None = None
    parsed: Mapping[Path, list[tuple[int, object]]] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """A file's SHA-256; for a folder or a glob, that of the lines that `sha256sum` prints for its files."""
        if self.archive or self.files == [self.root]:
            return file_hash(self.archive or self.root)
        lines = (f"{file_hash(file)}  {file.relative_to(self.root).as_posix()}\n" for file in self.files)
        return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()

    @property
    def name(self) -> str:
        path = self.archive or self.root
        if self.declared.is_remote:  # the Hub's cache links each file to a blob
            return base_name(self.declared.url or path.name)
        return path.resolve().name

    def check_pin(self) -> None:
        if (pin := pin_of(self.declared)) and pin != self.digest:
            raise _wrong_hash(str(self.archive or self.root), self.digest, pin, self.locate, self.declared.is_remote)

    def pinned(self) -> SourceFile:
        pins = {"sha256": self.declared.sha256 or self.digest, "revision": self.declared.revision or self.revision}
        return self.declared.model_copy(update={key: value for key, value in pins.items() if value})

    def entry_for(self, files: Sequence[Path]) -> dict[str, str]:
        """The keys that name some of its files."""
        shared = Path(os.path.commonpath(files))
        if len(files) > 1 and {file for file in self.files if file.is_relative_to(shared)} - {*files}:
            start = os.path.commonprefix([str(file) for file in files])  # noqa: RUF071
            shared = Path(f"{glob.escape(start)}*")
        place = self.declared.model_dump(include={"url", "hub", "revision", "path"}, exclude_none=True)
        if self.declared.url and not self.archive:
            return place
        return place | {"member" if self.archive else "path": Path(os.path.relpath(shared, self.base)).as_posix()}


def obtain(file: SourceFile, folder: Path, access: Access, locate: Locate) -> Obtained:
    """Finds or downloads a source's files.

    `folder` is the spec's. The pin of a download or an archive is checked here, and others by `check_pin`.
    """
    if file.is_remote:
        found = _remote(file, access, locate)
    else:
        found = _local(file, folder, locate, lambda path: access.require_inside(path, folder, locate("path")))
    is_one_file = found.files == [found.root]
    if file.member and not is_one_file:
        message = f"`member` needs one archive, but {found.root} is a folder or a glob"
        raise InputError(
            [Finding("invalid-mapping", message, locate("member"), "name the archive, or remove `member`")]
        )
    if is_one_file and (file.member or is_archive(found.root)):
        found.check_pin()
        found.archive, found.base = found.root, unpacked(found.root, found.digest, file.member)
        found.root = found.base
        while len(inside := entries(found.root)) == 1:
            found.root = inside[0]
        found.files = in_name_order(walk(found.root))
    return found


def _local(file: SourceFile, base: Path, locate: Locate, guard: Callable[[Path], None]) -> Obtained:
    written = Path(str(file.path))
    is_glob = glob.has_magic(str(written)) and not os.path.lexists(base / written)
    fixed = takewhile(lambda part: not (is_glob and glob.has_magic(part)), written.parts)
    root = Path(os.path.normpath(base.joinpath(*fixed)))
    guard(root)
    pattern = os.path.relpath(os.path.normpath(base / written), root)
    matches = glob.glob(pattern, root_dir=root, recursive=True) if is_glob else ["."] * os.path.exists(root)  # noqa: PTH110, PTH207
    files = in_name_order({each for match in matches for each in walk(root / match, guard)})
    if not files and not (root.is_dir() and not is_glob):
        message = f"there is no file at {os.path.normpath(base / written)}"
        raise InputError([Finding("source-not-found", message, locate("path"), "correct `path`, or restore the file")])
    return Obtained(file, locate, base, root, files)


def walk(path: Path, guard: Callable[[Path], None] = lambda _: None, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    guard(path)
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:
        for entry in entries(path):
            yield from walk(entry, guard, (*above, path.resolve()))


def _remote(file: SourceFile, access: Access, locate: Locate) -> Obtained:
    """A name does not show that a copy is what the address gives, so with no pin only `offline` takes one."""
    name, pin = base_name(file.url or str(file.path)), pin_of(file)
    copies = {file_hash(copy): copy for copy in reversed(access.copies_by_name.get(name, ())) if copy.is_file()}
    path = copies.get(pin or "") or _cached(file, access)
    if access.offline and copies and not pin:
        if len(copies) > 1:
            raise NotAtHandError(f"{access.copies} has {len(copies)} files {name} that differ; pin one with `sha256`")
        (path,) = copies.values()
        logging.getLogger("nanospec").warning("%s stands in for %s, which has no pin yet", path, file.url or file.path)
    if access.offline and not path:
        return _fetched_before(file, locate)
    try:
        if file.hub and not path:
            return _in_snapshot(file, locate, offline=False)
        path = path or _downloaded(str(file.url), pin, access, locate)
    except UnavailableError as error:
        if pin and copies:
            raise _wrong_hash(f"{error}, and {copies[min(copies)]}", min(copies), pin, locate) from error
        remedy = f"Get {name} by hand, put it under that name in a folder, and pass --sources DIR"
        if copies:
            remedy = f"If {copies[min(copies)]} is that file, pass --offline to pin it"
        elif not pin:
            remedy += " with --offline"
        raise UnavailableError(f"{locate('url' if file.url else 'hub')}: {error}. {remedy}") from error
    return Obtained(file, locate, path.parent, path, [path])


def _cached(file: SourceFile, access: Access) -> Path | None:
    """A download lies under its hash. One that does not have it is damaged, and counts as absent."""
    pin, url = pin_of(file), file.url or ""
    known = cached_file(pin, base_name(url)) if pin else access.downloaded.get(url)
    return known if known and known.is_file() and file_hash(known) == known.parent.name else None


def _in_snapshot(file: SourceFile, locate: Locate, *, offline: bool) -> Obtained:
    snapshot = fetch_files(str(file.hub), file.revision, str(file.path), offline=offline)
    return replace(_local(file, snapshot, locate, lambda _: None), revision=snapshot.name)


def _fetched_before(file: SourceFile, locate: Locate) -> Obtained:
    with contextlib.suppress(UnavailableError, InputError):
        found = _in_snapshot(file, locate, offline=True) if file.hub and file.sha256 else None
        if found and (found.files != [found.root] or found.digest == pin_of(file)):
            return found
    raise NotAtHandError("its source is not at hand; `nanospec build` downloads it, unless --offline is given")


def _downloaded(url: str, pin: str | None, access: Access, locate: Locate) -> Path:
    from nanospec.sources.downloads import download  # requests is slow to import

    path, digest = download(url, pin)
    if path is None:
        raise _wrong_hash(url, digest, str(pin), locate)
    access.downloaded[url] = path
    return path


def _wrong_hash(what: str, actual: str, pin: str, locate: Locate, remote: bool = True) -> InputError:
    message = f"{what} has the SHA-256 {actual}, but {pin} is pinned"
    accept = "`nanospec sync`, with --repin unless the address was edited" if remote else "`nanospec sync`"
    remedy = f"get the pinned file; or, if the change is meant, run {accept}"
    return InputError([Finding("source-hash-mismatch", message, locate("sha256"), remedy)])
