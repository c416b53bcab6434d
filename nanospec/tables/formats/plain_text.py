"""One text a line. It has no ids, so it is read only as a table of any shape."""

from __future__ import annotations

from nanospec.tables.columns import TableKind
from nanospec.tables.formats.base import FileFormat, Fit, Records
from nanospec.tables.opened import OpenedFile


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    if kind is not None or file.extension in (".tsv", ".tab", ".csv"):
        return Fit.NONE
    tabs = {line.count("\t") for line in file.sample_content}
    return Fit.NONE if len(tabs) == 1 and tabs != {0} else Fit.BY_EXTENSION


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    for row, line in file.lines():
        if not line.isspace():
            yield row, {"text": line.rstrip("\r\n")}


FORMAT = FileFormat((".txt",), claim, read)
