"""A folder of TREC-style topics, qrels and documents, told apart by their names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.sources.layouts.base import EVALUATION_SPLITS, Source, SourceLayout, Wanted, entries, from_tables, stem_of
from nanospec.sources.layouts.mapped_ids import with_original_ids
from nanospec.tables.compression import unpacked_name

# The first that fits decides: docv2_dev_qrels.tsv holds qrels.
_ROLES = {
    "qrels": re.compile(r"qrel|judge?ment"),
    "topics": re.compile(r"topic|quer(y|ies)"),
    "corpus": re.compile(r"corpus|collection|doc|passage|\.sgml"),
}
_HOW_TO_NAME = {
    "qrels": "a file with `qrels` in its name",
    "topics": "a file with `topics` or `queries` in its name",
    "corpus": "files or folders with `corpus`, `collection`, `docs` or `passages` in their names",
}
_NOT_DATA = re.compile(r"readme|licen[cs]e|.*\.(md|dtd|pdf|docx?|py|sh|run)$", re.IGNORECASE)


def read(wanted: Wanted) -> Source | None:
    found: dict[str, list[Path]] = {role: [] for role in _ROLES}
    for path in entries(wanted.path):
        if role := next((role for role, words in _ROLES.items() if words.search(path.name.lower())), None):
            found[role] += _data_files(path)
    missing = [role for role, files in found.items() if not files]
    if len(missing) > 1:
        return None
    if missing:
        raise NanospecError(
            f"{wanted.path} holds no {missing[0]}; add {_HOW_TO_NAME[missing[0]]}, or map its files with a `source`"
        )
    unpacked = {file.parent / unpacked_name(file) for file in found["corpus"] if unpacked_name(file).name != file.name}
    if twice := [file for file in found["corpus"] if file in unpacked]:
        raise NanospecError(f"{twice[0]} is there both packed and unpacked; keep one")
    split = wanted.split or next((name for name in EVALUATION_SPLITS if _of_split(found["qrels"], name)), None)
    if wanted.split and not _of_split(found["qrels"], wanted.split):
        names = ", ".join(file.name for file in found["qrels"])
        raise NanospecError(f"{wanted.path} has no qrels with `{split}` in their name, only {names}; correct --split")
    topics, qrels = (_one_file(wanted.path, role, found[role], split) for role in ("topics", "qrels"))
    return with_original_ids(from_tables(wanted, found["corpus"], [topics], [qrels], split), wanted.path)


def _data_files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in entries(path):
            yield from _data_files(entry)
    elif not _NOT_DATA.match(path.name):
        yield path


def _of_split(files: list[Path], split: str) -> list[Path]:
    word = re.compile(rf"(?<![a-z0-9]){re.escape(split)}(?![a-z0-9])", re.IGNORECASE)
    return [file for file in files if word.search(file.name)]


def _one_file(folder: Path, role: str, files: list[Path], split: str | None) -> Path:
    fitting = (_of_split(files, split) if split else []) or files
    # Beside topics.tsv, topics.jsonl holds the same topics with their tabs and line breaks.
    exact = [file for file in fitting if file.suffix == ".jsonl"]
    if exact and len({stem_of(file) for file in fitting}) == 1:
        fitting = exact
    if len(fitting) > 1:
        names = ", ".join(file.name for file in fitting)
        raise NanospecError(f"{folder} holds several {role}: {names}; give --split a word that is in one name alone")
    return fitting[0]


LAYOUT = SourceLayout("trec", "a folder of files named for topics, qrels and corpus", read)
