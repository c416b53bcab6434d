"""Tokens, embeddings and runs, kept under a hash of all that they depend on."""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from nanospec.baselines.versions import installed_version
from nanospec.core.errors import NanospecError
from nanospec.core.files import cache_home, write_atomically

if TYPE_CHECKING:
    from nanospec.baselines.encoding import Embedding

T = TypeVar("T")

# Embeddings take hours, so only a change to the code that makes them outdates them.
_EMBEDDING_CODE = ("cross_encoding.py", "embedding_store.py", "encoding.py", "models.py", "prepacking.py")

_log = logging.getLogger("nanospec")
_unwritable: set[Path] = set()


@dataclass(frozen=True)
class Codec(Generic[T]):
    """How one kind of entry is stored. None uses pickle, so a cache entry cannot run code."""

    kind: str
    encode: Callable[[T], bytes]
    decode: Callable[[bytes], T]


FACTS: Codec[Any] = Codec("models", lambda facts: json.dumps(facts).encode(), json.loads)


def digest_texts(texts: Iterable[str]) -> str:
    """A hash of texts in their order, which decides ties and batches."""
    digest = hashlib.sha256()
    for text in texts:
        encoded = text.encode("utf-8", "surrogatepass")
        digest.update(len(encoded).to_bytes(8, "big"))
        digest.update(encoded)
    return digest.hexdigest()


@cache
def _code_hash(*patterns: str) -> str:
    """An install from git changes without a new version number, so the code that makes entries is hashed."""
    sources = sorted(path for pattern in patterns for path in Path(__file__).parent.glob(pattern))
    return digest_texts(path.read_text("utf-8") for path in sources)


def _name_of(*key: object) -> str:
    return hashlib.sha256(json.dumps(key, sort_keys=True, default=str).encode()).hexdigest()


class Cache:
    """With `on_disk` false nothing is read or written, but one job still computes each value once."""

    def __init__(self, on_disk: bool = True) -> None:
        self.on_disk, self._folder = on_disk, cache_home() if on_disk else None
        self._known: dict[str, tuple[Any, bool]] = {}
        self._embedded: dict[str, dict[str, Embedding]] = {}

    def get(self, codec: Codec[T], key: object, compute: Callable[[], T]) -> tuple[T, bool]:
        """The value, and whether it came from the disk."""
        name = _name_of(installed_version("nanospec"), _code_hash("**/*.py"), codec.kind, key)
        if name not in self._known:
            path = self._folder / codec.kind / name if self._folder else None
            payload = _read(path) if path else None
            value = compute() if payload is None else codec.decode(payload)
            if path and payload is None:
                _write(path, codec.encode(value))
            self._known[name] = value, payload is not None
        return self._known[name]

    def embeddings(
        self, key: object, texts: Sequence[str], encode: Callable[[list[str]], Iterable[Mapping[str, Embedding]]]
    ) -> tuple[list[Embedding], bool]:
        """Each text's, and whether none had to be computed."""
        from nanospec.baselines.embedding_store import EmbeddingStore

        name, folder = _name_of(_code_hash(*_EMBEDDING_CODE), key), self._folder
        store = folder and EmbeddingStore(folder / "embeddings" / f"{name}.sqlite", partial(_go_on_without, folder))
        known = self._embedded.setdefault(name, {})

        def absent() -> list[str]:
            return [text for text in dict.fromkeys(texts) if text not in known]

        known |= store.read(absent()) if store else {}
        if new := absent():
            for batch in store.storing(encode(new)) if store else encode(new):
                known |= batch
        return [known[text] for text in texts], not new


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
        _go_on_without(path.parent.parent, getattr(error.__cause__, "strerror", error))


def _go_on_without(folder: Path, cause: object) -> None:
    if folder not in _unwritable:
        _unwritable.add(folder)
        _log.warning("cannot write the cache in %s (%s); going on without. NANOSPEC_CACHE moves it", folder, cause)
