"""What a reader is told about a file, and what it tells back: the parts that were passed over."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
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
    doubts: list[Finding] | None = None

    def doubt(self, error: InputError) -> None:
        """A file may be meant otherwise than it reads. That is an error, unless `doubts` are kept for later."""
        if self.doubts is None:
            raise error
        self.doubts.extend(error.findings)

    def pass_over(self, file: Path, row: int, what: str, remedy: str, count: int = 1) -> None:
        self.passed_over.setdefault((file, what), PassedOver(file, what, remedy, row)).count += count

    def note_unread(self, fields: Mapping[str, object], used: Container[str], file: Path, row: int) -> None:
        """Of a query's row. BEIR nests fields under `metadata`, and BRIGHT writes N/A for no ids."""
        nested = fields.get("metadata") if "metadata" not in used else None
        inner = {f"metadata.{name}": value for name, value in nested.items()} if isinstance(nested, dict) else {}
        for name, value in {**fields, **inner}.items():
            if value and value not in ("N/A", ["N/A"]) and name not in used and changes_a_task(name):
                remedy = "all queries search one corpus, so remove those documents, or accept other scores"
                if "instruct" in name.lower():
                    remedy = f"a `source` can put it into the query: add `{{{{ {name} }}}}` to its `text`"
                self.pass_over(file, row, f"the column {quoted(name)}, which changes a task,", remedy)
