"""`export`: tasks in other tools' formats."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.core.manifest import Manifest
from nanospec.core.report import Report
from nanospec.core.staging import Stage
from nanospec.core.wording import choose_from, counted, some_of
from nanospec.interop.exports import beir, hub, trec
from nanospec.interop.exports.base import Exported, Output
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.validation import validate_groups, validate_task

FORMATS = {known.name: known for known in (beir.FORMAT, trec.FORMAT, hub.FORMAT)}
EXPORT_MANIFEST = ".nanospec-export"


@dataclass
class ExportReport(Report):
    """`exported` names the tasks. `notes` say what the format could not hold as it was."""

    exported: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        written = [path.as_posix() for path in self.written]
        return super().to_dict() | {"exported": self.exported, "written": written, "notes": self.notes}


def export(
    paths: Paths = "specs", *, to: str, out: StrPath, data: StrPath | None = None, overwrite: bool = False
) -> ExportReport:
    """Write the selected tasks under `out`/<group>, as `beir`, `trec` or `hub`. They must pass `validate` first.

    Pass `overwrite` to replace files that an earlier export did not write.
    """
    if to not in FORMATS:
        raise NanospecError(f"no export format is named `{to}`; {choose_from(to, FORMATS)}")
    catalogue = Catalogue(paths, data)
    report = ExportReport(tasks=catalogue.size)
    report.include(validate_groups(catalogue))
    with contextlib.ExitStack() as stages:  # no group is put in place until all are written
        for group in catalogue.groups:
            manifest = Manifest(Path(out, group.name, EXPORT_MANIFEST))
            output = Output(stages.enter_context(manifest.staging()), report.notes)
            tasks = (catalogue.load(task) for task in catalogue.tasks if task.group is group)
            FORMATS[to].write(_validated(tasks, output.stage, report), output)
            if not (overwrite or report.errors):
                manifest.refuse_foreign(
                    output.stage,
                    "These files were edited, or `export` did not write them: give another --out, or pass --overwrite",
                )
            report.findings += output.warnings
            report.written += output.stage.targets
        catalogue.conclude(report)
        if report.errors:
            raise InputError(report.findings)
    report.results = [result for result in report.results if result.status == "not_run"]
    if without_data := [result.task for result in report.results if result.subset is None]:
        report.problem = f"no data is at hand for {counted(len(without_data), 'task')}: {some_of(without_data)}"
    elif not report.exported:
        report.problem = "there is no task to export; add one with `nanospec new`"
    return report


def _validated(tasks: Iterable[LoadedTask], stage: Stage, report: ExportReport) -> Iterator[Exported]:
    """After an error the rest is still validated, but no longer written."""
    for loaded in tasks:
        data, *lists = results = validate_task(loaded)
        report.include(replace(loaded.report, results=results))
        if data.measured and not report.errors:
            if stage.folder.resolve() == loaded.data.root.resolve():
                raise NanospecError(f"{stage.folder} is where the group's own tables are; choose another --out")
            names = [result.subset for result in lists if result.subset and result.measured]
            report.exported.append(loaded.task.id)
            yield Exported(loaded.task, loaded.data, {name: loaded.stored(name).stored.lists for name in names})
