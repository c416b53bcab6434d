"""Makes one row of a source's repeated rows, and one query of those with the same text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nanospec.sources.base import Source
from nanospec.tables.rows import TextRow


def distinct(rows: Iterable[TextRow]) -> list[TextRow]:
    """Removes repeated rows, which have the same id and the same text."""
    first: dict[tuple[str, str], TextRow] = {}
    return [row for row in rows if first.setdefault((row.id, row.text.strip()), row) is row]


def with_distinct_queries(source: Source) -> Source:
    return replace(source, queries=distinct(source.queries))


def with_merged_queries(source: Source) -> Source:
    """The first query of a text takes the labels of the others. Where they disagree, the higher grade stays."""
    first: dict[str, str] = {}
    keeper = {row.id: first.setdefault(row.text.strip(), row.id) for row in source.queries if row.text.strip()}
    judgments = [row for row in source.judgments if keeper.get(row.query_id, row.query_id) == row.query_id]
    places = {(row.query_id, row.document_id): index for index, row in enumerate(judgments)}
    for row in (row for row in source.judgments if keeper.get(row.query_id, row.query_id) != row.query_id):
        moved = row._replace(query_id=keeper[row.query_id])
        index = places.setdefault((moved.query_id, moved.document_id), len(judgments))
        judgments[index : index + 1] = [max([*judgments[index : index + 1], moved], key=lambda each: each.grade)]
    queries = [row for row in source.queries if keeper.get(row.id, row.id) == row.id]
    return replace(source, queries=queries, judgments=judgments)
