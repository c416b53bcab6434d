"""One text a line. It has no ids, so it is read only as a table of any shape."""

from __future__ import annotations

from nanospec.data.columns import TableKind
from nanospec.data.formats.base import Claim, Format, Records
from nanospec.data.opened import OpenedFile


def claim(file: OpenedFile, kind: TableKind | None) -> Claim:
    if kind is not None or file.extension in (".tsv", ".tab", ".csv"):
        return Claim.NONE
    tabs = {line.count("\t") for line in file.sample_content}
    return Claim.NONE if len(tabs) == 1 and tabs != {0} else Claim.BY_EXTENSION


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    for row, line in file.lines():
        if not line.isspace():
            yield row, {"text": line.rstrip("\r\n")}


FORMAT = Format((".txt",), claim, read)
