"""Tokens, embeddings and runs, kept under a hash of all that they depend on."""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from nanospec.baselines.versions import installed_version
from nanospec.core.errors import NanospecError
from nanospec.core.files import cache_home, write_atomically

T = TypeVar("T")

_log = logging.getLogger("nanospec")
_unwritable: set[Path] = set()


@dataclass(frozen=True)
class Codec(Generic[T]):
    """How one kind of entry is stored. None uses pickle, so a cache entry cannot run code."""

    kind: str
    encode: Callable[[T], bytes]
    decode: Callable[[bytes], T]


def digest_texts(texts: Iterable[str]) -> str:
    """A hash of texts in their order, which decides ties and batches."""
    digest = hashlib.sha256()
    for text in texts:
        encoded = text.encode("utf-8", "surrogatepass")
        digest.update(len(encoded).to_bytes(8, "big"))
        digest.update(encoded)
    return digest.hexdigest()


@cache
def _own_version() -> str:
    """An install from git changes without a new version number, so the code that makes entries is hashed too."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return f"{installed_version('nanospec')} {digest_texts(path.read_text('utf-8') for path in sources)}"


class Cache:
    """With `on_disk` false nothing is read or written, but one job still computes each value once."""

    def __init__(self, on_disk: bool = True) -> None:
        self._folder = cache_home() if on_disk else None
        self._known: dict[str, tuple[Any, bool]] = {}

    def get(self, codec: Codec[T], key: object, compute: Callable[[], T]) -> tuple[T, bool]:
        """The value, and whether it came from the disk."""
        described = json.dumps([_own_version(), codec.kind, key], sort_keys=True, default=str)
        name = hashlib.sha256(described.encode()).hexdigest()
        if name not in self._known:
            path = self._folder / codec.kind / name if self._folder else None
            payload = _read(path) if path else None
            value = compute() if payload is None else codec.decode(payload)
            if path and payload is None:
                _write(path, codec.encode(value))
            self._known[name] = value, payload is not None
        return self._known[name]


def _checksum(path: Path, payload: bytes) -> bytes:
    """Covers the name too, so an entry that was copied over another is damage as well."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(payload)
    return digest.digest()


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            checksum, payload = file.read(hashlib.sha256().digest_size), file.read()
    except OSError:
        return None
    if checksum == _checksum(path, payload):
        return payload
    _log.warning("the cache entry %s is damaged; building it again", path)
    return None


def _write(path: Path, payload: bytes) -> None:
    try:
        write_atomically(path, _checksum(path, payload) + payload)
    except NanospecError as error:
        if (folder := path.parent.parent) not in _unwritable:
            _unwritable.add(folder)
            cause = getattr(error.__cause__, "strerror", error)
            _log.warning("cannot write the cache in %s (%s); going on without. NANOSPEC_CACHE moves it", folder, cause)
