"""A BEIR folder: corpus.jsonl, queries.jsonl and qrels/<split>.tsv."""

from __future__ import annotations

from pathlib import Path

from nanospec.sources.layouts.base import (
    EVALUATION_SPLITS,
    Source,
    SourceLayout,
    Wanted,
    choose_split,
    entries,
    from_tables,
    stem_of,
)
from nanospec.sources.layouts.mapped_ids import with_original_ids
from nanospec.tables.faults import fault


def read(wanted: Wanted) -> Source | None:
    qrels = wanted.path / "qrels"
    splits = list(dict.fromkeys(stem_of(path) for path in entries(qrels) if path.is_file()))
    corpus, queries = _named(wanted.path, "corpus"), _named(wanted.path, "queries")
    if not (splits and corpus and queries):
        return None
    split = choose_split(qrels, splits, wanted.split, EVALUATION_SPLITS)
    return with_original_ids(from_tables(wanted, corpus, queries, _named(qrels, split), split), wanted.path)


def _named(folder: Path, stem: str) -> list[Path]:
    files = [path for path in entries(folder) if path.is_file() and stem_of(path) == stem]
    if len(files) > 1:
        message = f"`{stem}` is stored more than once: {', '.join(file.name for file in files)}"
        raise fault("duplicate-table", files[0], None, message, "keep one file")
    return files


LAYOUT = SourceLayout("beir", "a BEIR folder (corpus.jsonl, queries.jsonl, qrels/test.tsv)", read)
