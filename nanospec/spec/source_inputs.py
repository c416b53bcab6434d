"""What a `source` puts into a task's tables, and where its files lie."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from nanospec.core.files import base_name
from nanospec.spec.base import digest_of
from nanospec.spec.source import PairsMapping, QrelsMapping, SourceFile, SourceSpec

_EXTENSION = re.compile(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$")
_FORMAT_OF_EXTENSION = {"txt": "text", "md": "text", "html": "text", "ndjson": "jsonl", "pq": "parquet"}


def pin_of(file: SourceFile) -> str | None:
    return file.sha256 and file.sha256[-64:].lower()


def place_of(file: SourceFile) -> str:
    """Its address, or its path from the spec's folder."""
    if file.hub:
        return f"{file.hub}@{file.revision or ''}/{file.path}"
    return file.url or posixpath.normpath(str(file.path))


def pins_by_place(source: SourceSpec) -> dict[str, str]:
    return {place_of(file): pin for file in source.files.values() if (pin := pin_of(file))}


def source_digest(source: SourceSpec, task: str) -> str:
    """Taken with the defaults filled in. The files' places and keys play no part, and neither do unset keys."""
    only = next(iter(source.files.values()))
    inputs: dict[str, Any] = {"cut": source.limits and source.limits.model_dump(exclude_none=True)}
    for name, mapping in source.mappings.items():
        inputs[name] = mapping.model_dump(exclude_none=True) | {
            "file": _reading(source.files.get(mapping.file or "", only))
        }
        if isinstance(mapping, PairsMapping):
            inputs[name]["negatives"] = mapping.negative_values
        if isinstance(mapping, QrelsMapping):
            inputs[name]["grade"] = mapping.grade or "1"
    if not source.mappings:
        split = source.split or (task if source.layout == "tables" else None)  # that layout goes by the task's name
        inputs |= {"layout": source.layout, "split": split, "pin": pin_of(only), "member": only.member}
    return digest_of(inputs)


def _reading(file: SourceFile) -> dict[str, Any]:
    found = _EXTENSION.search(base_name(file.member or file.url or str(file.path)).lower())
    extension = found[1] if found else ""
    return file.model_dump(exclude={"url", "hub", "revision", "path"}, exclude_none=True) | {
        "sha256": pin_of(file),
        "format": file.format or _FORMAT_OF_EXTENSION.get(extension, extension),
        "encoding": (file.encoding or "utf8").lower().replace("-", ""),
    }
