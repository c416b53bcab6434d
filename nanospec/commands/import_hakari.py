"""`import hakari`: specs from a checkout of HAKARI-Bench, with the figures as published."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import StrPath
from nanospec.core.report import Report
from nanospec.core.wording import choose_from
from nanospec.interop.hakari.checkout import Checkout
from nanospec.interop.hakari.importing import imported_specs, write_specs
from nanospec.interop.hakari.ledger import Ledger, LeftOut
from nanospec.interop.hakari.updating import figure_edits
from nanospec.spec.tasks import Group, Task


@dataclass
class ImportReport(Report):
    """`groups` counts the groups found; `written` lists the files that were new or replaced.

    `left_out` counts what no spec holds. `notes` name the corrections that were applied, and what could not be known.
    """

    groups: int = 0
    written: list[Path] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        own = {"written": [path.as_posix() for path in self.written], "left_out": [*map(asdict, self.left_out)]}
        return super().to_dict() | own | {"notes": self.notes}


def import_hakari(
    source: StrPath,
    specs: StrPath = "specs",
    *,
    groups: Iterable[str] = (),
    examples: bool = False,
    overwrite: bool = False,
    update: bool = False,
) -> ImportReport:
    """Write specs for the groups of a HAKARI-Bench checkout, or only for those named in `groups`.

    If a different spec already exists, nothing is written unless `overwrite` is set. With `update`, only the figures of
    existing specs are rewritten.
    """
    if update and (overwrite or examples):
        raise NanospecError("--update rewrites figures alone, so it goes with neither --overwrite nor --examples")
    checkout = Checkout(Path(source), examples, ledger := Ledger())
    wanted = [groups] if isinstance(groups, str) else list(dict.fromkeys(groups))
    for name in wanted:
        if name not in checkout.tasks:
            raise NanospecError(f"{source} holds no group `{name}`; {choose_from(name, checkout.tasks)}")
    report = ImportReport(ledger.findings, notes=ledger.notes)
    if update:
        for edits in figure_edits(Path(specs), wanted or checkout.tasks, checkout).values():
            report.groups, report.tasks = report.groups + 1, report.tasks + len(edits) - 1
            report.written += [edit.path for edit in edits if edit.changed]
            for edit in edits:
                edit.write()
        return report
    owners = imported_specs(wanted, checkout)
    report.groups = sum(isinstance(owner, Group) for owner in owners)
    report.tasks = sum(isinstance(owner, Task) for owner in owners)
    report.written = write_specs(owners, Path(specs), overwrite)
    report.left_out = ledger.left_out
    return report
