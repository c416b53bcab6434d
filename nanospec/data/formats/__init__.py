"""The file formats. A new one is a module here and an entry in `FORMATS`."""

from __future__ import annotations

from nanospec.data.columns import TableKind
from nanospec.data.formats import delimited, jsonl, parquet, plain_text, trec, trec_sgml
from nanospec.data.formats.base import Claim, Format
from nanospec.data.opened import OpenedFile

# Of equal claims, the first wins.
FORMATS = (parquet.FORMAT, jsonl.FORMAT, trec_sgml.FORMAT, delimited.TSV, delimited.CSV, trec.FORMAT, plain_text.FORMAT)


def format_of(file: OpenedFile, kind: TableKind | None) -> Format:
    claims = []
    for candidate in FORMATS:
        claim = candidate.claim(file, kind)
        if claim is Claim.BY_CONTENT:  # asking further would decode a binary file as text
            return candidate
        claims.append(claim)
    return FORMATS[claims.index(max(claims))]
