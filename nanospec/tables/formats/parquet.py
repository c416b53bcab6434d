"""Parquet, read in batches."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nanospec.tables.columns import TableKind
from nanospec.tables.faults import GET_A_WHOLE_COPY, MAX_ROW_CHARS, too_long, unreadable
from nanospec.tables.formats.arrow import columns_to_load, records_of
from nanospec.tables.formats.base import ColumnTypes, FileFormat, Fit, Records, Rows
from nanospec.tables.opened import OpenedFile

_MAGIC = b"PAR1"
_FIRST_FIELD = b"\x15"  # of a page header or the footer; a TSV file may start with the id PAR1
_BATCH_ROWS = 1024
_BATCH_BYTES = 16_000_000
_READ_BUFFER_BYTES = 1 << 20
_ROW_GROUP_ROWS = 10_000
_MAX_CHAR_BYTES = 4


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    named = file.extension in FORMAT.extensions
    binary = b"\0" in file.head and not (file.compression or file.is_workbook)
    if file.head.startswith(_MAGIC + _FIRST_FIELD) or (binary and (named or file.head.startswith(_MAGIC))):
        return Fit.BY_CONTENT
    return Fit.BY_EXTENSION if named else Fit.NONE


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not file.head.startswith(_MAGIC) or file.head == _MAGIC:
        raise unreadable(file.path, None, "the file is corrupt, or is not Parquet", GET_A_WHOLE_COPY)
    row = None
    try:
        table = pq.ParquetFile(
            file.binary, buffer_size=_READ_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
        )
        wanted = columns_to_load(table.schema_arrow.names, file, kind)
        row = 1
        for group in range(table.num_row_groups):
            batch_size = _batch_size(table.metadata.row_group(group), file.path, row)
            for batch in table.iter_batches(batch_size, row_groups=[group], columns=wanted, use_threads=False):
                yield from enumerate(records_of(batch, file.path, row), row)
                row += len(batch)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = " ".join(str(error).split())
        raise unreadable(
            file.path, row, f"the Parquet file is cut off or corrupt: {cause}", GET_A_WHOLE_COPY
        ) from error
    if row - 1 != table.metadata.num_rows:
        message = f"the Parquet file is corrupt: it declares {table.metadata.num_rows:,} rows and holds {row - 1:,}"
        raise unreadable(file.path, row, message, GET_A_WHOLE_COPY)


def _batch_size(group: Any, path: Path, first_row: int) -> int:
    mean_row_bytes = int(group.total_byte_size // max(group.num_rows, 1))
    if mean_row_bytes > MAX_ROW_CHARS * _MAX_CHAR_BYTES:
        raise too_long(path, first_row)
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(mean_row_bytes, 1)))


def write(path: Path, columns: ColumnTypes, rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {"text": pa.string(), "integer": pa.int64(), "float": pa.float64(), "list": pa.list_(pa.string())}
    arrays = [pa.array([row[index] for row in rows], types[held]) for index, held in enumerate(columns.values())]
    with path.open("wb") as output:
        table = pa.table(arrays, names=list(columns))
        pq.write_table(table, output, row_group_size=_ROW_GROUP_ROWS, compression="zstd", write_page_checksum=True)


FORMAT = FileFormat((".parquet", ".pq"), claim, read, write)
