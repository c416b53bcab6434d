"""Combines the repeats of a fault within one file into one problem, with a count and examples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from nanospec.core.findings import Location, Severity
from nanospec.core.wording import some_of
from nanospec.validators.registry import Problem


class Placed(Protocol):
    @property
    def file(self) -> Path: ...
    @property
    def row(self) -> int: ...


def place_of(earlier: Placed, later: Placed) -> str:
    """Names the earlier row, and also its file if the later row is in another one."""
    return f"row {earlier.row}" + ("" if earlier.file == later.file else f" of {earlier.file.name}")


def collapse(
    faults: Iterable[tuple[Placed, str]],
    subject: str,
    total: int,
    remedy: str,
    *,
    subset: str | None = None,
    severity: Severity | None = None,
) -> Iterator[Problem]:
    """`faults` pairs each faulty row with a detail, `subject` names the fault, and `total` counts all rows."""
    by_file: dict[Path, list[tuple[Placed, str]]] = {}
    for row, detail in faults:
        by_file.setdefault(row.file, []).append((row, detail))
    for file, found in by_file.items():
        examples = some_of([f"{detail} (row {row.row})" for row, detail in found])
        extent = f" in {len(found):,} of {total:,} rows ({len(found) / total:.1%})" if len(found) > 1 else ""
        place = Location(file, found[0][0].row)
        yield Problem(f"{subject}{extent}: {examples}", place, remedy, subset, len(found), severity)
