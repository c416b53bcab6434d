"""Exports a folder for each task with TREC topics, qrels and runs, and a collection that Pyserini can index."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nanospec.core.files import write_atomically
from nanospec.core.wording import counted, some_of
from nanospec.interop.exports.base import Exported, ExportFormat, Output
from nanospec.interop.exports.id_map import write_id_map
from nanospec.interop.exports.stock_pyserini import write_script
from nanospec.tables.formats import jsonl
from nanospec.tables.trec_ids import escape_id
from nanospec.tables.writer import write_texts, write_trec_qrels, write_trec_run

_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+")
_READ_AS_ANOTHER_NUMBER = re.compile(r"0[0-9]+|\+[0-9]+|-0[0-9]*")


def write(tasks: Iterator[Exported], output: Output) -> None:
    for exported in tasks:
        exported.require_whole_grades("trec_eval")
        name = exported.task.name
        documents = [(escape_id(document), text) for document, text in exported.data.corpus.items()]
        jsonl.write(output.path(name, "collection", "docs.jsonl"), {"id": "text", "contents": "text"}, documents)
        _write_topics(exported, output)
        _write_qrels(exported, output)
        for subset in exported.task.subsets:
            output.supersede(f"{name}/runs/{subset}.run")
        for subset, lists in exported.scored_lists().items():
            write_trec_run(output.path(name, "runs", f"{subset}.run"), lists, subset)
        write_script(exported, output)
        write_id_map(exported, output, escape_id)
        output.note_version(exported.task)


def _write_topics(exported: Exported, output: Output) -> None:
    task = exported.task
    topics = {escape_id(query): text for query, text in exported.data.queries.items()}
    write_texts(output.path(task.name, "topics.jsonl"), topics)
    lines = (f"{query}\t{_BREAKS.sub(' ', text)}\n" for query, text in topics.items())
    write_atomically(output.path(task.name, "topics.tsv"), "".join(lines))
    if flattened := sum(bool(_BREAKS.search(text)) for text in topics.values()):
        output.notes.append(
            f"{task.id}: topics.tsv has spaces for the tabs and line breaks of {counted(flattened, 'query')}. "
            "topics.jsonl holds the exact texts"
        )
    if numbers := [query for query in topics if _READ_AS_ANOTHER_NUMBER.fullmatch(query)]:
        output.notes.append(
            f"{task.id}: Pyserini's topic readers take these query ids for numbers, so its runs will spell them "
            f"differently from the qrels: {some_of(numbers)}"
        )


def _write_qrels(exported: Exported, output: Output) -> None:
    task, judgments = exported.task, exported.data.judgments
    write_trec_qrels(output.path(task.name, "qrels.txt"), judgments)
    output.supersede(f"{task.name}/binary/qrels.txt")
    if exported.is_graded:
        binary = {query: {key: int(grade > 0) for key, grade in own.items()} for query, own in judgments.items()}
        write_trec_qrels(output.path(task.name, "binary", "qrels.txt"), binary)
        output.notes.append(f"{task.id}: some grades are above 1. For the spec's nDCG, score with binary/qrels.txt")


FORMAT = ExportFormat("trec", write)
