"""Gives back the ids that `export` had to respell. Without its map, an id such as `a%20b` is taken as written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nanospec.sources.base import Source
from nanospec.tables.cells import as_id
from nanospec.tables.reader import read_records
from nanospec.tables.rows import TextRow
from nanospec.tables.trec_ids import ID_MAP


def _read_id_map(folder: Path) -> dict[str, str]:
    """Original ids, by their exported spelling."""
    path = folder / ID_MAP
    return {
        as_id(record.get("exported"), "exported", path, row): as_id(record.get("original"), "original", path, row)
        for row, record in (read_records(path) if path.is_file() else ())
    }


def with_original_ids(source: Source, folder: Path) -> Source:
    originals = _read_id_map(folder)
    if not originals:
        return source

    def original(identifier: str) -> str:
        return originals.get(identifier, identifier)

    def documents() -> Iterator[TextRow]:
        return (row._replace(id=original(row.id)) for row in source.documents())

    return replace(
        source,
        queries=[row._replace(id=original(row.id)) for row in source.queries],
        judgments=[
            row._replace(query_id=original(row.query_id), document_id=original(row.document_id))
            for row in source.judgments
        ],
        documents=documents,
    )
