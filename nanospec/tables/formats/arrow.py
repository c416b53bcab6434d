"""Arrow files and streams, as `datasets` keeps them, and the batches that Parquet is read in too."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from nanospec.core.errors import first_line
from nanospec.tables.columns import GRADE, JUDGMENTS, TableKind
from nanospec.tables.faults import GET_A_WHOLE_COPY, MAX_ROW_CHARS, too_long, unreadable
from nanospec.tables.formats.base import FileFormat, Fit, Records
from nanospec.tables.hints import changes_a_task
from nanospec.tables.opened import OpenedFile

FILE_MAGIC = b"ARROW1\0"
_STREAM_MAGIC = b"\xff\xff\xff\xff"
_BATCH_ROWS = 1024


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    return Fit.BY_CONTENT if file.head.startswith((FILE_MAGIC, _STREAM_MAGIC)) else Fit.NONE


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    import pyarrow as pa

    row = 1
    try:
        schema, whole = batches(file)
        wanted = columns_to_load(schema.names, file, kind)
        for batch in whole:
            batch.validate(full=True)  # the format has no checksums, and wrong offsets would read other memory
            for start in range(0, len(batch), _BATCH_ROWS):
                part = batch.slice(start, _BATCH_ROWS)
                yield from enumerate(records_of(part.select(wanted) if wanted else part, file.path, row), row)
                row += len(part)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        message = f"the Arrow file is cut off or corrupt: {first_line(error)}"
        raise unreadable(file.path, row, message, GET_A_WHOLE_COPY) from error


def batches(file: OpenedFile) -> tuple[Any, Iterator[Any]]:
    """The schema, and the batches."""
    import pyarrow as pa

    if file.head.startswith(FILE_MAGIC):
        table = pa.ipc.open_file(file.binary)
        return table.schema, map(table.get_batch, range(table.num_record_batches))
    stream = pa.ipc.open_stream(file.binary)
    return stream.schema, iter(stream)


def columns_to_load(names: list[str], file: OpenedFile, kind: TableKind | None) -> list[str] | None:
    """None for all. Other columns, such as embeddings, are costly to load; but qrels may keep their grades in one."""
    if kind is None:
        wanted = file.hints.wanted
        if file.hints.all_columns or not (wanted and wanted <= set(names)):
            return None
    else:
        matched = kind.match(names, file.path, None)
        if file.hints.all_columns or (kind is JUDGMENTS and GRADE not in matched):
            return None
        wanted = frozenset(matched.values())
    return [name for name in names if name in wanted or changes_a_task(name)]


def records_of(batch: Any, path: Path, first_row: int) -> list[dict[str, object]]:
    try:
        rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
        records: list[dict[str, object]] = list(map(dict, map(zip, repeat(batch.schema.names), rows)))
    except UnicodeDecodeError as error:
        if len(batch) == 1:
            raise unreadable(path, first_row, "the text is not UTF-8", GET_A_WHOLE_COPY) from error
        return [records_of(batch.slice(offset, 1), path, first_row + offset)[0] for offset in range(len(batch))]
    for row, record in enumerate(records, first_row) if batch.nbytes > MAX_ROW_CHARS else ():
        if _length(record | {"_id": ""}) > MAX_ROW_CHARS:  # a text within the limit stays so once it is given an id
            raise too_long(path, row)
    return records


def _length(value: object) -> int:
    if isinstance(value, dict | list | tuple):
        return sum(map(_length, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str | bytes) else 1


FORMAT = FileFormat((".arrow", ".feather"), claim, read)
