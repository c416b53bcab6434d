"""From a stored value to an id, a text, a number or a list of ids."""

from __future__ import annotations

import json
import math
import re
from decimal import Decimal
from pathlib import Path

from nanospec.core.printed import parsed, unprinted
from nanospec.core.wording import counted
from nanospec.tables.faults import ambiguous, shown, unreadable

_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+,\d+([eE][-+]?\d+)?\s*")
MAYBE_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")
_WRITE_AN_ARRAY = 'write the list as a JSON array, such as ["d1", "d2"], or save the table as Parquet or JSONL'


def as_id(value: object, column: str, file: Path, row: int) -> str:
    if type(value) is str and value:
        return value
    if type(value) is int or (isinstance(value, Decimal) and value.as_tuple().exponent == 0):
        return str(value)
    if isinstance(value, bytes) and value:
        return _decoded(value, column, file, row)
    if value is None or value in ("", b""):
        raise unreadable(file, row, f"an id in {shown(column)} is empty", "fill in the id, or remove the row")
    message = f"an id in {shown(column)} is {shown(value)}, which is neither text nor an integer"
    if isinstance(value, dict | list):
        raise unreadable(
            file, row, message, "save a row for each id (in pandas: orient='records'), or map it with a `source`"
        )
    raise unreadable(file, row, message, "store ids as text; pandas makes floats of integers when some are missing")


def as_text(value: object, column: str, file: Path, row: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return _decoded(value, column, file, row)
    if value is None or (isinstance(value, float) and math.isnan(value)):  # NaN is pandas' null
        return ""
    raise unreadable(file, row, f"{shown(column)} holds {shown(value)}, which is not text", "store it as a string")


def as_number(value: object, column: str, file: Path, row: int) -> float:
    try:
        if isinstance(value, int | float | Decimal) or (isinstance(value, str) and "_" not in value):
            return float(value)
    except (ValueError, OverflowError):
        if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value):
            if not MAYBE_THOUSANDS.fullmatch(value):
                return float(value.replace(",", "."))
            message = f"the comma in {shown(value)}, in {shown(column)}, may mark decimals or thousands"
            raise ambiguous(file, row, message, "write numbers with a decimal point and no grouping") from None
    held = "is empty" if value is None or value == "" else f"holds {shown(value)}, which is not a number"
    raise unreadable(file, row, f"{shown(column)} {held}", "write a number there, or remove the row")


def as_grades(cell: object, documents: int, column: str, file: Path, row: int) -> list[float]:
    """One for all the documents of a row, or a list with one for each."""
    if not isinstance(items := unprinted(cell), list):
        return [_as_grade(cell, column, file, row)] * documents
    if len(items) != documents:
        message = f"{shown(column)} holds {counted(len(items), 'grade')} for {counted(documents, 'document')}"
        raise unreadable(file, row, message, "write one grade, or one for each document")
    return [_as_grade(item, column, file, row) for item in items]


def _as_grade(value: object, column: str, file: Path, row: int) -> float:
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        return float(value.strip().lower() == "true")
    if isinstance(value, str) and re.search(r"[^\W\d_eE]", value) and value.strip().lower() not in ("nan", "inf"):
        remedy = "write numbers there, 0 for irrelevant"
        raise ambiguous(file, row, f"{shown(column)} holds {shown(value)}, and a word has no known grade", remedy)
    grade = as_number(value, column, file, row)
    if not math.isfinite(grade):
        raise unreadable(file, row, f"the grade {shown(value)} is not a finite number", "write a grade such as 0 or 1")
    return grade


def as_ids(value: object, column: str, file: Path, row: int) -> list[str]:
    if isinstance(value, str):
        value = _parsed_list(value.strip(), column, file, row)
    if not isinstance(value, list):
        raise unreadable(file, row, f"{shown(column)} holds {shown(value)}, not a list of ids", _WRITE_AN_ARRAY)
    if set(map(type, value)) == {str} and "" not in value:
        return value
    return [as_id(item, column, file, row) for item in value]


def has_half_character(json_text: str, parsed: object) -> bool:
    """JSON can spell half of a surrogate pair, which no encoding can write out again."""
    if "\\ud" not in json_text and "\\uD" not in json_text:
        return False
    try:
        json.dumps(parsed, ensure_ascii=False).encode("utf-8")
    except UnicodeEncodeError:
        return True
    return False


def _decoded(value: bytes, column: str, file: Path, row: int) -> str:
    try:
        return value.decode("utf-8")
    except UnicodeDecodeError as error:
        raise unreadable(file, row, f"{shown(column)} holds bytes that are not UTF-8", "store it as text") from error


def _parsed_list(cell: str, column: str, file: Path, row: int) -> object:
    if not cell:
        raise unreadable(file, row, f"{shown(column)} is empty", "write the list there, or [] for no candidates")
    if not cell.startswith("["):
        message = f"{shown(column)} holds {shown(cell)}, which does not show where one id ends and the next begins"
        raise ambiguous(file, row, message, _WRITE_AN_ARRAY)
    try:
        items = parsed(cell)
        if has_half_character(cell, items):
            raise ValueError("is cut off or malformed")
    except ValueError as error:
        raise unreadable(file, row, f"the list in {shown(column)} {error}", _WRITE_AN_ARRAY) from None
    return items
