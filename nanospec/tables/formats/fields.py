"""Splits the lines of a TSV or CSV file into rows of fields. The csv module reads each row that has a quoted field."""

from __future__ import annotations

import contextlib
import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from nanospec.tables.faults import MAX_ROW_CHARS, ambiguous, past_row_limit, too_long, unreadable
from nanospec.tables.opened import Line, is_code_fence

_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_ENCLOSED = f'"({_INSIDE_QUOTES})"'
_NEVER_CLOSED = re.compile(f'\t"{_INSIDE_QUOTES}')
_WHOLE_FIELD = re.compile(rf"\t{_ENCLOSED}(?![^\t\r\n])")
_QUOTE_IT = 'enclose the whole field in quotes and double each quote inside it ("")'

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))


class FieldSplitter:
    """`padded` means that a space follows each separator."""

    def __init__(self, lines: Iterable[Line], path: Path, separator: str, width: int = 2, padded: bool = False) -> None:
        self._lines, self._path = iter(lines), path
        self._separator, self._width, self._padded = separator, width, padded
        self._reader = csv.reader(iter(self._take, None), delimiter=separator, skipinitialspace=padded, strict=True)
        self._put_back, self._taken, self._size = deque[Line](), list[Line](), 0
        self._quotes_are_text = False

    def rows(self, *, keep_hashes: bool = False) -> Iterator[tuple[int, str, list[str]]]:
        """Each row's first line number, that line, and its fields. Blank rows and comments are passed over.

        `# note` is a comment, unless it is a whole row and `keep_hashes` is set. A whole row `#7` has that id.
        """
        separator, put_back, lines = self._separator, self._put_back, self._lines
        blank, opening = " \t\r\n" + separator, separator + '"'
        comment = re.compile("(?!)" if keep_hashes else " *#+ ")
        while numbered := put_back.popleft() if put_back else next(lines, None):
            row, line = numbered
            if line[0] in "# `":
                is_short = line.lstrip(" ").startswith("#") and line.count(separator) < self._width - 1
                if is_short or comment.match(line) or is_code_fence(line):
                    continue
            if self._padded or ((has_quote := '"' in line) and (line[0] == '"' or opening in line)):
                fields = self._quoted_row(row, line)
            else:
                fields = line.rstrip("\r\n").split(separator)
                self._quotes_are_text |= has_quote
            if line.lstrip(blank) and any(fields):
                yield row, line, fields

    def _take(self) -> str:
        """The next line of the row that the csv module is reading."""
        numbered = self._put_back.popleft() if self._put_back else next(self._lines, None)
        if numbered:
            self._taken.append(numbered)
            self._size += len(numbered[1])
        if not numbered or past_row_limit(self._size, len(self._taken)):
            raise EOFError
        return numbered[1]

    def _quoted_row(self, row: int, line: str) -> list[str]:
        if self._padded and line[0] == " ":  # only a space after a separator is padding
            first = line.rstrip("\r\n").partition(self._separator)[0]
            return [first, *self._quoted_row(row, "_" + line[len(first) :])[1:]]
        self._put_back.appendleft((row, line))
        self._taken, self._size, is_unclosed = [], 0, False
        try:
            fields = next(self._reader)
            if len(self._taken) == 1 or self._separator != "\t":
                return fields
        except (csv.Error, EOFError) as error:
            is_unclosed = isinstance(error, EOFError)
        if self._separator == "\t":
            return self._field_by_field(row, line, is_unclosed)
        if past_row_limit(self._size, len(self._taken)):
            raise too_long(self._path, row)
        if is_unclosed:
            message = "a quote opens here and never closes; the file may be cut off"
            raise unreadable(self._path, row, message, f"export the file again, or {_QUOTE_IT}")
        # The csv module allows no space after a closing quote, which files with aligned columns have.
        text, divider = "".join(text for _, text in self._taken), re.escape(self._separator)
        spaced = rf"((?:^|{divider}){' *' * self._padded}{_ENCLOSED})(?: +(?={divider}|[\r\n]|$))?"
        if (tight := re.sub(spaced, r"\1", text)) == text:
            raise unreadable(self._path, row, "a quoted field goes on after its closing quote", _QUOTE_IT)
        return self._quoted_row(row, tight)

    def _field_by_field(self, row: int, line: str, is_unclosed: bool) -> list[str]:
        """A TSV row in which a text may merely start with a quote, while others are quoted."""
        if is_unclosed and not self._quotes_are_text and not line.endswith(("\n", "\r")):
            message = "the file ends inside a quoted field, so it may be cut off"
            raise unreadable(self._path, row, message, "export it again; if the quote is text, end the last line")
        fields, text, at = [], "\t" + line, 0
        while text.startswith("\t", at):
            self._put_back.extendleft(reversed(self._taken[1:]))
            self._taken, self._size = [(row, line)], 0
            with contextlib.suppress(EOFError):
                is_open = _NEVER_CLOSED.fullmatch(text, at)
                while is_open:
                    is_open = re.fullmatch(_INSIDE_QUOTES, self._take())
            longer = text + "".join(below for _, below in self._taken[1:])
            field = _WHOLE_FIELD.match(longer, at)
            if field and (len(self._taken) == 1 or not self._are_separate_rows(row, line)):
                fields.append(field[1].replace('""', '"'))
                text, at, self._taken = longer, field.end(), []
            else:
                end = text.find("\t", at + 1)
                fields.append(bare := text[at + 1 : end] if end > 0 else text[at + 1 :].rstrip("\r\n"))
                self._quotes_are_text |= '"' in bare
                at += len(bare) + 1
        self._put_back.extendleft(reversed(self._taken[1:]))
        return fields

    def _are_separate_rows(self, row: int, line: str) -> bool:
        """In a TSV file without quoting, one text may start with a quote and a later one end with a quote."""
        tabs = {text.count("\t") for _, text in self._taken if not text.isspace()}
        if line[0] == '"' or tabs != {self._width - 1}:
            return False
        if self._quotes_are_text:
            return True
        lines = f"lines {row} to {self._taken[-1][0]}"
        message = f"{lines} may be separate rows, or one row with a quoted text of several lines"
        raise ambiguous(self._path, row, message, "save the file as JSONL, or with every field in quotes")
