"""The file formats. A new one is a module here and an entry in `FORMATS`."""

from __future__ import annotations

from nanospec.tables.columns import TableKind
from nanospec.tables.formats import arrow, delimited, jsonl, parquet, plain_text, trec, trec_sgml
from nanospec.tables.formats.base import FileFormat, Fit
from nanospec.tables.opened import OpenedFile

# Of equal claims, the first wins.
FORMATS = (
    parquet.FORMAT,
    arrow.FORMAT,
    delimited.WORKBOOK,
    jsonl.FORMAT,
    trec_sgml.FORMAT,
    delimited.TSV,
    delimited.CSV,
    trec.FORMAT,
    plain_text.FORMAT,
)


def format_of(file: OpenedFile, kind: TableKind | None) -> FileFormat:
    claims = []
    for candidate in FORMATS:
        claim = candidate.claim(file, kind)
        if claim is Fit.BY_CONTENT:  # asking further would decode a binary file as text
            return candidate
        claims.append(claim)
    return FORMATS[claims.index(max(claims))]
