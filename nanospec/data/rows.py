"""The rows that every file format is read into. `row` is the line of a text file, or the row of a Parquet file."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class TextRow(NamedTuple):
    """A document or a query. A title is already joined to its body by a blank line."""

    id: str
    text: str
    file: Path
    row: int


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
