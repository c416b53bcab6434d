"""A table of pairs as a task. Ids are made from the texts, so they stay when rows are added or moved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nsmallest
from pathlib import Path

from nanospec.core import progress
from nanospec.sources.base import Source
from nanospec.sources.corpus_scan import lot
from nanospec.sources.mapping import MappedRows, each_of
from nanospec.spec.cut import CutOptions
from nanospec.spec.filters import written
from nanospec.spec.scopes import Scope
from nanospec.spec.source import PairsMapping
from nanospec.tables.rows import Judgment, TextRow, text_row
from nanospec.tables.stable_ids import stable_id


class Pairs:
    """Without a `grade`, each row is a query of its own, so that the cut decides about repeated ones."""

    def __init__(self, rows: MappedRows, mapping: PairsMapping) -> None:
        self._rows, self._field = rows, mapping.document
        self._query = rows.value(mapping.query, written, "query")
        self._positives = rows.value(mapping.document, each_of(written), "document")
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
        most = limits.max_queries if limits and limits.select == "first" else None
        sample = self._sample(limits) if limits and limits.select == "sample" else None
        asked: dict[str, list[list[str]]] = {}
        answered: set[str] = set()
        for scope in rows.scopes(all_columns=sample is None):
            if len(answered) == most and limits and limits.repeated_queries == "drop":
                break
            text = self._query(scope)
            if len(answered) == most and text.strip() not in answered:
                continue
            if sample is not None and text.strip() not in sample:
                continue
            self._accounted += 1
            documents = self._positives(scope)
            positives = _ids(documents)
            if sample is None:
                rows.watch.add(scope, rows.file, rows.row, text, positives)
            earlier = asked.setdefault(text.strip(), [])
            if positives not in earlier:
                earlier.append(positives)
            query = _query_id(text, earlier.index(positives))
            negatives = self._negative_ids(scope)
            grades = dict.fromkeys(positives, 1.0) | {each: 0.0 for each in negatives if each not in positives}
            source.queries.append(TextRow(query, text, rows.file, rows.row))
            source.judgments.extend(Judgment(query, *graded, rows.file, rows.row) for graded in grades.items())
            if text.strip() and any(map(str.strip, documents)):
                answered.add(text.strip())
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
            query = _query_id(text, 0)
            queries.setdefault(query, TextRow(query, text, rows.file, rows.row))
            own = zip((stable_id("d", each) for each in documents), grades(scope, len(documents)), strict=True)
            for document, grade in (*own, *((each, 0.0) for each in self._negative_ids(scope))):
                if (query, document) not in judged or judged[query, document].grade < grade:
                    judged[query, document] = Judgment(query, document, grade, rows.file, rows.row)
        return replace(source, queries=[*queries.values()], judgments=[*judged.values()])

    def _sample(self, limits: CutOptions) -> set[str]:
        """The texts that the cut will draw, and those with a row that it will report. Counts the others' repeats."""
        merges, most = limits.repeated_queries == "merge", limits.max_queries
        asked: dict[int, tuple[int, ...]] = {}  # the hashes of a text, and of each list of positives that it has
        lots: dict[str, int] = {}
        texts: set[str] = set()
        repeats: Counter[int] = Counter()
        with progress.step("Sampling the queries") as advance:
            for scope in self._rows.scopes(all_columns=True):
                advance(1)
                written_text, documents = self._query(scope), self._positives(scope)
                text, positives = written_text.strip(), _ids(documents)
                self._rows.watch.add(scope, self._rows.file, self._rows.row, written_text, positives)
                earlier, answer = asked.get(hash(text), ()), hash(tuple(positives))
                if answer in earlier:
                    repeats[hash(text)] += 1
                    continue
                asked[hash(text)] = (*earlier, answer)
                if not (text and any(map(str.strip, documents))):
                    texts.add(text)
                    continue
                own = lot(limits.seed, _query_id(text, 0 if merges else len(earlier)))
                lots[text] = min(own, lots.get(text, own))
                if len(lots) > 2 * most:
                    lots = {each: lots[each] for each in nsmallest(most, lots, key=lots.__getitem__)}
        texts.update(nsmallest(most, lots, key=lots.__getitem__))
        for key in map(hash, texts):
            del asked[key], repeats[key]
        merged = sum(map(len, asked.values())) - len(asked) if merges else 0
        self._source.dropped.update(repeated_pairs=repeats.total(), queries_merged=merged)
        self._accounted = repeats.total() + merged
        return texts

    def _negative_ids(self, scope: Scope) -> list[str]:
        return [stable_id("d", each) for value in self._negatives for each in value(scope) if each.strip()]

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
        self._source.dropped["queries_over_limit"] = count - self._accounted


def _ids(documents: list[str]) -> list[str]:
    return list(dict.fromkeys(stable_id("d", document) for document in documents))


def _query_id(text: str, number: int) -> str:
    """`number` counts the other lists of positives that the text had before."""
    return stable_id("q", text) + f"-{number + 1}" * bool(number)
