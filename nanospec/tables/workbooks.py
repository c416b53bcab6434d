"""An Excel workbook as lines of TSV, so that it is read like any table that a spreadsheet saves."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import IO, Any

from nanospec.core.wording import choose_from, plain_name, some_of
from nanospec.tables.columns import TEXT, TITLE, is_usual_name
from nanospec.tables.faults import GET_A_WHOLE_COPY, MAX_ROW_CHARS, ambiguous, fault, shown, too_long, unreadable
from nanospec.tables.hints import Hints

EVERY_SHEET = "*"  # no sheet can have this name
MAX_WORKBOOK_BYTES = 500_000_000
MAX_CELLS = 50_000_000

_FIRST_ROWS = 50
_CELL_PLACE = re.compile(rb"""[ ]r=["']([A-Z]{1,3})([0-9]{1,9})["']""")
_NEEDS_QUOTES = re.compile(r'^[#`]|["\t\r\n]')
_SAVE_AS_CSV = "save the sheet as CSV UTF-8"


def sheet_lines(path: Path, binary: IO[bytes], hints: Hints) -> Iterator[tuple[int, str]]:
    """The rows of the named sheet, or of the only one that holds the table."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheet = hints.sheet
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
    for each in [_table_among(filled, path, hints)] if len(filled) > 1 and sheet is None else filled:
        is_above_table = sheet != EVERY_SHEET and not hints.plain_cells  # an audit searches comments too
        for row, cells in _unmerged_rows(each, path, hints):
            is_comment = is_above_table and _is_comment(cells)
            is_above_table = is_comment or (is_above_table and _filled(cells) < 2)
            line = "# " if is_comment else "\t".join(map(_written, cells))
            if len(line) > MAX_ROW_CHARS:
                raise too_long(path, row)
            yield row, line + "\n"


def _table_among(sheets: list[Any], path: Path, hints: Hints) -> Any:
    """The only sheet that has the header; or else the only one with two cells in a row."""
    tops = [(sheet, sheet.to_python(nrows=_FIRST_ROWS)) for sheet in sheets]
    tables = [sheet for sheet, rows in tops if any(_names_columns(cells, hints) for cells in rows)]
    tables = tables or [sheet for sheet, rows in tops if max(map(_filled, rows)) > 1]
    if len(tables) != 1:
        message = f"the workbook has several sheets: {some_of([shown(sheet.name) for sheet in sheets])}"
        raise ambiguous(path, None, message, "keep one; or name it with `new --sheet`, or as the `sheet` in a `source`")
    for other in (sheet for sheet in sheets if sheet is not tables[0]):
        remedy = f"only {shown(tables[0].name)} is read; if that is right, name it as the `sheet` in a `source`"
        if (path, what := f"the sheet {shown(other.name)}") not in hints.passed_over:  # a file may be read twice
            hints.pass_over(path, 1, what, remedy, other.height)
    return tables[0]


def _unmerged_rows(sheet: Any, path: Path, hints: Hints) -> Iterator[tuple[int, list[Any]]]:
    """A cell that is merged over several rows belongs to each of them that has anything else, unless it is a name.

    A stored table's texts stay in their first row, because pinned hashes are of those texts.
    """
    rows, (top, left) = sheet.to_python(), sheet.start
    merged = () if hints.plain_cells else sheet.merged_cell_ranges or ()
    if sum(last[0] - first[0] + len(rows[0]) for first, last in merged) > MAX_CELLS:
        raise fault("row-too-long", path, None, f"a sheet's merges span over {MAX_CELLS:,} cells", _SAVE_AS_CSV)
    headers = [at for at, cells in enumerate(rows[:_FIRST_ROWS]) if _names_columns(cells, hints)]
    header = -1 if hints.columns else (headers or [at for at, cells in enumerate(rows) if _filled(cells) > 1] or [0])[0]
    names = [*map(str, rows[header])]
    texts = [] if hints.raw else TEXT.candidates(names) + TITLE.candidates(names)
    for (first, column), (last, _) in merged:
        if first - top > header and 0 <= column - left < len(names) and names[column - left] not in texts:
            for cells in filter(_filled, rows[first - top + 1 : last - top + 1]):
                cells[column - left] = rows[first - top][column - left]
    return enumerate(rows, top + 1)


def _filled(cells: list[Any]) -> int:
    return len(cells) - cells.count("")


def _names_columns(cells: list[Any], hints: Hints) -> bool:
    wanted, names = set(map(plain_name, hints.wanted or ())), {plain_name(str(cell)) for cell in cells} - {""}
    return len(names & wanted if wanted else [*filter(is_usual_name, names)]) > 1


def _is_comment(cells: list[Any]) -> bool:
    """A row that fills every column is a header or data, and so is one that starts with the column name `#`."""
    first = str(cells[0])
    return first.startswith("#") and _filled(cells) < len(cells) and (_filled(cells) == 1 or first.startswith("# "))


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
