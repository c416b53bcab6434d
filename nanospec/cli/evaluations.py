"""Prints an evaluation or a comparison, and ends with its exit status."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer

from nanospec.cli.terminal import aligned, finish, print_findings, printable, wrapped

if TYPE_CHECKING:
    from nanospec.systems.evaluation import SystemScores
    from nanospec.systems.printing import Block

S = TypeVar("S", bound="SystemScores")


class ScoresFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


class ComparisonFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    latex = "latex"
    csv = "csv"


def finish_scores(job: Callable[[], S], kind: type[S], layout: str, per_query: bool) -> NoReturn:
    from nanospec.systems.evaluation import Comparison
    from nanospec.systems.printing import blocks_of, closing_blocks

    def show(result: S, ended: bool) -> None:
        if layout == "markdown":
            typer.echo(result.to_markdown(per_query))
        elif layout == "text":
            print_findings(result.findings)
            _print(blocks_of(result, per_query))
        elif isinstance(result, Comparison):
            typer.echo(printable(result.to_latex() if layout == "latex" else result.to_csv(per_query)), nl=False)
            with contextlib.redirect_stdout(sys.stderr):  # standard output holds the table alone
                print_findings(result.findings)
                _print(closing_blocks(result) if result.results else ())

    finish(job, kind, layout == "json", show)


def _print(blocks: Iterable[Block]) -> None:
    from nanospec.systems.printing import Heading

    def as_text(block: Block) -> str:
        if isinstance(block, Heading):
            return typer.style(printable(block.text), bold=True)
        if isinstance(block, str):
            return wrapped(block)
        return "\n".join(aligned(["", *(re.sub(r"[\t\n]", " ", printable(cell)) for cell in row)] for row in block))

    if text := "\n\n".join(map(as_text, blocks)):
        typer.echo(text)
