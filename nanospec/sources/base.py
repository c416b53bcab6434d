"""What a source's mappings give, before the cut."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.tables.rows import Judgment, TextRow


@dataclass(frozen=True)
class Source:
    """`documents` streams the corpus anew at each call. `dropped` counts what was left out in reading.

    `fields` has a text of each field of the queries' first rows, for messages.
    """

    files: dict[str, tuple[Path, ...]]
    queries: list[TextRow]
    judgments: list[Judgment]
    documents: Callable[[], Iterator[TextRow]]
    split: str | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
