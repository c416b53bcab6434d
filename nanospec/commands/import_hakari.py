"""`import hakari`: specs from a folder of published task metadata, with the figures as published."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import StrPath, write_atomically
from nanospec.core.report import Report
from nanospec.core.staging import Stage, refuse_replacing, staging
from nanospec.core.wording import choose_from
from nanospec.hakari.metadata import read_folder
from nanospec.hakari.specs import render_group


@dataclass
class ImportReport(Report):
    """`groups` counts the groups found; `written` lists the files that were new or replaced."""

    groups: int = 0
    written: list[Path] = field(default_factory=list)


def import_hakari(
    source: StrPath,
    specs: StrPath = "specs",
    *,
    groups: Iterable[str] = (),
    examples: bool = False,
    overwrite: bool = False,
) -> ImportReport:
    """Write a group for each `backing_dataset` (or for `groups` alone). If a spec is in the way, write nothing."""
    report = ImportReport()
    found = read_folder(Path(source), report)
    wanted = [groups] if isinstance(groups, str) else list(groups)
    for name in wanted:
        if name not in found:
            raise NanospecError(f"{source} holds no group `{name}`; {choose_from(name, found)}")
    texts: dict[Path, str] = {}
    for name in wanted or found:
        if rendered := render_group(found[name], examples, report):
            texts |= {Path(specs, name, file): text for file, text in rendered.items()}
            report.groups += 1
            report.tasks += len(rendered) - 1
    changed = [path for path, text in texts.items() if not path.is_file() or path.read_bytes() != text.encode()]
    remedy = "Pass --overwrite, choose groups with --group, or import into another folder with --specs"
    refuse_replacing([] if overwrite else changed, remedy)
    with contextlib.ExitStack() as opened:  # a new folder arrives by one rename, and none until all are written
        stages: dict[Path, Stage] = {}
        for path in changed:
            folder = path.parent if Path(specs).exists() else Path(specs)
            stages[folder] = stages.get(folder) or opened.enter_context(staging(folder))
            write_atomically(stages[folder].path_for(path), texts[path])
    report.written = changed
    return report
