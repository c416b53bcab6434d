"""Writes the index that assets/search.js searches.

It holds whole texts rather than words, so that a word is found inside Thai or Chinese without a segmenter.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from nanospec.generator.site_articles import Article


def write_search_index(articles: Iterable[Article], site: Path) -> None:
    """Cards repeat many sentences, so each text is stored once, and sections refer to it by number."""
    numbers: dict[str, int] = {}

    def numbered(texts: Iterable[str]) -> list[int]:
        return [numbers.setdefault(text, len(numbers)) for text in dict.fromkeys(texts) if any(map(str.isalpha, text))]

    pages = [
        {
            "address": article.address,
            "title": next((section.heading for section in article.sections if section.heading), article.name),
            "sections": [
                (section.anchor, section.heading, numbered([*section.blocks, section.heading]))
                for section in article.sections
                if section.heading or section.blocks
            ],
        }
        for article in articles
    ]
    index = json.dumps({"pages": pages, "texts": list(numbers)}, ensure_ascii=False, separators=(",", ":"))
    # The index is a script rather than JSON, because a page opened from a file: address cannot fetch files.
    (site / "assets" / "search-index.js").write_text(f"window.searchIndex = {index};\n", encoding="utf-8")
