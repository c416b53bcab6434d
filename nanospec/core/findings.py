"""The one type in which every fault is reported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning"]

REPEATS_SHOWN = 10


@dataclass(frozen=True)
class Location:
    """A place in a file. Lines, rows and columns count from 1.

    `width` is how many characters of `source_line` to underline. In a spec, `keys` is the path of the value.
    """

    file: Path
    line: int | None = None
    column: int | None = None
    width: int = 1
    source_line: str | None = field(default=None, compare=False, repr=False)
    keys: tuple[str | int, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


@dataclass(frozen=True)
class Finding:
    """A fault, under the stable name of the rule that found it."""

    rule: str
    message: str
    location: Location
    help: str | None = None
    severity: Severity = "error"
    task: str | None = None
    subset: str | None = None
    count: int = 1

    def __str__(self) -> str:
        remedy = "" if not self.help else f"\n{self.help}" if "\n" in self.help else f" ({self.help})"
        return f"{self.location}: {self.severity}[{self.rule}]: {self.message}{remedy}"

    def to_dict(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "file": self.location.file.as_posix(),
            "line": self.location.line,
            "column": self.location.column,
            "help": self.help,
            "task": self.task,
            "subset": self.subset,
            "count": self.count,
        }


def capped(findings: Sequence[Finding], *, by_file: bool = True) -> list[Finding]:
    """Keep the first few findings of a rule in one file (or in all files). The last one kept counts the rest."""
    alike: dict[tuple[object, ...], list[int]] = {}
    for index, finding in enumerate(findings):
        key = finding.rule, finding.severity, finding.location.file if by_file else None, finding.task
        alike.setdefault(key, []).append(index)
    kept = dict(enumerate(findings))
    for indexes in alike.values():
        if rest := sum(kept.pop(index).count for index in indexes[REPEATS_SHOWN:]):
            last = kept[indexes[REPEATS_SHOWN - 1]]
            title, newline, details = last.message.partition("\n")
            message = f"{title}; and {rest:,} more like it{newline}{details}"
            kept[indexes[REPEATS_SHOWN - 1]] = replace(last, message=message, count=last.count + rest)
    return list(kept.values())
