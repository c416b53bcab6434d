"""Writes that leave a file either old or new, and whole."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from nanospec.core.errors import NanospecError

PARTIAL_SUFFIX = ".partial"


def cache_home() -> Path:
    """The folder for caches, fetched data and an installed Java."""
    if chosen := os.environ.get("NANOSPEC_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("nanospec")


def partial_beside(path: Path) -> Path:
    """A unique hidden name beside `path`. Readers ignore such names, so what a killed run leaves is harmless."""
    return path.with_name(f".{path.name[:80]}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}")


def cannot_write(path: Path, error: OSError) -> NanospecError:
    return NanospecError(
        f"cannot write {path}: {error.strerror or error}; it is unchanged. "
        "Check the free space and the permissions, then run the command again"
    )


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write; it takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))
    partial = partial_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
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


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
