"""A table of pairs as a task. Ids are made from the texts, so they stay when rows are added or moved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nanospec.core import progress
from nanospec.sources.base import Source
from nanospec.sources.mapping import MappedRows, each_of
from nanospec.sources.pair_sampling import PairSample, query_id
from nanospec.spec.cut import CutOptions
from nanospec.spec.filters import written
from nanospec.spec.scopes import Scope
from nanospec.spec.source import PairsMapping
from nanospec.tables.rows import Judgment, TextRow, text_row
from nanospec.tables.stable_ids import stable_id

# Looking for an unused column of labels is slow. It covers each row that may be drawn, and a share of the rest.
_WATCHED_ROWS = 20_000
_WATCHED_LATER = 97


class _Pair(NamedTuple):
    """A row's query, with the ids of its documents. `position` counts over all of the source's files."""

    position: int
    text: str
    positives: list[str]
    negatives: list[str]
    file: Path
    row: int


class Pairs:
    """Reads a table of pairs.

    Without a `grade`, each row is a query of its own, so that the cut decides about repeated ones.
    """

    def __init__(self, rows: MappedRows, mapping: PairsMapping) -> None:
        self._rows, self._field = rows, mapping.document
        self._query = rows.text(mapping.query, written, "query")
        self._any_positives = rows.value(mapping.document, each_of(written), "document")
        self._negatives = [
            rows.value(text, each_of(written), "negatives", *[index] * isinstance(mapping.negatives, list))
            for index, text in enumerate(mapping.negative_values)
        ]
        files: dict[str, tuple[Path, ...]] = dict.fromkeys(("corpus", "queries", "qrels"), tuple(rows.obtained.files))
        self._source, self._grade = Source(files, [], [], self._documents, fields=rows.watch.texts), mapping.grade
        self._accounted = 0  # the other rows are over the limit

    def read(self, limits: CutOptions | None) -> Source:
        """Queries past the cut's limit are only counted, so that their texts and labels take no memory."""
        if self._grade:
            return self._graded()
        source, rows = self._source, self._rows
        asked: dict[str, list[list[str]]] = {}
        for pair in self._sampled(limits) if limits and limits.select == "sample" else self._first(limits):
            self._accounted += 1
            earlier = asked.setdefault(pair.text.strip(), [])
            if pair.positives not in earlier:
                earlier.append(pair.positives)
            query = query_id(pair.text, earlier.index(pair.positives))
            negatives = {each: 0.0 for each in pair.negatives if each not in pair.positives}
            grades = dict.fromkeys(pair.positives, 1.0) | negatives
            source.queries.append(TextRow(query, pair.text, pair.file, pair.row))
            source.judgments.extend(Judgment(query, *graded, pair.file, pair.row) for graded in grades.items())
        rows.watch.conclude(rows.file)
        first: dict[tuple[str, str], Judgment] = {}
        source.judgments[:] = [row for row in source.judgments if first.setdefault(row[:2], row) is row]
        repeated = len(source.queries) - len({row.id for row in source.queries})
        source.dropped["repeated_pairs"] = source.dropped.get("repeated_pairs", 0) + repeated
        return source

    def _graded(self) -> Source:
        """The rows of one text judge one query. Where they disagree, the higher grade stays."""
        source, rows, grades = self._source, self._rows, self._rows.grades(self._grade)
        queries: dict[str, TextRow] = {}
        judged: dict[tuple[str, str], Judgment] = {}
        for scope in rows.scopes(all_columns=True):
            self._accounted += 1
            text, documents = self._query(scope), self._positives(scope)
            rows.watch.add(scope, rows.file, rows.row)
            query = query_id(text, 0)
            queries.setdefault(query, TextRow(query, text, rows.file, rows.row))
            own = zip((stable_id("d", each) for each in documents), grades(scope, len(documents)), strict=True)
            for document, grade in (*own, *((each, 0.0) for each in self._negative_ids(scope))):
                if (query, document) not in judged or judged[query, document].grade < grade:
                    judged[query, document] = Judgment(query, document, grade, rows.file, rows.row)
        return replace(source, queries=[*queries.values()], judgments=[*judged.values()])

    def _first(self, limits: CutOptions | None) -> Iterator[_Pair]:
        rows, most, answered = self._rows, limits and limits.max_queries, set[str]()
        for scope in rows.scopes(all_columns=True):
            if len(answered) == most and limits and limits.repeated_queries == "drop":
                break
            text = self._query(scope)
            if len(answered) != most or text.strip() in answered:
                documents = self._positives(scope)
                pair = self._pair(scope, text, documents)
                rows.watch.add(scope, pair.file, pair.row, text, pair.positives)
                yield pair
                if text.strip() and any(map(str.strip, documents)):
                    answered.add(text.strip())

    def _sampled(self, limits: CutOptions) -> Iterable[_Pair]:
        """The file is read again only if the sample lacks earlier rows of a text that it drew."""
        rows, sample = self._rows, PairSample[_Pair](limits)
        with progress.step("Sampling the queries"):
            for scope in rows.scopes(all_columns=True):
                text, documents = self._query(scope), self._positives(scope)
                if (held := sample.offer(text.strip(), documents)) is not None:
                    held.append(self._pair(scope, text, documents))
                if held is not None or scope.row < _WATCHED_ROWS or not scope.row % _WATCHED_LATER:
                    rows.watch.add(scope, rows.file, rows.row, text, _ids(documents))
        self._source.dropped.update(repeats := sample.conclude())
        self._accounted = sum(repeats.values())
        if not sample.lacks_rows:
            return sorted(chain.from_iterable(sample.rows.values()))
        drawn = (scope for scope in rows if self._query(scope).strip() in sample.rows)
        return (self._pair(scope, self._query(scope), self._positives(scope)) for scope in drawn)

    def _pair(self, scope: Scope, text: str, documents: list[str]) -> _Pair:
        return _Pair(scope.row, text, _ids(documents), self._negative_ids(scope), self._rows.file, self._rows.row)

    def _positives(self, scope: Scope) -> list[str]:
        """With a short way for a row's own field, since this runs for every row."""
        own = scope.value.get(self._field) if type(scope.value) is dict else None
        return [own] if type(own) is str else self._any_positives(scope)

    def _negative_ids(self, scope: Scope) -> list[str]:
        return [stable_id("d", each) for value in self._negatives for each in value(scope) if each.strip()]

    def _documents(self) -> Iterator[TextRow]:
        rows, count = self._rows, 0
        for scope in rows:
            count += 1
            for text in self._positives(scope):
                yield text_row((stable_id("d", text), text, rows.file, rows.row))
            for value in self._negatives:
                yield from (
                    TextRow(stable_id("d", text), text, rows.file, rows.row) for text in value(scope) if text.strip()
                )
        self._source.dropped["queries_over_limit"] = count - self._accounted


def _ids(documents: list[str]) -> list[str]:
    return list(dict.fromkeys(stable_id("d", document) for document in documents))
