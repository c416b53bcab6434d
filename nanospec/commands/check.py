"""`check`: proves that `sync` has nothing to do."""

from __future__ import annotations

import logging
from functools import partial

from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.checking import check_as_stored, check_task
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.publishing import publish
from nanospec.pipeline.validation import unloaded_results, validate_groups
from nanospec.pipeline.verification import SPECS_HAVE_ERRORS, gathered
from nanospec.sources.access import Access
from nanospec.spec.selection import spec_paths


def check(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    templates: StrPath | None = None,
    strict: bool = False,
    cache: bool = True,
    trust_remote_code: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    since: str | None = None,
    sources: StrPath | None = None,
    allow_outside: bool = False,
) -> Report:
    """Measure everything again, and fail if a figure, lock, table or page differs. The repository is not changed.

    `since` is a git revision. The tasks that changed after it are checked in full, with any downloads that they need,
    and the others are only validated. A breaking change then fails unless it is declared. So does a changed figure that
    passes only through a waiver or a new tolerance.
    """
    catalogue = Catalogue(paths, data, RunOptions(cache, trust_remote_code))
    plan = Plan(Access.of(sources, allow_outside, offline=since is None), writes=False)
    pages = publish(catalogue.specs, out, templates, check=True, as_made=True)
    if not (pages.folders or pages.errors):
        logging.getLogger("nanospec").warning("there are no pages to compare; `nanospec generate` writes them")
    report = _CheckReport(tasks=catalogue.size, strict=strict)
    report.include(validate_groups(catalogue))
    gate, in_full = None, [] if catalogue.faults else catalogue.tasks
    if since is not None and not catalogue.faults:
        from nanospec.changes.gate import Gate

        gate = Gate(since, spec_paths(paths), catalogue, plan.access)
        in_full = gate.changed
    chosen = set(in_full)
    rest = [task for task in catalogue.tasks if task not in chosen]
    outcomes = catalogue.each(check_as_stored, report, "Validating", jobs, scheduler, rest)
    checked = catalogue.each(
        partial(check_task, plan=plan),
        report,
        "Checking",
        jobs,
        scheduler,
        in_full,
        instead=check_as_stored,
        builds=True,
    )
    outcomes |= checked
    report.results = [
        *(result for task in catalogue.tasks for result in outcomes[task].results),
        *unloaded_results(catalogue),
    ]
    report.include(pages)
    verified = gathered((each.verified for each in checked.values()), may_be_none=gate is not None)
    report.include(Report(problem=SPECS_HAVE_ERRORS) if catalogue.faults else verified)
    if gate:
        report.include(gate.verdict(checked, report))
    catalogue.conclude(report)
    return report


class _CheckReport(Report):
    def summary(self) -> dict[str, int]:
        """Several checks look at each profile, so one that is wrong counts once."""
        wrong = {(result.task, result.subset) for result in self.results if result.status == "mismatch"}
        return super().summary() | {"mismatch": len(wrong)}
