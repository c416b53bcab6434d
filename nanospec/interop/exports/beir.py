"""Exports a folder for each task that BEIR's GenericDataLoader reads, with each subset as a `results` file."""

from __future__ import annotations

import json
from collections.abc import Iterator

from nanospec.core.files import write_atomically
from nanospec.interop.exports.base import Exported, ExportFormat, Output
from nanospec.interop.exports.id_map import write_id_map
from nanospec.tables.formats import jsonl
from nanospec.tables.trec_ids import escape_id
from nanospec.tables.writer import write_judgments, write_texts


def write(tasks: Iterator[Exported], output: Output) -> None:
    for exported in tasks:
        exported.require_whole_grades("BEIR")
        _write_task(exported, output)
        if exported.is_graded:
            output.notes.append(
                f"{exported.task.id}: some grades are above 1. BEIR's nDCG weighs them; the spec's does not"
            )


def _write_task(exported: Exported, output: Output) -> None:
    name, data = exported.task.name, exported.data
    # BEIR's loader turns a carriage return in the qrels into a line feed.
    spell = escape_id if any("\r" in row.query_id + row.document_id for row in data.judgment_rows) else str
    documents = [(spell(document), "", text) for document, text in data.corpus.items()]
    jsonl.write(output.path(name, "corpus.jsonl"), {"_id": "text", "title": "text", "text": "text"}, documents)
    write_texts(output.path(name, "queries.jsonl"), {spell(query): text for query, text in data.queries.items()})
    qrels = {
        spell(query): {spell(document): grade for document, grade in grades.items()}
        for query, grades in data.judgments.items()
    }
    write_judgments(output.path(name, "qrels", "test.tsv"), qrels)
    for subset in exported.task.subsets:
        output.supersede(f"{name}/results/{subset}.json")
    for subset, lists in exported.scored_lists().items():
        results = {
            spell(query): {spell(document): float(len(ranked) - index) for index, document in enumerate(ranked)}
            for query, ranked in lists.items()
        }
        write_atomically(output.path(name, "results", f"{subset}.json"), json.dumps(results) + "\n")
    write_id_map(exported, output, spell)
    output.note_version(exported.task)


FORMAT = ExportFormat("beir", write)
