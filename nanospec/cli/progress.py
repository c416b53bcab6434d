"""Shows the progress of long work on standard error: as bars on a terminal, and as occasional lines in a log."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from nanospec.cli.terminal import printable
from nanospec.core import progress

FIRST_LINE_SECONDS = 10.0
NEXT_LINE_SECONDS = 30.0
_LEAST_SECONDS_TO_ESTIMATE = 5.0


def live_progress() -> contextlib.AbstractContextManager[None]:
    return _bars() if sys.stderr.isatty() else _lines()


@dataclass(eq=False)
class _Step:
    description: str
    total: int | None
    done: int = 0
    start: float = field(default_factory=time.monotonic)

    def advance(self, done: int) -> None:
        self.done += done

    def __str__(self) -> str:
        if not self.total:
            return self.description
        spent, words = time.monotonic() - self.start, f"{self.description} {self.done:,}/{self.total:,}"
        if not 0 < self.done < self.total or spent < _LEAST_SECONDS_TO_ESTIMATE:
            return words
        return f"{words}, about {_clock(spent / self.done * (self.total - self.done))} left"


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


@contextlib.contextmanager
def _lines() -> Iterator[None]:
    """Prints progress from a thread, so that even a step that reports nothing gets a line."""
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
                doing = " > ".join(map(str, steps.copy())) or "Working"
                stream.write(f"[{_clock(time.monotonic() - start)}] {printable(doing)}\n")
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
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        speed_estimate_period=600,  # a slow model advances only once in minutes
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
