"""`export`: tasks in other tools' formats. A new format is a module here and an entry in `FORMATS`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.commands.validate import usable_specs, validate
from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import counted, some_of
from nanospec.core.report import Report
from nanospec.core.staging import Stage, refuse_replacing, staging
from nanospec.exports import beir, hub, trec
from nanospec.exports.base import Exported, Output
from nanospec.spec.loader import Paths, StrPath, as_paths
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.parsing import choose_from
from nanospec.tables.dataset import load_stored_lists, load_task_data
from nanospec.tables.roots import checked_data_folder, group_root

FORMATS = {known.name: known for known in (beir.FORMAT, trec.FORMAT, hub.FORMAT)}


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
    """Write the selected tasks under `out`/<group>, as `beir`, `trec` or `hub`. They must pass `validate` first."""
    if to not in FORMATS:
        raise NanospecError(f"no export format is named `{to}`; {choose_from(to, FORMATS)}")
    paths, data_folder = as_paths(paths), checked_data_folder(data)
    checked = validate(paths, data=data)
    if checked.errors:
        raise InputError(checked.findings)
    not_run = [result for result in checked.results if result.status == "not_run"]
    report = ExportReport(checked.findings, not_run, checked.waived, checked.tasks)
    without_data = [result.task for result in not_run if result.subset is None]
    specs = usable_specs(paths)
    with contextlib.ExitStack() as stages:  # no group is put in place until all are written
        for group in specs.groups:
            if tasks := [task for task in specs.tasks if task.group is group and task.id not in without_data]:
                root = group_root(group, data_folder)
                output = Output(stages.enter_context(staging(Path(out, group.name))), report.notes)
                FORMATS[to].write(_loaded(tasks, root), output)
                _check_target(output.stage, root, overwrite)
                report.exported += [task.id for task in tasks]
                report.written += output.stage.targets
    if without_data:
        report.problem = f"no data is at hand for {counted(len(without_data), 'task')}: {some_of(without_data)}"
    elif not report.exported:
        report.problem = "there is no task to export; add one with `nanospec new`"
    return report


def _loaded(tasks: list[Task], root: Path) -> Iterator[Exported]:
    for task in tasks:
        lists = {}
        for name, subset in task.subsets.items():
            with contextlib.suppress(UnavailableError):  # `validate` has reported it
                lists[name] = load_stored_lists(root, subset.table, task.name).lists
        yield Exported(task, load_task_data(root, task.name), lists)


def _check_target(stage: Stage, root: Path, overwrite: bool) -> None:
    if stage.folder.resolve() == root.resolve():
        raise NanospecError(f"{stage.folder} is where the group's own tables are; choose another --out")
    refuse_replacing([] if overwrite else stage.affected, "Pass --overwrite, or choose another --out")
