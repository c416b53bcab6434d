"""Prints findings, errors and notices for people to read."""

from __future__ import annotations

import contextlib
import json
import logging
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer

from nanospec.core.addresses import holds_secret
from nanospec.core.errors import NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Verdict

if TYPE_CHECKING:
    from nanospec.core.blocks import Block

V = TypeVar("V", bound=Verdict)

_COLOURS = {"error": "red", "warning": "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLE = re.compile(r"\x1b\[[0-9;]*m")
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[)", re.MULTILINE)
_CONTEXT_CHARACTERS = 100
_WIDTH = 116


def printable(text: str) -> str:
    """Neutralises control characters and GitHub's log commands, which text from specs and data could contain."""
    return _RUNNER_COMMAND.sub("\\g<0> ", _CONTROL.sub("\ufffd", text))


def print_error(message: str) -> None:
    typer.echo(f"{typer.style('error', fg='red', bold=True)}: {printable(message)}", err=True)


def finish(job: Callable[[], V], kind: type[V], as_json: bool, show: Callable[[V, bool], None]) -> NoReturn:
    """Run a job, print its outcome and exit. `show` is told whether the job ran to its end."""
    try:
        outcome, ended = job(), True
    except NanospecError as error:
        outcome, ended = kind.stopped_by(error), False
    if as_json:
        typer.echo(json.dumps(outcome.to_dict(), indent=2))
    else:
        show(outcome, ended)
    if outcome.problem:
        print_error(outcome.problem)
    raise typer.Exit(outcome.exit_code)


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        title = typer.style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)
        lines = [f"{title}: {printable(finding.message)}", f"  --> {finding.location}", *_excerpt(finding.location)]
        remedy, start, block = (finding.help or "").partition("\nsource:")  # YAML to paste is not indented
        lines += [printable("  help: " + remedy.replace("\n", "\n        ") + start + block)] if remedy else []
        typer.echo("\n".join(lines).rstrip("\n") + "\n")


def _excerpt(place: Location) -> list[str]:
    if place.source_line is None or place.column is None or holds_secret(place.source_line):
        return []
    line = printable(place.source_line).replace("\t", " ")
    before, rest = line[: place.column - 1], line[place.column - 1 :]
    before = before if len(before) <= 2 * _CONTEXT_CHARACTERS else f"…{before[-_CONTEXT_CHARACTERS:]}"
    rest = rest if len(rest) <= _CONTEXT_CHARACTERS else f"{rest[:_CONTEXT_CHARACTERS]}…"
    gutter = " " * len(f" {place.line} ")
    marker = " " * _width(before) + "^" * max(1, _width(rest[: place.width]))
    return [f"{gutter}|", f" {place.line} | {before}{rest}", f"{gutter}| {marker}"]


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(_STYLE.sub("", text))


def aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    """Pads a table's cells into aligned lines. Colour codes do not count towards a cell's width."""
    sized = [[(cell, _width(cell)) for cell in row] for row in rows]
    widths = [max(size for _, size in column) for column in zip(*sized, strict=True)]
    return [
        "  ".join(cell + " " * (width - size) for (cell, size), width in zip(row, widths, strict=True)).rstrip()
        for row in sized
    ]


def wrapped(text: str, indent: str = "") -> str:
    """Wraps text, but keeps a command in backticks on one line, so that it can be copied."""
    joined = re.sub("`[^`]*`", lambda code: code[0].replace(" ", "\N{NO-BREAK SPACE}"), text)
    layout = textwrap.TextWrapper(_WIDTH, indent, indent, break_long_words=False, break_on_hyphens=False)
    return printable(layout.fill(joined).replace("\N{NO-BREAK SPACE}", " "))


def print_blocks(blocks: Iterable[Block]) -> None:
    from nanospec.core.blocks import Bullets, Preformatted, Title

    def as_text(block: Block) -> str:
        match block:
            case Title(text):
                return typer.style(printable(text), bold=True)
            case Bullets(items):
                return "\n".join("- " + wrapped(item, "  ")[2:] for item in items)
            case Preformatted(text):
                return printable(textwrap.indent(text, "  "))
            case str():
                return wrapped(block)
        return "\n".join(aligned(["", *(re.sub(r"[\t\n]", " ", printable(cell)) for cell in row)] for row in block))

    if text := "\n\n".join(map(as_text, blocks)):
        typer.echo(text)


class _NoticeHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            print(f"note: {printable(message)}", file=sys.stderr)


@contextlib.contextmanager
def notices() -> Iterator[None]:
    logger, handler = logging.getLogger("nanospec"), _NoticeHandler()
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True
