"""Content hashes that depend on neither file format nor row order, and the hash of a file's bytes."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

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
