"""The review sheet: a CSV file of suspects, which a person fills in with a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nanospec.core.findings import Location
from nanospec.quality.assessment.report import Suspect
from nanospec.tables.columns import Column, TableKind
from nanospec.tables.dataset import TaskData
from nanospec.tables.formats import format_of
from nanospec.tables.opened import open_data

_NEEDED = Column("query_id"), Column("document_id"), Column("relevant")
_SHEET = TableKind("a review sheet", (_NEEDED,), tuple(map(Column, ("task", "reason", "query_text", "document_text"))))
_HEADER = (
    "task", "query_id", "document_id", "query_text", "document_text", "relevant", "reason", "known_positive", "evidence"
)  # fmt: skip

# A cell of Excel's holds 32,767 UTF-16 units, and a character can take two.
_MOST_CHARACTERS = 16_000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_MONTHS = "jan|ene|fe[bv]|m[aä]r|mrz|a[bpv]r|ma[iy]|ju[iln]|aug|ago|aoû|se[pt]|o[ck]t|out|nov|d[eéi][cz]"
# What a spreadsheet would take for a formula, a truth value, a number or a date, or would trim.
_REINTERPRETED = re.compile(
    rf"""(?isx) [\s=+\-@'#＝＋－＠].* | .*\s | true | false
    | (?!(?:0|[1-9][0-9]{{0,10}})\Z) (?=.{{,40}}\Z) (?:\W*|(?:{_MONTHS})[^\W\d]*\W*) \d.*"""
)


@dataclass(frozen=True)
class SheetRow:
    """A row as it was saved, with its cells by the columns' names."""

    place: Location
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def rows_for(task: str, data: TaskData, suspects: Iterable[Suspect]) -> Iterator[list[str]]:
    for each in suspects:
        positives = sorted(data.positives.get(each.query, set()) & data.corpus.keys())
        known = data.corpus[positives[0]] if positives else ""
        query, document, positive = map(shown_text, (data.queries[each.query], data.corpus[each.document], known))
        evidence = " ".join(each.evidence.values())
        yield [task, each.query, each.document, query, document, "", "", positive, evidence]


def shown_text(text: str) -> str:
    text = _CONTROL.sub(" ", "\n".join(text.splitlines())).strip()
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"


def as_csv(rows: Iterable[list[str]]) -> str:
    """An apostrophe keeps a cell text. The byte order mark tells Excel that the file is UTF-8."""
    sheet = io.StringIO()
    sheet.write("\ufeff" + ",".join(_HEADER) + "\r\n")
    guarded = (["'" + cell if _REINTERPRETED.fullmatch(cell) else cell for cell in row] for row in rows)
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(guarded)
    return sheet.getvalue()


def spellings(cell: str) -> list[str]:
    """What a cell may have been written for. Some spreadsheets save its apostrophe, and others drop it."""
    return [cell.removeprefix("'"), cell, cell.strip().removeprefix("'")]


def read_sheet(path: Path) -> list[SheetRow]:
    """As CSV, TSV or a workbook, however a spreadsheet saved it. Raises InputError."""
    with open_data(path) as file:
        if [tuple(line.strip().split(",")) for line in file.sample_content] == [_HEADER]:  # there were no suspects
            return []
        records = list(format_of(file, _SHEET).read(file, _SHEET))
    rows = []
    for row, record in records:
        names = _SHEET.match(list(record), path, row)
        cells = {column.name: "" if record[name] is None else str(record[name]) for column, name in names.items()}
        rows.append(SheetRow(Location(path, row), cells))
    return rows


def is_unfilled_sheet(path: Path) -> bool:
    """Whether replacing the file would lose nobody's work."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header, *rows = [*csv.reader(file)] or [[]]
    except (OSError, csv.Error):
        return False
    filled = slice(_HEADER.index("relevant"), _HEADER.index("reason") + 1)
    return header == [*_HEADER] and all(len(row) == len(header) and not any(row[filled]) for row in rows)
