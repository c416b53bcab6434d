"""Splits the lines of a TSV or CSV file into rows of fields.

The csv module cannot serve: it takes the quotes off a TSV field that merely starts with one, and lets an unclosed
quote swallow the rows below it.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from nanospec.tables.faults import MAX_ROW_CHARS, ambiguous, past_row_limit, too_long, unreadable
from nanospec.tables.opened import Line, is_code_fence

_UP_TO_LONE_QUOTE = re.compile(r'(?:[^"]++|"")*+')
_SPACES = re.compile(" *")
_QUOTE_IT = 'enclose the whole field in quotes and double each quote inside it ("")'


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


class FieldSplitter:
    """Yields each row's first line number, that line, and its fields. Blank rows and comments are passed over.

    `padded` means that a space follows each separator. `keep_hashes` keeps a whole row even if it starts with `# `.
    """

    def __init__(
        self,
        lines: Iterable[Line],
        path: Path,
        separator: str,
        width: int = 2,
        *,
        padded: bool = False,
        keep_hashes: bool = False,
    ) -> None:
        self._lines = iter(lines)
        self._put_back: deque[Line] = deque()
        self._path = path
        self._separator = separator
        self._width = width
        self._padded = padded
        self._keep_hashes = keep_hashes
        self._quotes_are_text = False
        self._row_opens_quoted = False

    def __iter__(self) -> Iterator[tuple[int, str, list[str]]]:
        blank = " \t\r\n" + self._separator
        while (numbered := self._next_line()) is not None:
            row, line = numbered
            if line[0] in "# `" and self._is_comment(line):
                continue
            if '"' in line or self._padded:
                fields = self._split_with_quotes(line, row)
            else:
                fields = line.rstrip("\r\n").split(self._separator)
            if line.lstrip(blank) and any(fields):
                yield row, line, fields

    def _next_line(self) -> Line | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _is_comment(self, line: str) -> bool:
        """`# note` is a comment, but a whole row that starts `#7` has that id."""
        text = line.lstrip(" ")
        if not text.startswith("#"):
            return is_code_fence(line)
        if line.count(self._separator) < self._width - 1:
            return True
        return not self._keep_hashes and text.lstrip("#").startswith(" ")

    def _split_with_quotes(self, line: str, row: int) -> list[str]:
        fields: list[str] = []
        position, size = 0, 0
        self._row_opens_quoted = line.startswith('"')
        while True:
            if self._padded and fields:
                position = _end_of(_SPACES, line, position)
            if line.startswith('"', position) and (enclosed := self._enclosed_field(line, position, row)):
                field, line, position = enclosed
            else:
                end = line.find(self._separator, position)
                field = line[position:end] if end >= 0 else line[position:].rstrip("\r\n")
                position += len(field)
                self._quotes_are_text = self._quotes_are_text or '"' in field
            fields.append(field)
            size += len(field)
            if size > MAX_ROW_CHARS:
                raise too_long(self._path, row)
            if not line.startswith(self._separator, position):
                return fields
            position += 1

    def _enclosed_field(self, first_line: str, start: int, row: int) -> tuple[str, str, int] | None:
        """The field that opens at `start`, with the line and place where it ends; None if its quotes are text."""
        line, end = first_line, _end_of(_UP_TO_LONE_QUOTE, first_line, start + 1)
        parts, size = [line[start + 1 : end]], end
        taken: list[Line] = []
        while end == len(line) and not past_row_limit(size, len(parts)) and (following := self._next_line()):
            taken.append(following)
            line = following[1]
            end = _end_of(_UP_TO_LONE_QUOTE, line, 0)
            parts.append(line[:end])
            size += end
        closed = end < len(line)
        after = end + 1 if self._separator == "\t" else _end_of(_SPACES, line, end + 1)
        whole = closed and line[after : after + 1] in ("", "\r", "\n", self._separator)
        if whole and not (taken and self._are_separate_rows(first_line, taken, row)):
            return "".join(parts).replace('""', '"'), line, after
        if self._separator != "\t":
            if past_row_limit(size, len(parts)):
                raise too_long(self._path, row)
            if closed:
                raise unreadable(self._path, row, "a quoted field goes on after its closing quote", _QUOTE_IT)
            message = "a quote opens here and never closes; the file may be cut off"
            raise unreadable(self._path, row, message, f"export the file again, or {_QUOTE_IT}")
        if not closed and not self._quotes_are_text and not first_line.endswith(("\n", "\r")):
            message = "the file ends inside a quoted field, so it may be cut off"
            raise unreadable(self._path, row, message, "export it again; if the quote is text, end the last line")
        self._put_back.extendleft(reversed(taken))
        return None

    def _are_separate_rows(self, first_line: str, taken: list[Line], row: int) -> bool:
        """In a TSV file without quoting, one text may start with a quote and a later one end with a quote."""
        if self._separator != "\t" or self._row_opens_quoted:
            return False
        lines = (first_line, *(line for _, line in taken))
        if any(line.count("\t") != self._width - 1 for line in lines if not line.isspace()):
            return False
        if self._quotes_are_text:
            return True
        message = f"lines {row} to {taken[-1][0]} may be separate rows, or one row with a quoted text of several lines"
        raise ambiguous(self._path, row, message, "save the file as JSONL, or with every field in quotes")
