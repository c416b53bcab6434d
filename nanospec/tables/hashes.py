"""Content hashes that depend on neither file format nor row order, and the hashes of files and folders."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path

from nanospec.core.files import in_name_order
from nanospec.tables.faults import unreadable

_PIECE_BYTES = 1 << 24


def _hash_rows(rows: Iterable[Sequence[object]]) -> str:
    """SHA-256 over one compact ASCII JSON array a row, each ended by a line feed. Specs pin this: never change it."""
    digest = hashlib.sha256()
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for row in rows:
        digest.update(f"{encode(row)}\n".encode("ascii"))
    return f"sha256:{digest.hexdigest()}"


def hash_texts(texts: Mapping[str, str]) -> str:
    return _hash_rows(sorted(texts.items()))


def hash_judgments(judgments: Mapping[str, Mapping[str, float]]) -> str:
    return _hash_rows(
        (query, document, int(grade) if grade == int(grade) else grade)
        for query in sorted(judgments)
        for document, grade in sorted(judgments[query].items())
    )


def hash_lists(lists: Mapping[str, Sequence[str]]) -> str:
    return _hash_rows((query, list(lists[query])) for query in sorted(lists))


def file_hash(path: Path) -> str:
    """In large pieces, so that a thread that does this seldom waits for the interpreter."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            for piece in iter(partial(file.read, _PIECE_BYTES), b""):
                digest.update(piece)
    except OSError as error:
        raise unreadable(path, None, f"the file cannot be read: {error.strerror}", "check its permissions") from error
    return digest.hexdigest()


def folder_hash(folder: Path) -> str:
    """Of the names and bytes of its files, without git's own, and without runs, which may be saved beside a model."""
    files = (file for file in folder.rglob("*") if file.is_file() and ".git" not in file.relative_to(folder).parts)
    files = (file for file in files if not file.name.endswith((".run", ".run.json")))
    hashes = [(file.relative_to(folder).as_posix(), _hash_as_of(file, _stamp(file))) for file in in_name_order(files)]
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _hash_as_of(file: Path, stamp: tuple[int, ...]) -> str:
    """Many tasks name one model, whose weights are large."""
    return file_hash(file)
