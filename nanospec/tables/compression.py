"""Compressed files: told by their first bytes, and each read and written by its library."""

from __future__ import annotations

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

CORRUPT = (OSError, zlib.error, lzma.LZMAError)


class Compression(NamedTuple):
    """`open` takes a binary file, and `rb` or `wb`."""

    name: str
    suffix: str
    magic: bytes
    open: Callable[[Any, str], Any]


def _zstd(file: Any, mode: str) -> Any:
    import pyarrow as pa

    if mode == "rb":
        return pa.CompressedInputStream(file, "zstd")
    return pa.CompressedOutputStream(file, "zstd")


COMPRESSIONS = (
    Compression("gzip", ".gz", rb"\x1f\x8b", lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0)),
    Compression("bzip2", ".bz2", rb"BZh\d(1AY&SY|\x17rE8P)", bz2.open),
    Compression("xz", ".xz", rb"\xfd7zXZ", lzma.open),
    Compression("zstd", ".zst", rb"\x28\xb5\x2f\xfd", _zstd),
)
PACKED = f"(?i:{'|'.join(re.escape(each.suffix) for each in COMPRESSIONS)})"


def compression_of(head: bytes) -> Compression | None:
    return next((each for each in COMPRESSIONS if re.match(each.magic, head)), None)


def unpacked_name(path: Path) -> Path:
    """test.tsv for test.tsv.gz."""
    return Path(re.sub(f"{PACKED}$", "", path.name))


def extension_of(path: Path) -> str:
    return unpacked_name(path).suffix.lower()
