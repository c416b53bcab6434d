"""Works out the separator and the columns of a TSV or CSV file from its first lines."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from nanospec.core.errors import InputError
from nanospec.core.wording import plain_name
from nanospec.tables import columns
from nanospec.tables.column_shapes import may_be_a_header, run_columns
from nanospec.tables.columns import TableKind, is_known_name, is_usual_name
from nanospec.tables.faults import ambiguous, missing_column, shown
from nanospec.tables.formats.fields import FieldSplitter
from nanospec.tables.opened import OpenedFile, is_remark

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
TREC_ITERATION = re.compile(r"[Qq]?[0-9]+(\.[0-9]+)?")

_MAX_HEADER_CHARS = 20_000
_NAMES_BY_WIDTH = {
    (columns.TEXTS, 2): ("_id", "text"),
    (columns.QUERIES, 2): ("_id", "text"),
    (columns.JUDGMENTS, 2): ("query-id", "corpus-id"),
    (columns.JUDGMENTS, 3): ("query-id", "corpus-id", "score"),
    (columns.JUDGMENTS, 4): ("query-id", "iteration", "corpus-id", "score"),
    (columns.RANKINGS, 2): ("query-id", "corpus-ids"),
    (columns.RANKINGS, 6): ("query-id", "iteration", "corpus-id", "rank", "score", "tag"),
}

_SampleRows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Header:
    """`header_row` is 0 where there is no header. `padded` means that a space follows each separator."""

    separator: str
    names: tuple[str, ...]
    padded: bool = False
    header_row: int = 0
    header_line: str = ""


def find_header(file: OpenedFile, kind: TableKind) -> Header | None:
    """The first line that names the table's columns. What stands above it is a title."""
    lines = [(row, line) for row, line in file.sample if not line.isspace()]
    commented = None
    for index, (row, line) in enumerate(lines):
        below = lines[index + 1][1] if index + 1 < len(lines) else ""
        remark = is_remark(line)
        if remark and (is_remark(below) or any(not is_remark(text) for _, text in lines[:index])):
            continue
        for separator in _separators(file):
            names = _names_in(line.lstrip("# ") if remark else line, separator)
            if len(names) < 2 or not kind.fits(names):
                continue
            header = Header(separator, names, _is_padded(line, separator), row, line)
            if remark:  # NumPy writes its header as a comment
                commented = header if len(_names_in(below, separator)) == len(names) else None
            elif separator in below or all(map(is_known_name, names)):
                return header
    return commented


def layout_of(file: OpenedFile, kind: TableKind | None) -> Header | None:
    """None if the file has no rows."""
    if kind and (header := find_header(file, kind)):
        kind.match(header.names, file.path, header.header_row)
        _refuse_rows_above(header, file)
        return header
    separator, rows = sample_rows(file, keep_hashes=kind is None)
    if not rows:
        return None
    lines = dict(file.sample)
    width = Counter(len(fields) for _, fields in rows).most_common(1)[0][0]
    while width > 2 and not any(any(fields[width - 1 :]) for _, fields in rows):
        width -= 1
    first_row, first = next((row, fields) for row, fields in rows if len(fields) >= width)
    if file.hints.columns:
        return Header(separator, tuple(file.hints.columns), all(_is_padded(lines[row], separator) for row, _ in rows))
    if kind is None and file.hints.wanted is not None:
        return _declared_header(file, separator, rows, first_row)
    if kind is None:
        return _layout_of_any_table(separator, rows, width, lines)
    if any(is_known_name(name) and not TREC_ITERATION.fullmatch(name.strip()) for name in first):
        kind.match([name.strip() for name in first], file.path, first_row)
    names = _names_by_position(rows, width, kind, file)
    return Header(separator, names, all(_is_padded(lines[row], separator) for row, _ in rows))


def _separators(file: OpenedFile) -> Iterable[str]:
    return ["\t"] if file.is_workbook else [file.hints.separator] if file.hints.separator else SEPARATORS


def _names_in(line: str, separator: str) -> tuple[str, ...]:
    if separator not in line or len(line) > _MAX_HEADER_CHARS or "\0" in line:
        return ()
    names = [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _is_padded(line: str, separator: str) -> bool:
    return separator != "\t" and line.partition(separator)[2].startswith(" ")


def _refuse_rows_above(header: Header, file: OpenedFile) -> None:
    above = dict(file.sample).get(header.header_row - 1, "\n")
    fields = _names_in(above, header.separator)
    if not is_remark(above) and len(fields) == len(header.names) and all(fields):
        message = f"the line above the header on line {header.header_row} may be a row of data or a title"
        raise ambiguous(file.path, header.header_row - 1, message, "move the header to the first line")


def sample_rows(file: OpenedFile, *, keep_hashes: bool) -> tuple[str, _SampleRows]:
    """Split the sample by tabs if most rows have one, or else by the separator that gives rows of one width."""
    usual = file.hints.separator or ("," if file.extension == ".csv" else "\t")
    options, sample = [], file.sample
    for separator in _separators(file):
        rows: _SampleRows = []
        try:
            for row, _, fields in FieldSplitter(sample, file.path, separator).rows(keep_hashes=keep_hashes):
                rows.append((row, fields))
        except InputError as error:
            # The sample may end inside a quoted field. A real fault is met again when the file is read.
            if not rows and error.findings[0].rule == "ambiguous-file":
                raise
        widths = Counter(len(fields) for _, fields in rows)
        width, agreeing = max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))
        if width > 1:
            first_field = min(len(fields[0]) for _, fields in rows)
            options.append(((separator == usual == "\t", agreeing / len(rows), -first_field), separator, rows))
    if options:
        return max(options, key=lambda option: option[0])[1:]
    whole_lines = [(row, [line.rstrip("\r\n")]) for row, line in file.sample if not is_remark(line)]
    return usual, whole_lines


def _names_by_position(rows: _SampleRows, width: int, kind: TableKind, file: OpenedFile) -> tuple[str, ...]:
    (first_row, first), others = rows[0], [fields for _, fields in rows[1:]]
    add_header = f"start the file with a header that names the columns: {kind.usual_header}"
    if width < 2:
        message = f"{shown(first[0])} is not a row of {kind.noun}: no tab or comma divides it, or a quote is unclosed"
        raise missing_column(file.path, first_row, message, "save it as TSV, CSV or JSONL, or map it with a `source`")
    names = _NAMES_BY_WIDTH.get((kind, width))
    if kind is columns.RANKINGS and names is None:
        names = run_columns([fields for _, fields in rows])
    second = {fields[1].strip() for _, fields in rows if len(fields) >= width}
    if (
        names is None
        or ("iteration" in names and not all(map(TREC_ITERATION.fullmatch, second)))
        or (width == 3 and (second == {"Q0"} or (second == {"0"} and others)))
    ):
        message = f"there is no header with known names, so the {width} columns cannot be told apart"
        add_header = f"start the file with a header that names the columns: {kind.headers}"
        raise ambiguous(file.path, first_row, message, add_header)
    if others and not any(first[1:]) and (len(first) == 1 or rows[1][0] > first_row + 1):
        message = f"there is no header, so {shown(first[0])} may be a title or a row that lacks its other fields"
        raise ambiguous(file.path, first_row, message, f"remove the title or complete the row, or {add_header}")
    if len(first) >= width and may_be_a_header(first[:width], others):
        message = f"the first row ({', '.join(map(shown, first))}) may be data, or a header with unknown names"
        file.hints.doubt(ambiguous(file.path, first_row, message, add_header))
    return names


def _declared_header(file: OpenedFile, separator: str, rows: _SampleRows, first_row: int) -> Header:
    """The first row that names a wanted field, or else the first with two names. What stands above it is a title."""
    wanted, lines = set(map(plain_name, file.hints.wanted or ())) - {""}, dict(file.sample)
    named = (row for row, fields in rows if first_row <= row <= first_row + 5 and wanted & set(map(plain_name, fields)))
    filled = {row: sum(bool(field.strip()) for field in fields) for row, fields in rows[:10]}
    row = next(named, next((row for row in filled if filled[row] >= min(2, max(filled.values()))), first_row))
    names = [name.strip() for name in dict(rows)[row]]
    while names and not names[-1]:
        names.pop()
    if twice := [name for name, times in Counter(names).items() if times > 1 and plain_name(name) in wanted]:
        raise ambiguous(file.path, row, f"the column {shown(twice[0])} occurs twice", "rename one of them")
    return Header(separator, tuple(names), _is_padded(lines[row], separator), row, lines[row])


def _layout_of_any_table(separator: str, rows: _SampleRows, width: int, lines: dict[int, str]) -> Header:
    """A first row counts as the header only if it plainly is one: an audit must not pass over a row of data."""
    for row, fields in rows:
        names = [name.strip() for name in fields]
        if width > 1 and sum(map(bool, names)) < 2:
            continue
        are_usual = any(map(is_usual_name, names)) and all(len(name.split()) <= 3 for name in names)
        if are_usual or (width > 1 and all(re.fullmatch(r"[A-Za-z_-]*", name) for name in names)):
            unique = [
                name if name and name not in names[:index] else f"column{index + 1}" for index, name in enumerate(names)
            ]
            return Header(separator, tuple(unique), _is_padded(lines[row], separator), row, lines[row])
        break
    return Header(separator, tuple(f"column{number}" for number in range(1, width + 1)))
