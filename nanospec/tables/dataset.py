"""A task's tables in memory: every row as read, and the views that scorers and engines take.

The readers are imported on first use, since `validate` often has no data to read.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding, Location
from nanospec.spec.base import digest_of
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.hashes import hash_judgments, hash_lists, hash_texts
from nanospec.tables.hints import Hints, PassedOver
from nanospec.tables.rows import Judgment, RankedList, TextRow
from nanospec.tables.token_record import RecordedTokens, recorded_tokens

Row = TypeVar("Row")


@dataclass(eq=False)
class TaskData:
    """Where an id or a judgment is repeated, the views keep its first row; the rules report the repeat."""

    root: Path
    files: dict[str, tuple[Path, ...]]
    document_rows: list[TextRow]
    query_rows: list[TextRow]
    judgment_rows: list[Judgment]
    passed_over: list[PassedOver] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    recorded_tokens: RecordedTokens | None = None

    @cached_property
    def corpus(self) -> dict[str, str]:
        return _first_texts(self.document_rows)

    @cached_property
    def queries(self) -> dict[str, str]:
        return _first_texts(self.query_rows)

    @cached_property
    def judgments(self) -> dict[str, dict[str, float]]:
        grades: dict[str, dict[str, float]] = {}
        for row in self.judgment_rows:
            grades.setdefault(row.query_id, {}).setdefault(row.document_id, row.grade)
        return grades

    @cached_property
    def positives(self) -> dict[str, set[str]]:
        """What the scorer receives: the positives of each query in the queries table that has any."""
        relevant = {
            query: {document for document, grade in self.judgments.get(query, {}).items() if grade > 0}
            for query in self.queries
        }
        return {query: documents for query, documents in relevant.items() if documents}

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {
            "corpus": hash_texts(self.corpus),
            "queries": hash_texts(self.queries),
            "qrels": hash_judgments(self.judgments),
        }

    @cached_property
    def order(self) -> str:
        """The hash of the corpus' order, which decides ties."""
        return digest_of([*self.corpus])

    def whole_grades(self, graded: bool) -> dict[str, dict[str, int]]:
        """The qrels of the queries that have a positive. Unless `graded`, every grade becomes 0 or 1."""
        return {
            query: {document: int(grade if graded else grade > 0) for document, grade in self.judgments[query].items()}
            for query in self.positives
        }

    def name_of(self, table: str) -> str:
        return _short_name(self.files[table])


@dataclass(eq=False)
class StoredLists:
    files: tuple[Path, ...]
    rows: list[RankedList]

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        lists: dict[str, list[str]] = {}
        for row in self.rows:
            lists.setdefault(row.query_id, row.document_ids)
        return lists

    @cached_property
    def hash(self) -> str:
        return hash_lists(self.lists)

    @property
    def name(self) -> str:
        return _short_name(self.files)


def _first_texts(rows: Iterable[TextRow]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for row in rows:
        texts.setdefault(row.id, row.text)
    return texts


def _short_name(files: Sequence[Path]) -> str:
    """`qrels/miracl_th.parquet`"""
    return f"{files[0].parent.name}/{files[0].name}" + (" with its other shards" if len(files) > 1 else "")


def load_task_data(root: Path, task: str) -> TaskData:
    """Raises UnavailableError if the task has no table, and InputError, with every fault, if some cannot be read."""
    from nanospec.tables.locate import find_table
    from nanospec.tables.reader import read_judgments, read_queries, read_texts

    findings: list[Finding] = []
    files: dict[str, tuple[Path, ...]] = {}

    doubts: list[Finding] = []
    hints = Hints(doubts=doubts)

    def read(table: str, reader: Callable[[Path, Hints], Iterable[Row]]) -> list[Row]:
        try:
            files[table] = find_table(root, table, task)
            return [row for file in files[table] for row in reader(file, hints)]
        except InputError as error:
            findings.extend(error.findings)
            return []

    rows = read("corpus", read_texts), read("queries", read_queries), read("qrels", read_judgments)
    absent = [table for table in CORE_TABLES if files.get(table) == ()]
    if len(absent) == len(CORE_TABLES):
        raise UnavailableError(f"no data at hand: {root} has no tables for the task; add its corpus, queries and qrels")
    if absent:
        message = f"{task} has some of its tables, but no {' and no '.join(absent)}"
        remedy = "add " + " and ".join(f"{root / table / task}.parquet" for table in absent) + ", in any format"
        findings.append(Finding("incomplete-data", message, Location(root), remedy))
    if findings:
        raise InputError([*doubts, *findings])
    return TaskData(root, files, *rows, list(hints.passed_over.values()), doubts, recorded_tokens(root, task))


def table_hash(table: str, files: Sequence[Path]) -> str | None:
    """Of the corpus, the queries or the qrels by themselves. None if they cannot be read."""
    from nanospec.tables.reader import read_judgments, read_queries, read_texts

    readers: dict[str, Any] = {"corpus": read_texts, "queries": read_queries, "qrels": read_judgments}
    try:
        rows = [
            [row for file in files for row in read(file)] if name == table else [] for name, read in readers.items()
        ]
    except InputError:
        return None
    return TaskData(files[0].parent, {}, rows[0], rows[1], rows[2]).hashes[table]


def load_stored_lists(root: Path, table: str, task: str) -> StoredLists:
    from nanospec.tables.locate import find_table
    from nanospec.tables.reader import read_lists

    files = find_table(root, table, task)
    if not files:
        raise UnavailableError(f"{root} has no stored lists for it; `nanospec sync` makes them")
    read = (row for file in files for row in read_lists(file))
    # Each id is kept once, however many lists hold it.
    rows = [row._replace(document_ids=list(map(sys.intern, row.document_ids))) for row in read]
    return StoredLists(files, rows)
