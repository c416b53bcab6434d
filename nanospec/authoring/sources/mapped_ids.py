"""Gives back the ids that `export` had to respell. Without its map, an id such as `a%20b` is taken as written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nanospec.authoring.sources.base import Source
from nanospec.data.rows import TextRow
from nanospec.exports.id_map import read_id_map


def with_original_ids(source: Source, folder: Path) -> Source:
    originals = read_id_map(folder)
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
