"""TSV, CSV and workbooks. Which separator a file has is read from its content, whatever its extension."""

from __future__ import annotations

import csv
import itertools
import json
import re
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.wording import counted, plain_name
from nanospec.tables.columns import TableKind
from nanospec.tables.faults import unreadable
from nanospec.tables.formats.base import ColumnTypes, FileFormat, Fit, Records, Rows
from nanospec.tables.formats.fields import FieldSplitter
from nanospec.tables.formats.header import SEPARATORS, Header, find_header, layout_of
from nanospec.tables.opened import OpenedFile, is_remark
from nanospec.tables.workbooks import EVERY_SHEET

_EMPTY_ROW = ' "\r\n' + "".join(SEPARATORS)
_COMMENT_OR_BLANK = re.compile(r"[\s#]")


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    if kind and find_header(file, kind):
        return Fit.BY_CONTENT
    return Fit.LAST_RESORT


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    layout = layout_of(file, kind)
    if layout is None:
        for row, line in file.lines():
            if line.strip(_EMPTY_ROW) and not is_remark(line):
                raise unreadable(file.path, row, "the table starts too far down the file", "remove what is above it")
        return
    names, width = layout.names, len(layout.names)
    lines = itertools.dropwhile(lambda line: line[0] <= layout.header_row, file.lines())
    header = [plain_name(name) for name in names] if layout.header_row else None
    header_size = len(layout.header_line) + 3 * width + 3
    rows = FieldSplitter(lines, file.path, layout.separator, width, layout.padded).rows(keep_hashes=kind is None)
    for row, line, fields in rows:
        if header and len(line) <= header_size and _repeats(layout, header, line, fields):
            continue
        if len(fields) != width and (len(fields) < width or "".join(fields[width:]).strip()):
            raise _wrong_width(file, row, len(fields), layout)
        yield row, dict(zip(names, fields, strict=False))


def _read_workbook(file: OpenedFile, kind: TableKind | None) -> Records:
    """Several sheets have no one header."""
    if file.hints.sheet != EVERY_SHEET:
        return read(file, kind)
    rows = FieldSplitter(file.lines(), file.path, "\t").rows()
    return ((row, {f"column{at}": cell for at, cell in enumerate(cells, 1)}) for row, _, cells in rows)


def _repeats(layout: Header, header: list[str], line: str, fields: list[str]) -> bool:
    """Joined files repeat their header, not always in one spelling. Quotes that it lacks make the row data."""
    if line.lstrip("\ufeff").rstrip("\r\n") == layout.header_line.rstrip("\r\n"):
        return True
    return '"' not in line and [plain_name(name) for name in fields] == header


def _wrong_width(file: OpenedFile, row: int, found: int, layout: Header) -> InputError:
    path, separator, width = file.path, SEPARATORS.get(layout.separator, repr(layout.separator)), len(layout.names)
    if found > width and (file.is_workbook or layout.header_line.rstrip("\r\n").endswith(layout.separator)):
        message = "the row has a cell to the right of the last named column"
        return unreadable(path, row, message, "give that column a name in the header, or clear the cell")
    message = f"the row has {counted(found, f'{separator}-separated field')}, but the table has {width} columns"
    if found > width:
        return unreadable(path, row, message, f"enclose in quotes any field that holds a {separator}")
    remedy = "complete or remove the row, and quote any text with a line break; if the file is cut off, get it again"
    return unreadable(path, row, message, remedy)


def write(separator: str, path: Path, columns: ColumnTypes, rows: Rows) -> None:
    header = list(columns)
    with path.open("w", encoding="utf-8", newline="") as output:
        plain = csv.writer(output, delimiter=separator, lineterminator="\n")
        quoted = csv.writer(output, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL)
        plain.writerow(header)
        for row in rows:
            cells = [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else str(cell) for cell in row]
            # Bare, such a row could read as a comment, a blank row, a second header or several rows.
            unclear = (
                _COMMENT_OR_BLANK.match(cells[0])
                or plain_name(cells[0]) == plain_name(header[0])
                or any("\n" in cell or "\r" in cell for cell in cells)
            )
            (quoted if unclear else plain).writerow(cells)


TSV = FileFormat((".tsv", ".tab"), claim, read, partial(write, "\t"))
CSV = FileFormat((".csv",), claim, read, partial(write, ","))

WORKBOOK = FileFormat(
    (".xlsx", ".xls"), lambda file, _: Fit.BY_CONTENT if file.is_workbook else Fit.NONE, _read_workbook
)
