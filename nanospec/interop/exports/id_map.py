"""Writes the file that maps respelled ids back to the original ones, if any id had to change."""

from __future__ import annotations

from collections.abc import Callable

from nanospec.core.wording import counted
from nanospec.interop.exports.base import Exported, Output
from nanospec.tables.faults import shown
from nanospec.tables.formats import jsonl
from nanospec.tables.trec_ids import ID_MAP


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
