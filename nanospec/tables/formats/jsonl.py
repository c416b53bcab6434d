"""JSON: an object a line, one array of objects, indented objects, or objects that are keyed by id."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import from_json

from nanospec.tables.cells import has_half_character
from nanospec.tables.columns import RANKINGS, TableKind
from nanospec.tables.faults import GET_A_WHOLE_COPY, ROW_LIMIT, ambiguous, fault, past_row_limit, shown, unreadable
from nanospec.tables.formats.base import ColumnTypes, FileFormat, Fit, Records, Rows
from nanospec.tables.formats.keyed import MTEB_MARK, is_keyed_by_id, keyed_records, mteb_predictions
from nanospec.tables.opened import Line, OpenedFile, is_remark

_OPENING = re.compile(r'\s*(\{\s*("|\}?$)|\[\s*(\{|\]?$))')
_SPACE = re.compile(r"\s*")
_ONE_OBJECT_A_LINE = "write one whole JSON object a line; if the file is cut off, download or export it again"


class RepeatedKeyError(Exception):
    pass


def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats, strict=False)


def _is_skipped(line: str) -> bool:
    return line[0] != "{" and (is_remark(line) or line.lstrip().startswith("//"))


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    if _OPENING.match(next((line for line in file.sample_content if not _is_skipped(line)), "")):
        return Fit.BY_CONTENT
    return Fit.BY_EXTENSION if file.extension in FORMAT.extensions else Fit.NONE


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    is_keyed = None
    for row, value in values(file):
        if kind is None and isinstance(value, str | list):
            value = {"item": value}
        if not isinstance(value, dict):
            raise unreadable(file.path, row, f"the row is {shown(value)}, not a JSON object", _ONE_OBJECT_A_LINE)
        if kind is RANKINGS and MTEB_MARK in value:
            value = mteb_predictions(value, file.path)
        if is_keyed is None:
            is_keyed = kind is not None and is_keyed_by_id(value, kind)
        if is_keyed:
            yield from ((row, record) for record in keyed_records(value, kind))
        else:
            yield row, value


def values(file: OpenedFile) -> Iterator[tuple[int, object]]:
    """Each value of the file, or each item of its one array, with the line on which it starts."""
    lines, path, first, keys = file.lines(), file.path, True, -1
    for row, line in lines:
        # A line with as many keys as it has key ends repeats none, so the quicker parser, which cannot tell, will do.
        if line.count('":') == keys and '" :' not in line:
            try:
                value = from_json(line, cache_strings="keys")
                if type(value) is dict and len(value) == keys:
                    yield row, value
                    continue
            except ValueError:
                pass
        if line[0] != "{":
            if _is_skipped(line):
                continue
            line = line.lstrip("\ufeff \t")  # joined files keep their byte-order marks
        if first and (line.startswith("[") or _is_indented(file)):
            yield from _items(_rest_of_file(line, lines, path, row), path, row)
            return
        first = False
        value, end = _value_at(line, 0, path, row)
        if line[end:] != "\n" and line[end:].strip() not in ("", ","):
            raise unreadable(path, row, f"{shown(line[end:].strip())} follows the object", _ONE_OBJECT_A_LINE)
        keys = len(value) if isinstance(value, dict) else -1
        yield row, value


def _is_indented(file: OpenedFile) -> bool:
    first, second, *_ = [*(line.strip() for line in file.sample_content if not _is_skipped(line)), "{", "{"]
    return first == "{" or second.startswith(('"', "}", "]")) or first.endswith(("[", "{"))


def _value_at(text: str, start: int, path: Path, row: int) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
        halved = has_half_character(text[start:end], value)
    except json.JSONDecodeError as error:
        cause, below = error.msg.removesuffix(" at"), text.count("\n", start, min(error.pos, len(text) - 1))
        if below:
            message = f"the file is not whole, valid JSON: {cause} at column {error.colno:,}"
            raise unreadable(path, row + below, message, f"mend it; if it is cut off, {GET_A_WHOLE_COPY}") from error
        message = f"the row is not whole, valid JSON: {cause} at character {error.pos - start + 1:,}"
        raise unreadable(path, row, message, _ONE_OBJECT_A_LINE) from error
    except RepeatedKeyError as error:
        raise ambiguous(path, row, f"the key {shown(error.args[0])} occurs twice", "keep one of them") from error
    except (ValueError, RecursionError) as error:
        raise unreadable(path, row, "the JSON is nested too deeply or has a huge number", "simplify the row") from error
    if halved:
        message = "the text has half of a surrogate pair (\\ud800 to \\udfff), which is no character"
        raise unreadable(path, row, message, "remove it; it is left when a text is cut in the middle of an emoji")
    return value, end


def _rest_of_file(first_line: str, lines: Iterator[Line], path: Path, row: int) -> str:
    parts, size = [first_line], len(first_line)
    for _, line in lines:
        size += len(line)
        if past_row_limit(size, len(parts)):
            message = f"the file is one piece of JSON, longer than {ROW_LIMIT}"
            raise fault("row-too-long", path, row, message, "convert it to one object a line: jq -c '.[]'")
        parts.append("\n" if _is_skipped(line) else line)
    return "".join(parts)


def _items(text: str, path: Path, row: int) -> Iterator[tuple[int, object]]:
    def after_space(position: int) -> int:
        space = _SPACE.match(text, position)
        return space.end() if space else position

    is_array = text.startswith("[")
    counted_to, position = 0, after_space(is_array)
    while not text.startswith("]", position) if is_array else position < len(text):
        row += text.count("\n", counted_to, position)
        counted_to = position
        value, end = _value_at(text, position, path, row)
        yield row, value
        position = after_space(end)
        if text.startswith(",", position):
            position = after_space(position + 1)
    if text[position + 1 :].strip():
        raise unreadable(path, row, "more follows the JSON array", _ONE_OBJECT_A_LINE)


def write(path: Path, columns: ColumnTypes, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as output:
        for row in rows:
            output.write(json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) + "\n")
        if not rows:  # a file of no bytes reads as a failed export
            output.write("\n")


FORMAT = FileFormat((".jsonl", ".ndjson", ".json"), claim, read, write)
