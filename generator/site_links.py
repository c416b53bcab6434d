"""Finds links that lead nowhere. Zensical's own check passes a missing file unless it is a page or an image."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from nanospec.core.errors import NanospecError
from nanospec.core.wording import some_of
from nanospec.generator.site_articles import Article

_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)


def refuse_broken_links(pages: Path, articles: Sequence[Article], site: Path) -> None:
    anchors = {article.address: article.anchors for article in articles}
    faults = [_fault(pages, article, link) for article in articles for link in _broken(article, anchors, site)]
    if faults:
        remedy = "Run `nanospec generate`, or fix the link in your spec or template"
        raise NanospecError(f"the site was not built: {some_of(faults)}. {remedy}")


def _broken(article: Article, anchors: Mapping[str, set[str]], site: Path) -> Iterator[str]:
    for link in dict.fromkeys(article.links):
        # A link in raw HTML may lead to a file that the user keeps in the site's folder.
        if _ELSEWHERE.match(link) or any(f"={quote}{link}{quote}" in article.markdown for quote in "\"'"):
            continue
        address, _, anchor = link.partition("#")
        path = unquote(address.partition("?")[0]) or posixpath.basename(article.address)
        target = posixpath.normpath(posixpath.join(posixpath.dirname(article.address), path))
        missing = target.startswith(("/", "../")) or not (site / target).is_file()
        if missing or (anchor and target in anchors and unquote(anchor) not in anchors[target]):
            yield link


def _fault(pages: Path, article: Article, link: str) -> str:
    written = link if link in article.markdown else re.sub(r"\.html(?=$|[#?])", ".md", link)
    before, found, _ = article.markdown.partition(written)
    line = f":{len((before + found).splitlines())}" if found else ""
    return f"{pages / article.name}{line} links to {written}, which is not in the site"
