"""Applies a source's mappings to its rows. A row that does not fit is an error at the mapping's line."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import plain_name, quoted, some_of, suggestion
from nanospec.sources.base import Source
from nanospec.sources.obtaining import Locate, Obtained
from nanospec.sources.records import file_rows, format_name
from nanospec.spec.expressions import Expression, condition_of, steps_of, value_of
from nanospec.spec.filters import written
from nanospec.spec.scopes import MissingFieldError, Scope
from nanospec.spec.source import RowChoice, SourceSpec
from nanospec.tables.column_shapes import SpareColumn
from nanospec.tables.columns import GRADE
from nanospec.tables.faults import shown
from nanospec.tables.hints import Hints, changes_a_task
from nanospec.tables.rows import Judgment, TextRow, text_row

T = TypeVar("T")

_MISFITS = (MissingFieldError, TypeError, ValueError, LookupError, ArithmeticError)
_SHOWN_FIELDS = 30
_FORMAT_HELP = {
    "text": "; it is read as one `text`, so give the file `columns` or a `format`, and an archive a `member`",
    "auto": "; if its name does not show its format, give the file a `format`, and an archive a `member`",
    "csv": "; if the file has no header, name its `columns`",
}


class MappedRows:
    """Iterating gives the rows that a mapping keeps, each valid until the next. `file` and `row` are its place."""

    def __init__(
        self, table: str, spec: SourceSpec, files: Mapping[str, Obtained], locate: Locate, hints: Hints
    ) -> None:
        self.table, self.locate, self.hints = table, locate, hints
        self.mapping: RowChoice = spec.mappings[table]
        self.obtained = files[self.mapping.file or next(iter(files))]
        self.steps = steps_of(self.mapping.rows) if self.mapping.rows else []
        self.names = {step or "_value" for step in self.steps[:1]}
        self.file, self.row = Path(), 0
        self._keeps = self.mapping.where and self._guarded(condition_of(self.mapping.where), bool, "where")

    def value(self, text: str, convert: Callable[[Any], T], *key: str | int) -> Callable[[Scope], T]:
        return self._guarded(value_of(text), convert, *key)

    def text(self, given: str, convert: Callable[[Any], str], *key: str) -> Callable[[Scope], str]:
        """As `value`, with a short way for a row's own field, since this runs for every document."""
        value = self.value(given, convert, *key)

        def own_field(scope: Scope) -> str:
            try:
                found = scope.value[given]
            except (KeyError, TypeError):
                return value(scope)
            return found if type(found) is str and found else value(scope)

        return value if "{{" in given else own_field

    def __iter__(self) -> Iterator[Scope]:
        hints = replace(self.hints, wanted=frozenset(self.names - {"_row", "_key"}))
        position, kept, keeps, steps = 0, False, self._keeps, self.steps
        alone = (record := Scope(None),)
        for file in self.obtained.files:
            self.file = file
            for index, numbered in enumerate(file_rows(self.obtained.declared, file, self.table, hints)):
                record.key, (self.row, record.value) = index, numbered
                for scope in self._descended(record) if steps else alone:
                    scope.row = position
                    position += 1
                    if not keeps or keeps(scope):
                        kept = True
                        yield scope
        if not kept:
            key = "where" if position else "rows"
            message = f"`{self.table}` takes no row from {self.obtained.root}" + f", of {position:,}" * bool(position)
            remedy = f"correct `{key}`" if getattr(self.mapping, key) else "check the file, its `format` and `element`"
            raise InputError([Finding("invalid-mapping", message, self.locate(self.table, key), remedy)])

    def note_unread(self, scope: Scope) -> None:
        if isinstance(scope.value, dict) and not self.names & {"_fields", "_value"}:
            self.hints.note_unread(scope.value, {*map(plain_name, self.names)}, self.file, self.row)

    def _descended(self, scope: Scope) -> Iterator[Scope]:
        try:
            yield from scope.descend(self.steps)
        except MissingFieldError as error:
            raise self._misfit(error, scope, "rows") from error

    def _guarded(self, expression: Expression, convert: Callable[[Any], T], *key: str | int) -> Callable[[Scope], T]:
        self.names |= expression.names
        evaluate = expression.evaluate

        def value(scope: Scope) -> T:
            try:
                return convert(evaluate(scope))
            except _MISFITS as error:
                raise self._misfit(error, scope, *key) from error

        return value

    def _misfit(self, error: Exception, scope: Scope, *key: str | int) -> InputError:
        cause, fields, remedy = str(error), scope.names, "correct the mapping, or leave such rows out with `where`"
        if isinstance(error, MissingFieldError):
            cause, fields = f"there is no field {quoted(error.args[0])}", error.args[1] or fields
            close = suggestion(error.args[0], fields[:1000])
            remedy = f"did you mean `{close}`?" if close else "name one of those, or use `| default('')` in a template"
            remedy += _FORMAT_HELP.get(format_name(self.obtained.declared, self.file), "")
        place = f"{self.file}, row {self.row}" + (f", at {scope.way}" if scope.way else "")
        has = ", ".join(map(quoted, fields[:_SHOWN_FIELDS])) + ", …" * (len(fields) > _SHOWN_FIELDS)
        message = f"`{self.table}.{key[0]}` fails on {place}: {cause}. The row has {has or 'only `_key` and `_value`'}"
        return InputError([Finding("invalid-mapping", message, self.locate(self.table, *key), remedy)])


def mapped_tables(spec: SourceSpec, files: Mapping[str, Obtained], locate: Locate, hints: Hints) -> Source:
    rows = {table: MappedRows(table, spec, files, locate, hints) for table in spec.mappings}
    paths = {table: tuple(each.obtained.files) for table, each in rows.items()}
    return Source(paths, list(_texts(rows["queries"])), list(_judgments(rows["qrels"])), lambda: _texts(rows["corpus"]))


def _texts(rows: MappedRows) -> Iterator[TextRow]:
    mapping: Any = rows.mapping
    identifier, text = rows.text(mapping.id, _id, "id"), rows.text(mapping.text, written, "text")
    are_queries = rows.table == "queries"
    for scope in rows:
        if are_queries:
            rows.note_unread(scope)
        yield text_row((identifier(scope), text(scope), rows.file, rows.row))


def _judgments(rows: MappedRows) -> Iterator[Judgment]:
    mapping: Any = rows.mapping
    query, documents = rows.value(mapping.query, _id, "query"), rows.value(mapping.document, each_of(_id), "document")
    given = mapping.grade or "1"
    grade = rows.value(
        f"{{{{ {given} }}}}" if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", given) else given, _grade, "grade"
    )
    watch = GradeWatch(rows, mapping.grade is None)
    for scope in rows:
        query_id, document_ids = query(scope), documents(scope)
        watch.add(scope, query_id, document_ids)
        yield from (Judgment(query_id, document, grade(scope), rows.file, rows.row) for document in document_ids)
    watch.conclude("`grade`, or keep the relevant rows with `where`")


class GradeWatch:
    """Where every row counts as relevant, a column that may say otherwise is noted."""

    def __init__(self, rows: MappedRows, ungraded: bool) -> None:
        self._rows, self._seen = rows, 0
        self._watches, self._used = ungraded, set(map(plain_name, rows.names))
        self._columns: dict[str, SpareColumn] = defaultdict(SpareColumn)

    def add(self, scope: Scope, query: object, document: object) -> None:
        if self._watches and isinstance(scope.value, dict):
            self._seen += 1
            for name, value in scope.value.items():
                if not (plain_name(name) in self._used or isinstance(value, list | dict) or changes_a_task(name)):
                    self._columns[name].add(value, query, document)

    def conclude(self, keys: str) -> None:
        for name, column in self._columns.items():
            grades = column.grades(self._seen, named=(named := bool(GRADE.candidates([name]))))
            # A table of pairs often has a column of categories, so there only a name or a yes and a no is a sign.
            if grades and (named or len(grades) == 2 or self._rows.table == "qrels"):
                what = f"the column {quoted(name)}, which may hold grades ({some_of([*map(shown, grades)])}),"
                remedy = f"every row counts as relevant; if that is wrong, give the `source` {keys}"
                self._rows.hints.pass_over(self._rows.file, 1, what, remedy, self._seen)


def each_of(convert: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    return lambda value: [convert(item) for item in (value if isinstance(value, list) else [value])]


def _id(value: object) -> str:
    if (type(value) is str and value) or type(value) is int:
        return str(value)
    raise ValueError("the id is empty" if value in (None, "") else f"{value!r:.40} is neither text nor an integer")


def _grade(value: Any) -> float:
    try:
        if math.isfinite(grade := float(value.replace(",", ".") if isinstance(value, str) else value)):
            return grade
    except (TypeError, ValueError):
        pass
    raise ValueError(f"the grade {value!r:.40} is no number; a comparison gives 1 or 0, as in {{{{ label == 'yes' }}}}")
