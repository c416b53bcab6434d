"""The texts of a training file, whatever its columns are called and however they nest."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from nanospec.core.errors import NanospecError
from nanospec.tables.hints import Hints
from nanospec.tables.reader import read_records
from nanospec.tables.workbooks import EVERY_SHEET

_BATCH_CHARACTERS = 400_000
_BATCH_TEXTS = 20_000
_SHOWN_KEY = 60
_COLUMN_NAME = re.compile(r"[A-Za-z0-9_-]*")


class TrainingText(NamedTuple):
    """`position` counts the file's rows from 0; `row` is the line of a text file, or the row of a Parquet file."""

    position: int
    row: int
    field: str
    text: str


class TrainingFile:
    """`rows` counts the rows read so far."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = 0

    def batches(self) -> Iterator[list[TrainingText]]:
        batch: list[TrainingText] = []
        size = 0
        for position, (row, record) in enumerate(read_records(self.path, Hints(sheet=EVERY_SHEET))):
            self.rows += 1
            for field, text in _texts_in(record):
                batch.append(TrainingText(position, row, field, text))
                size += len(text)
                if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_TEXTS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch


def _texts_in(record: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    waiting = _entries("", record)
    while waiting:
        field, value = waiting.pop()
        if isinstance(value, bytes):  # older writers store Parquet strings as plain binary
            value = value.decode(errors="replace")
        if isinstance(value, str):
            if value.strip():
                yield field, value
            value = _unpacked(value)
        if isinstance(value, dict):
            waiting += _entries(f"{field}.", value)
        elif isinstance(value, list | tuple):
            items = [(index, item) for index, item in enumerate(value) if not isinstance(item, int | float)]
            waiting += [(f"{field}[{index}]", item) for index, item in reversed(items)]


def _entries(prefix: str, fields: Mapping[str, object]) -> list[tuple[str, object]]:
    """A record's entries, in reverse order for a stack. A key is searched too, unless it looks like a column's name."""
    entries: list[tuple[str, object]] = []
    for key, value in fields.items():
        entries += [] if _COLUMN_NAME.fullmatch(key) else [(f"{prefix}(key)", key)]
        entries.append((prefix + key[:_SHOWN_KEY], value))
    return entries[::-1]


def _unpacked(text: str) -> object:
    """Parses a cell that holds JSON, as lists in TSV and CSV files do, because its escapes would hide the text."""
    if text.startswith(("[", "{")):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(text)
    return None


def training_files(paths: list[Path], *, read_twice: bool) -> list[Path]:
    if not paths:
        raise NanospecError("no training file was given; name one or more")
    for path in paths:
        if not path.exists():
            raise NanospecError(f"the training file {path} does not exist; check the path")
        if path.is_dir():
            raise NanospecError(f"{path} is a folder; name the training files in it, as in {path / '*.jsonl'}")
        if read_twice and not path.is_file():
            raise NanospecError(f"{path} is a pipe, but --out and --record read a file twice; save it first")
    return list({path.resolve(): path for path in paths}.values())
