"""What a reader is told about a file, and what it tells back of the parts that it passed over."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.wording import quoted

_CHANGES_A_TASK = re.compile("instruct|exclu", re.IGNORECASE)


def changes_a_task(column: str) -> bool:
    """An instruction is part of a query, and excluded ids narrow its corpus."""
    return _CHANGES_A_TASK.search(column) is not None


@dataclass
class PassedOver:
    """Something that `count` rows held, of which `row` is the first."""

    file: Path
    what: str
    remedy: str
    row: int
    count: int = 0


@dataclass(frozen=True)
class Hints:
    """`raw` marks the source of a new task. A stored table is read as it always was, so that its hash stays.

    `wanted` are the fields that a mapping uses; with it, a delimited file has a header unless `columns` are given.
    """

    raw: bool = False
    encoding: str | None = None
    separator: str | None = None
    columns: Sequence[str] = ()
    element: str | None = None
    sheet: str | None = None
    wanted: frozenset[str] | None = None
    passed_over: dict[tuple[Path, str], PassedOver] = field(default_factory=dict)

    def pass_over(self, file: Path, row: int, what: str, remedy: str, count: int = 1) -> None:
        self.passed_over.setdefault((file, what), PassedOver(file, what, remedy, row)).count += count

    def note_unread(self, fields: Mapping[str, object], used: Container[str], file: Path, row: int) -> None:
        """Of a query's row."""
        for name, value in fields.items():
            if value and name not in used and changes_a_task(name):
                remedy = "a task has one corpus for all its queries, so remove those documents, or accept other scores"
                if "instruct" in name.lower():
                    remedy = 'a `source` can put it into the query: `text: "{{ instruction }} {{ text }}"`'
                self.pass_over(file, row, f"the column {quoted(name)}, which changes the task,", remedy)
