"""Formats the results of checks as text, either in full or as an overview."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import typer

from nanospec.cli.terminal import aligned, printable, wrapped
from nanospec.core.report import Report, Result
from nanospec.core.wording import counted, listed

_COLOURS = {"match": "green", "agrees": "green", "passed": "green", "mismatch": "red", "failed": "red"}


def every_result(results: list[Result]) -> Iterator[str]:
    ran = [result for result in results if result.measured or result.status != "not_run"]
    rows = [(each.task, each.subset or "-", f"{each.check}:", _coloured(each.status), _notes(each)) for each in ran]
    for result, line in zip(ran, aligned(rows), strict=True):
        yield line
        yield from _explanation(result)
    yield from _not_run_lines(results)


def overview(report: Report) -> Iterator[str]:
    """Lists the failed and skipped checks, then gives a line for each checked task and each unchecked group."""
    faulty = {finding.task for finding in report.errors}
    by_task: dict[str, list[Result]] = {}
    for result in report.results:
        by_task.setdefault(result.task, []).append(result)
    unchecked: dict[tuple[str, str], list[str]] = {}
    for task, own in list(by_task.items()):
        if own[0].check == "data" and task not in faulty and all(result.status == "not_run" for result in own):
            unchecked.setdefault((task.partition("/")[0], str(by_task.pop(task)[0].reason)), []).append(task)
    shown = [result for own in by_task.values() for result in own]
    for alike in mismatches_by_profile(shown):
        yield f"{alike[0].task} {alike[0].subset}: {_coloured('mismatch')} in {listed(each.check for each in alike)}"
        yield from dict.fromkeys(line for result in alike for line in _explanation(result))
    for result in (result for result in shown if result.basis == "tolerance"):
        yield f"{result.task} {check_name(result)}: {_basis(result)}"
    yield from _not_run_lines(shown)
    rows = [(task, *_task_cells(own, task in faulty)) for task, own in by_task.items() if own[0].check == "data"]
    for (group, reason), tasks in unchecked.items():
        name, extent = (group, counted(len(tasks), "task")) if len(tasks) > 1 else (tasks[0], "")
        rows.append((name, _coloured("not checked"), extent, printable(reason.removeprefix("no data at hand: "))))
    yield from aligned(rows)


def mismatches_by_profile(results: list[Result]) -> list[list[Result]]:
    """The failed checks, grouped by task and profile."""
    profiles: dict[tuple[str, str | None], list[Result]] = {}
    for result in (result for result in results if result.status == "mismatch" and result.location):
        profiles.setdefault((result.task, result.subset), []).append(result)
    return list(profiles.values())


def _task_cells(results: list[Result], has_errors: bool) -> tuple[str, str, str]:
    from nanospec.spec.figures import SCORE_DECIMALS, rounded

    statuses = {result.status for result in results}
    whole = "passed" if any(result.check == "rerun" for result in results) else "validated"
    verdict = "failed" if has_errors or "mismatch" in statuses else "partly checked" if "not_run" in statuses else whole
    held = f"{sum(result.holds for result in results)} of {counted(len(results), 'check')} hold"
    scores: dict[str | None, float] = {}
    for result in (result for result in results if "ndcg@10" in result.measured):
        scores.setdefault(result.subset, result.measured["ndcg@10"])
    listing = ", ".join(f"{subset} {rounded(score, SCORE_DECIMALS)}" for subset, score in scores.items())
    bases = Counter(result.basis for result in results)
    held += "".join(f", {bases[basis]} by {basis}" for basis in ("ties", "tolerance") if bases[basis])
    return _coloured(verdict), held + ", some waived" * ("waived" in statuses), listing and f"nDCG@10 {listing}"


def _coloured(status: str) -> str:
    return typer.style(status, fg=_COLOURS.get(status, "yellow"))


def _notes(result: Result) -> str:
    notes = ["cached"] * result.cached + ["fused from stored lists"] * result.fused_stored
    if used := result.settings:
        from nanospec.systems.descriptions import prompts_in_words

        notes.append(printable("; ".join([*prompts_in_words(used), f"{used['similarity']} similarity"])))
    return _figures(result) + "".join(f" ({note})" for note in notes)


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


def _basis(result: Result) -> str:
    """Says that a check passed only by ties or tolerance, and lists the figures that differ."""
    from nanospec.spec.figures import METRIC_LABELS

    parts = []
    for key, label in METRIC_LABELS.items():
        if key in result.declared and f"{result.declared[key]:.4f}" != f"{result.measured[key]:.4f}":
            span = " in a range of {:.4f} to {:.4f}".format(*result.range[key]) if result.range else ""
            parts.append(f"{label} declared {result.declared[key]:.4f}, measured {result.measured[key]:.4f}{span}")
    basis = "by the order of ties" if result.basis == "ties" else f"within the tolerance of {result.tolerance or 0:g}"
    return f"only {basis}" + (f": {'; '.join(parts)}" if parts else "")


def _explanation(result: Result) -> Iterator[str]:
    if result.status in ("mismatch", "waived") and result.reason:
        yield f"    {printable(result.reason)}" + (f" ({result.location})" if result.location else "")
    if result.holds and result.basis not in (None, "exact"):
        yield f"    {_basis(result)}"
    if result.holds and result.reason:
        yield f"    {printable(result.reason)}"
    yield from (f"    likely cause: {printable(cause)}" for cause in result.causes)
    for move in result.moved_queries:
        yield f"    moved: query {printable(move.query)}, nDCG@10 {move.stored:.4f} stored, {move.measured:.4f} now"


def _not_run_lines(results: list[Result]) -> Iterator[str]:
    """Lists the checks that did not run, grouped by reason."""
    by_reason: dict[str, dict[str, list[str]]] = {}
    partly_run = {result.task for result in results if result.status != "not_run"}
    for result in (result for result in results if result.status == "not_run"):
        by_reason.setdefault(result.reason or "", {}).setdefault(result.task, []).append(check_name(result))
    for reason, tasks in by_reason.items():
        yield f"{_coloured('not checked')} ({counted(sum(map(len, tasks.values())), 'check')}): {printable(reason)}"
        names = (f"{task} ({', '.join(checks)})" if task in partly_run else task for task, checks in tasks.items())
        yield wrapped(", ".join(names), "  ")


def check_name(result: Result) -> str:
    return f"{result.subset} {result.check}" if result.subset else result.check
