"""The file that makes respelled ids reversible. It is written only if some id had to change."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from nanospec.data.cells import as_id
from nanospec.data.faults import shown
from nanospec.data.formats import jsonl
from nanospec.data.reader import read_records
from nanospec.exports.base import Exported, Output
from nanospec.findings import counted

ID_MAP = "id-map.jsonl"


def write_id_map(exported: Exported, output: Output, spell: Callable[[str], str]) -> None:
    task, data = exported.task, exported.data
    ids = dict.fromkeys([*data.queries, *data.corpus, *(row.document_id for row in data.judgment_rows)])
    rows = [(spelled, original) for original in ids if (spelled := spell(original)) != original]
    output.supersede(f"{task.name}/{ID_MAP}")
    if rows:
        jsonl.write(output.path(task.name, ID_MAP), {"exported": "text", "original": "text"}, rows)
        output.notes.append(
            f"{task.id}: {counted(len(rows), 'id')} had to be respelled, such as {shown(rows[0][1])} as "
            f"{shown(rows[0][0])}. {ID_MAP} maps them back, and `nanospec new` reads it"
        )


def read_id_map(folder: Path) -> dict[str, str]:
    """Original ids, by their exported spelling."""
    path = folder / ID_MAP
    return {
        as_id(record.get("exported"), "exported", path, row): as_id(record.get("original"), "original", path, row)
        for row, record in (read_records(path) if path.is_file() else ())
    }
