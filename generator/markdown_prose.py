"""Rewrites an author's Markdown with only the syntax that GitHub and the site render alike. Raw HTML stays text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Container
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from nanospec.core.markdown import code_block, markdown_text, one_line, paragraphs, web_link

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_LINE = r"(?=[A-Za-z`])(?:[^`*_\[<&\\|\x00-\x1f]++|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])|`[\w@./-]++`(?!`))++(?<!\s)"
_SENTENCES = re.compile(rf"{_LINE}(?:\n\n?{_LINE})*+")
_SIGNS = {"em": "*", "strong": "**"}
_ALIGNMENTS = {"text-align:right": "--:", "text-align:center": ":-:"}


class MarkdownProse(str):
    """A passage in Markdown. `pages` are the relative addresses that it may link to."""

    pages: Container[str] = ()

    def rewritten(self) -> Markup:
        """The passage as safe Markdown. Most passages are plain sentences, for which the slow parser is skipped."""
        if not _SENTENCES.fullmatch(self):
            return self.parsed()
        parts = (" ".join(each.split()).split("`") for each in self.split("\n\n"))
        pieces = ((f"`{piece}`" if at % 2 else _text(piece) for at, piece in enumerate(each)) for each in parts)
        return Markup("\n\n".join(map("".join, pieces)))

    def parsed(self) -> Markup:
        from markdown_it.tree import SyntaxTreeNode

        return Markup(self._blocks(SyntaxTreeNode(_parser().parse(self))))

    def _blocks(self, parent: SyntaxTreeNode) -> str:
        return "\n\n".join(map(self._block, parent.children))

    def _block(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "fence" | "code_block":
                return str(code_block(node.content, (re.findall(r"^\w+", node.info) or ["text"])[0]))
            case "bullet_list" | "ordered_list":
                items = [textwrap.indent(self._blocks(item), "    ").lstrip() for item in node.children]
                first, gap = int(node.attrs.get("start", 1)), "\n\n" if any("\n" in item for item in items) else "\n"
                is_numbered = node.type == "ordered_list"
                return gap.join(f"{f'{at}.' if is_numbered else '-'} {item}" for at, item in enumerate(items, first))
            case "blockquote":
                return textwrap.indent(self._blocks(node), "> ", lambda _: True)
            case "table":
                header, *body = [row.children for part in node.children for row in part.children]
                rule = [_ALIGNMENTS.get(str(cell.attrs.get("style")), "---") for cell in header]
                rows = [map(self._inline, header), rule, *(map(self._inline, row) for row in body)]
                return "\n".join(f"| {' | '.join(row)} |" for row in rows)
            case "heading":
                return f"#### {self._inline(node)}"
            case "hr":
                return "***"
        return self._inline(node)

    def _inline(self, node: SyntaxTreeNode) -> str:
        inner = "".join(map(self._inline, node.children))
        match node.type:
            case "text":
                return _text(node.content)
            case "softbreak" | "hardbreak":
                return " " if node.type == "softbreak" else "<br/>"
            case "code_inline":  # the <mark> around a wrong number would show as text between backticks
                is_plain = re.fullmatch(r"[^`|\\⚠]+", code := one_line(node.content))
                return f"`{code}`" if is_plain else f"<code>{markdown_text(code)}</code>"
            case "link" | "image":
                address = str(node.attrs.get("href", node.attrs.get("src")))
                return f"[{inner}]({address})" if address in self.pages else str(web_link(Markup(inner), address))
        return _SIGNS.get(node.type, "") + inner + _SIGNS.get(node.type, "")


def as_paragraphs(text: str | None) -> Markup:
    return text.rewritten() if isinstance(text, MarkdownProse) else paragraphs(text)


def _text(content: str) -> str:
    if content.isspace():
        return " "
    opening, closing = (" " * content[end].isspace() for end in (slice(1), slice(-1, None)))
    # A `!` would make an image of the link that follows.
    return re.sub("!$", "&#33;", f"{opening}{markdown_text(content)}{closing}")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"maxNesting": 40}).disable("strikethrough")
