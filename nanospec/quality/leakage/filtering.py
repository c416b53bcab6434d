"""Copies a training file without some of its rows, in its own format."""

from __future__ import annotations

import io
import json
from collections.abc import Container, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from nanospec.core.errors import NanospecError
from nanospec.core.files import replacing
from nanospec.core.text import mark_and_encoding
from nanospec.tables.formats import arrow, format_of, jsonl, parquet
from nanospec.tables.opened import OpenedFile, open_data
from nanospec.tables.reader import read_records

_PARQUET_BATCH_ROWS = 1024


def copy_without(source: Path, target: Path, dropped: Container[int]) -> None:
    """`dropped` holds the rows' positions, counted from 0."""
    with open_data(source) as file, replacing(target) as partial:
        own_format = format_of(file, None)
        if file.is_workbook:
            raise NanospecError(f"--out cannot write a workbook such as {source}; save it as CSV UTF-8, and audit that")
        if own_format is parquet.FORMAT:
            _copy_parquet(source, partial, dropped)
        elif own_format is arrow.FORMAT:
            _copy_arrow(file, partial, dropped)
        elif own_format is jsonl.FORMAT and _is_one_array(file):
            _write_like(file, partial, _kept_items(file, dropped))
        else:
            _write_like(file, partial, _kept_lines(file, dropped))


def _is_one_array(file: OpenedFile) -> bool:
    return next((line.lstrip()[0] for line in file.sample_content if not line.lstrip().startswith("//")), "") == "["


def _kept_lines(file: OpenedFile, dropped: Container[int]) -> Iterator[str]:
    """The lines of the rows that are kept. A row may span several lines, since a quoted field can hold line breaks."""
    first_lines = (row for row, _ in read_records(file.path))
    position, following = -1, next(first_lines, None)
    for number, line in file.lines():
        if number == following:
            position, following = position + 1, next(first_lines, None)
        if position not in dropped:
            yield line


def _kept_items(file: OpenedFile, dropped: Container[int]) -> Iterator[str]:
    kept = (record for position, (_, record) in enumerate(jsonl.values(file)) if position not in dropped)
    yield "["
    for index, record in enumerate(kept):
        yield (",\n" if index else "\n") + json.dumps(record, ensure_ascii=False)
    yield "\n]\n"


def _write_like(file: OpenedFile, target: Path, parts: Iterator[str]) -> None:
    """Writes the text with the same compression, byte order mark and encoding as `file`."""
    packing, head = file.compression, file.head
    if packing:
        with file.path.open("rb") as packed:
            head = packing.open(packed, "rb").read(4)
    mark, encoding = mark_and_encoding(head)
    with (
        target.open("wb") as raw,
        io.TextIOWrapper(packing.open(raw, "wb") if packing else raw, encoding, newline="") as text,
    ):
        text.writelines(chain([mark], parts))


def _copy_parquet(source: Path, target: Path, dropped: Container[int]) -> None:
    import pyarrow.parquet as pq

    with (
        pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as table,
        pq.ParquetWriter(target, table.schema_arrow, compression="zstd") as writer,
    ):
        _copy_batches(table.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False), writer, dropped)


def _copy_arrow(file: OpenedFile, target: Path, dropped: Container[int]) -> None:
    from pyarrow import ipc

    schema, batches = arrow.batches(file)
    with (ipc.new_file if file.head.startswith(arrow.FILE_MAGIC) else ipc.new_stream)(target, schema) as writer:
        _copy_batches(batches, writer, dropped)


def _copy_batches(batches: Iterator[Any], writer: Any, dropped: Container[int]) -> None:
    start = 0
    for batch in filter(len, batches):
        writer.write_batch(batch.filter([start + offset not in dropped for offset in range(len(batch))]))
        start += len(batch)


def copy_targets(files: list[Path], out: Path, overwrite: bool) -> dict[Path, Path]:
    if out.exists() and not out.is_dir():
        raise NanospecError(f"{out} is not a folder; --out names the folder that takes the copies")
    targets: dict[Path, Path] = {}
    inputs = {path.resolve() for path in files}
    for path in files:
        target = out / path.name
        if target in targets.values():
            raise NanospecError(f"two training files are named {path.name}; audit each with its own --out folder")
        if target.resolve() in inputs:
            raise NanospecError(f"the copy would replace the training file {target}; choose another --out folder")
        if target.exists() and not overwrite:
            raise NanospecError(f"{target} exists already; pass --overwrite, or choose another --out folder")
        targets[path] = target
    return targets
