"""Lets long work report its progress. Only the CLI listens, so elsewhere this does nothing."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Protocol

Advance = Callable[[int], None]


class Listener(Protocol):
    def __call__(self, description: str, total: int | None) -> contextlib.AbstractContextManager[Advance]: ...


_listeners: list[Listener] = []


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def step(description: str, total: int | None = None) -> contextlib.AbstractContextManager[Advance]:
    """A context for one piece of work. It yields a function to call with each amount that is done."""
    return _listeners[-1](description, total) if _listeners else contextlib.nullcontext(lambda done: None)
