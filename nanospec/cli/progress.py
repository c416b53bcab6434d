"""Shows on standard error that long work goes on: bars on a terminal, and a line now and then in a log."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

from nanospec.cli.terminal import printable
from nanospec.core import progress

FIRST_LINE_SECONDS = 10.0
NEXT_LINE_SECONDS = 30.0


def live_progress() -> contextlib.AbstractContextManager[None]:
    return _bars() if sys.stderr.isatty() else _lines()


@dataclass(eq=False)
class _Step:
    description: str
    total: int | None
    done: int = 0

    def advance(self, done: int) -> None:
        self.done += done

    def __str__(self) -> str:
        return f"{self.description} {self.done:,}/{self.total:,}" if self.total else self.description


@contextlib.contextmanager
def _lines() -> Iterator[None]:
    """A thread keeps the time, so that a step that gives no sign is reported too."""
    steps: list[_Step] = []
    stream, start, ended = sys.stderr, time.monotonic(), threading.Event()

    @contextlib.contextmanager
    def step(description: str, total: int | None) -> Iterator[progress.Advance]:
        steps.append(own := _Step(description, total))
        try:
            yield own.advance
        finally:
            steps.remove(own)

    def report() -> None:
        pause = FIRST_LINE_SECONDS
        with contextlib.suppress(OSError):  # a log that was closed must not disturb the work
            while not ended.wait(pause):
                minutes, seconds = divmod(int(time.monotonic() - start), 60)
                doing = " > ".join(map(str, steps.copy())) or "Working"
                stream.write(f"[{minutes}:{seconds:02}] {printable(doing)}\n")
                stream.flush()
                pause = NEXT_LINE_SECONDS

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        with progress.listening(step):
            yield
    finally:
        ended.set()
        reporter.join()


@contextlib.contextmanager
def _bars() -> Iterator[None]:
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
