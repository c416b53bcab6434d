"""The one reader of data files. It streams rows in file order, and drops, merges and repairs nothing.

Every fault is an `InputError` that names the file and, where there is one, the row.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from nanospec.tables import columns
from nanospec.tables.cells import as_grade, as_id, as_ids, as_number, as_text
from nanospec.tables.columns import Column, TableKind
from nanospec.tables.faults import ambiguous, missing_column, shown, unreadable
from nanospec.tables.formats import format_of
from nanospec.tables.opened import open_data
from nanospec.tables.rows import Judgment, RankedList, RunRow, TextRow, in_trec_order

_REMEMBERED_KEY_SETS = 1000
_GRADE_LIKE = re.compile(r"[-+]?[0-9.,]*[0-9]|true|false|yes|no|(?:ir|non-?|not )?relevant|positive|negative", re.I)


def read_texts(path: Path) -> Iterator[TextRow]:
    """Documents or queries. A title is joined to its body by a blank line."""
    for row, record, names in _matched_records(path, columns.TEXTS):
        id_name, text_name, title_name = names[columns.ID], names[columns.TEXT], names.get(columns.TITLE)
        identifier = as_id(record[id_name], id_name, path, row)
        text = as_text(record[text_name], text_name, path, row)
        if title_name and (title := as_text(record[title_name], title_name, path, row)):
            text = f"{title}\n\n{text}" if text else title
        yield TextRow(identifier, text, path, row)


def read_judgments(path: Path) -> Iterator[Judgment]:
    """Qrels. With no grade column, every grade is 1."""
    graded = None
    for row, record, names in _matched_records(path, columns.JUDGMENTS):
        query, document, grade = names[columns.QUERY_ID], names[columns.DOCUMENT_ID], names.get(columns.GRADE)
        if graded is None:
            graded = grade is not None
        if not graded and len(record) > len(names):
            _refuse_unnamed_grade(record, names, path, row)
        if graded != (grade is not None):
            raise missing_column(path, row, "some rows have a grade and some have none", "give every row a `score`")
        yield Judgment(
            as_id(record[query], query, path, row),
            as_id(record[document], document, path, row),
            as_grade(record[grade], grade, path, row) if grade else 1.0,
            path,
            row,
        )


def read_lists(path: Path) -> Iterator[RankedList]:
    """Ranked lists. A table with a row for each document is grouped by query, in trec_eval's order."""
    runs: dict[str, list[RunRow]] = {}
    for entry in _rankings(path):
        if isinstance(entry, RankedList):
            yield entry
        elif math.isnan(entry.score):
            raise unreadable(path, entry.row, "the score is NaN, so the list has no order", "write a number there")
        else:
            runs.setdefault(entry.query_id, []).append(entry)
    for query_id, rows in runs.items():
        ranked = in_trec_order([entry.score for entry in rows], [entry.document_id for entry in rows])
        yield RankedList(query_id, [document_id for _, document_id in ranked], path, rows[0].row)


def read_run(path: Path) -> Iterator[RunRow]:
    """A run. Where the file has only ranks or ranked lists, a document's score is minus its rank."""
    for entry in _rankings(path):
        if isinstance(entry, RunRow):
            yield entry
        else:
            for rank, document_id in enumerate(entry.document_ids, 1):
                yield RunRow(entry.query_id, document_id, float(-rank), path, entry.row)


def read_records(path: Path) -> Iterator[tuple[int, Mapping[str, object]]]:
    """The row number and all the fields of each row, for a table of any shape."""
    with open_data(path) as file:
        yield from format_of(file, None).read(file, None)


def _rankings(path: Path) -> Iterator[RankedList | RunRow]:
    first_form = None
    for row, record, names in _matched_records(path, columns.RANKINGS):
        first_form = first_form or names
        if names is not first_form and names.keys() != first_form.keys():
            message = "the row ranks by other columns than the first row does"
            raise missing_column(path, row, message, "give every row the same keys")
        query = names[columns.QUERY_ID]
        query_id = as_id(record[query], query, path, row)
        if document := names.get(columns.DOCUMENT_ID):
            order = names.get(columns.SCORE) or names[columns.RANK]
            number = as_number(record[order], order, path, row)
            score = number if columns.SCORE in names else -number
            yield RunRow(query_id, as_id(record[document], document, path, row), score, path, row)
        else:
            listed = names[columns.DOCUMENT_IDS]
            yield RankedList(query_id, as_ids(record[listed], listed, path, row), path, row)


def _matched_records(path: Path, kind: TableKind) -> Iterator[tuple[int, Mapping[str, object], dict[Column, str]]]:
    """Each record, with the key under which it holds each column. JSON records may differ in their keys."""
    matches: dict[tuple[str, ...], dict[Column, str]] = {}
    with open_data(path) as file:
        for row, record in format_of(file, kind).read(file, kind):
            keys = tuple(record)
            names = matches.get(keys)
            if names is None:
                if len(matches) > _REMEMBERED_KEY_SETS:
                    matches.clear()
                names = matches[keys] = kind.match(keys, path, row)
            yield row, record, names


def _refuse_unnamed_grade(record: Mapping[str, object], names: Mapping[Column, str], path: Path, row: int) -> None:
    """Passing over grades under an unknown name would turn every grade-0 row into a positive."""
    for name, value in record.items():
        if name in names.values() or columns.plain_name(name) in columns.BOOKKEEPING_NAMES:
            continue
        if isinstance(value, int | float) or (isinstance(value, str) and _GRADE_LIKE.fullmatch(value.strip())):
            message = f"there is no column `score`, but {shown(name)} holds values that may be grades"
            raise ambiguous(path, row, message, "name it `score` if it holds grades; otherwise add a `score` column")
