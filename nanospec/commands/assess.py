"""`assess`: how good a benchmark each task is, and the review of its unjudged documents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import Paths, StrPath, as_paths, write_atomically
from nanospec.core.findings import capped
from nanospec.core.staging import refuse_replacing
from nanospec.core.wording import command_line, counted, some_of
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.quality.assessment import plots, sheet
from nanospec.quality.assessment.applying import Review, read_review
from nanospec.quality.assessment.fidelity import SourceRun
from nanospec.quality.assessment.one_task import assess_task
from nanospec.quality.assessment.report import Assessment
from nanospec.quality.assessment.shared_queries import SharedQueries
from nanospec.systems.all_tasks import check_name
from nanospec.systems.runs import Runs, RunSystem, run_system
from nanospec.validators.runs import run_rules

# A run over the whole source rightly names documents and queries that the task lacks.
_SOURCE_RUN_RULES = run_rules.only("run-nan-score", "run-repeated-id", "run-scores-reversed")


def assess(
    paths: Paths,
    systems: Mapping[str, Runs] | None = None,
    *,
    review: StrPath | None = None,
    apply: StrPath | None = None,
    plot: StrPath | None = None,
    overwrite: bool = False,
    data: StrPath | None = None,
) -> Assessment:
    """Measure how good a benchmark each selected task is, from its tables and stored lists. No baseline is run.

    `systems` maps names to runs over the whole source, in any form that `score` takes. `plot` is an SVG file in which
    to draw their scores. `review` is a CSV file to which the unjudged documents that may be relevant are written.
    `apply` is such a file with its answers filled in, which are added to the specs as `corrections`.
    """
    _check_request(systems or {}, review, apply, plot, overwrite)
    paths = as_paths(paths)
    catalogue = Catalogue(paths, data).usable()
    if not catalogue.tasks:
        raise NanospecError("the selected specs hold no task, so nothing was assessed; add a task file")
    named = {check_name(name): run_system(name, runs, catalogue.tasks) for name, runs in (systems or {}).items()}
    if faults := [fault for system in named.values() for fault in system.faults]:
        raise InputError(faults)
    if idle := [f"{name}: {system.absence}" for name, system in named.items() if not system.runs]:
        raise NanospecError(idle[0])
    answers = None if apply is None else read_review(Path(apply), catalogue)

    report, shared, rows = Assessment(findings=catalogue.data_findings()), SharedQueries(catalogue), list[list[str]]()
    for task in catalogue.tasks:
        loaded = catalogue.load(task)
        report.tasks.append(assessed := assess_task(loaded, shared, _source_runs(loaded, named, report)))
        report.findings += capped(loaded.report.findings)
        report.waived += loaded.report.waived
        if review is not None and assessed.suspect_pairs:
            rows += sheet.rows_for(task.id, loaded.data, assessed.suspect_pairs)

    if (review is not None or named) and (lacking := [each.task for each in report.tasks if each.no_data]):
        report.problem = (
            f"the tables of {some_of(lacking)} are not at hand, so no file was written. "
            "Run `nanospec build` or `nanospec fetch`, or select only the tasks that have their data"
        )
    if report.ok and review is not None:
        _write(Path(review), sheet.as_csv(rows), report)
        then = command_line("assess", *paths, "--apply", review, *(("--data", data) if data else ()))
        report.notes.append(
            f"Wrote {counted(len(rows), 'suspect')} to {review}."
            + f" Write yes or no under `relevant`, then run `{then}`." * bool(rows)
        )
    if report.ok and plot is not None:
        _write(Path(plot), plots.as_svg(report.tasks), report)
        report.notes.append(f"Wrote the plot to {plot}.")
    if report.ok and answers:
        _apply(answers, report)
    return report


def _check_request(
    systems: object, review: StrPath | None, apply: StrPath | None, plot: StrPath | None, overwrite: bool
) -> None:
    if not isinstance(systems, Mapping):
        raise NanospecError("the systems have no names; give them as {name: runs}")
    if review is not None and apply is not None:
        raise NanospecError("--review writes a sheet, and --apply reads a filled one; give one of them")
    if plot is not None and not systems:
        raise NanospecError("there is nothing to plot; add --system NAME=RUNS")
    for given, suffix, is_spare in ((review, ".csv", sheet.is_unfilled_sheet), (plot, ".svg", plots.is_plot)):
        if given is not None and Path(given).suffix.lower() != suffix:
            raise NanospecError(f"{given} would be written as {suffix[1:].upper()}; end its name in {suffix}")
        if given is not None and not (overwrite or is_spare(Path(given))):
            refuse_replacing([Path(given)], "It may hold someone's work: choose another name, or add --overwrite")


def _source_runs(
    loaded: LoadedTask, systems: Mapping[str, RunSystem], report: Assessment
) -> Iterator[tuple[str, SourceRun]]:
    """One at a time, since runs over a whole source are large."""
    for name, system in systems.items():
        try:
            run = system.read(loaded)
        except UnavailableError as error:
            report.notes.append(f"{name} is left out of {loaded.task.id}: {error}.")
            continue
        if findings := _SOURCE_RUN_RULES.run(loaded.task.id, run):
            raise InputError(findings)
        saved = system.saved.get(loaded.task)
        corpus = saved.part("hashes").get("corpus") if saved and saved.is_current else None
        yield name, SourceRun(run.lists, run.file, corpus)


def _write(path: Path, text: str, report: Assessment) -> None:
    write_atomically(path, text)
    report.written.append(path)


def _apply(review: Review, report: Assessment) -> None:
    for edit in review.edits:
        edit.write()
        report.written.append(edit.path)
    report.corrections = review.corrections
    added, rows = sum(map(len, review.corrections.values())), review.answered + review.blank
    dismisses = f" and dismisses {counted(review.dismissed, 'suspect')}" * bool(review.dismissed)
    effect = f"adds {counted(added, 'correction')}{dismisses}"
    report.notes.append(f"The sheet answers {review.answered:,} of {counted(rows, 'row')}, which {effect}.")
    if review.corrections:
        sync = command_line("sync", *(edit.path for edit in review.edits))
        report.notes.append(f"Next, run `{sync}`. It prints the higher `version` that the change needs.")
