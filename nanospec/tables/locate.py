"""Finds the file, or the Hub's shards, that hold one table of a task."""

from __future__ import annotations

import re
from pathlib import Path

from nanospec.core.files import PARTIAL_SUFFIX, in_name_order
from nanospec.core.wording import some_of
from nanospec.tables.compression import PACKED
from nanospec.tables.faults import fault, unreadable
from nanospec.tables.formats import FORMATS

_KNOWN = "|".join(re.escape(extension) for known in FORMATS for extension in known.extensions)
# Older releases of `datasets` put a fingerprint after the shard's number.
SHARD = r"(?:-(?P<index>[0-9]{5})-of-(?P<total>[0-9]{5})(?:-[0-9a-f]{16})?)?"
_READABLE = re.compile(rf"{SHARD}(?P<extension>(?:{_KNOWN}){PACKED}?)", re.IGNORECASE)
# `a.pkl` and `a.jsonl.7z` are meant for task `a`; `a.b.tsv` is task `a.b`.
_UNSUPPORTED = re.compile(rf"{SHARD}(?:{_KNOWN})?(?!(?:{_KNOWN})$)(?:\.\w+)?", re.IGNORECASE)
# Beside a table, such a file is what the table was saved from, and not a second table.
_SECOND_CHOICE = (".xlsx", ".xls", ".xml", ".arrow", ".feather", ".bz2", ".xz", ".zst")
# The rest of the qrels, kept apart from loaders that take every row for a positive.
NONRELEVANT = "qrels_nonrelevant"


def find_table(root: Path, table: str, task: str) -> tuple[Path, ...]:
    """The files of `<root>/<table>/<task>.<ext>` in reading order, or none if the table is absent."""
    files = _find_files(root, table, task)
    return files + _find_files(root, NONRELEVANT, task) if files and table == "qrels" else files


def task_of(file: Path) -> str | None:
    """The task whose table a file would be."""
    return next((file.name[:end] for end in range(1, len(file.name)) if _READABLE.fullmatch(file.name, end)), None)


def _find_files(root: Path, table: str, task: str) -> tuple[Path, ...]:
    endings = {path: path.name[len(task) :] for path in entries(root / table, task)}
    found = {path: match for path, ending in endings.items() if (match := _READABLE.fullmatch(ending))}
    found = {path: match for path, match in found.items() if path.suffix.lower() not in _SECOND_CHOICE} or found
    if not found:
        for path, ending in endings.items():
            if _UNSUPPORTED.fullmatch(ending):
                message = f"{path.name} is not in a format that can be read"
                raise unreadable(path, None, message, f"save it as {task}.parquet, .jsonl, .tsv or .csv")
        return ()
    paths = tuple(found)
    series = {(match["total"], match["extension"].lower()) for match in found.values()}
    if len(series) > 1 or len({match["index"] for match in found.values()}) < len(found):
        message = f"the table {table} of {task} is stored more than once: {some_of([path.name for path in paths])}"
        raise fault("duplicate-table", paths[0], None, message, "keep one file, or one set of shards")
    if total := found[paths[0]]["total"]:
        _check_shards({int(match["index"]) for match in found.values()}, int(total), paths[0])
    return paths


def entries(folder: Path, prefix: str = "") -> list[Path]:
    """What a folder holds, by name, without hidden and unfinished files."""
    try:
        paths = in_name_order(path for path in folder.iterdir() if path.name.startswith(prefix))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        message = f"the folder cannot be read: {error.strerror or error}"
        raise unreadable(folder, None, message, "check the folder's permissions") from error
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(PARTIAL_SUFFIX)]


def _check_shards(present: set[int], total: int, first: Path) -> None:
    start = 1 if total in present and 0 not in present else 0  # some tools count shards from 1
    expected = set(range(start, start + total))
    if missing := sorted(expected - present):
        names = some_of([f"{index:05}-of-{total:05}" for index in missing])
        message = f"the table has {len(present & expected)} of its {total} shards; missing: {names}"
        raise fault("missing-shard", first, None, message, "run `nanospec fetch`, or copy the missing files")
    if present != expected:
        message = f"there are {len(present)} shards, but their names say {total}"
        raise fault("duplicate-table", first, None, message, "remove the shards left from an earlier version")
