"""What a tokenizer is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Tokens = list[list[str]]


@dataclass(frozen=True)
class Tokenizer:
    """`split` takes many texts at once. `packages` are those whose versions decide the tokens; `extra` installs
    `module`."""

    split: Callable[[Sequence[str]], Tokens]
    packages: tuple[str, ...] = ()
    module: str | None = None
    extra: str = "bm25s"
