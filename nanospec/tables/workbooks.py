"""An Excel workbook as lines of TSV, so that it is read like any table that a spreadsheet saves."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import IO, Any

from nanospec.core.wording import choose_from, some_of
from nanospec.tables.faults import GET_A_WHOLE_COPY, ambiguous, fault, shown, unreadable

EVERY_SHEET = "*"  # no sheet can have this name
MAX_WORKBOOK_BYTES = 500_000_000
MAX_CELLS = 50_000_000

_CELL_PLACE = re.compile(rb"""[ ]r=["']([A-Z]{1,3})([0-9]{1,9})["']""")
_NEEDS_QUOTES = re.compile(r'^[#`]|["\t\r\n]')
_SAVE_AS_CSV = "save the sheet as CSV UTF-8"


def sheet_lines(path: Path, binary: IO[bytes], sheet: str | None) -> Iterator[tuple[int, str]]:
    """The rows of the named sheet, or of the only one that holds any."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(binary):
            _refuse_oversized(path, zipfile.ZipFile(binary))
        binary.seek(0)
        book = CalamineWorkbook.from_filelike(binary)
        if sheet not in (None, EVERY_SHEET, *book.sheet_names):
            message = f"the workbook has no sheet {shown(sheet)}"
            raise unreadable(path, None, message, choose_from(str(sheet), book.sheet_names))
        named = [book.get_sheet_by_name(name) for name in book.sheet_names if sheet in (None, EVERY_SHEET, name)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        remedy = f"if it is a zip archive, unpack it or name its `member` in a `source`; else {GET_A_WHOLE_COPY}"
        raise unreadable(path, None, f"the file is no whole Excel workbook: {error}", remedy) from error
    filled = [each for each in named if each.start]
    if len(filled) > 1 and sheet is None:
        message = f"the workbook has several sheets: {some_of([shown(each.name) for each in filled])}"
        raise ambiguous(path, None, message, "keep one, or name the `sheet` in a `source`")
    for each in filled:
        first_row = each.start[0] + 1 if each.start else 1
        for row, cells in enumerate(each.to_python(), first_row):
            yield row, "\t".join(map(_written, cells)) + "\n"


def _refuse_oversized(path: Path, archive: zipfile.ZipFile) -> None:
    """The reader holds a sheet as a full grid, so one far cell can take all memory."""
    if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise fault("row-too-long", path, None, f"it unpacks to over {MAX_WORKBOOK_BYTES:,} bytes", _SAVE_AS_CSV)
    for name in (name for name in archive.namelist() if name.endswith(".xml")):
        width = height = 0
        for place in _CELL_PLACE.finditer(archive.read(name)):
            width = max(width, reduce(lambda number, letter: number * 26 + letter - 64, place[1], 0))
            height = max(height, int(place[2]))
        if width * height > MAX_CELLS:
            raise fault("row-too-long", path, None, f"a sheet spans over {MAX_CELLS:,} cells", _SAVE_AS_CSV)


def _written(cell: Any) -> str:
    """Excel holds every number as a float, ids too."""
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
