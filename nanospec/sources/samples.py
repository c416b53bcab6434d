"""A first look at a file: the keys that read it, and the fields of its first rows."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError
from nanospec.core.printed import unprinted
from nanospec.sources.records import file_rows
from nanospec.spec.expressions import steps_of
from nanospec.spec.scopes import MissingFieldError, Scope
from nanospec.spec.source_file import SourceFile
from nanospec.tables.column_shapes import may_be_a_header
from nanospec.tables.columns import is_known_name
from nanospec.tables.faults import fault
from nanospec.tables.formats import arrow, format_of, jsonl, parquet
from nanospec.tables.formats.header import sample_rows
from nanospec.tables.hints import Hints
from nanospec.tables.opened import OpenedFile, open_data

Keys = dict[str, Any]

_ROWS = 1000
_ITEMS = 5
_FIELDS = 100
_DEPTH = 8
_FORMAT_NAMES = (jsonl.FORMAT, "json"), (parquet.FORMAT, "parquet"), (arrow.FORMAT, "arrow")


@dataclass(frozen=True)
class Sample:
    """`rows` is the path that led to these rows."""

    scopes: list[Scope]
    rows: str | None = None

    @classmethod
    def of(cls, rows: Iterable[tuple[int, object]]) -> Sample:
        return cls([Scope(record, index) for index, (_, record) in enumerate(islice(rows, _ROWS))])

    def at(self, rows: str | None) -> Sample:
        found: list[Scope] = []
        for scope in self.scopes:
            with contextlib.suppress(MissingFieldError):
                found += islice(scope.descend(steps_of(rows) if rows else [], {"paragraphs"}), _ROWS - len(found))
        return Sample(found, rows)

    @cached_property
    def names(self) -> list[str]:
        return list({name: None for scope in self.scopes for name in scope.names[:_FIELDS] if name})

    def values(self, name: str) -> list[Any]:
        """Of the rows that have the field."""
        values = []
        for scope in self.scopes:
            with contextlib.suppress(MissingFieldError):
                values.append(scope.field(name))
        return values

    @cached_property
    def fields(self) -> dict[str, object]:
        """One value of each field, by its path: `qas[].question`."""
        fields: dict[str, object] = {}
        for path, value in (each for scope in self.scopes[:_FIELDS] for each in _leaves(scope.value, "", _DEPTH)):
            fields[path] = fields.get(path) or value
        return fields


def _leaves(value: object, path: str, depth: int) -> Iterator[tuple[str, object]]:
    value = unprinted(value)
    if isinstance(value, dict) and depth:
        for name, inner in islice(value.items(), _FIELDS):
            yield from _leaves(inner, f"{path}.{name}" if path else str(name), depth - 1)
    elif isinstance(value, list) and depth:
        for item in value[:_ITEMS] or [None]:
            yield from _leaves(item, f"{path}[]", depth - 1)
    else:
        yield path or "_value", value


def reading_keys(path: Path, table: str, sheet: str | None = None) -> Keys:
    """`table` names the mapping that is to read the file."""
    with open_data(path, Hints(sheet=sheet)) as file:
        if sheet and not file.is_workbook:
            raise fault("invalid-mapping", path, None, "the file is no workbook", "leave out --sheet")
        keys = next(({"format": name} for known, name in _FORMAT_NAMES if format_of(file, None) is known), None)
        return keys or (_text_keys(file, table) if file.sample_content else {"format": "lines"})


def sampled(path: Path, table: str, sheet: str | None = None) -> tuple[Keys, Sample]:
    keys = reading_keys(path, table, sheet)
    sample = Sample.of(file_rows(SourceFile(**keys, sheet=sheet), path, "pairs", Hints(raw=True, wanted=frozenset())))
    if sample.scopes:
        return keys, sample
    raise fault("empty-table", path, None, "the file has no rows", "name a file that has a header and rows")


def _text_keys(file: OpenedFile, table: str) -> Keys:
    lines = [line.strip() for line in file.sample_content]
    if lines[0].startswith("<") and (tags := Counter(re.findall(r"<([^\W\d][\w:.-]*)", "".join(lines)))):
        return {"format": "xml", "element": next((tag for tag, times in tags.items() if times > 1), min(tags))}
    with contextlib.suppress(InputError):
        separator, numbered = sample_rows(file, keep_hashes=False)
        rows = [fields for _, fields in numbered]
        if rows and len(rows[-1]) > 1 and 2 * sum(len(row) == len(rows[-1]) for row in rows) > len(rows):
            rows = [row for row in rows if len(row) == len(rows[-1])]
            keys: Keys = {"format": "xlsx" if file.is_workbook else "tsv" if separator == "\t" else "csv"}
            has_header = any(map(is_known_name, rows[0])) or may_be_a_header(rows[0], rows[1:])
            has_header = has_header or (table == "pairs" and all(len(name.split()) <= 2 for name in rows[0]))
            return keys if has_header else keys | {"columns": _numbered(len(rows[0]))}
    if table == "pairs" and (file.is_workbook or file.extension in (".csv", ".tsv")):  # as with only one column
        return {"format": "csv"}
    if after_id := re.match(r"[^\s:|]+(\t|:+ ?|\|+)", lines[0]):
        return {"format": "lines", "separator": after_id[1], "columns": ["id", "text"]}
    return {"format": "lines", "columns": _numbered(len(lines[0].split())) if table == "qrels" else ["id", "text"]}


def _numbered(width: int) -> list[str]:
    return [f"column{number}" for number in range(1, width + 1)]
