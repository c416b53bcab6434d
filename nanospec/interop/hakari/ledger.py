"""Collects an import's findings, its notes, and the values that it left out."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.findings import Finding, Location

QUOTES_THE_DATA = "it quotes the data; --examples copies it"


@dataclass(frozen=True)
class LeftOut:
    """`what` is a key of the metadata or the configs, or a part of the pages."""

    what: str
    count: int
    reason: str


@dataclass
class Ledger:
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    def leave_out(self, what: str, reason: str, count: int = 1) -> None:
        self._counts[what, reason] += count

    def conflict(self, file: Path, message: str, task: str | None = None) -> None:
        remedy = "report it to the source"
        self.findings.append(Finding("source-conflict", message, Location(file), remedy, "warning", task))

    @property
    def left_out(self) -> list[LeftOut]:
        return [LeftOut(what, count, reason) for (what, reason), count in sorted(self._counts.items()) if count]
