"""Applies a source's mappings to its rows. A row that does not fit is an error at the mapping's line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import quoted, suggestion
from nanospec.sources.base import Source
from nanospec.sources.obtaining import Locate, Obtained
from nanospec.sources.records import file_rows, format_name
from nanospec.sources.unused_columns import ColumnWatch
from nanospec.spec.expressions import Expression, condition_of, steps_of, value_of
from nanospec.spec.filters import written
from nanospec.spec.scopes import MissingFieldError, Scope
from nanospec.spec.source import RowChoice, SourceSpec
from nanospec.tables.cells import MAYBE_THOUSANDS, as_grades
from nanospec.tables.hints import Hints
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
    """Iterating gives the rows that a mapping keeps, each valid until the next. `file` and `row` are its place.

    `left_out` counts the rows that have failed the mapping's `where`.
    """

    def __init__(
        self, table: str, spec: SourceSpec, files: Mapping[str, Obtained], locate: Locate, hints: Hints
    ) -> None:
        self.table, self.locate, self.hints = table, locate, hints
        self.mapping: RowChoice = spec.mappings[table]
        self.obtained = files[self.mapping.file or next(iter(files))]
        self.steps = steps_of(self.mapping.rows) if self.mapping.rows else []
        self.names: set[str] = set()
        self.file, self.row, self.left_out = Path(), 0, 0
        self.watch = ColumnWatch(table, spec, hints)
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

    def grades(self, given: str | None) -> Callable[[Scope, int], list[float]]:
        """For a row and the number of its documents, a grade for each."""
        if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", given := given or "1"):
            return lambda _, documents: [float(given)] * documents
        value = self.value(given, lambda cell: cell, "grade")

        def each(scope: Scope, documents: int) -> list[float]:
            if isinstance(cell := value(scope), str) and MAYBE_THOUSANDS.fullmatch(cell):
                cell = self._with_decimal_point(cell, scope)
            try:
                return as_grades(cell, documents, given, self.file, self.row)
            except InputError as error:
                cause = error.findings[0].message + "; a comparison gives 1 or 0, as in {{ label == 'yes' }}"
                raise self._misfit(ValueError(cause), scope, "grade") from error

        return each

    def __iter__(self) -> Iterator[Scope]:
        return self.scopes()

    def scopes(self, *, all_columns: bool = False) -> Iterator[Scope]:
        """The `watch` needs `all_columns`."""
        wanted = (self.names | {step or "_value" for step in self.steps[:1]}) - {"_row", "_key"}
        hints = replace(self.hints, wanted=frozenset(wanted), all_columns=all_columns)
        position, kept, keeps, steps = 0, False, self._keeps, self.steps
        alone = (record := Scope(None),)
        for file in self.obtained.files:
            self.file = file
            records = self.obtained.parsed.get(file) or file_rows(self.obtained.declared, file, self.table, hints)
            for index, numbered in enumerate(records):
                record.key, (self.row, record.value) = index, numbered
                for scope in self._descended(record) if steps else alone:
                    scope.row = position
                    position += 1
                    if not keeps or keeps(scope):
                        kept = True
                        yield scope
                    else:
                        self.left_out += 1
        if not kept:
            key = "where" if position else "rows"
            message = f"`{self.table}` takes no row from {self.obtained.root}" + f", of {position:,}" * bool(position)
            remedy = f"correct `{key}`" if getattr(self.mapping, key) else "check the file, its `format` and `element`"
            raise InputError([Finding("invalid-mapping", message, self.locate(self.table, key), remedy)])

    def _with_decimal_point(self, grade: str, scope: Scope) -> str:
        """A task that has figures may have got them by reading `1,234` as 1.234, so for it the doubt is a warning."""
        remedy = "say which with a template: {{ grade | replace(',', '.') }} for decimals, or replace(',', '')"
        if not self.hints.has_figures:
            cause = f"the comma in {grade!r} may mark decimals or thousands; {remedy}"
            raise self._misfit(ValueError(cause), scope, "grade")
        self.hints.pass_over(self.file, self.row, "that a grade's comma may mark thousands, and not decimals,", remedy)
        return grade.replace(",", ".")

    def _descended(self, scope: Scope) -> Iterator[Scope]:
        try:
            yield from scope.descend(self.steps, self.names)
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


def mapped_tables(corpus: MappedRows, queries: MappedRows, qrels: MappedRows, *, in_one_pass: bool = False) -> Source:
    """`in_one_pass` is for queries and qrels that come from the same rows."""
    paths = {each.table: tuple(each.obtained.files) for each in (corpus, queries, qrels)}
    source = Source(paths, [], [], lambda: map(_text_reader(corpus), corpus), fields=queries.watch.texts)
    query_in, judgments_in = _text_reader(queries), _judgment_reader(qrels)
    for scope in queries.scopes(all_columns=True):
        queries.watch.add(scope, queries.file, queries.row)
        source.queries.append(query_in(scope))
        if in_one_pass:
            qrels.file, qrels.row = queries.file, queries.row
            source.judgments.extend(judgments_in(scope))
    for scope in () if in_one_pass else qrels.scopes(all_columns=True):
        source.judgments.extend(judgments_in(scope))
    qrels.watch.conclude(qrels.file)
    return source


def _text_reader(rows: MappedRows) -> Callable[[Scope], TextRow]:
    mapping: Any = rows.mapping
    identifier, text = rows.text(mapping.id, _id, "id"), rows.text(mapping.text, written, "text")
    return lambda scope: text_row((identifier(scope), text(scope), rows.file, rows.row))


def _judgment_reader(rows: MappedRows) -> Callable[[Scope], Iterator[Judgment]]:
    mapping: Any = rows.mapping
    query, documents = rows.value(mapping.query, _id, "query"), rows.value(mapping.document, each_of(_id), "document")
    grades = rows.grades(mapping.grade)

    def judgments_in(scope: Scope) -> Iterator[Judgment]:
        query_id, ids = query(scope), documents(scope)
        rows.watch.add(scope, rows.file, rows.row, query_id, ids)
        for document, grade in zip(ids, grades(scope, len(ids)), strict=True):
            yield Judgment(query_id, document, grade, rows.file, rows.row)

    return judgments_in


def each_of(convert: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    return lambda value: [convert(item) for item in (value if isinstance(value, list) else [value])]


def _id(value: object) -> str:
    if (type(value) is str and value) or type(value) is int:
        return str(value)
    raise ValueError("the id is empty" if value in (None, "") else f"{value!r:.40} is neither text nor an integer")
