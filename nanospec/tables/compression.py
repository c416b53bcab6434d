"""Compressed files: told by their first bytes, and each read and written by its library."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

CORRUPT = (OSError, zlib.error, lzma.LZMAError)
GUARDED_BYTES = 1 << 26
MAX_PACKING_RATIO = 300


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


class BombError(Exception):
    pass


class RatioGuard(io.RawIOBase):
    """Unpacks far ahead of its reader, so that a bomb is refused before any time goes into its rows."""

    def __init__(self, packed: io.BufferedReader, unpacked: Any) -> None:
        self._packed, self._unpacked = packed, io.BufferedReader(unpacked)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        start, size = self._packed.tell(), self._unpacked.readinto(buffer)
        if size >= GUARDED_BYTES and size > MAX_PACKING_RATIO * (self._packed.tell() - start):
            raise BombError
        return size
