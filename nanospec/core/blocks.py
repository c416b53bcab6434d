"""The parts of a report, which can be laid out for the terminal or as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nanospec.core.markdown import code_block, markdown_table, markdown_text


@dataclass(frozen=True)
class Title:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Preformatted:
    text: str


# A string is a paragraph, and a list is a table with its header first.
Block = str | Title | Bullets | Preformatted | list[list[str]]


def as_markdown(blocks: Iterable[Block]) -> str:
    def written(block: Block) -> str:
        match block:
            case Title(text):
                return f"### {markdown_text(text)}"
            case Bullets(items):
                return "\n".join(f"- {markdown_text(item)}" for item in items)
            case Preformatted(text):
                return code_block(text)
        return markdown_text(block) if isinstance(block, str) else markdown_table(block)

    return "\n\n".join(map(written, blocks))
