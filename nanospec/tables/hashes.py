"""Content hashes that depend on neither file format nor row order."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence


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
