"""What a source layout is asked, and what it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import PARTIAL_SUFFIX
from nanospec.core.wording import choose_from
from nanospec.tables.reader import read_judgments, read_texts
from nanospec.tables.rows import Judgment, TextRow

# Training labels are never taken for a benchmark unasked.
EVALUATION_SPLITS = ("test", "dev", "validation")


@dataclass(frozen=True)
class Wanted:
    """`task` is the name that the new task will have."""

    path: Path
    task: str
    split: str | None = None


@dataclass(frozen=True)
class Source:
    """`documents` streams the corpus anew at each call. `dropped` counts what the layout itself left out."""

    files: dict[str, tuple[Path, ...]]
    queries: list[TextRow]
    judgments: list[Judgment]
    documents: Callable[[], Iterator[TextRow]]
    split: str | None = None
    dropped: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class SourceLayout:
    """`read` gives None for a path of another layout. `looks_like` describes this one, for that error."""

    name: str
    looks_like: str
    read: Callable[[Wanted], Source | None]


def from_tables(corpus: Sequence[Path], queries: Sequence[Path], qrels: Sequence[Path], split: str | None) -> Source:
    return Source(
        {"corpus": tuple(corpus), "queries": tuple(queries), "qrels": tuple(qrels)},
        [row for file in queries for row in read_texts(file)],
        [row for file in qrels for row in read_judgments(file)],
        lambda: (row for file in corpus for row in read_texts(file)),
        split,
    )


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name, without hidden and unfinished files."""
    try:
        paths = sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise NanospecError(f"cannot list {folder}: {error.strerror}; check its permissions") from error
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(PARTIAL_SUFFIX)]


def stem_of(path: Path) -> str:
    """`test` for test.tsv and for test.tsv.gz."""
    return Path(path.name.removesuffix(".gz")).stem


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
