"""The errors that reading a data file can end in, and the limits past which a file is refused."""

from __future__ import annotations

from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location

# The longest published document has 9.2 million characters, and JSON may spell each one with six.
MAX_ROW_CHARS = 100_000_000
MAX_ROW_LINES = 2_000_000
ROW_LIMIT = f"the limit of {MAX_ROW_CHARS:,} characters or {MAX_ROW_LINES:,} lines"
# A spreadsheet can leave a million empty rows. Many more than that is a compression bomb.
MAX_BLANK_CHARS = 4_000_000

GET_A_WHOLE_COPY = "download or export the file again"
_SHOWN_CHARS = 40


def fault(rule: str, file: Path, row: int | None, message: str, remedy: str) -> InputError:
    return InputError([Finding(rule, message, Location(file, row), remedy)])


def unreadable(file: Path, row: int | None, message: str, remedy: str) -> InputError:
    return fault("unreadable-file", file, row, message, remedy)


def ambiguous(file: Path, row: int | None, message: str, remedy: str) -> InputError:
    return fault("ambiguous-file", file, row, message, remedy)


def missing_column(file: Path, row: int | None, message: str, remedy: str) -> InputError:
    return fault("missing-column", file, row, message, remedy)


def past_row_limit(chars: int, lines: int) -> bool:
    return chars > MAX_ROW_CHARS or lines > MAX_ROW_LINES


def too_long(file: Path, row: int | None) -> InputError:
    return fault(
        "row-too-long",
        file,
        row,
        f"the row is longer than {ROW_LIMIT}",
        "check that the file has one record a row and no unclosed quote, or split the text",
    )


def shown(value: object) -> str:
    """A value for a message: quoted, on one line, and short."""
    if isinstance(value, str):
        return repr(value if len(value) <= _SHOWN_CHARS else value[:_SHOWN_CHARS] + "…")
    written = repr(value)
    return written if len(written) <= _SHOWN_CHARS else written[:_SHOWN_CHARS] + "…"
