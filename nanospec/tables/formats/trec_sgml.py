"""TREC's SGML: topics in `<top>` elements, whose title is the query, and documents in `<DOC>` elements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from nanospec.tables.columns import TableKind
from nanospec.tables.faults import GET_A_WHOLE_COPY, missing_column, past_row_limit, shown, too_long, unreadable
from nanospec.tables.formats.base import FileFormat, Fit, Records
from nanospec.tables.opened import OpenedFile, is_remark

_ELEMENT = re.compile(r"<(/?)(top|doc)(?: [^<>]*)?>", re.IGNORECASE)
_ONLY_TAGS = re.compile(r"(\s*<[^<>]*>)*+\s*")
# Topic fields are seldom closed: each runs to the next tag. CLEF puts the language first: <EN-title>.
_TOPIC_FIELD = r"<(?:[a-z]{{1,3}}-)?{tag}>\s*(?:{label}:)?(.*?)(?=</?[a-z][\w-]*>|\Z)"
_NUMBER = re.compile(_TOPIC_FIELD.format(tag="num", label="Number"), re.IGNORECASE | re.DOTALL)
_TITLE = re.compile(_TOPIC_FIELD.format(tag="title", label="Topic"), re.IGNORECASE | re.DOTALL)
_DOCUMENT_FIELD = re.compile(r"<(docno|headline|title|text)>(.*?)(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    for line in file.sample_content:
        if _ELEMENT.match(line.lstrip()):
            return Fit.BY_CONTENT
        if not _ONLY_TAGS.fullmatch(line):
            break
    return Fit.NONE


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    for row, name, content in _elements(file):
        yield row, (_topic if name == "top" else _document)(content, file.path, row)


def _elements(file: OpenedFile) -> Iterator[tuple[int, str, str]]:
    name, first_row, size = "", 0, 0
    parts: list[str] = []
    for row, line in file.lines():
        pieces = _ELEMENT.split(line)  # text, then for each tag: its slash, its name, and the text after it
        for index in range(0, len(pieces), 3):
            text = pieces[index]
            if name:
                parts.append(text)
                size += len(text)
            elif not _ONLY_TAGS.fullmatch(text) and not is_remark(text):
                message = f"{shown(text.strip())} stands outside any <top> or <DOC> element"
                raise unreadable(file.path, row, message, "restore the opening tag, or remove the text")
            if name and past_row_limit(size, row - first_row):
                raise too_long(file.path, first_row)
            if index + 1 == len(pieces):
                break
            closing, tag = pieces[index + 1], pieces[index + 2].lower()
            if name != (tag if closing else ""):
                raise unreadable(file.path, row, f"<{closing}{tag}> has no partner", "open and close every element")
            if closing:
                yield first_row, name, "".join(parts)
            name, first_row, size, parts = "" if closing else tag, row, 0, []
    if name:
        raise unreadable(file.path, first_row, f"<{name}> is never closed: the file is cut off", GET_A_WHOLE_COPY)


def _topic(content: str, path: Path, row: int) -> dict[str, object]:
    number, title = _NUMBER.search(content), _TITLE.search(content)
    if number is None or title is None:
        message = f"the topic has no {'<num>' if number is None else '<title>'}"
        raise missing_column(path, row, message, "give each topic a <num>, and its query in <title>")
    wrapped = re.split(r"[\r\n]+", title[1])
    return {"_id": number[1].strip(), "text": " ".join(line.strip() for line in wrapped if line.strip())}


def _document(content: str, path: Path, row: int) -> dict[str, object]:
    fields: dict[str, list[str]] = {"docno": [], "headline": [], "title": [], "text": []}
    for tag, text in _DOCUMENT_FIELD.findall(re.sub(r"\r\n?", "\n", content)):
        fields[tag.lower()].append(text.strip())
    titles = fields["headline"] + fields["title"]
    if len(fields["docno"]) != 1 or not (fields["text"] or titles):
        message = "the document lacks its one <DOCNO>, or its <TEXT>"
        raise missing_column(path, row, message, "give each document a <DOCNO> and a <TEXT>")
    return {"_id": fields["docno"][0], "title": "\n".join(titles), "text": "\n\n".join(fields["text"])}


FORMAT = FileFormat((".topics", ".sgml"), claim, read)
