"""Findings, errors, notices and progress, as a person sees them."""

from __future__ import annotations

import contextlib
import logging
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator

import typer

from nanospec.core import progress
from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location

_COLOURS = {"error": "red", "warning": "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CONTEXT_CHARACTERS = 100


def printable(text: str) -> str:
    """Text from specs and data must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def print_error(message: str) -> None:
    typer.echo(f"{typer.style('error', fg='red', bold=True)}: {printable(message)}", err=True)


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        title = typer.style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)
        lines = [f"{title}: {printable(finding.message)}", f"  --> {finding.location}", *_excerpt(finding.location)]
        lines += [f"  help: {printable(finding.help)}"] if finding.help else []
        typer.echo("\n".join(lines) + "\n")


def _excerpt(place: Location) -> list[str]:
    from nanospec.spec.yaml.document import read_text

    if place.line is None or place.column is None:
        return []
    try:
        line = re.split(r"\r\n|[\n\r\x85\u2028\u2029]", read_text(place.file))[place.line - 1]
    except (InputError, IndexError):
        return []
    line = printable(line).replace("\t", " ")
    before, rest = line[: place.column - 1], line[place.column - 1 :]
    before = before if len(before) <= 2 * _CONTEXT_CHARACTERS else f"…{before[-_CONTEXT_CHARACTERS:]}"
    rest = rest if len(rest) <= _CONTEXT_CHARACTERS else f"{rest[:_CONTEXT_CHARACTERS]}…"
    gutter = " " * len(f" {place.line} ")
    marker = " " * _cells(before) + "^" * max(1, _cells(rest[: place.width]))
    return [f"{gutter}|", f" {place.line} | {before}{rest}", f"{gutter}| {marker}"]


def _cells(text: str) -> int:
    return sum(
        0 if unicodedata.category(character) in ("Mn", "Cf") else 1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
    )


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


@contextlib.contextmanager
def live_progress() -> Iterator[None]:
    """Bars on standard error while work goes on, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    @contextlib.contextmanager
    def step(description: str, total: int | None) -> Iterator[progress.Advance]:
        display.start()
        bar = display.add_task(description, total=total)
        try:
            yield lambda done: display.advance(bar, done)
        finally:
            display.remove_task(bar)
            if not display.tasks:
                display.stop()

    with progress.listening(step):
        yield
