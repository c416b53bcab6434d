"""TREC's markup: topics in `<top>` or `<topic>` elements, and documents in `<DOC>` elements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from nanospec.tables.columns import TableKind
from nanospec.tables.faults import missing_column
from nanospec.tables.formats.base import FileFormat, Fit, Records
from nanospec.tables.formats.markup import ONLY_TAGS, Element, children, elements, fields_of, plain
from nanospec.tables.opened import OpenedFile

_SGML, _XML = "top|doc", "topic"
# Topic fields are seldom closed: each runs to the next tag. CLEF puts the language first: <EN-title>.
_TOPIC_FIELD = r"<(?:[a-z]{{1,3}}-)?{tag}>\s*(?:{label}:)?(.*?)(?=</?[a-z][\w-]*>|\Z)"
_NUMBER = re.compile(_TOPIC_FIELD.format(tag="num", label="Number"), re.IGNORECASE | re.DOTALL)
_TITLE = re.compile(_TOPIC_FIELD.format(tag="title", label="Topic"), re.IGNORECASE | re.DOTALL)
_QUERY = re.compile(_TOPIC_FIELD.format(tag="query", label="Query"), re.IGNORECASE | re.DOTALL)
_STORED_FIELD = re.compile(r"<(docno|headline|title|text)>(.*?)(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_TITLES = frozenset(("headline", "title", "ti", "head", "hl", "ttl", "doctitle"))
_BODIES = frozenset(("text", "lp", "leadpara"))
_BOOKKEEPING = frozenset(("docno", "docid", "docoldno", "dochdr", "fileid"))
_DEEPEST = 8
_SAMPLE_CHARS = 20_000
_PROLOGUE = re.compile(r"<!--.*?(?:-->|\Z)|<!DOCTYPE[^<>\[]*\[.*?(?:\]\s*>|\Z)", re.DOTALL)


def _dialect(file: OpenedFile) -> str | None:
    start = "".join(file.sample_content).lstrip()[:_SAMPLE_CHARS]
    for line in _PROLOGUE.sub("", start).splitlines() if start.startswith("<") else ():
        if found := re.match(rf"(?:\s*<[^<>]*>)*?\s*<(?:({_XML})|{_SGML})(?:[\s>]|$)", line, re.IGNORECASE):
            return _XML if found[1] else _SGML
        if not ONLY_TAGS.fullmatch(line):
            break
    return None


def claim(file: OpenedFile, kind: TableKind | None) -> Fit:
    """XML may hold text outside its topics, so as a table of any shape it is left to be read line by line."""
    return Fit.BY_CONTENT if _dialect(file) in ((_SGML, _XML) if kind else (_SGML,)) else Fit.NONE


def read(file: OpenedFile, kind: TableKind | None) -> Records:
    names = _dialect(file) or _SGML
    as_stored = names == _SGML and kind is not None and not file.hints.raw
    for element in elements(file, names, alone=names == _SGML, as_written=as_stored):
        if kind is None:
            yield element.row, fields_of(element) | _standard(element, file, kind)
        else:
            yield element.row, _standard(element, file, kind)


def _standard(element: Element, file: OpenedFile, kind: TableKind | None) -> dict[str, object]:
    if element.name == _XML:
        return _xml_topic(element, file.path)
    if element.name == "top":
        return _topic(element, file)
    return (None if file.hints.raw or kind is None else _stored_document(element)) or _document(element, file)


def _topic(element: Element, file: OpenedFile) -> dict[str, object]:
    number, title = _NUMBER.search(element.content), _TITLE.search(element.content) or _QUERY.search(element.content)
    if number is None or title is None:
        message = f"the topic has no {'<num>' if number is None else '<title>'}"
        raise missing_column(file.path, element.row, message, "give each topic a <num>, and its query in <title>")
    return {"_id": number[1].strip(), "text": _one_line(plain(title[1]) if file.hints.raw else title[1])}


def _xml_topic(element: Element, path: Path) -> dict[str, object]:
    fields = {name.lower(): value for name, value in fields_of(element).items()}
    number = next((fields[name] for name in ("number", "num", "id", "identifier") if name in fields), None)
    text = next((fields[name] for name in ("query", "title") if name in fields), fields["_text"] or None)
    if not (isinstance(number, str) and isinstance(text, str)):
        found = ", ".join(name for name in fields if name != "_text")
        message = f"the topic does not have exactly one number and one query; found: {found}"
        raise missing_column(path, element.row, message, "give each topic a `number`, and a <query> or a <title>")
    return {"_id": number, "text": _one_line(text)}


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in re.split(r"[\r\n]+", text) if line.strip())


def _stored_document(element: Element) -> dict[str, object] | None:
    """Three elements, with any markup in them. Pinned hashes are of these texts."""
    fields: dict[str, list[str]] = {"docno": [], "headline": [], "title": [], "text": []}
    for tag, text in _STORED_FIELD.findall(re.sub(r"\r\n?", "\n", element.content)):
        fields[tag.lower()].append(text.strip())
    titles = fields["headline"] + fields["title"]
    if len(fields["docno"]) != 1 or not (fields["text"] or titles):
        return None
    return {"_id": fields["docno"][0], "title": "\n".join(titles), "text": "\n\n".join(fields["text"])}


def _document(element: Element, file: OpenedFile) -> dict[str, object]:
    parts = [(name, text) for name, content in _parts(element.content, _DEEPEST) if (text := plain(content))]
    parts = [(name, text) for name, text in parts if name.lower() not in ("script", "style")]
    numbers = [text for name, text in parts if name.lower() == "docno"]
    if len(numbers) != 1:
        raise missing_column(
            file.path, element.row, "the document does not have exactly one <DOCNO>", "give each document one"
        )
    titles = [text for name, text in parts if name.lower() in _TITLES]
    rest = [(name, text) for name, text in parts if name.lower() not in _TITLES | _BOOKKEEPING]
    if any(name.lower() in _BODIES for name, _ in rest):
        for name in dict.fromkeys(name for name, _ in rest if name and name.lower() not in _BODIES):
            remedy = "to keep it, give the file `format: xml` and `element: DOC` in a `source`, and name it in `text`"
            file.hints.pass_over(file.path, element.row, f"the text of <{name}>", remedy)
        rest = [(name, text) for name, text in rest if not name or name.lower() in _BODIES]
    return {"_id": numbers[0], "title": "\n".join(titles), "text": "\n\n".join(text for _, text in rest)}


def _parts(content: str, depth: int) -> Iterator[tuple[str, str]]:
    """The children, with those that wrap a title or a text, as <BODY> and <H3> do, opened up."""
    for name, inside in children(content):
        is_known = name.lower() in _TITLES | _BODIES | _BOOKKEEPING
        if depth and not is_known and {each.lower() for each in re.findall(r"<(\w+)", inside)} & (_TITLES | _BODIES):
            yield from _parts(inside, depth - 1)
        else:
            yield name, inside


FORMAT = FileFormat((".topics", ".sgml", ".xml"), claim, read)
