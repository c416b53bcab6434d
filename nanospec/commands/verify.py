"""`verify`: runs the recipes again, and compares with the declared profiles."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.locking import save_lock
from nanospec.pipeline.recording import with_records
from nanospec.pipeline.verification import SPECS_HAVE_ERRORS, Verified, gathered, verify_task


def verify(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    subsets: str | Iterable[str] = (),
    strict: bool = False,
    cache: bool = True,
    fuse_stored: bool = False,
    trust_remote_code: bool = False,
    record: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    bm25_only: bool = False,
    overwrite: bool = False,
) -> Report:
    """Score the stored lists and rerun the recipes, and compare the results with the declared scores.

    With `record`, the checks that passed are written to each task's lock. `overwrite` replaces an unreadable lock.
    """
    catalogue = Catalogue(paths, data, RunOptions(cache, trust_remote_code, fuse_stored))
    if catalogue.faults:
        return Report(catalogue.faults, problem=SPECS_HAVE_ERRORS)
    wanted = [subsets] if isinstance(subsets, str) else list(subsets)
    for name in wanted:
        catalogue.require_subset(name)
    if record and not overwrite and (faults := [each for task in catalogue.tasks for each in task.lock_faults]):
        return Report(
            [*dict.fromkeys(faults)],
            problem="nothing was verified, because recording would replace a lock that cannot be read",
        )
    report = Report(tasks=len(catalogue.tasks), strict=strict)
    report.include(catalogue.settings)
    job = partial(_verify, subsets=wanted, bm25_only=bm25_only, record=record)
    report.include(gathered(catalogue.each(job, report, "Verifying", jobs, scheduler).values()))
    catalogue.conclude(report)
    return report


def _verify(loaded: LoadedTask, subsets: Sequence[str], bm25_only: bool, record: bool) -> Verified:
    task = loaded.task
    verified = verify_task(loaded, task.chosen(subsets, bm25_only), record)
    if verified.records:
        save_lock(replace(task, lock=with_records(loaded, verified.records)), task.lock)
        # That rule is about the records that have just been replaced.
        loaded.report.findings = [each for each in loaded.report.findings if each.rule != "stale-record"]
    return verified
