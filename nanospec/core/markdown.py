"""Escapes text from specs and data, so that it stays text in GitHub's Markdown, in Python-Markdown and in SVG."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from markupsafe import Markup, escape

from nanospec.core.languages import direction_of

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")
# An underscore inside a word needs no escape in either dialect. `://` does, because GitHub would make it a link.
_MARKDOWN_SIGNS = re.compile(r"[`*\[\]{}#\\|<>&~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
# These are written as entities, because Python-Markdown cannot escape most of them with a backslash, and a table is
# split into cells before backslashes are read.
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"} | {sign: f"&#{ord(sign)};" for sign in "`\\|~$:"}
_LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:\d\d?[.)]|[-*•]) )")
_INDENTED_LINE = re.compile(r"\n(?:  |\t)[ \t]*\S")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


def _printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", _DIRECTION_OVERRIDES.sub("", text))


def one_line(value: object) -> str:
    """Puts text on one line. Right-to-left text is isolated, so that it cannot reorder the text around it."""
    line = _printable(" ".join(str(value).split())).strip()
    return f"\u2068{line}\u2069" if _RIGHT_TO_LEFT.search(line) else line


def markdown_text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    line = _MARKDOWN_SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], f"\\{sign[0]}"), one_line(value))
    return Markup(_LIST_MARKER.sub(r"\1\\", line))


def svg_text(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(one_line(value))


def paragraphs(text: str | None) -> Markup:
    """A blank line starts a new paragraph, and so does a line that is numbered or begins with a dash."""
    return Markup("\n\n").join(markdown_text(part) for part in _PARAGRAPH_BREAK.split(text or ""))


def code_block(code: str, language: str = "text") -> Markup:
    lines = [_printable(line).rstrip() for line in code.expandtabs(4).splitlines()]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return Markup("\n".join([fence + language, *lines, fence]))


def quotation(text: str, language: str, *, code: bool = False) -> Markup:
    """Quotes a query or document with its line breaks. The direction follows its language, not its first letter."""
    direction = direction_of(language)
    if (code or _INDENTED_LINE.search(text)) and not (direction == "rtl" and _RIGHT_TO_LEFT.search(text)):
        return code_block(text.strip("\n"))
    lines = (escape(" ".join(_printable(line).split())) for line in text.strip().splitlines())
    tag = "mul" if language == "multilingual" else language
    form = Markup('<blockquote class="text" lang="{}" dir="{}"><p>{}</p></blockquote>')
    return form.format(tag, direction, Markup("<br/>").join(lines))


def joined(values: Iterable[object], separator: str = ", ") -> Markup:
    return Markup(separator).join(map(markdown_text, values))


def web_link(title: object, address: str | None) -> Markup:
    """Links to an http or https address. Any other address is shown as text."""
    if not address:
        return markdown_text(title)
    if not _WEB_ADDRESS.fullmatch(address):
        return Markup("{} ({})").format(markdown_text(title), markdown_text(address))
    target = quote(address, safe="%/:=&?~#+!$,;@", errors="replace")
    return Markup("[{}]({})").format(markdown_text(title), target)


def markdown_table(rows: Iterable[Sequence[object]]) -> str:
    """The first row is the header."""
    header, *body = ([str(markdown_text(cell)) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
