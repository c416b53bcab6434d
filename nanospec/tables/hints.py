"""What a reader is told about a file, and what it tells back: the parts that were passed over."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import counted, plain_name, quoted

_EFFECTS = {
    "instruct": "the queries lack their instructions",
    "exclu": "documents that it bars for a query are ranked too, and can push the positives down",
    r"neg[\w -]*ids": "its documents are neither barred for a query nor kept as hard negatives",
    "top.?ranked": "each query searches the task's whole corpus, and does not rerank its own candidates",
}
_NO_IDS = "N/A", ["N/A"], "['N/A']", "[]"  # BRIGHT writes N/A


@lru_cache(1000)
def changes_a_task(column: str) -> bool:
    return re.search("|".join(_EFFECTS), column, re.IGNORECASE) is not None


def effect_of_ignoring(name: str) -> str:
    """For a column or a table that `changes_a_task`."""
    effect = next(effect for pattern, effect in _EFFECTS.items() if re.search(pattern, name, re.IGNORECASE))
    return f"without it, {effect}, so scores are not comparable with the source's own"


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
    `has_figures` marks the source of a task that was built before, and so must go on building.

    `wanted` are the fields that a mapping uses; with it, a delimited file has a header unless `columns` are given.
    With `all_columns`, the others are loaded too. `ignored` are the plain names of those that are known not to matter.
    """

    raw: bool = False
    has_figures: bool = False
    encoding: str | None = None
    separator: str | None = None
    columns: Sequence[str] = ()
    element: str | None = None
    sheet: str | None = None
    plain_cells: bool | None = None
    plain_tags: bool | None = None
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
                    remedy = effect_of_ignoring(name)
                    if "instruct" in name.lower():
                        remedy += f". A `source` can put it into the query: add `{{{{ {prefix}{name} }}}}` to its text"
                    what = f"the column {quoted(prefix + name)}, which changes a task,"
                    self.pass_over(file, row, what, remedy, name=prefix + name)
