"""`verify`: runs the recipes again, and compares with the declared profiles."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from nanospec.changes.since import Changed, changed_since
from nanospec.core.files import Paths, StrPath, as_paths
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.recording import records_set_aside, update_records
from nanospec.pipeline.verification import SPECS_HAVE_ERRORS, gathered, verify_task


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
    since: str | None = None,
    overwrite: bool = False,
) -> Report:
    """Rescore stored lists and rerun recipes. With `record`, write what held to each group's verified.json.

    `since` is a git revision: only the tasks that changed are taken, and every record that is new must be confirmed.
    `overwrite` replaces a verified.json that cannot be read.
    """
    catalogue = Catalogue(paths, data, RunOptions(cache, trust_remote_code, fuse_stored))
    if catalogue.faults:
        return Report(catalogue.faults, problem=SPECS_HAVE_ERRORS)
    wanted = [subsets] if isinstance(subsets, str) else list(subsets)
    for name in wanted:
        catalogue.require_subset(name)
    recorded = catalogue.groups if record else []
    if not overwrite and (unreadable := [each for group in recorded for each in group.record_faults]):
        return Report(unreadable, problem="nothing was verified, because recording would drop the records in that file")
    every = [Changed(task) for task in catalogue.tasks]
    changed = {
        each.task: each for each in (every if since is None else changed_since(since, as_paths(paths), catalogue))
    }
    chosen = {
        task.id: list(dict.fromkeys([*task.chosen(wanted, bm25_only), *each.records])) for task, each in changed.items()
    }
    report = Report(tasks=len(changed), strict=strict)
    report.include(catalogue.settings)
    with records_set_aside(recorded):
        outcomes = catalogue.each(
            partial(verify_task, subsets=chosen, record=record), report, "Verifying", jobs, scheduler, changed
        )
    for task, outcome in outcomes.items():
        report.include(changed[task].findings(outcome.results))
        outcome.results = changed[task].judged(outcome.results)
    report.include(gathered(outcomes.values(), may_be_none=since is not None))
    catalogue.conclude(report)
    for group in recorded:
        update_records(group, {task: outcome.records for task, outcome in outcomes.items()})
    return report
