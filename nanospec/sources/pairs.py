"""A table of pairs as a task. Ids are made from the texts, so they stay when rows are added or moved."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from nanospec.sources.layouts.base import Source
from nanospec.sources.mapping import GradeWatch, MappedRows, each_of
from nanospec.spec.filters import written
from nanospec.spec.source import CutOptions, PairsMapping
from nanospec.tables.rows import Judgment, TextRow, text_row
from nanospec.tables.stable_ids import stable_id


class Pairs:
    """Each row is a query of its own, so that the cut decides about repeated ones."""

    def __init__(self, rows: MappedRows, mapping: PairsMapping) -> None:
        self._rows, self._field = rows, mapping.document
        self._query = rows.value(mapping.query, written, "query")
        self._positives = rows.value(mapping.document, each_of(written), "document")
        self._negatives = [
            rows.value(text, each_of(written), "negatives", *[index] * isinstance(mapping.negatives, list))
            for index, text in enumerate(mapping.negative_values)
        ]
        files: dict[str, tuple[Path, ...]] = dict.fromkeys(("corpus", "queries", "qrels"), tuple(rows.obtained.files))
        self._source, self._taken = Source(files, [], [], self._documents), 0

    def read(self, limits: CutOptions | None) -> Source:
        """Queries past the limit of an unsampled cut are only counted, so that they take no memory."""
        source, rows, watch = self._source, self._rows, GradeWatch(self._rows, True)
        most = limits.max_queries if limits and limits.seed is None else None
        asked: dict[str, list[list[str]]] = {}
        answered: set[str] = set()
        for scope in rows:
            if len(answered) == most and limits and limits.repeated_queries == "drop":
                break
            text = self._query(scope)
            if len(answered) == most and text.strip() not in answered:
                continue
            self._taken += 1
            rows.note_unread(scope)
            documents = self._positives(scope)
            positives = list(dict.fromkeys(stable_id("d", document) for document in documents))
            watch.add(scope, text, positives)
            earlier = asked.setdefault(text.strip(), [])
            if positives not in earlier:
                earlier.append(positives)
            number = earlier.index(positives)
            query = stable_id("q", text) + f"-{number + 1}" * bool(number)
            negatives = [stable_id("d", each) for value in self._negatives for each in value(scope) if each.strip()]
            grades = dict.fromkeys(positives, 1.0) | {each: 0.0 for each in negatives if each not in positives}
            source.queries.append(TextRow(query, text, rows.file, rows.row))
            source.judgments.extend(Judgment(query, *graded, rows.file, rows.row) for graded in grades.items())
            if text.strip() and any(map(str.strip, documents)):
                answered.add(text.strip())
        watch.conclude("a `where` that keeps the relevant rows")
        first: dict[tuple[str, str], Judgment] = {}
        source.judgments[:] = [row for row in source.judgments if first.setdefault(row[:2], row) is row]
        source.dropped["repeated_pairs"] = len(source.queries) - len({row.id for row in source.queries})
        return source

    def _documents(self) -> Iterator[TextRow]:
        rows, count = self._rows, 0
        for scope in rows:
            count += 1
            own = scope.value.get(self._field) if type(scope.value) is dict else None
            for text in (own,) if type(own) is str else self._positives(scope):
                yield text_row((stable_id("d", text), text, rows.file, rows.row))
            for value in self._negatives:
                yield from (
                    TextRow(stable_id("d", text), text, rows.file, rows.row) for text in value(scope) if text.strip()
                )
        self._source.dropped["queries_over_limit"] = count - self._taken
