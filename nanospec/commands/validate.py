"""`validate`: structure, figures against each other, and against whatever data is at hand."""

from __future__ import annotations

from itertools import chain

from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.validation import unloaded_results, validate_groups, validate_task


def validate(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    require_data: bool = False,
    schema: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Check the specs, and compare their figures with each other and with any available tables and stored lists."""
    catalogue = Catalogue(paths, data)
    report = Report(tasks=catalogue.size, strict=require_data)
    report.include(validate_groups(catalogue))
    if schema:
        from nanospec.spec.schema import schema_findings

        report.findings += [each for kind, file in catalogue.specs.documents for each in schema_findings(file, kind)]
    results = catalogue.each(validate_task, report, "Checking data", jobs, scheduler)
    report.results = [*chain(*results.values()), *unloaded_results(catalogue)]
    catalogue.conclude(report)
    if require_data and not report.tasks:
        report.problem = "no task was selected, so no data was checked"
    return report
