"""`audit`: finds a task's queries and positives in training files, by their text."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.core.files import Paths, StrPath, as_paths
from nanospec.core.wording import counted, some_of
from nanospec.pipeline.catalogue import Catalogue
from nanospec.quality.leakage.filtering import copy_targets, copy_without
from nanospec.quality.leakage.matching import Matcher
from nanospec.quality.leakage.recording import record_audit
from nanospec.quality.leakage.report import AuditReport, TaskAudit
from nanospec.quality.leakage.scanning import Sought, scan, sought_texts
from nanospec.quality.leakage.training import training_files
from nanospec.spec.tasks import Task


def audit(
    paths: Paths,
    training: Paths,
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    record: bool = False,
) -> AuditReport:
    """Search every text of the training files for the selected tasks' queries and positives.

    With `out`, each file is copied into that folder without the rows that were found. With `record`, the result is
    written into the specs. If a training file cannot be read to its end, an error is raised and nothing is written.
    """
    files = training_files(as_paths(training), read_twice=record or out is not None)
    targets = {} if out is None else copy_targets(files, Path(out), overwrite)
    catalogue = Catalogue(paths, data, skeletons=True).usable()
    if not (tasks := catalogue.tasks):
        raise NanospecError("the selected specs hold no task, so nothing was audited; add a task file")
    report = AuditReport([TaskAudit(task.id) for task in tasks])
    sought: list[Sought] = []
    contents: dict[Task, dict[str, str]] = {}
    for task, outcome in zip(tasks, report.tasks, strict=True):
        loaded = catalogue.load(task)
        try:
            sought += sought_texts(task, loaded.data, outcome)
            contents[task] = loaded.data.hashes if record else {}
        except UnavailableError as error:
            outcome.reason = "\n".join(map(str, loaded.report.errors)) or str(error)
    if missed := [outcome.task for outcome in report.tasks if outcome.reason]:
        consequence = ", so the training files were neither read nor copied" if targets or not sought else ""
        report.problem = (
            f"{counted(len(missed), 'task')} could not be audited{consequence}: {some_of(missed)}. "
            "Supply the data, or select only the tasks that have it"
        )
        if consequence:
            for outcome in report.tasks:
                outcome.reason = outcome.reason or "the copies would look clean although some tasks were not audited"
            return report

    matcher, stamps = Matcher([each.text for each in sought]), _stamps(files)
    found = {path: scan(path, matcher, sought, report) for path in files}
    if (targets or record) and _stamps(files) != stamps:
        raise NanospecError("a training file changed while it was read, so nothing was written; run the audit again")
    try:
        for read in report.files if targets else ():
            copy_without(read.file, targets[read.file], found[read.file])
            read.written = targets[read.file]
        if record:
            record_audit(tasks, contents, report)
    except NanospecError as error:  # the pairs took long to find, so they are still reported
        report.problem = str(error)
    return report


def _stamps(files: Iterable[Path]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]
