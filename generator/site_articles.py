"""Reads the text and links of the built HTML pages, so that it works with any template."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from nanospec.core.errors import NanospecError

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {"p", "li", "td", "th", "pre", "blockquote", "div", "dt", "dd", "summary", "figcaption"}


@dataclass
class Section:
    anchor: str = ""
    heading: str = ""
    blocks: list[str] = field(default_factory=list)


class Article(HTMLParser):
    """The content of one page, without the theme around it. `name` is the path of its Markdown."""

    def __init__(self, name: str, markdown: str) -> None:
        super().__init__()
        self.name, self.markdown, self.address = name, markdown, name.removesuffix(".md") + ".html"
        self.sections = [Section()]
        self.links: list[str] = []
        self.anchors: set[str] = set()
        self._pieces: list[str] = []
        self._unread_until: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value for key, value in attrs if value}
        self.anchors.update(filter(None, map(values.get, ("id", "name"))))
        self.links += filter(None, map(values.get, ("href", "src")))
        if tag in _BLOCKS:
            self._end_block()
        if tag in _HEADINGS:
            self.sections.append(Section(values.get("id", "")))
        elif tag == "br":
            self.handle_data(" ")
        elif tag in ("script", "style") or values.get("class") == "headerlink":
            self._unread_until = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unread_until:
            self._unread_until = None
        elif tag in _HEADINGS:
            self.sections[-1].heading = self._take_text()
        elif tag in _BLOCKS:
            self._end_block()

    def handle_data(self, data: str) -> None:
        if not self._unread_until:
            self._pieces.append(data)

    def _end_block(self) -> None:
        if text := self._take_text():
            self.sections[-1].blocks.append(text)

    def _take_text(self) -> str:
        text, self._pieces = " ".join("".join(self._pieces).split()), []
        return text


def read_articles(pages: Path, sources: Mapping[str, str], site: Path) -> list[Article]:
    articles = [Article(name, markdown) for name, markdown in sources.items()]
    for article in articles:
        if not (site / article.address).is_file():
            raise NanospecError(
                f"Zensical made no page of {pages / article.name}, as happens to one named README; "
                "rename the task or the file, and run `nanospec generate`"
            )
        html = (site / article.address).read_text(encoding="utf-8")
        article.feed(html[html.index("<article") : html.rindex("</article>")])
    return articles
