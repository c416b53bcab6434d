"""What a reader is told about a file, and what it tells back: the parts that were passed over."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import counted, plain_name, quoted

_CHANGES_A_TASK = re.compile(r"instruct|exclu|neg[\w -]*ids|top.?ranked", re.IGNORECASE)
_NO_IDS = "N/A", ["N/A"], "['N/A']", "[]"  # BRIGHT writes N/A


def changes_a_task(column: str) -> bool:
    """An instruction is part of a query, excluded ids narrow its corpus, and so do the candidates of a reranking."""
    return _CHANGES_A_TASK.search(column) is not None


@dataclass
class PassedOver:
    """Something that `count` rows held, of which `row` is the first. A `source` can ignore one that has a `name`."""

    file: Path
    what: str
    remedy: str
    row: int
    count: int = 0
    name: str | None = None

    @property
    def message(self) -> str:
        return f"{self.what} is ignored" + f" in {counted(self.count, 'row')}" * bool(self.count)


@dataclass(frozen=True)
class Hints:
    """`raw` marks the source of a new task. A stored table is read as it always was, so that its hash stays.

    `wanted` are the fields that a mapping uses; with it, a delimited file has a header unless `columns` are given.
    With `all_columns`, the others are loaded too. `ignored` are the plain names of those that are known not to matter.
    """

    raw: bool = False
    encoding: str | None = None
    separator: str | None = None
    columns: Sequence[str] = ()
    element: str | None = None
    sheet: str | None = None
    plain_cells: bool | None = None
    wanted: frozenset[str] | None = None
    all_columns: bool = False
    ignored: frozenset[str] = frozenset()
    passed_over: dict[tuple[Path, str], PassedOver] = field(default_factory=dict)
    doubts: list[Finding] | None = None

    def doubt(self, error: InputError) -> None:
        """A file may be meant otherwise than it reads. That is an error, unless `doubts` are kept for later."""
        if self.doubts is None:
            raise error
        self.doubts.extend(error.findings)

    def pass_over(self, file: Path, row: int, what: str, remedy: str, count: int = 1, name: str | None = None) -> None:
        if name is None or plain_name(name) not in self.ignored:
            self.passed_over.setdefault((file, what), PassedOver(file, what, remedy, row, name=name)).count += count

    def note_unread(self, fields: Mapping[str, object], used: Container[str], file: Path, row: int) -> None:
        """Of a query's row. `used` are plain names. BEIR nests fields under `metadata`."""
        nested = fields.get("metadata")
        for prefix, own in (("", fields), ("metadata.", nested if isinstance(nested, dict) else {})):
            for name, value in own.items():
                if changes_a_task(name) and value and value not in _NO_IDS and plain_name(name) not in used:
                    remedy = "all queries search one corpus here, so scores will differ from the source's own"
                    if "instruct" in name.lower():
                        remedy = f"a `source` can put it into the query: add `{{{{ {prefix}{name} }}}}` to its text"
                    what = f"the column {quoted(prefix + name)}, which changes a task,"
                    self.pass_over(file, row, what, remedy, name=prefix + name)
