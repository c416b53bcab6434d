"""Takes a published page apart: its prose, its sources, and the tables that a card computes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nanospec.interop.hakari.ledger import QUOTES_THE_DATA, Ledger
from nanospec.interop.hakari.values import PublishedReference
from nanospec.spec.yaml.document import KeyPath, read_text

_PROFILES = {"BM25": "bm25", "Dense": "dense", "Reranking Hybrid": "reranking_hybrid"}
TASK_HEADINGS: dict[str, KeyPath] = {
    "Overview": ("overview",),
    "What the Original Data Measures": ("original_data",),
    "Observed Data Profile": ("data_profile",),
    **{f"{title} Evaluation Profile": ("profiles", name) for title, name in _PROFILES.items()},
    "Metric Interpretation for Model Researchers": ("metrics",),
    "Query and Relevance Type Tendencies": ("relevance",),
    "Representative Failure Modes": ("failure_modes",),
    "Training Data That May Help": ("training_data",),
    "Model Improvement Notes": ("improvements",),
}
GROUP_HEADINGS: dict[str, KeyPath] = {
    "Overview": ("overview",),
    "What This Group Measures": ("measures",),
    "Task Families": ("families",),
    "Dataset Shape": ("shape",),
    "Retrieval Behavior": ("behaviour",),
    **{f"{title} Profile": ("profiles", name) for title, name in _PROFILES.items()},
    "Interpretation Notes for Model Researchers": ("interpretation",),
    "Training and Leakage Notes": ("training",),
}
_SOURCES = "Source Reference Table", "Public Sources", "Hugging Face Links"
_SUMMARIES = "Task Summary", "Language Summary", "Task Navigation"
_SNIPPETS = "Representative Snippets"
_FAMILY_COLUMNS = "Family", "Retrieval focus", "Retrieval shape"
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*])*)]\(((?:[^\s()]|\([^\s()]*\))+)\)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_WORDS_OF_A_LABEL = 3


@dataclass
class PublishedPage:
    """`passages` are keyed by their place under `prose`, and `families` by task."""

    passages: dict[KeyPath, str] = field(default_factory=dict)
    sources: list[PublishedReference] = field(default_factory=list)
    families: dict[str, str] = field(default_factory=dict)


def read_page(file: Path, places: Mapping[str, KeyPath], examples: bool, ledger: Ledger) -> PublishedPage:
    """`places` maps known headings to keys under `prose`. Any other heading goes under `prose.sections`."""
    page, by_heading = PublishedPage(), {heading.lower(): place for heading, place in places.items()}
    for heading, block in _blocks(read_text(file)) if file.is_file() else ():
        rows = _rows(block)
        if heading in _SOURCES and ((rows and rows[0][0].startswith("Query")) or block.endswith("snippets:")):
            heading = _SNIPPETS
        if rows and heading == "Example Data" and rows[0][0].startswith("Query"):
            ledger.leave_out(f"pages: {heading}", "it repeats the metadata's examples")
        elif heading == _SNIPPETS and not examples:
            ledger.leave_out(f"pages: {heading}", QUOTES_THE_DATA)
        elif rows and heading in _SUMMARIES:
            page.families |= _families(rows)
            ledger.leave_out(f"pages: {heading}", "the page computes this table; its families went to the tasks")
        elif heading in _SOURCES and (sources := _table_sources(rows) if rows else _listed_sources(block)):
            page.sources += sources
            ledger.leave_out(f"pages: {heading}", "its links went to `references`, without their labels")
        else:
            own = "Notes on the Sources" if heading in _SOURCES else heading
            place = by_heading.get(heading.lower(), ("sections", own))
            page.passages[place] = "\n\n".join(filter(None, (page.passages.get(place), block)))
    return page


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Yields each paragraph, list or table as it was typed, with its heading.

    The definitions of a block's links are appended to it. Text right below the title counts as the overview.
    """
    from markdown_it import MarkdownIt

    lines, heading = re.split(r"\r\n?|\n", text), "Overview"
    found: dict[str, Any] = {"references": {}}
    tokens = MarkdownIt("js-default").disable("inline").parse(text, found)
    links = {f"[{label}]": lines[slice(*own["map"])] for label, own in found["references"].items()}
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and not token.level:
            heading = heading if token.tag == "h1" else tokens[index + 1].content or heading
        elif token.map and not token.level:
            block = "\n".join(line.rstrip() for line in lines[slice(*token.map)]).rstrip()
            used = ("\n".join(own) for label, own in links.items() if label in " ".join(block.upper().split()))
            yield heading, "\n\n".join((block, *used))


def _rows(block: str) -> list[list[str]]:
    """A table's header and body."""
    lines = block.split("\n") if block.startswith("|") else []
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("|"))] for line in lines[:1] + lines[2:]]


def _families(rows: list[list[str]]) -> dict[str, str]:
    cells = [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]
    return {
        _LINK.sub(r"\1", row.get("Task") or row.get("Base task") or "").strip("`"): family[0].upper() + family[1:]
        for row in cells
        for column in _FAMILY_COLUMNS
        if (family := row.get(column, "").replace("`", ""))
    }


def _table_sources(rows: list[list[str]]) -> list[PublishedReference]:
    """The references in a table, or none if it has other columns than title, year, type and address."""
    if rows[0][1:] not in (["Year", "Type", "URL"], ["URL"]) or any(len(row) != len(rows[0]) for row in rows):
        return []
    sources = []
    for title, *details, address in rows[1:]:
        year, link = _YEAR.fullmatch(details[0]) if details else None, _LINK.fullmatch(address)
        url, is_paper = link[2] if link else address.strip("<>`"), "paper" in " ".join(details)
        sources.append(
            PublishedReference(title=title or url, url=url or None, year=year and int(year[0]), is_paper=is_paper)
        )
    return sources


def _listed_sources(block: str) -> list[PublishedReference]:
    """The references in a list, or none unless every item is a link with at most a year or a short label."""
    sources = []
    for item in re.split(r"(?m)^[-*] ", block)[1:] if block.startswith(("- ", "* ")) else ():
        link = _LINK.search(item := " ".join(item.split()))
        if not link or len(re.findall(r"\w+", rest := item.replace(link[0], ""))) > _WORDS_OF_A_LABEL or "](" in rest:
            return []
        year = _YEAR.search(rest)
        sources.append(PublishedReference(title=link[1] or link[2], url=link[2], year=year and int(year[0])))
    return sources
