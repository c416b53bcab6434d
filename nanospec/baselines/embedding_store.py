"""One model's embeddings, by text, in an SQLite file that several processes may share."""

from __future__ import annotations

import contextlib
import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nanospec.baselines.encoding import Embedding

_WAIT_SECONDS = 120
_READ_AT_ONCE = 500
_WORK_PER_WRITE = 100
_MOST_SECONDS_UNSAVED = 2
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_TABLE = "CREATE TABLE IF NOT EXISTS embeddings (text BLOB PRIMARY KEY, width INTEGER, crc INTEGER, numbers BLOB)"


class EmbeddingStore:
    """A fault of the file costs only the work that it would have saved. `on_fault` is told its cause."""

    def __init__(self, path: Path, on_fault: Callable[[object], None]) -> None:
        self._path, self._on_fault = path, on_fault

    def read(self, texts: Sequence[str]) -> dict[str, Embedding]:
        """Those that are stored, and whole."""
        import numpy as np

        found: dict[str, Embedding] = {}
        with self._faults_passed_over(), self._opened() as file:
            for start in range(0, len(texts), _READ_AT_ONCE):
                asked = {_key(text): text for text in texts[start : start + _READ_AT_ONCE]}
                query = f"SELECT * FROM embeddings WHERE text IN ({','.join('?' * len(asked))})"
                for key, width, crc, numbers in file.execute(query, [*asked]).fetchall():
                    if isinstance(numbers, bytes) and crc == _crc(key, width, numbers):
                        found[asked[key]] = np.frombuffer(numbers, "<f4").reshape(-1, width)
        return found

    def storing(self, batches: Iterable[Mapping[str, Embedding]]) -> Iterator[Mapping[str, Embedding]]:
        """Passes the batches on. Those of a fast model are written together, since each transaction takes time."""
        waiting, due = dict[str, "Embedding"](), 0.0
        try:
            for batch in batches:
                waiting |= batch
                if (start := time.monotonic()) >= due:
                    self.write(waiting)
                    waiting, end = {}, time.monotonic()
                    due = end + min((end - start) * _WORK_PER_WRITE, _MOST_SECONDS_UNSAVED)
                yield batch
        finally:
            if waiting:
                self.write(waiting)

    def write(self, embeddings: Mapping[str, Embedding]) -> None:
        rows = [(_key(text), each.shape[1], each.astype("<f4").tobytes()) for text, each in embeddings.items()]
        with self._faults_passed_over(), self._opened() as file:
            checked = ((key, width, _crc(key, width, numbers), numbers) for key, width, numbers in rows)
            file.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?, ?)", checked)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """One transaction. The default journal is kept, since a write-ahead log fails on a network's file system."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as file, file:
            file.execute("PRAGMA synchronous = OFF")  # a killed process loses nothing by this; a power cut may
            file.execute(_TABLE)
            yield file

    @contextlib.contextmanager
    def _faults_passed_over(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGED):
                with contextlib.suppress(OSError):
                    self._path.unlink()
            else:
                self._on_fault(getattr(error, "strerror", None) or error)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def _crc(key: bytes, width: object, numbers: bytes) -> int:
    return zlib.crc32(numbers, zlib.crc32(key + str(width).encode()))
