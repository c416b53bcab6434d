"""Prints a comparison, and ends with its exit status."""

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
    from nanospec.systems.comparison import Comparison
    from nanospec.systems.printing import Block

C = TypeVar("C", bound="Comparison")


class ComparisonFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    latex = "latex"
    csv = "csv"


def finish_scores(job: Callable[[], C], kind: type[C], layout: str, per_query: bool) -> NoReturn:
    from nanospec.systems.printing import blocks_of, closing_blocks

    def show(result: C, ended: bool) -> None:
        if layout == "markdown":
            typer.echo(result.to_markdown(per_query))
        elif layout == "text":
            print_findings(result.findings)
            _print(blocks_of(result, per_query))
        else:
            table = result.to_latex() if layout == "latex" else result.to_csv(per_query)
            # CSV is data, so a file or a pipe gets each id as it is.
            sys.stdout.write(table if layout == "csv" and not sys.stdout.isatty() else printable(table))
            with contextlib.redirect_stdout(sys.stderr):  # standard output holds the table alone
                print_findings(result.findings)
                _print(closing_blocks(result) if result.rows else ())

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
