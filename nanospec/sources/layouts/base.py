"""What a source layout is asked, and what it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import PARTIAL_SUFFIX, in_name_order
from nanospec.core.findings import Finding
from nanospec.core.wording import choose_from
from nanospec.sources.base import Source as Source
from nanospec.tables.compression import unpacked_name
from nanospec.tables.hints import Hints
from nanospec.tables.reader import read_judgments, read_queries, read_texts

Row = TypeVar("Row")

# Training labels are never taken for a benchmark unasked.
EVALUATION_SPLITS = ("test", "dev", "validation")


@dataclass(frozen=True)
class Wanted:
    """`task` is the name that the new task will have."""

    path: Path
    task: str
    split: str | None = None
    hints: Hints = field(default_factory=lambda: Hints(raw=True))


class UnknownShapeError(InputError):
    """A table is in no standard format. `files` are those of all three."""

    def __init__(self, findings: Iterable[Finding], files: dict[str, tuple[Path, ...]]) -> None:
        super().__init__(findings)
        self.files = files


@dataclass(frozen=True)
class SourceLayout:
    """`read` gives None for a path of another layout. `looks_like` describes this one, for that error."""

    name: str
    looks_like: str
    read: Callable[[Wanted], Source | None]


def from_tables(
    wanted: Wanted, corpus: Sequence[Path], queries: Sequence[Path], qrels: Sequence[Path], split: str | None
) -> Source:
    files = {"corpus": tuple(corpus), "queries": tuple(queries), "qrels": tuple(qrels)}

    def rows(table: str, reader: Callable[[Path, Hints], Iterator[Row]]) -> Iterator[Row]:
        try:
            for file in files[table]:
                yield from reader(file, wanted.hints)
        except InputError as error:
            if error.findings[0].rule in ("missing-column", "ambiguous-file"):
                raise UnknownShapeError(error.findings, files) from error
            raise

    queries_read, judgments = list(rows("queries", read_queries)), list(rows("qrels", read_judgments))
    return Source(files, queries_read, judgments, lambda: rows("corpus", read_texts), split)


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name, without hidden and unfinished files."""
    try:
        paths = in_name_order(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise NanospecError(f"cannot list {folder}: {error.strerror}; check its permissions") from error
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(PARTIAL_SUFFIX)]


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
