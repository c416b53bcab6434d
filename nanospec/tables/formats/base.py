"""What a file format provides."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal

from nanospec.tables.columns import TableKind
from nanospec.tables.opened import OpenedFile

Records = Iterator[tuple[int, Mapping[str, object]]]
"""Row numbers, each with that row's values by column name."""

ColumnTypes = Mapping[str, Literal["text", "integer", "float", "list"]]
Rows = Sequence[Sequence[object]]


class Fit(IntEnum):
    """How sure a format is that a file is its own. Content counts for more than the extension."""

    NONE = 0
    LAST_RESORT = 1
    BY_EXTENSION = 2
    BY_CONTENT = 3


@dataclass(frozen=True)
class FileFormat:
    """`claim` and `read` are told which kind of table is wanted, or None for a table of any shape."""

    extensions: tuple[str, ...]
    claim: Callable[[OpenedFile, TableKind | None], Fit]
    read: Callable[[OpenedFile, TableKind | None], Records]
    write: Callable[[Path, ColumnTypes, Rows], None] | None = None
