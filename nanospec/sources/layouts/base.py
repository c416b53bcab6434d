"""Listing a folder, and choosing one of its splits."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import PARTIAL_SUFFIX, in_name_order
from nanospec.core.wording import choose_from
from nanospec.tables.compression import unpacked_name

# Training labels are never taken for a benchmark unasked.
EVALUATION_SPLITS = ("test", "dev", "validation")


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
