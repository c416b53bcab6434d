"""One entry of a source's `files`: where it lies, its pin, and how it is read."""

from __future__ import annotations

import posixpath
import re
from typing import Annotated, Any, Literal

from pydantic import Field

from nanospec.core.files import base_name
from nanospec.spec.base import FILE_HASH_PATTERN, HUB_PATTERN, Address, Model, PublicPath, Text

FormatName = Literal["jsonl", "csv", "tsv", "parquet", "arrow", "xlsx", "json", "lines", "text", "xml", "auto"]

_EXTENSION = re.compile(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$")
_FORMAT_OF_EXTENSION = {"txt": "text", "md": "text", "html": "text", "ndjson": "jsonl", "pq": "parquet"}


class SourceFile(Model):
    """A file, a folder or a glob, at one of `url`, `path`, or `hub` with `path`."""

    url: Address | None = Field(default=None, description="An http(s) address, with no login or token in it.")
    hub: Annotated[str, Field(pattern=HUB_PATTERN)] | None = Field(default=None, description="A Hub data set.")
    revision: Text | None = Field(default=None, description="Its commit. `build` writes a missing one.")
    path: PublicPath | None = Field(default=None, description="From this spec's folder, or inside the Hub data set.")
    sha256: Annotated[str, Field(pattern=FILE_HASH_PATTERN)] | None = Field(
        default=None, description="The pin. `sync` writes it, and other commands refuse a file that differs."
    )
    member: Text | None = Field(default=None, description="A path or glob inside a zip or tar archive.")
    format: FormatName | None = Field(default=None, description="Default: by the extension.")
    encoding: Text | None = Field(default=None, description="Default: UTF-8, or UTF-16 or UTF-32 with a BOM.")
    separator: Text | None = Field(default=None, description="What divides the fields of `csv`, `tsv` and `lines`.")
    columns: list[Text] = Field(default_factory=list, description="The names of the fields, where there is no header.")
    element: Text | None = Field(default=None, description="The XML element that is one row.")
    sheet: Text | None = Field(default=None, description="The sheet of a workbook. Default: the only one with a table.")
    plain_cells: Literal[True] | None = Field(
        default=None, description="Of `xlsx`: a merged cell counts in its first row alone, and no row is a comment."
    )
    plain_tags: Literal[True] | None = Field(
        default=None, description="Of `xml`: tags are found by their look, as in SGML, and no XML parser is used."
    )

    @property
    def is_remote(self) -> bool:
        return bool(self.url or self.hub)


def pin_of(file: SourceFile) -> str | None:
    return file.sha256 and file.sha256[-64:].lower()


def place_of(file: SourceFile) -> str:
    """Its address, or its path from the spec's folder."""
    if file.hub:
        return f"{file.hub}@{file.revision or ''}/{file.path}"
    return file.url or posixpath.normpath(str(file.path))


def reading_of(file: SourceFile) -> dict[str, Any]:
    """The settings that decide which rows the file gives, with the defaults filled in."""
    found = _EXTENSION.search(base_name(file.member or file.url or str(file.path)).lower())
    extension = found[1] if found else ""
    return file.model_dump(exclude={"url", "hub", "revision", "path"}, exclude_none=True) | {
        "sha256": pin_of(file),
        "format": file.format or _FORMAT_OF_EXTENSION.get(extension, extension),
        "encoding": (file.encoding or "utf8").lower().replace("-", ""),
    }
