"""The rows of one file of a source, in the format that it declares."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from nanospec.core.wording import counted
from nanospec.spec.filters import MAX_LENGTH
from nanospec.spec.source_file import SourceFile
from nanospec.tables.compression import extension_of, unpacked_name
from nanospec.tables.faults import fault, shown, too_long, unreadable
from nanospec.tables.formats import arrow, delimited, jsonl, markup, parquet
from nanospec.tables.hints import Hints
from nanospec.tables.opened import OpenedFile, open_data
from nanospec.tables.reader import read_judgments, read_query_records, read_records, read_texts

Values = Iterable[tuple[int, object]]

_BY_EXTENSION = {
    **dict.fromkeys(jsonl.FORMAT.extensions, "json"),
    **dict.fromkeys(parquet.FORMAT.extensions, "parquet"),
    **dict.fromkeys(arrow.FORMAT.extensions, "arrow"),
    **dict.fromkeys((*delimited.TSV.extensions, *delimited.CSV.extensions, *delimited.WORKBOOK.extensions), "csv"),
}
_WHOLE_TEXTS = ".txt", ".md", ".html", ".htm"


def format_name(declared: SourceFile, path: Path) -> str:
    extension = extension_of(path)
    if declared.format or declared.element:
        return declared.format or "xml"
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    return "lines" if declared.columns or declared.separator else "text" if extension in _WHOLE_TEXTS else "auto"


def file_rows(declared: SourceFile, path: Path, table: str, hints: Hints) -> Iterator[tuple[int, object]]:
    """`table` is the mapping's name, which tells `auto` what to look for."""
    name = format_name(declared, path)
    hints = replace(hints, **declared.model_dump(include={*vars(hints)}))
    if name == "auto":
        yield from _standard(path, table, replace(hints, wanted=None))
    else:
        with open_data(path, hints) as file:
            yield from _READERS[name](file)


def _standard(path: Path, table: str, hints: Hints) -> Values:
    if table == "qrels":
        rows = read_judgments(path, hints)
        return (
            (each.row, {"query": each.query_id, "document": each.document_id, "grade": each.grade}) for each in rows
        )
    if table == "pairs":
        return read_records(path, hints)
    if table == "queries":
        return ((each.row, rest | {"id": each.id, "text": each.text}) for each, rest in read_query_records(path, hints))
    return ((each.row, {"id": each.id, "text": each.text}) for each in read_texts(path, hints))


def _delimited(file: OpenedFile) -> Values:
    if len(file.hints.separator or ",") > 1 or file.hints.separator in ('"', "\n", "\r"):
        remedy = 'write a tab as "\\t", in double quotes; for a longer separator, set `format: lines`'
        raise fault(
            "invalid-mapping", file.path, None, f"{shown(file.hints.separator)} cannot divide a CSV file", remedy
        )
    return delimited.read(file, None)


def _lines(file: OpenedFile) -> Values:
    names, separator = file.hints.columns or ["text"], file.hints.separator
    for row, line in file.lines():
        if not line.isspace():
            fields = (line.rstrip("\r\n") if separator else line.strip()).split(separator, len(names) - 1)
            if len(fields) < len(names):
                message = (
                    f"{shown(line.strip())} has {counted(len(fields), 'field')}, but there are {len(names)} `columns`"
                )
                raise unreadable(file.path, row, message, "correct `separator` or `columns`, or complete the line")
            yield row, dict(zip(names, fields, strict=True))


def _text(file: OpenedFile) -> Values:
    parts, size = [], 0
    for _, line in file.lines() if file.head else ():
        parts.append(line)
        if (size := size + len(line)) > MAX_LENGTH:
            raise too_long(file.path, 1)
    yield 1, {"stem": unpacked_name(file.path).stem, "text": "".join(parts)}


def _xml(file: OpenedFile) -> Values:
    if not file.hints.element:
        raise fault("invalid-mapping", file.path, None, "`xml` needs an `element`", "name the element that is a row")
    rows = markup.elements(file, re.escape(file.hints.element))
    return ((each.row, markup.fields_of(each, file.hints.plain_tags)) for each in rows)


_READERS: dict[str, Callable[[OpenedFile], Values]] = {
    **dict.fromkeys(("csv", "tsv", "xlsx"), _delimited),
    **dict.fromkeys(("json", "jsonl"), jsonl.values),
    "parquet": lambda file: parquet.read(file, None),
    "arrow": lambda file: arrow.read(file, None),
    "lines": _lines,
    "text": _text,
    "xml": _xml,
}
