"""Prints a Report as text, JSON or GitHub annotations, and ends with its exit status."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

import typer

from nanospec.cli.options import OutputFormat
from nanospec.cli.terminal import print_error, print_findings, printable
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Location, counted
from nanospec.core.report import Report, Result

_STATUS_COLOURS = {"match": "green", "agrees": "green", "mismatch": "red", "waived": "yellow"}
_WIDTH = 116


def finish(
    job: Callable[[], Report], output: OutputFormat, notes: Callable[..., Iterable[str]] = lambda _: ()
) -> NoReturn:
    """Run a job and print its report. `notes` gives further lines about the report, for people."""
    try:
        report = job()
    except NanospecError as error:
        stopped = Report(list(error.findings)) if isinstance(error, InputError) else Report(problem=str(error))
        _print_report(stopped, output, None)
        raise typer.Exit(stopped.exit_code) from error
    _print_report(report, output, [*notes(report), _summary(report)])
    raise typer.Exit(report.exit_code)


def _print_report(report: Report, output: OutputFormat, closing: list[str] | None) -> None:
    if output is OutputFormat.json:
        typer.echo(json.dumps(report.to_dict(), indent=2))
    else:
        if output is OutputFormat.github:
            _print_annotations(report)
        else:
            print_findings(report.findings)
        for line in (*_waived_lines(report), *_result_lines(report.results), *_not_run_lines(report), *(closing or ())):
            typer.echo(line)
    if report.problem:
        print_error(report.problem)


def _waived_lines(report: Report) -> Iterable[str]:
    waived = [(each.finding.rule, each.finding.location.file, each.reason) for each in report.waived]
    for rule, file, reason in dict.fromkeys(waived):
        yield f"waived[{rule}]: {counted(waived.count((rule, file, reason)), 'finding')} in {file}"
        yield _wrapped(reason)


def _wrapped(text: str) -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _result_lines(results: list[Result]) -> Iterable[str]:
    ran = [result for result in results if result.measured or result.status != "not_run"]
    rows = [(result.task, result.subset or "-", f"{result.check}:") for result in ran]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for result, row in zip(ran, rows, strict=True):
        status = typer.style(f"{result.status:8}", fg=_STATUS_COLOURS.get(result.status))
        notes = [_figures(result), "(cached)" if result.cached else ""]
        notes += ["(fused from stored lists)"] if result.fused_stored else []
        names = f"{row[0]:{widths[0]}}  {row[1]:{widths[1]}}  {row[2] + ' ':>{widths[2] + 1}}"
        yield f"{names}{status}  {' '.join(filter(None, notes))}".rstrip()
        if result.status == "mismatch" and result.reason:
            yield f"    {printable(result.reason)}" + (f" ({result.location})" if result.location else "")
        yield from (f"    likely cause: {printable(cause)}" for cause in result.causes)
        for move in result.moved_queries:
            yield f"    moved: query {printable(move.query)}, nDCG@10 {move.stored:.4f} stored, {move.measured:.4f} now"


def _figures(result: Result) -> str:
    from nanospec.spec.figures import METRIC_LABELS, SCORE_DECIMALS, rounded

    if "queries" in result.measured:
        counts = {"query": "queries", "document": "documents", "positive": "positive_qrels"}
        return ", ".join(counted(int(result.measured[key]), noun) for noun, key in counts.items())
    return "  ".join(
        f"{METRIC_LABELS[key].removeprefix('nDCG@10 ')} {rounded(value, SCORE_DECIMALS)}"
        for key, value in result.measured.items()
        if key in METRIC_LABELS
    )


def _not_run_lines(report: Report) -> Iterable[str]:
    """One entry for each reason, naming every task that it holds for."""
    by_reason: dict[str, dict[str, list[Result]]] = {}
    all_not_run = {result.task for result in report.results} - {
        result.task for result in report.results if result.status != "not_run"
    }
    for result in report.results:
        if result.status == "not_run":
            by_reason.setdefault(result.reason or "", {}).setdefault(result.task, []).append(result)
    for reason, tasks in by_reason.items():
        checks = counted(sum(map(len, tasks.values())), "check")
        yield f"{typer.style('not checked', fg='yellow', bold=True)} ({checks}): {printable(reason)}"
        names = [
            task if task in all_not_run else f"{task} ({', '.join(_check_name(result) for result in results)})"
            for task, results in tasks.items()
        ]
        yield _wrapped(", ".join(names))


def _check_name(result: Result) -> str:
    return f"{result.subset} {result.check}" if result.subset else result.check


def _summary(report: Report) -> str:
    counts = report.summary()
    parts = [counted(counts["errors"], "error"), counted(counts["warnings"], "warning")]
    parts += [f"{counts['waived']:,} waived"] if report.waived else []
    line = f"{counted(report.tasks, 'task')}: {', '.join(parts)}."
    if report.results:
        line += f" Checks: {counts['passed']:,} passed, {counts['mismatch']:,} failed, {counts['not_run']:,} not run."
    if report.strict and counts["not_run"]:
        line += " Every check was required to run."
    return typer.style(line, fg="green" if report.ok else "red", bold=True)


def _print_annotations(report: Report) -> None:
    for finding in report.findings:
        message = finding.message + (f"\nhelp: {finding.help}" if finding.help else "")
        _annotate(finding.severity, finding.rule, message, finding.location)
    for result in report.results:
        title = f"{result.task} {_check_name(result)}"
        if result.status == "mismatch" and result.location:
            _annotate("error", title, "\n".join([result.reason or "", *result.causes]), result.location)
        elif result.status == "not_run" and report.strict:
            _annotate("error", title, f"not run: {result.reason}", None)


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
