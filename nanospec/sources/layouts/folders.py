"""Finds the files of each table in a folder."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nanospec.core.errors import NanospecError
from nanospec.core.wording import choose_from
from nanospec.sources.obtaining import walk
from nanospec.sources.records import format_name
from nanospec.spec.source_file import SourceFile
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.compression import unpacked_name
from nanospec.tables.faults import fault
from nanospec.tables.locate import SHARD, entries, find_table

# Training labels are never taken for a benchmark unasked.
EVALUATION_SPLITS = ("test", "dev", "validation")
# The first that fits decides: docv2_dev_qrels.tsv holds qrels.
_TREC_NAMES = {
    "qrels": ("qrel|judge?ment", "a file with `qrels` in its name"),
    "topics": ("topic|quer(y|ies)", "a file with `topics` or `queries` in its name"),
    "corpus": (
        r"corpus|collection|doc|passage|\.sgml",
        "files or folders with `corpus`, `collection`, `docs` or `passages` in their names",
    ),
}
_NOT_DATA = re.compile(r"readme|licen[cs]e|.*\.(md|dtd|pdf|docx?|py|sh|run)$", re.IGNORECASE)
_PART_NUMBER = re.compile(r"[-_][0-9]+(-of-[0-9]+(-[0-9a-f]{16})?)?$")


class Found(NamedTuple):
    corpus: list[Path]
    queries: list[Path]
    qrels: list[Path]
    split: str | None


def stem_of(path: Path) -> str:
    """`test` for test.tsv and for test.tsv.gz."""
    return unpacked_name(path).stem


def choose_split(folder: Path, present: Sequence[str], asked: str | None, preferred: Sequence[str]) -> str:
    """The split asked for, else the first preferred one, else the only one."""
    if asked is not None:
        if asked not in present:
            raise NanospecError(f"{folder} holds no `{asked}`; for --split, {choose_from(asked, present)}")
        return asked
    for name in preferred:
        if name in present:
            return name
    if len(present) == 1 and present[0] != "train":
        return present[0]
    raise NanospecError(f"{folder} holds {', '.join(present)}; say with --split which to take")


def _beir(folder: Path, task: str, split: str | None) -> Found | None:
    qrels = folder / "qrels"
    splits = list(dict.fromkeys(stem_of(path) for path in entries(qrels) if path.is_file()))
    corpus, queries = _named(folder, "corpus"), _named(folder, "queries")
    if not (splits and corpus and queries):
        return None
    split = choose_split(qrels, splits, split, EVALUATION_SPLITS)
    return Found(corpus, queries, _named(qrels, split), split)


def _named(folder: Path, stem: str) -> list[Path]:
    files = [path for path in entries(folder) if path.is_file() and stem_of(path) == stem]
    if len(files) > 1:
        message = f"`{stem}` is stored more than once: {', '.join(file.name for file in files)}"
        raise fault("duplicate-table", files[0], None, message, "keep one file")
    return files


def _tables(folder: Path, task: str, split: str | None) -> Found | None:
    for root in (folder, folder / "data"):  # the second for a group's folder
        if all(entries(root / table) for table in CORE_TABLES):
            break
    else:
        return None
    tasks = list(dict.fromkeys(re.sub(f"{SHARD}$", "", stem_of(path)) for path in entries(root / "qrels")))
    task = choose_split(root / "qrels", tasks, split, (task, *EVALUATION_SPLITS))
    files = {table: list(find_table(root, table, task)) for table in CORE_TABLES}
    for table in (table for table, found in files.items() if not found):
        remedy = f"add {root / table / task}.parquet, in any format"
        raise fault("incomplete-data", root / table, None, f"{task} has no {table} table", remedy)
    return Found(**files, split=task if task in EVALUATION_SPLITS else None)


def _trec(folder: Path, task: str, asked: str | None) -> Found | None:
    found: dict[str, list[Path]] = {role: [] for role in _TREC_NAMES}
    for path in entries(folder):
        if role := next(
            (role for role, (words, _) in _TREC_NAMES.items() if re.search(words, path.name.lower())), None
        ):
            found[role] += data_files(path)
    missing = [role for role, files in found.items() if not files]
    if len(missing) > 1:
        return None
    if missing:
        remedy = f"add {_TREC_NAMES[missing[0]][1]}, or map its files with a `source`"
        raise NanospecError(f"{folder} holds no {missing[0]}; {remedy}")
    unpacked = {file.parent / unpacked_name(file) for file in found["corpus"] if unpacked_name(file).name != file.name}
    if twice := [file for file in found["corpus"] if file in unpacked]:
        raise NanospecError(f"{twice[0]} is there both packed and unpacked; keep one")
    qrels = found["qrels"]
    splits = [name for name in (*EVALUATION_SPLITS, "train") if _of_split(qrels, name)]
    # A word may choose among the topics alone, unless the qrels are those of another split.
    if asked and not _of_split(qrels, asked) and (splits or not _of_split(found["topics"], asked)):
        names = ", ".join(file.name for file in qrels)
        raise NanospecError(f"{folder} has no qrels with `{asked}` in their name, only {names}; correct --split")
    split = asked or next((name for name in splits if name != "train"), None)
    topics, labels = (_one_file(folder, role, found[role], split) for role in ("topics", "qrels"))
    return Found(found["corpus"], [topics], [labels], split if split and _of_split(qrels, split) else None)


def data_files(path: Path) -> Iterator[Path]:
    return (file for file in walk(path) if not _NOT_DATA.match(file.name))


def _has_word(name: str, word: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", name, re.IGNORECASE) is not None


def _of_split(files: list[Path], split: str) -> list[Path]:
    return [file for file in files if _has_word(file.name, split)]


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


def tables_in(folder: Path) -> dict[str, list[Path]]:
    """Each table's file, or its numbered parts, by their name without the number."""
    tables: dict[str, list[Path]] = {}
    for file in (file for file in data_files(folder) if format_name(SourceFile(), file) not in ("auto", "text")):
        whole = _PART_NUMBER.sub("", stem_of(file)) + unpacked_name(file).suffix
        tables.setdefault(file.relative_to(folder).with_name(whole).as_posix(), []).append(file)
    return tables


def one_table(folder: Path, asked: str | None) -> Found | None:
    """The only table of a folder, or the only one of a split, as the files of all three."""
    tables = tables_in(folder)
    split = asked or next((word for word in EVALUATION_SPLITS if any(_has_word(each, word) for each in tables)), None)
    fitting = [files for name, files in tables.items() if not split or _has_word(name, split)]
    if len(fitting) != 1 or (not split and _has_word(min(tables), "train")):
        return None
    return Found(fitting[0], fitting[0], fitting[0], split)


# The first that recognises a folder reads it.
FOLDERS: dict[str, tuple[Callable[[Path, str, str | None], Found | None], str]] = {
    "beir": (_beir, "a BEIR folder (corpus.jsonl, queries.jsonl, qrels/test.tsv)"),
    "tables": (_tables, "a folder of corpus/<task>.parquet, queries/<task>.parquet and qrels/<task>.parquet"),
    "trec": (_trec, "a folder of files named for topics, qrels and corpus"),
}
