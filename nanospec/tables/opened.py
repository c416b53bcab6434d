"""An open data file: its first bytes, and its lines, decompressed and decoded. A workbook's lines are TSV."""

from __future__ import annotations

import contextlib
import io
import itertools
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nanospec.core.text import encoding_of
from nanospec.tables.compression import (
    CORRUPT,
    GUARDED_BYTES,
    MAX_PACKING_RATIO,
    BombError,
    RatioGuard,
    compression_of,
    extension_of,
)
from nanospec.tables.faults import GET_A_WHOLE_COPY, MAX_BLANK_CHARS, MAX_ROW_CHARS, fault, too_long, unreadable
from nanospec.tables.hints import Hints
from nanospec.tables.workbooks import sheet_lines

Line = tuple[int, str]
"""A line's number, and its text with the line end."""

_HEAD_BYTES = 512
_SAMPLE_LINES = 50
_SAMPLE_CHARS = 1_000_000
_CODE_FENCE = re.compile(r"```\w*[ \r\n]*")
_SAVE_AS_UTF8 = "save the file as UTF-8 (in Excel: CSV UTF-8), or give its `encoding` in a `source`"
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# The letters of one script share their high byte, which for most alphabets is a control code.
_UNMARKED_UTF16 = re.compile(rb"(?s)(?=.*[\0-\x08\x0b\x0c\x0e-\x1f]).{0,4}(?:[\0-\x1f].){5}")
_NOT_TABLES = (
    (rb"(?s).{257}ustar(  )?\0", "a tar archive", "unpack it, or name its `member` in a `source`"),
    (rb"PAR1\x15|ARROW1\0|\xff{4}|PK\x03\x04|\x1f\x8b", "compressed twice", "unpack it once"),
    (rb"version https://git-lfs", "a Git LFS pointer", "run `git lfs pull`"),
)
_WEB_PAGE = re.compile(rb"(?i)\s*<(!doctype html|html)")


def is_remark(line: str) -> bool:
    """Whether a line is blank, starts as a comment does, or is a Markdown code fence."""
    return line.isspace() or line.lstrip(" ").startswith("#") or is_code_fence(line)


def is_code_fence(line: str) -> bool:
    return _CODE_FENCE.fullmatch(line) is not None


class OpenedFile:
    """Formats look at `head` and `sample` to recognise the file; one of them then takes `lines()` or `binary`."""

    def __init__(self, path: Path, binary: io.BufferedReader, hints: Hints) -> None:
        self.path, self.binary, self.hints = path, binary, hints
        self.head = binary.peek(_HEAD_BYTES)[:_HEAD_BYTES]
        self.extension, self.compression = extension_of(path), compression_of(self.head)
        self.is_workbook = _WORKBOOK.match(self.head) is not None
        self._unread = sheet_lines(path, binary, hints) if self.is_workbook else self._decoded_lines()

    @cached_property
    def sample(self) -> list[Line]:
        """The first lines. Blank lines and comments count towards its size, but not towards its number of lines."""
        lines, rows, size = [], 0, 0
        for line in self._unread:
            lines.append(line)
            rows += not is_remark(line[1])
            size += len(line[1])
            if rows >= _SAMPLE_LINES or size > _SAMPLE_CHARS:
                break
        return lines

    @cached_property
    def sample_content(self) -> list[str]:
        """The sample without blank lines and comments."""
        return [text for _, text in self.sample if not is_remark(text)]

    def lines(self) -> Iterator[Line]:
        # The file is read once, so that a pipe works too.
        return itertools.chain(self.sample, self._unread)

    def _decoded_lines(self) -> Iterator[Line]:
        number = blank_chars = 0
        try:
            with self._as_text() as text:
                for number, line in enumerate(iter(partial(text.readline, MAX_ROW_CHARS + 1), ""), 1):
                    if len(line) > MAX_ROW_CHARS:
                        raise too_long(self.path, number)
                    if self.hints.encoding and _SURROGATE.search(line):  # UTF-7 and the escapes let one through
                        message = "the text has half of a surrogate pair, which is no character"
                        raise unreadable(self.path, number, message, "remove it, or correct the `encoding`")
                    blank_chars = blank_chars + len(line) if line.isspace() else 0
                    if blank_chars > MAX_BLANK_CHARS:
                        message = f"the file has a blank stretch of over {MAX_BLANK_CHARS:,} characters"
                        raise fault("row-too-long", self.path, number, message, "remove the blank lines")
                    yield number, line
        except BombError as error:
            message = f"the file unpacks to over {MAX_PACKING_RATIO} times its size"
            raise fault("row-too-long", self.path, None, message, "if you trust it, unpack it yourself") from error
        except (EOFError, *CORRUPT) as error:
            if not self.compression:
                raise
            message = f"the {self.compression.name} file is cut off or corrupt: {error}"
            raise unreadable(self.path, number + 1, message, GET_A_WHOLE_COPY) from error
        except UnicodeDecodeError as error:  # the decoder is some lines ahead
            above = re.split("\r\n?|\n", error.object[: error.start].decode(error.encoding, "ignore"))
            name, byte = (self.hints.encoding or error.encoding).upper(), error.object[error.start]
            message = f"the text is not {name}: byte 0x{byte:02X}" + f" after {above[-1][-20:]!r}" * bool(above[-1])
            remedy = f"{_SAVE_AS_UTF8}; if it is cut off, get it again"
            raise unreadable(self.path, number + len(above), message, remedy) from error
        except UnicodeError as error:  # as for UTF-16 with no BOM
            raise unreadable(self.path, 1, f"the text is not {self.hints.encoding}: {error}", _SAVE_AS_UTF8) from error

    def _as_text(self) -> io.TextIOWrapper:
        stream: Any = self.binary
        if self.compression and self.hints.raw and self.binary.seekable():
            stream = io.BufferedReader(RatioGuard(self.binary, self.compression.open(stream, "rb")), GUARDED_BYTES)
        elif self.compression:
            stream = io.BufferedReader(self.compression.open(stream, "rb"))
        head = stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
        if not head:
            raise unreadable(self.path, None, "the file is empty", GET_A_WHOLE_COPY)
        for magic, kind, remedy in _NOT_TABLES:
            if re.match(magic, head):
                raise unreadable(self.path, None, f"the file is {kind}, not a table that can be read", remedy)
        if _WEB_PAGE.match(head) and self.extension not in (".html", ".htm"):
            remedy = "download the raw file, not the page that shows it"
            raise unreadable(self.path, None, "the file is a web page, not a table that can be read", remedy)
        encoding = self.hints.encoding or encoding_of(head)
        if encoding == "utf-8" and _UNMARKED_UTF16.match(head):
            raise unreadable(self.path, 1, "the file is not UTF-8; it may be UTF-16 with no BOM", _SAVE_AS_UTF8)
        return io.TextIOWrapper(stream, encoding=encoding, newline="")


@contextlib.contextmanager
def open_data(path: Path, hints: Hints | None = None) -> Iterator[OpenedFile]:
    try:
        with path.open("rb") as binary:
            yield OpenedFile(path, binary, hints or Hints())
    except OSError as error:
        message = f"the file cannot be read: {error.strerror or error}"
        raise unreadable(path, None, message, "check the path and the file's permissions") from error
