"""`verify`: runs the recipes again, and compares with the declared profiles."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from nanospec.benchmark.catalogue import Catalogue
from nanospec.benchmark.loaded_task import RunOptions
from nanospec.benchmark.recording import records_set_aside, update_records
from nanospec.benchmark.verification import SPECS_HAVE_ERRORS, gathered, verify_task
from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report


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
) -> Report:
    """Rescore stored lists and rerun recipes. With `record`, write what held to each group's verified.json."""
    catalogue = Catalogue(paths, data, RunOptions(cache, trust_remote_code, fuse_stored))
    if catalogue.faults:
        return Report(catalogue.faults, problem=SPECS_HAVE_ERRORS)
    wanted = [subsets] if isinstance(subsets, str) else list(subsets)
    for name in wanted:
        catalogue.require_subset(name)
    report, recorded = Report(tasks=catalogue.size, strict=strict), catalogue.groups if record else []
    report.include(catalogue.settings)
    with records_set_aside(recorded):
        outcomes = catalogue.each(
            partial(verify_task, subsets=wanted, record=record), report, "Verifying", jobs, scheduler
        )
    report.include(gathered(outcomes.values()))
    catalogue.conclude(report)
    for group in recorded:
        update_records(group, {task: outcome.records for task, outcome in outcomes.items()})
    return report
