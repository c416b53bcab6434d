"""TREC qrels and runs: fields divided by white space, with `#` comment lines. Ids are returned as written."""

from __future__ import annotations

import re
from pathlib import Path

from nanospec.core.wording import counted
from nanospec.tables.column_shapes import run_columns
from nanospec.tables.columns import JUDGMENTS, RANKINGS, TableKind, is_known_name
from nanospec.tables.faults import ambiguous, shown, unreadable
from nanospec.tables.formats.base import FileFormat, Fit, Records
from nanospec.tables.formats.header import SEPARATORS, TREC_ITERATION
from nanospec.tables.opened import OpenedFile, is_remark

_FIELD = re.compile(r"[^ \t\r\n\f\v]+")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_QRELS = ("query-id", "iteration", "corpus-id", "score")
_RUN = ("query-id", "iteration", "corpus-id", "rank", "score", "tag")
_NO_SPACES = "an id in a TREC file cannot hold a space: write it as %20, or use TSV with a header"


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    lines = file.sample_content
    if kind not in (JUDGMENTS, RANKINGS) or not lines:
        return Fit.NONE
    if 2 * sum(map(_is_trec_line, lines)) > len(lines):
        return Fit.BY_CONTENT
    divided_otherwise = all(any(separator in line for separator in SEPARATORS) for line in lines[:2])
    return Fit.NONE if divided_otherwise or '"' in lines[0] else Fit.BY_EXTENSION


def _is_trec_line(line: str) -> bool:
    if line.strip().count("\t") == 2 or "\t[" in line:  # three TSV columns, or a list, with spaces in the ids
        return False
    fields = line.split(maxsplit=6)
    return len(fields) >= len(_QRELS) and TREC_ITERATION.fullmatch(fields[1]) is not None


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    names: tuple[str, ...] = ()
    for row, line in file.lines():
        if (line[0] in "#`" or line[0].isspace()) and is_remark(line):
            continue
        if line.isascii():
            fields = line.split()
        else:
            line = line.removeprefix("\ufeff")  # joined files keep their byte-order marks
            fields = _FIELD.findall(line)
        if len(fields) != len(names) and line.strip().count("\t") + 1 in (len(_QRELS), len(_RUN)):
            by_tabs = [field.strip(" ") for field in line.strip(" \t\r\n").split("\t")]
            fields = by_tabs if all(by_tabs) else fields
        if not names:
            if kind and all(map(is_known_name, fields)):
                kind.match(fields, file.path, row)
                names = tuple(fields)
                continue
            names = _names_by_sample(file, kind) or _names_of(fields, kind, file.path, row)
        if len(fields) != len(names):
            _check_odd_width(fields, names, file.path, row)
        yield row, dict(zip(names, fields, strict=False))


def _names_by_sample(file: OpenedFile, kind: TableKind | None) -> tuple[str, ...] | None:
    """Most lines decide, so that a faulty first line is the one that is reported."""
    rows = [line.split() for line in file.sample_content]
    if kind is RANKINGS:
        return run_columns(rows)
    return _QRELS if kind is JUDGMENTS and 2 * sum(len(row) == len(_QRELS) for row in rows) > len(rows) else None


def _names_of(fields: list[str], kind: TableKind | None, path: Path, row: int) -> tuple[str, ...]:
    width = len(fields)
    if kind is JUDGMENTS and width == len(_QRELS):
        return _QRELS
    if kind is JUDGMENTS and width == 3:
        if fields[1] in ("0", "Q0"):
            message = "the three fields may be `query document grade`, or `query 0 document` with no grade"
            raise ambiguous(path, row, message, "write each line as `query 0 document grade`")
        return ("query-id", "corpus-id", "score")
    if kind is JUDGMENTS and width == 2 and not all(map(str.isalpha, fields)):
        return ("query-id", "corpus-id")
    if kind is RANKINGS and width >= len(_RUN) - 1:
        return _RUN[:width]
    if kind is RANKINGS and width == 3:
        message = "the third of the three fields may be a rank or a score"
        raise ambiguous(path, row, message, "start the file with a header: `query-id corpus-id rank`, or `… score`")
    form = "query 0 document grade" if kind is JUDGMENTS else "query Q0 document rank score tag"
    message = f"{shown(' '.join(fields))} has {counted(width, 'field')}, so it is not a line `{form}`"
    raise unreadable(path, row, message, "check that this is the right file; start a title or remark with `#`")


def _check_odd_width(fields: list[str], names: tuple[str, ...], path: Path, row: int) -> None:
    """trec_eval ignores what follows a run's tag, but an id with a space must not shift the score."""
    message = f"the line has {counted(len(fields), 'field')}, not {len(names)} ({' '.join(names)})"
    if len(fields) < len(names):
        raise unreadable(path, row, message, "complete the line, or put `#` before a title; if cut off, get it again")
    if names != _RUN or not _NUMBER.fullmatch(fields[3]) or any(map(_NUMBER.fullmatch, fields[5:-1])):
        raise unreadable(path, row, message, _NO_SPACES)


FORMAT = FileFormat((".trec", ".qrels", ".run"), claim, read)
