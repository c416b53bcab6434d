"""Prints a comparison, and ends with its exit status."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer

from nanospec.cli.terminal import finish, print_blocks, print_findings, printable

if TYPE_CHECKING:
    from nanospec.systems.comparison import Comparison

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
            print_blocks(blocks_of(result, per_query))
        else:
            table = result.to_latex() if layout == "latex" else result.to_csv(per_query)
            # CSV is data, so a file or a pipe gets each id as it is.
            sys.stdout.write(table if layout == "csv" and not sys.stdout.isatty() else printable(table))
            with contextlib.redirect_stdout(sys.stderr):  # so that standard output has only the table
                print_findings(result.findings)
                print_blocks(closing_blocks(result) if result.rows else ())

    finish(job, kind, layout == "json", show)
