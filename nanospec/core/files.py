"""Path helpers and atomic writes. A file or folder is either fully replaced or left unchanged."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from nanospec.core.errors import NanospecError

StrPath = str | os.PathLike[str]

Paths = StrPath | Iterable[StrPath]

PARTIAL_SUFFIX = ".partial"


def cache_home() -> Path:
    """The folder for caches, fetched data and an installed Java."""
    if chosen := os.environ.get("NANOSPEC_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("nanospec")


def partial_beside(path: Path) -> Path:
    """A unique hidden name beside `path`. Readers skip such names, so the leftovers of a killed run are harmless."""
    return path.with_name(f".{path.name[:80]}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}")


def cannot_write(path: Path, error: OSError) -> NanospecError:
    return NanospecError(
        f"cannot write {path}: {error.strerror or error}; it is unchanged. "
        "Check the free space and the permissions, then run the command again"
    )


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yields a temporary path to write to, which replaces `path` only if the block raises no error.

    `durable` waits until the data is on disk, which is needless for a file that can be made again.
    """
    target = Path(os.path.realpath(path))
    partial = partial_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        if durable:
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_atomically(path: Path, content: str | bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as partial:
        partial.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


def in_name_order(paths: Iterable[Path]) -> list[Path]:
    """Sorts paths the same way on every system. Windows ignores case, which would change a folder's pin."""
    return sorted(paths, key=lambda path: path.parts)


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


@contextlib.contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yields an unused folder name beside `path`, and removes that folder afterwards."""
    scratch = partial_beside(path)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def swap_in(fresh: Path, folder: Path) -> None:
    with scratch_beside(folder) as old:
        if folder.exists():
            folder.rename(old)
        fresh.rename(folder)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Locks a folder, so that only one command at a time rereads and replaces a file in it."""
    import tempfile

    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:32]
    with FileLock(Path(tempfile.gettempdir(), f"nanospec-{name}.lock"), mode=0o666):
        yield


def base_name(url: str) -> str:
    name = re.split(r"[/\\]", unquote(re.split(r"[?#]", url)[0]).rstrip("/"))[-1][-200:]
    return name if name.isprintable() and name.strip(".") else "download"
