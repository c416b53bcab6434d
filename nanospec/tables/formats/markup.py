"""XML, and the SGML of TREC, which has no root and leaves elements open. No DTD is read, and no entity loaded."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from nanospec.tables.faults import GET_A_WHOLE_COPY, past_row_limit, shown, too_long, unreadable
from nanospec.tables.opened import OpenedFile, is_remark

ONLY_TAGS = re.compile(r"(\s*<[^<>]*>)*+\s*")

_LITERAL_STARTS = {"<![CDATA[": "]]>", "<!--": "-->"}
_LITERAL_START = re.compile("|".join(map(re.escape, _LITERAL_STARTS)))
_TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)(?:\s[^<>]*?)?(/?)>")
_ATTRIBUTE = re.compile(r"""(?<=\s)([^\W\d][\w:.-]*+)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_ENTITY = re.compile(r"&(#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,40});")
_TREC_ENTITIES = {"hyph": "-", "blank": " "}
_DEEPEST = 8


class Element(NamedTuple):
    """`opening` is its first tag, whole. `content` is as written."""

    row: int
    name: str
    opening: str
    content: str


def elements(file: OpenedFile, names: str, *, alone: bool = False, literal: bool = False) -> Iterator[Element]:
    """The elements whose names fit a pattern. With `alone`, no text may stand outside them.

    With `literal`, comments and CDATA are text like any other.
    """
    boundary = re.compile(rf"<(/?)({names})(?:\s[^<>]*)?/?>", re.IGNORECASE)
    name, opening, first_row, size = "", "", 0, 0
    parts: list[str] = []
    for row, line in file.lines() if literal else _whole_tags(file):
        position = 0
        for tag in (*boundary.finditer(line), None):
            text = line[position : tag.start() if tag else len(line)]
            if name:
                parts.append(text)
                size += len(text)
            elif "<!ENTITY" in text:
                raise unreadable(
                    file.path, row, "the file declares an entity, and none is loaded", "spell out its text"
                )
            elif alone and not ONLY_TAGS.fullmatch(text) and not is_remark(text):
                message = f"{shown(text.strip())} stands outside any <top> or <DOC> element"
                raise unreadable(file.path, row, message, "restore the opening tag, or remove the text")
            if name and past_row_limit(size, row - first_row):
                raise too_long(file.path, first_row)
            if tag is None:
                break
            position, closing, found = tag.end(), tag[1], tag[2].lower()
            if name and found != name and not literal:
                parts.append(tag[0])
            elif name != (found if closing else ""):
                raise unreadable(file.path, row, f"<{closing}{found}> has no partner", "open and close every element")
            elif closing:
                yield Element(first_row, name, opening, "".join(parts))
                name = ""
            elif tag[0].endswith("/>"):
                yield Element(row, found, tag[0], "")
            else:
                name, opening, first_row, size, parts = found, tag[0], row, 0, []
    if name:
        raise unreadable(file.path, first_row, f"<{name}> is never closed: the file is cut off", GET_A_WHOLE_COPY)


def _whole_tags(file: OpenedFile) -> Iterator[tuple[int, str]]:
    """Lines without comments, with CDATA escaped, and with a tag that spans a few of them made one."""
    end, held, held_lines = "", "", 0
    row = 0
    for row, line in file.lines():
        parts, position = [held], 0
        while position < len(line):
            if end:
                stop = line.find(end, position)
                parts += [html.escape(line[position : stop if stop >= 0 else None], False)] if end == "]]>" else []
                position, end = (stop + len(end), "") if stop >= 0 else (len(line), end)
            elif start := _LITERAL_START.search(line, position):
                parts.append(line[position : start.start()])
                position, end = start.end(), _LITERAL_STARTS[start[0]]
            else:
                parts.append(line[position:])
                break
        line = "".join(parts)
        if line.rfind("<") > line.rfind(">") and held_lines < 20:
            held, held_lines = line, held_lines + 1
        else:
            yield row - held_lines, line
            held, held_lines = "", 0
    if end:
        raise unreadable(file.path, row, f"a `{end}` is missing: the file is cut off", GET_A_WHOLE_COPY)
    yield row, held


def children(content: str) -> list[tuple[str, str]]:
    """The name and content of each child; text between them has the name ''. One left open runs to the next tag."""
    tags = list(_TAG.finditer(content))
    partner: dict[int, int] = {}
    waiting: dict[str, list[int]] = {}
    for index, tag in enumerate(tags):
        opened = waiting.setdefault(tag[2].lower(), [])
        if tag[1] and opened:
            partner[opened.pop()] = index
        elif not (tag[1] or tag[3]):
            opened.append(index)
    found, position, index = [], 0, 0
    while index < len(tags):
        tag = tags[index]
        found.append(("", content[position : tag.start()]))
        position = tag.end()
        if index in partner:
            index = partner[index]
            found.append((tag[2], content[position : tags[index].start()]))
            position = tags[index].end()
        elif not tag[1]:
            stop = position if tag[3] else tags[index + 1].start() if index + 1 < len(tags) else len(content)
            found.append((tag[2], content[position:stop]))
            position = stop
        index += 1
    found.append(("", content[position:]))
    return [(name, text) for name, text in found if name or text.strip()]


def plain(content: str) -> str:
    """Without tags, entities spelled out, and stripped. Words that only tags divide stay apart."""
    pieces = _TAG.sub("\0", content.replace("\0", "")) if "<" in content else content
    joined = re.sub(r"(?<=[^\s\0])\0{2,}+(?=\S)", " ", pieces).replace("\0", "")
    return _ENTITY.sub(_character, re.sub(r"\r\n?", "\n", joined)).strip()


def _character(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return _TREC_ENTITIES.get(entity[1]) or (html.unescape(entity[0]) if known else entity[0])


def fields_of(element: Element) -> dict[str, object]:
    """Attributes, then children, then deeper elements whose names are free. A child that recurs gives a list."""
    fields: dict[str, object] = {name: plain("".join(value)) for name, *value in _ATTRIBUTE.findall(element.opening)}
    level = [element.content]
    for _ in range(_DEEPEST):
        found = [child for content in level for child in children(content) if child[0]]
        texts: dict[str, list[str]] = {}
        for name, content in (child for child in found if child[0] not in fields):
            texts.setdefault(name, []).append(plain(content))
        fields |= {name: own if len(own) > 1 else own[0] for name, own in texts.items()}
        level = [content for _, content in found if "<" in content]
    return fields | {"_text": plain(" ".join(text for name, text in children(element.content) if not name))}
