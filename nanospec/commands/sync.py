"""`sync`: measures data and stored lists, and writes the figures into the specs."""

from __future__ import annotations

from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.syncing import Syncing, SyncReport


def sync(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    build: bool = False,
    complete: bool = False,
    dry_run: bool = False,
    trust_remote_code: bool = False,
    overwrite: bool = False,
) -> SyncReport:
    """Correct the declared figures, and fill in skeletons and subsets with no profile.

    `build` makes the lists that are missing, and those of its own making that are out of date; with `overwrite`, also
    those of others. `complete` adds every figure and hash that a task leaves out.
    """
    if overwrite and not build:
        raise NanospecError("--overwrite replaces lists with built ones; pass --build too")
    options = RunOptions(trust_remote_code=trust_remote_code, fuse_stored=True)
    catalogue = Catalogue(paths, data, options, skeletons=True).usable()
    report = SyncReport(catalogue.data_findings(), tasks=catalogue.size)
    job = Syncing(build, complete, dry_run, overwrite, report)
    with progress.step("Syncing", catalogue.size) as advance:
        for task in catalogue.tasks:
            job.sync_task(catalogue.load(task))
            advance(1)
    for group in catalogue.groups:
        job.sync_group(group)
    if not (report.synced or report.edits or report.errors):
        report.problem = report.problem or "no task could be synced" + ("" if catalogue.tasks else ": add a task file")
    return report
