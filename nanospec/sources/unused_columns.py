"""Notes the columns that a mapping leaves out, though they may change the task."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from nanospec.core.printed import opens_texts, unprinted
from nanospec.core.wording import plain_name, quoted, some_of
from nanospec.spec.expressions import as_expression, condition_of, value_of
from nanospec.spec.scopes import Scope
from nanospec.spec.source import RowChoice, SourceSpec
from nanospec.tables.column_shapes import SpareColumn
from nanospec.tables.columns import BOOKKEEPING_NAMES, GRADE
from nanospec.tables.faults import shown
from nanospec.tables.hints import Hints, changes_a_task

_FIRST_ROWS = 20
_TEXT_KEYS = "query", "document", "negatives"
_LABEL = re.compile(
    r"(.*[\W_])?(labels?|scores?|grades?|relevan(ce|t)|similarity|selected|supporting|impossible|(un)?answerable"
    r"|has.answer|correct|duplicate|rank)",
    re.IGNORECASE,
)
_NOT_RELEVANT = re.compile(r"-[\d.]+|0(\.0*)?|false", re.IGNORECASE)
_DESCRIPTION = re.compile(r"(.*[\W_])?([qdp]?ids?|docid|title|url|lang(uage)?)", re.IGNORECASE)


class ColumnWatch:
    """Watches the rows of `pairs`, `queries` or `qrels` for unused columns that may change the task. It looks for
    labels only if no `grade` is given."""

    def __init__(self, table: str, spec: SourceSpec, hints: Hints) -> None:
        mapping = spec.mappings[table]
        self._table, self._hints, self._values = table, hints, mapping.model_dump(exclude_none=True)
        self._used = {name for each in spec.mappings.values() if each.file == mapping.file for name in _names(each)}
        self._as_written = {plain_name(value): key for key, value in _values(mapping) if key in _TEXT_KEYS}
        # Where the source has negatives, or lists of positives, it has told what is relevant: only a name is a sign.
        self._by_values = not (spec.layout or "negatives" in self._values)
        queries = spec.queries if table == "qrels" else None  # their own watch has seen such rows
        self._are_the_queries = queries and (
            spec.layout == "squad" or (queries.file, queries.rows) == (mapping.file, mapping.rows)
        )
        self._columns: dict[str, SpareColumn] = defaultdict(SpareColumn)
        self._named: dict[str, bool] = {}  # whether a row has several of its values
        self._seen = 0
        self.texts: dict[str, str] = {}  # of each field, the first

    def add(self, scope: Scope, file: Path, row: int, query: object = None, documents: object = None) -> None:
        if not isinstance(fields := scope.value, dict):
            return
        if not self._are_the_queries:
            self._hints.note_unread(fields, self._used, file, row)
        if isinstance(query, str) and not query.strip():  # the cut drops the row, and says why
            return
        self._seen += 1
        for name, cell in fields.items() if self._seen <= _FIRST_ROWS else ():
            if cell and isinstance(cell, str):
                self.texts.setdefault(name, cell)
        for name, cell in fields.items() if self._table != "queries" else ():
            if plain_name(name) in self._as_written and opens_texts(cell):
                self._note_printed(name, unprinted(cell), file, row)
            for label, value in self._labels(name, cell, documents) if "grade" not in self._values else ():
                self._columns[label].add(value, query, documents)

    def _note_printed(self, name: str, value: object, file: Path, row: int) -> None:
        """One text may well be a JSON object, so only the first row tells of a column of objects."""
        if isinstance(value, dict) and self._seen == 1:
            what, remedy = "object", f"name the field in it that holds the text, as in `{name}.{next(iter(value), '')}`"
        elif isinstance(value, list):
            is_query = self._as_written[plain_name(name)] == "query"
            template = f"{as_expression(name)} | texts" + " | first" * is_query
            what, remedy = "list", f"write `{{{{ {template} }}}}` to read it as a list"
        else:
            return
        self._hints.pass_over(
            file, row, f"the {what} that is written into {quoted(name)}", remedy, what == "list", name
        )

    def _labels(self, name: str, cell: object, documents: object) -> Iterator[tuple[str, object]]:
        """What a cell holds that may be a label."""
        is_used, has_negatives = plain_name(name) in self._used, "negatives" in self._values
        if is_used and has_negatives:
            return
        items = value if isinstance(value := unprinted(cell), list) else [value]
        if is_used:
            self._by_values &= not isinstance(value, list)
            for inner, own in (each for item in items if isinstance(item, dict) for each in item.items()):
                if _is_label(inner) and plain_name(inner) not in self._used:
                    yield from self._by_name(f"{name}.{inner}", own if isinstance(own, list) else [own])
        elif _is_label(name) or (isinstance(value, list) and _runs_beside(value, documents)):
            yield from self._by_name(name, items)
        elif self._by_values and plain_name(name) in ("answer", "answers", "answertext", "answerstext"):
            is_given = any(value.values()) if isinstance(value, dict) else value not in (None, "", [])
            yield name, "an answer" * is_given
        elif self._by_values and not (isinstance(value, list | dict) or _is_description(name)):
            yield name, value

    def _by_name(self, name: str, values: list[object]) -> Iterator[tuple[str, object]]:
        self._named[name] = self._named.get(name, False) or len(values) > 1
        return ((name, value) for value in values)

    def conclude(self, file: Path) -> None:
        for name, column in self._columns.items():
            grades = column.grades(self._seen, named=name in self._named)
            if GRADE.candidates([name]) and all(map(_NOT_RELEVANT.fullmatch, column.firsts)):  # as in a blind test set
                grades = [*column.firsts]
            # Pairs often have a column of categories, so only two values, or three within a query, are a sign.
            is_sign = len(grades) == 2 or (len(grades) == 3 and column.varies) or self._table == "qrels"
            if grades and (name in self._named or (self._by_values and is_sign)):
                what = f"the column {quoted(name)}, which may be a label ({some_of([*map(shown, grades)])}),"
                remedy = (
                    f"every row would count as relevant. If it is a label, keep the relevant rows of `{self._table}`: "
                    f'`where: {as_expression(name)} | string in ["THE RELEVANT VALUES"]`. '
                    f"Or, if every number above 0 means relevant, keep the others as hard negatives: `grade: {name}`"
                )
                if self._named.get(name):
                    remedy = (
                        f"every document would count as relevant. If a number above 0 means relevant, write "
                        f"`grade: {name}`. If the documents are a list of objects, first step into it with `rows`"
                    )
                self._hints.pass_over(file, 1, what, remedy, self._seen, name)


def _values(mapping: RowChoice) -> Iterator[tuple[str, str]]:
    for key, given in mapping.model_dump(exclude={"file", "rows"}, exclude_none=True).items():
        yield from ((key, text) for text in (given if isinstance(given, list) else [given]))


def _names(mapping: RowChoice) -> Iterator[str]:
    for key, text in _values(mapping):
        expression = condition_of(text) if key == "where" else value_of(text)
        yield from map(plain_name, expression.names | expression.inner_names)


def _runs_beside(items: list[object], documents: object) -> bool:
    return isinstance(documents, list) and len(items) == len(documents) and all(item in (0, 1) for item in items)


@lru_cache(1000)
def _is_label(name: str) -> bool:
    return bool(GRADE.candidates([name]) or _LABEL.fullmatch(name))


@lru_cache(1000)
def _is_description(name: str) -> bool:
    return bool(plain_name(name) in BOOKKEEPING_NAMES or _DESCRIPTION.fullmatch(name) or changes_a_task(name))
