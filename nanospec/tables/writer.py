"""Writes tables and TREC files, atomically and with the same bytes for the same content."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import replacing
from nanospec.tables.faults import shown
from nanospec.tables.formats import FORMATS
from nanospec.tables.formats.base import ColumnTypes, Rows
from nanospec.tables.trec_ids import escape_id


def write_texts(path: Path, texts: Mapping[str, str]) -> None:
    _write_table(path, {"_id": "text", "text": "text"}, list(texts.items()))


def write_judgments(path: Path, judgments: Mapping[str, Mapping[str, float]]) -> None:
    rows = list(_judgment_rows(judgments))
    whole = all(isinstance(grade, int) for _, _, grade in rows)
    _write_table(path, {"query-id": "text", "corpus-id": "text", "score": "integer" if whole else "float"}, rows)


def write_lists(path: Path, lists: Mapping[str, Sequence[str]]) -> None:
    rows = [(query_id, list(document_ids)) for query_id, document_ids in lists.items()]
    _write_table(path, {"query-id": "text", "corpus-ids": "list"}, rows)


def write_trec_run(
    path: Path, lists: Mapping[str, Sequence[str]], tag: str, scores: Mapping[str, Mapping[str, float]] | None = None
) -> None:
    """Without `scores`, they are whole numbers that fall strictly, so every tool reads the same order."""

    def lines() -> Iterator[str]:
        run_name = escape_id(tag)
        for query_id, document_ids in lists.items():
            query = escape_id(query_id)
            for rank, document_id in enumerate(document_ids, 1):
                score = scores[query_id][document_id] if scores else len(document_ids) + 1 - rank
                yield f"{query} Q0 {escape_id(document_id)} {rank} {score} {run_name}\n"

    _write_lines(path, lines())


def write_trec_qrels(path: Path, judgments: Mapping[str, Mapping[str, float]]) -> None:
    rows = _judgment_rows(judgments)
    _write_lines(path, (f"{escape_id(query)} 0 {escape_id(document)} {grade}\n" for query, document, grade in rows))


def _judgment_rows(judgments: Mapping[str, Mapping[str, float]]) -> Iterator[tuple[str, str, float]]:
    for query_id, grades in judgments.items():
        for document_id, grade in grades.items():
            yield query_id, document_id, int(grade) if float(grade).is_integer() else float(grade)


def _write_table(path: Path, columns: ColumnTypes, rows: Rows) -> None:
    writers = {extension: known.write for known in FORMATS if known.write for extension in known.extensions[:1]}
    write = writers.get(path.suffix.lower())
    if write is None:
        raise NanospecError(f"cannot write {path}: the format is unknown. End the name in one of {', '.join(writers)}")
    with _replacing_text(path) as partial:
        write(partial, columns, rows)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with _replacing_text(path) as partial, partial.open("w", encoding="utf-8", newline="") as output:
        # At the very start of a line, an id's U+FEFF would pass for a byte-order mark.
        output.writelines(" " + line if line[0] == "\ufeff" else line for line in lines)
        if not output.tell():  # a file of no bytes reads as a failed export
            output.write("\n")


@contextlib.contextmanager
def _replacing_text(path: Path) -> Iterator[Path]:
    try:
        with replacing(path) as partial:
            yield partial
    except UnicodeEncodeError as error:
        raise NanospecError(
            f"cannot write {path}: {shown(error.object)} holds half of a surrogate pair; remove it from the text"
        ) from error
