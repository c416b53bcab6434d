"""Long work says how far it is. The CLI listens; elsewhere this costs nothing."""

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
    """A piece of work; call what it yields with each amount done."""
    return _listeners[-1](description, total) if _listeners else contextlib.nullcontext(lambda done: None)
