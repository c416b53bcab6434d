"""The one reader of data files. It streams rows in file order, and drops, merges and repairs nothing.

Every fault is an `InputError` that names the file and, where there is one, the row.
"""

from __future__ import annotations

import contextlib
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.printed import unprinted
from nanospec.core.wording import plain_name, some_of
from nanospec.tables import columns
from nanospec.tables.cells import as_grades, as_id, as_ids, as_number, as_text
from nanospec.tables.column_shapes import SpareColumn
from nanospec.tables.columns import Column, TableKind
from nanospec.tables.faults import ambiguous, missing_column, shown, unreadable
from nanospec.tables.formats import format_of
from nanospec.tables.hints import Hints
from nanospec.tables.opened import open_data
from nanospec.tables.rows import Judgment, RankedList, RunRow, TextRow, in_trec_order

_REMEMBERED_KEY_SETS = 1000
_NUMBER = re.compile(r"\s*[-+]?[0-9.,]*[0-9]\s*")
_OTHER_IDS = re.compile(r"(?i)neg|exclu|ids?$")
_TOPIC_NOTES = re.compile(r"(?i)desc|narr|url|instruct")
_NAME_THE_GRADES = (
    "name it `score` and write numbers in it, 0 for irrelevant; or add a `score` column, "
    "or in a `source` name it under `ignore`"
)


def read_texts(path: Path, hints: Hints | None = None) -> Iterator[TextRow]:
    """Documents. A title is joined to its body by a blank line."""
    for row, record, names in _matched_records(path, columns.TEXTS, hints):
        yield _text_row(record, names, path, row)


def read_queries(path: Path, hints: Hints | None = None) -> Iterator[TextRow]:
    """As `read_texts`, but a title alone will do. Columns that would change the task are noted in `hints`."""
    for query, others in read_query_records(path, hints):
        if hints:
            hints.note_unread(others, (), path, query.row)
        yield query


def read_query_records(path: Path, hints: Hints | None = None) -> Iterator[tuple[TextRow, dict[str, object]]]:
    """Each query with its other columns."""
    for row, record, names in _matched_records(path, columns.QUERIES, hints):
        if columns.TEXT not in names:
            _refuse_other_text(record, names, path, row)
        others = {name: value for name, value in record.items() if name not in names.values()}
        yield _text_row(record, names, path, row), others


def _refuse_other_text(record: Mapping[str, object], names: Mapping[Column, str], path: Path, row: int) -> None:
    title = str(record[names[columns.TITLE]])
    for name, value in record.items():
        if (
            isinstance(value, str)
            and len(value) > len(title)
            and name not in names.values()
            and not _TOPIC_NOTES.search(name)
        ):
            message = f"there is no column `text`, and both the title and {shown(name)} may be the query"
            raise ambiguous(
                path, row, message, "name the right one `text`, and remove the title unless it is a part of it"
            )


def _text_row(record: Mapping[str, object], names: Mapping[Column, str], path: Path, row: int) -> TextRow:
    id_name, text_name, title_name = names[columns.ID], names.get(columns.TEXT), names.get(columns.TITLE)
    identifier = as_id(record[id_name], id_name, path, row)
    text = as_text(record[text_name], text_name, path, row) if text_name else ""
    if title_name and (title := as_text(record[title_name], title_name, path, row)):
        text = f"{title}\n\n{text}" if text else title
    return TextRow(identifier, text, path, row)


def read_judgments(path: Path, hints: Hints | None = None) -> Iterator[Judgment]:
    """Qrels. With no grade column, every grade is 1. In a raw file, a pair has the highest grade of its subtopics."""
    if not (hints and hints.raw):
        yield from (row for row, _ in _judgments(path, hints))
        return
    rows: list[Judgment] = []
    first: dict[tuple[str, str], tuple[int, object]] = {}
    for row, subtopic in _judgments(path, hints):
        index, earlier = first.setdefault(row[:2], (len(rows), subtopic)) if subtopic else (0, subtopic)
        if earlier == subtopic:
            rows.append(row)
        else:
            rows[index] = max(rows[index], row, key=lambda each: each.grade)
            remedy = "each pair keeps its highest grade; to choose a subtopic, use `where` in a `source`"
            hints.pass_over(path, row.row, "the second column, which holds subtopics or rounds,", remedy)
    yield from rows


def _judgments(path: Path, hints: Hints | None) -> Iterator[tuple[Judgment, object]]:
    """Each with the second field of its TREC line."""
    graded, pairs = None, 0
    spare: dict[str, SpareColumn] = defaultdict(SpareColumn)
    for row, record, names in _matched_records(path, columns.JUDGMENTS, hints):
        query, grade = names[columns.QUERY_ID], names.get(columns.GRADE)
        if graded is None:
            graded = grade is not None
        if graded != (grade is not None):
            raise missing_column(path, row, "some rows have a grade and some have none", "give every row a `score`")
        query_id = as_id(record[query], query, path, row)
        listed = names.get(columns.DOCUMENT_ID) or names[columns.POSITIVE_IDS]
        if columns.DOCUMENT_ID in names and not _is_list_of_ids(record[listed]):
            documents = [as_id(record[listed], listed, path, row)]
        else:
            documents = as_ids(record[listed], listed, path, row)
        numbers = as_grades(record[grade], len(documents), grade, path, row) if grade else [1.0] * len(documents)
        if hints and hints.raw and len(record) > len(names):
            hints.note_unread(record, (), path, row)
        for name, cell, document in _spare_cells(record, names, documents) if not graded else ():
            if hints and plain_name(name) in hints.ignored:
                continue
            if not _is_number(cell):
                spare[name].add(cell, query_id, document)
            elif plain_name(name) not in columns.BOOKKEEPING_NAMES:
                raise _unnamed_grades(path, row, name, [cell])
        pairs += len(documents)
        for document, number in zip(documents, numbers, strict=True):
            yield Judgment(query_id, document, number, path, row), record.get("iteration")
    # Passing over grades under an unknown name would turn every irrelevant row into a positive.
    for name, column in spare.items():
        if grades := column.grades(pairs):
            (hints or Hints()).doubt(_unnamed_grades(path, None, name, grades))


def _is_list_of_ids(cell: object) -> bool:
    """An id may be `[7]`, so a list in a text needs quotes or several items."""
    if isinstance(cell, str):
        return cell.startswith("[") and isinstance(unprinted(cell), list) and not cell[1:-1].isdigit()
    return isinstance(cell, list)


def read_lists(path: Path, hints: Hints | None = None) -> Iterator[RankedList]:
    """Ranked lists. A table with a row for each document is grouped by query, in trec_eval's order."""
    runs: dict[str, list[RunRow]] = {}
    for entry in _rankings(path, hints):
        if isinstance(entry, RankedList):
            yield entry
        elif math.isnan(entry.score):
            raise unreadable(path, entry.row, "the score is NaN, so the list has no order", "write a number there")
        else:
            runs.setdefault(entry.query_id, []).append(entry)
    for query_id, rows in runs.items():
        ranked = in_trec_order([entry.score for entry in rows], [entry.document_id for entry in rows])
        yield RankedList(query_id, [document_id for _, document_id in ranked], path, rows[0].row)


def read_run(path: Path, ranks: dict[RunRow, float] | None = None) -> Iterator[RunRow]:
    """A run. Where the file has only ranks or ranked lists, a document's score is minus its rank.

    Where it has ranks beside its scores, `ranks` gains those that are numbers.
    """
    for entry in _rankings(path, ranks=ranks):
        if isinstance(entry, RunRow):
            yield entry
        else:
            for rank, document_id in enumerate(entry.document_ids, 1):
                yield RunRow(entry.query_id, document_id, float(-rank), path, entry.row)


def read_records(path: Path, hints: Hints | None = None) -> Iterator[tuple[int, Mapping[str, object]]]:
    """The row number and all the fields of each row, for a table of any shape."""
    with open_data(path, hints) as file:
        yield from format_of(file, None).read(file, None)


def _rankings(
    path: Path, hints: Hints | None = None, ranks: dict[RunRow, float] | None = None
) -> Iterator[RankedList | RunRow]:
    first_form, rank_names = None, []
    for row, record, names in _matched_records(path, columns.RANKINGS, hints):
        if first_form is None and columns.SCORE in names:
            rank_names = columns.RANK.candidates(list(record))
        first_form = first_form or names
        if names is not first_form and names.keys() != first_form.keys():
            message = "the row has other score or rank columns than the first row"
            raise missing_column(path, row, message, "give every row the same keys")
        query = names[columns.QUERY_ID]
        query_id = as_id(record[query], query, path, row)
        if document := names.get(columns.DOCUMENT_ID):
            order = names.get(columns.SCORE) or names[columns.RANK]
            number = as_number(record[order], order, path, row)
            score = number if columns.SCORE in names else -number
            entry = RunRow(query_id, as_id(record[document], document, path, row), score, path, row)
            if ranks is not None and rank_names:
                with contextlib.suppress(InputError):  # trec_eval does not read the column at all
                    ranks[entry] = as_number(record.get(rank_names[0]), rank_names[0], path, row)
            yield entry
        else:
            listed = names[columns.DOCUMENT_IDS]
            yield RankedList(query_id, as_ids(record[listed], listed, path, row), path, row)


def _matched_records(
    path: Path, kind: TableKind, hints: Hints | None = None
) -> Iterator[tuple[int, Mapping[str, object], dict[Column, str]]]:
    """Each record, with the key under which it holds each column. JSON records may differ in their keys."""
    matches: dict[tuple[str, ...], dict[Column, str]] = {}
    with open_data(path, hints) as file:
        for row, record in format_of(file, kind).read(file, kind):
            keys = tuple(record)
            names = matches.get(keys)
            if names is None:
                if len(matches) > _REMEMBERED_KEY_SETS:
                    matches.clear()
                names = matches[keys] = kind.match(keys, path, row)
            yield row, record, names


def _spare_cells(
    record: Mapping[str, object], names: Mapping[Column, str], documents: list[str]
) -> Iterator[tuple[str, object, str]]:
    """For each document, what the unknown columns hold. A list that is as long as the documents' runs beside it."""
    for name, value in record.items() if len(record) > len(names) else ():
        if name not in names.values() and plain_name(name) not in ("", "id"):
            if not isinstance(value, list):
                yield from ((name, value, document) for document in documents)
            elif len(value) == len(documents) and not _OTHER_IDS.search(name):
                yield from ((name, *each) for each in zip(value, documents, strict=True))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and _NUMBER.fullmatch(value) is not None)


def _unnamed_grades(path: Path, row: int | None, name: str, values: Sequence[object]) -> InputError:
    examples = some_of([shown(value) for value in values])
    message = f"there is no column `score`, but {shown(name)} holds values that may be grades: {examples}"
    return ambiguous(path, row, message, _NAME_THE_GRADES)
