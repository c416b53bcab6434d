"""Content hashes that depend on neither file format nor row order, and the hashes of files and folders."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path

from nanospec.core.files import in_name_order
from nanospec.tables.faults import unreadable

_PIECE_BYTES = 1 << 24
# What lies in a model's folder and is not loaded: hidden files, its card, what training leaves, and saved runs.
_NOT_OF_A_MODEL = re.compile(
    r"\..*|__pycache__|(README|LICEN[CS]E|NOTICE)(\.\w+)?|.*\.(md|png|jpe?g|svg|pdf)"
    r"|checkpoint-\d+|events\.out\.tfevents\..*|.*\.log|.*_results\.(csv|json)|.*\.run(\.json)?"
)
_NOT_IN_EARLIER_HASHES = re.compile(r"\.git|.*\.run(\.json)?")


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
    """Of the names and bytes of a model's files. Any file that is not known to be something else counts."""
    return _hash_without(folder, _NOT_OF_A_MODEL)


def upgraded_hash(folder: Path, stored: str) -> str:
    """The model's `folder_hash` if `stored` is the hash that earlier releases gave it, and otherwise `stored`."""
    is_model = any(os.path.isfile(folder / name) for name in ("modules.json", "config.json"))  # noqa: PTH113
    return folder_hash(folder) if is_model and stored == _hash_without(folder, _NOT_IN_EARLIER_HASHES) else stored


def _hash_without(folder: Path, names: re.Pattern[str]) -> str:
    files = (file for file in folder.rglob("*") if file.is_file())
    files = (file for file in files if not any(map(names.fullmatch, file.relative_to(folder).parts)))
    hashes = [(file.relative_to(folder).as_posix(), _hash_as_of(file, _stamp(file))) for file in in_name_order(files)]
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _hash_as_of(file: Path, stamp: tuple[int, ...]) -> str:
    """Many tasks name one model, whose weights are large."""
    return file_hash(file)
