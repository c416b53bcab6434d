"""XML, and the SGML of TREC, which has no root and leaves elements open. No DTD is read, and no entity loaded.

A file is divided into the elements that are its rows. expat parses each one that is well formed.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from nanospec.tables.faults import GET_A_WHOLE_COPY, past_row_limit, shown, too_long, unreadable
from nanospec.tables.opened import OpenedFile, is_remark

ONLY_TAGS = re.compile(r"(\s*<[^<>]*>)*+\s*")

_LITERAL = re.compile(r"<!--(?P<comment>.*?)(?P<closed>-->|\Z)|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)", re.DOTALL)
_CODE = re.compile(r"<(script|style)\b[^<>]*>.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
# After its name a tag has attributes, or one bare word, so that `p<q and n>3` stays text.
_TAG = re.compile(r"<(/?)([^\W\d][\w:.-]*+)(?:\s++(?:[\w-]++\s*+)?(?:[\w:.-]*+\s*+=[^<>]*?)?)?(/?)>")
_INLINE_TAGS = frozenset(("a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "small", "tt"))
_CODE_TAGS = "script", "style"
_ATTRIBUTE = re.compile(r"""(?<=\s)([^\W\d][\w:.-]*+)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_ENTITY = re.compile(r"&(#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,40});")
# Files from Windows mean a dash or a quotation mark by these numbers, as in HTML. In XML they are control codes.
_WINDOWS_ENTITY = re.compile(r"&#0*(12[7-9]|1[345][0-9]|x0*[89][0-9a-f]);", re.IGNORECASE)
_IN_TAG = r"""(?:[^<>=]++|=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|=)*+"""
_TREC_ENTITIES = {"hyph": "-", "blank": " "}
_DEEPEST = 8


class Element(NamedTuple):
    """`opening` is its first tag, whole. `content` is as written."""

    row: int
    name: str
    opening: str
    content: str


def elements(file: OpenedFile, names: str, *, alone: bool = False, as_written: bool = False) -> Iterator[Element]:
    """The elements whose names fit a pattern. With `alone`, no text may stand outside them.

    A comment or CDATA that is left open ends with its element, as in a crawled page. With `as_written`, they are text.
    """
    literals = "" if as_written else r"|<!--|-->|<!\[CDATA\[|\]\]>"
    tokens = re.compile(rf"<(/?)({names})(?:\s{_IN_TAG})?/?>{literals}", re.IGNORECASE)
    name, opening, first_row, size, awaited = "", "", 0, 0, ""
    parts: list[str] = []
    for row, line in _whole_tags(file):
        position = 0
        for token in (*tokens.finditer(line), None):
            text = line[position : token.start() if token else len(line)]
            if name:
                parts.append(text)
                size += len(text)
            elif not awaited:
                _check_outside(text, file, row, alone)
            if name and past_row_limit(size, row - first_row):
                raise too_long(file.path, first_row)
            if token is None:
                break
            position, closing, found = token.end(), token[1], (token[2] or "").lower()
            if (
                not found
                or (awaited and not (closing and found == name))
                or (name and found != name and not as_written)
            ):
                parts += [token[0]] * bool(name)
                awaited = (
                    "" if token[0] == awaited else awaited or {"<!--": "-->", "<![CDATA[": "]]>"}.get(token[0], "")
                )
            elif name != (found if closing else ""):
                raise unreadable(file.path, row, f"<{closing}{found}> has no partner", "open and close every element")
            elif closing:
                content = "".join(parts)
                yield Element(first_row, name, opening, content if as_written else _LITERAL.sub(_as_text, content))
                name = awaited = ""
            elif token[0].endswith("/>"):
                yield Element(row, found, token[0], "")
            else:
                name, opening, first_row, size, parts = found, token[0], row, 0, []
    if name or awaited:
        what = f"<{name}> is never closed" if name else f"a `{awaited}` is missing"
        raise unreadable(file.path, first_row or None, f"{what}: the file is cut off", GET_A_WHOLE_COPY)


def _check_outside(text: str, file: OpenedFile, row: int, alone: bool) -> None:
    if "<!ENTITY" in text:
        raise unreadable(
            file.path, row, "the file declares an XML entity, which nanospec refuses for safety", "spell out its text"
        )
    if alone and not ONLY_TAGS.fullmatch(text) and not is_remark(text):
        message = f"{shown(text.strip())} stands outside any <top> or <DOC> element"
        raise unreadable(file.path, row, message, "restore the opening tag, or remove the text")


def _as_text(literal: re.Match[str]) -> str:
    """What follows a comment that is never closed may be the document's text."""
    if literal["text"] is not None:
        return html.escape(literal["text"], quote=False)
    return "" if literal["closed"] else literal["comment"]


def _whole_tags(file: OpenedFile) -> Iterator[tuple[int, str]]:
    """The lines, with a few that a tag spans made one."""
    held: list[str] = []
    for row, line in file.lines():
        held.append(line)
        is_open = line.rfind("<") > line.rfind(">") or (len(held) > 1 and ">" not in line)
        if not is_open or len(held) > 20:
            yield row + 1 - len(held), "".join(held)
            held = []
    if held:
        yield row + 1 - len(held), "".join(held)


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
    """Without tags and scripts, entities spelled out, and stripped. A tag that starts a block divides words."""
    if "<" in content:
        content = _spaced(_TAG.sub(lambda tag: _mark(tag[2]), _CODE.sub("\0", content)))
    return _ENTITY.sub(_character, re.sub(r"\r\n?", "\n", content)).strip()


def _mark(tag: str) -> str:
    return "" if tag.lower() in _INLINE_TAGS else "\0"


def _spaced(marked: str) -> str:
    return re.sub(r"(?<=[^\s\0])\0++(?=\S)", " ", marked).replace("\0", "")


def _character(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return _TREC_ENTITIES.get(entity[1]) or (html.unescape(entity[0]) if known else entity[0])


def fields_of(element: Element, plain_tags: bool | None = None) -> dict[str, object]:
    """Attributes, then children, then deeper elements whose names are free. A child that recurs gives a list."""
    fields: dict[str, object] = {name: plain("".join(value)) for name, *value in _ATTRIBUTE.findall(element.opening)}
    root = None if plain_tags else _parsed(element)
    level: list[Any] = [element.content if root is None else root]
    below: Any = children if root is None else _children_of
    text_of: Any = plain if root is None else _text_of
    own = " ".join(text for name, text in below(level[0]) if not name)
    for _ in range(_DEEPEST):
        found = [child for node in level for child in below(node) if child[0]]
        texts: dict[str, list[str]] = {}
        for name, node in (child for child in found if child[0] not in fields):
            texts.setdefault(name, []).append(text_of(node))
        fields |= {name: each if len(each) > 1 else each[0] for name, each in texts.items()}
        if not (level := [node for _, node in found if ("<" in node if root is None else len(node))]):
            break
    return fields | {"_text": plain(own) if root is None else own.strip()}


def _children_of(node: ElementTree.Element) -> list[tuple[str, Any]]:
    """As `children`."""
    between = [("", text) for text in (node.text, *(child.tail for child in node)) if text and text.strip()]
    return [*between, *((child.tag, child) for child in node)]


def _parsed(element: Element) -> ElementTree.Element | None:
    """None unless it is well formed. Prefixes stay a part of names, since their namespaces are declared elsewhere."""
    closing = "" if element.opening.endswith("/>") else f"</{element.opening[1 : 1 + len(element.name)]}>"
    text, parser, tree = element.opening + element.content + closing, expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = tree.start, tree.end, tree.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError:
        return None
    return None if _WINDOWS_ENTITY.search(text) else tree.close()


def _text_of(node: ElementTree.Element) -> str:
    """As `plain`. It keeps a stack of its own, since elements may be nested to any depth."""
    parts, waiting = [node.text or ""], list[ElementTree.Element | str](reversed(node))
    while waiting:
        if isinstance(item := waiting.pop(), str):
            parts.append(item)
        else:
            inside: list[Any] = [] if item.tag.lower() in _CODE_TAGS else [*reversed(item), item.text or ""]
            waiting += [item.tail or "", _mark(item.tag), *inside, _mark(item.tag)]
    return (_spaced("".join(parts)) if len(node) else parts[0]).strip()
