"""`check`: the main job."""

from __future__ import annotations

from functools import partial
from itertools import chain

from nanospec.core.files import Paths, StrPath
from nanospec.core.parallel import Failure, guarded
from nanospec.core.report import Report, Result
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.publishing import publish
from nanospec.pipeline.validation import unloaded_results, validate_groups, validate_task
from nanospec.pipeline.verification import SPECS_HAVE_ERRORS, Verified, gathered, verify_task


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
) -> Report:
    """`validate`, `generate` with `check=True`, and `verify`, in one report. Writes no spec and no page."""
    catalogue = Catalogue(paths, data, RunOptions(cache, trust_remote_code))
    pages = publish(catalogue.specs, out, templates, check=True)
    report = _CheckReport(tasks=catalogue.size, strict=strict)
    report.include(validate_groups(catalogue))
    outcomes = catalogue.each(partial(_check_task, verifies=not catalogue.faults), report, "Checking", jobs, scheduler)
    report.results = [*chain(*(results for results, _ in outcomes.values())), *unloaded_results(catalogue)]
    report.include(pages)
    report.include(
        Report(problem=SPECS_HAVE_ERRORS) if catalogue.faults else gathered(each for _, each in outcomes.values())
    )
    catalogue.conclude(report)
    return report


def _check_task(loaded: LoadedTask, verifies: bool) -> tuple[list[Result], Verified]:
    """A baseline that crashes does not cost what the rules found."""
    results = validate_task(loaded)
    verified = guarded(partial(verify_task, loaded)) if verifies else Verified()
    if isinstance(verified, Failure):
        loaded.report.problem = f"{loaded.task.id} could not be finished: {verified.reason}"
        verified = verify_task(LoadedTask(loaded.task, verified.reason))
    return results, verified


class _CheckReport(Report):
    def summary(self) -> dict[str, int]:
        """Several checks look at each profile, so one that is wrong counts once."""
        wrong = {(result.task, result.subset) for result in self.results if result.status == "mismatch"}
        return super().summary() | {"mismatch": len(wrong)}
