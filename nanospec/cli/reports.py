"""Prints a Report as text, JSON or GitHub annotations, and ends with its exit status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from nanospec.cli.options import OutputFormat
from nanospec.cli.results import check_name, every_result, mismatches_by_profile, overview
from nanospec.cli.terminal import finish, print_findings, printable, wrapped
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report, Waived
from nanospec.core.wording import counted

_PREVIEW_CHARACTERS = 200


def finish_report(
    job: Callable[[], Report],
    output: OutputFormat,
    notes: Callable[..., Iterable[str]] = lambda _: (),
    *,
    verbose: bool = True,
) -> NoReturn:
    """Runs a job, prints its report and exits.

    `notes` gives extra lines for the text output. Unless `verbose`, the results are summarised by task.
    """

    def show(report: Report, ended: bool) -> None:
        if output is OutputFormat.github:
            _print_annotations(report)
        else:
            print_findings(report.findings)
        results = every_result(report.results) if verbose else overview(report)
        ending = (*_preview_lines(report), *notes(report), _summary(report)) if ended else ()
        for line in (*waived_lines(report.waived), *results, *ending):
            typer.echo(line)

    finish(job, Report, output is OutputFormat.json, show)


def waived_lines(waived: Sequence[Waived]) -> Iterator[str]:
    by_waiver: dict[tuple[str, Path, str], list[Finding]] = {}
    for each in waived:
        by_waiver.setdefault((each.finding.rule, each.finding.location.file, each.reason), []).append(each.finding)
    for (rule, file, reason), findings in by_waiver.items():
        yield f"waived[{rule}]: {counted(len(findings), 'finding')} in {file}"
        yield from (printable(f"  - {finding.message}") for finding in findings)
        yield wrapped(reason, "  ")


def _preview_lines(report: Report) -> Iterator[str]:
    for each in report.previews:
        yield f"One query of {each.task}, with its positive:"
        for role, text in (("query:   ", each.query), ("positive:", each.positive)):
            line = " ".join(text.split())
            yield printable(f"  {role} {line[:_PREVIEW_CHARACTERS]}{'…' * (len(line) > _PREVIEW_CHARACTERS)}")


def _summary(report: Report) -> str:
    counts = report.summary()
    parts = [counted(counts["errors"], "error"), counted(counts["warnings"], "warning")]
    parts += [f"{counts['waived']:,} waived"] if report.waived else []
    line = f"{counted(report.tasks, 'task')}: {', '.join(parts)}."
    if report.results:
        failed = sum(result.status == "mismatch" for result in report.results)
        causes = f" on {counted(counts['mismatch'], 'mismatch', 'mismatches')}" if failed != counts["mismatch"] else ""
        line += f" Checks: {counts['passed']:,} passed, {failed:,} failed{causes}, {counts['not_run']:,} not run."
    if report.strict and counts["not_run"]:
        line += " Every check was required to run."
    return typer.style(line, fg="green" if report.ok else "red", bold=True)


def _print_annotations(report: Report) -> None:
    for finding in report.findings:
        message = finding.message + (f"\nhelp: {finding.help}" if finding.help else "")
        _annotate(finding.severity, finding.rule, message, finding.location)
    for each in report.waived:
        _annotate(
            "notice", f"waived {each.finding.rule}", f"{each.finding.message}\n{each.reason}", each.finding.location
        )
    for alike in mismatches_by_profile(report.results):
        lines = dict.fromkeys(line for result in alike for line in (result.reason or "", *result.causes))
        _annotate("error", f"{alike[0].task} {check_name(alike[0])}", "\n".join(lines), alike[0].location)
    for result in (result for result in report.results if result.status == "not_run" and report.strict):
        _annotate("error", f"{result.task} {check_name(result)}", f"not run: {result.reason}", None)


def _annotate(level: str, title: str, message: str, place: Location | None) -> None:
    properties: dict[str, object] = {}
    if place:
        inside = place.file.is_absolute() and place.file.is_relative_to(Path.cwd())
        file = place.file.relative_to(Path.cwd()) if inside else place.file
        properties = {"file": file.as_posix(), "line": place.line, "col": place.column}
    written = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in (properties | {"title": title}).items()
        if value is not None
    )
    typer.echo(f"::{level} {written}::{_escaped(message)}")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
