"""Gives each linked config a page, because a browser downloads a .yaml file where the reader wanted to see it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from nanospec.spec.yaml.writer import dump_yaml

_YAML_LINK = re.compile(r"(?<=[^\\]\]\()[\w.+][\w.+/-]*\.yaml(?=\))")


def with_config_pages(pages: Path, sources: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yields the path and Markdown of each config's page, and of each page with its links changed to lead to them."""
    for name, markdown in sources.items():
        for link in set(_YAML_LINK.findall(markdown)):
            config = posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
            if not config.startswith(".") and (pages / config).is_file():
                markdown = markdown.replace(f"]({link})", f"]({link}.md)")
                text = (pages / config).read_text(encoding="utf-8-sig", errors="replace")
                yield f"{config}.md", _config_page(PurePosixPath(config), text, name)
        yield name, markdown


def _config_page(config: PurePosixPath, text: str, linked_from: str) -> str:
    """The page has only front matter, which the theme's config.html shows.

    Most of the site's pages are configs, and rendering them as Markdown would be slow.
    """
    card = linked_from.removesuffix(".md")
    values = {"template": "config.html", "title": config.name, "group": config.parts[0], "card": card, "text": text}
    return f"---\n{dump_yaml(values)}---\n"
