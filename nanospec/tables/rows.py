"""The rows that every file format is read into. `row` is the line of a text file, or the row of a Parquet file."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple


class TextRow(NamedTuple):
    """A document or a query. A title is already joined to its body by a blank line."""

    id: str
    text: str
    file: Path
    row: int


text_row: Callable[[tuple[str, str, Path, int]], TextRow] = partial(tuple.__new__, TextRow)
"""Twice as quick as the class, which tells in a corpus of millions."""


class Judgment(NamedTuple):
    """A qrels row. A grade above zero makes the document a positive."""

    query_id: str
    document_id: str
    grade: float
    file: Path
    row: int


class RankedList(NamedTuple):
    """A query's stored candidates, best first."""

    query_id: str
    document_ids: list[str]
    file: Path
    row: int


class RunRow(NamedTuple):
    """A line of a TREC run. The score may be NaN."""

    query_id: str
    document_id: str
    score: float
    file: Path
    row: int


def in_trec_order(scores: Iterable[float], ids: Iterable[str]) -> list[tuple[float, str]]:
    """By falling score, ties by falling id. trec_eval holds a score in single precision."""
    return sorted(zip(array("f", scores), ids, strict=True), reverse=True)
