"""Prints an Evaluation as text, Markdown or JSON, and ends with its exit status."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NoReturn

import typer

from nanospec.cli.terminal import aligned, finish, print_findings, printable, wrapped
from nanospec.core.wording import counted, some_of

if TYPE_CHECKING:
    from nanospec.systems.evaluation import Evaluation, GroupMean, Interval, Table, TaskScores

_SIGNIFICANCE = 0.05


class ScoresFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


@dataclass(frozen=True)
class Heading:
    text: str


# A paragraph, a heading, or a table with its header first.
Block = str | Heading | list[list[str]]


def finish_evaluation(job: Callable[[], Evaluation], layout: ScoresFormat, per_query: bool) -> NoReturn:
    from nanospec.systems.evaluation import Evaluation

    def show(evaluation: Evaluation, ended: bool) -> None:
        if layout is ScoresFormat.markdown:
            typer.echo(
                "\n\n".join(map(_as_markdown, [*map(str, evaluation.findings), *_blocks(evaluation, per_query)]))
            )
        else:
            print_findings(evaluation.findings)
            typer.echo("\n\n".join(map(_as_text, _blocks(evaluation, per_query))), nl=bool(evaluation.results))

    finish(job, Evaluation, layout is ScoresFormat.json, show)


def _as_text(block: Block) -> str:
    if isinstance(block, Heading):
        return typer.style(printable(block.text), bold=True)
    if isinstance(block, str):
        return wrapped(block)
    return "\n".join(aligned(["", *(re.sub(r"[\t\n]", " ", printable(cell)) for cell in row)] for row in block))


def _as_markdown(block: Block) -> str:
    from nanospec.core.markdown import markdown_table, markdown_text

    if isinstance(block, Heading):
        return f"### {markdown_text(block.text)}"
    return markdown_text(block) if isinstance(block, str) else markdown_table(block)


def _blocks(evaluation: Evaluation, per_query: bool) -> Iterator[Block]:
    if not evaluation.results:
        return
    if evaluation.system["kind"] != "run":
        yield _system_line(evaluation.system)
    scored = [result for result in evaluation.results if result.status == "scored"]
    for result in scored:
        yield Heading(_task_title(result))
        yield _score_rows(result)
        if per_query:
            yield _query_rows(result)
    for mean in evaluation.means:
        yield Heading(_mean_title(mean))
        yield _score_rows(mean)
    if scored:
        yield _method_line(evaluation.statistics)
    by_reason: dict[str | None, list[str]] = {}
    for result in evaluation.results:
        if result.status == "not_scored":
            by_reason.setdefault(result.reason, []).append(result.task)
    for reason, tasks in by_reason.items():
        yield f"Not scored ({counted(len(tasks), 'task')}): {reason}. {', '.join(tasks)}"
    for each in evaluation.waived:
        yield f"Waived in {each.finding.task} ({each.finding.rule}): {each.finding.message}. {each.reason}"
    counts = evaluation.summary()
    yield (
        f"{counted(counts['tasks'], 'task')}: {counts['scored']:,} scored, {counts['not_scored']:,} not scored. "
        f"{counted(counts['errors'], 'error')}, {counted(counts['warnings'], 'warning')}"
        + (f", {counts['waived']:,} waived." if counts["waived"] else ".")
        + (" Every task was required." if evaluation.strict and counts["not_scored"] else "")
    )


def _system_line(system: dict[str, object]) -> str:
    named = ("kind", "model", "subset", "safeguard")
    settings = ", ".join(f"{key} {value!r}" for key, value in system.items() if key not in named and value is not None)
    line = f"{system['model']}" + (f" ({settings})" if settings else "")
    if system["kind"] == "retriever":
        return f"Retriever: {line}."
    offered = "offered, which no reference has" if system["safeguard"] else "not offered"
    return f"Reranker of {system['subset']}: {line}. The safeguard id was {offered}."


def _task_title(result: TaskScores) -> str:
    notes = [
        counted(result.queries, "query"),
        f"{len(result.missing_queries):,} missing" if result.missing_queries else None,
        f"{result.recall.replace('_', '-')} recall",
        "candidates built from the recipe" if result.candidates == "built" else None,
        "cached" if result.cached else None,
        result.run,
    ]
    return f"{result.task}: {', '.join(filter(None, notes))}"


def _mean_title(mean: GroupMean) -> str:
    kind = "query-weighted" if mean.weighting == "queries" else "plain"
    if not mean.left_out:
        return f"{mean.group}: {kind} mean of all {len(mean.tasks):,} tasks"
    without = some_of([task.partition("/")[2] for task in mean.left_out])
    extent = f"{len(mean.tasks):,} of {len(mean.tasks) + len(mean.left_out):,} tasks"
    return f"{mean.group}: {kind} mean of only {extent}, references too (without {without})"


def _method_line(used: dict[str, object]) -> str:
    return (
        f"Brackets: {used['confidence']:.0%} interval, {used['interval']}, uncorrected. p: {used['test']}, "
        f"{used['correction']}-corrected over {used['family']}; * marks p ≤ {_SIGNIFICANCE}. "
        f"{used['resamples']:,} resamples, seed {used['seed']}."
    )


def _figure(value: float | None, sign: str = "") -> str:
    from markupsafe import Markup

    from nanospec.spec.figures import SCORE_DECIMALS, rounded

    return Markup("-" if value is None else f"{rounded(value, SCORE_DECIMALS) + 0:{sign}f}")  # -0 + 0 is 0


def _with_interval(value: float, interval: Interval | None, sign: str = "") -> str:
    """Figures are markup, so Markdown gets their signs and brackets as they are."""
    bounds = f" [{_figure(interval[0], sign)}, {_figure(interval[1], sign)}]" if interval else ""
    return _figure(value, sign) + bounds


def _score_rows(table: Table) -> list[list[str]]:
    from nanospec.spec.figures import METRIC_LABELS, METRICS, RECALL_CUTOFF

    rows = [
        ["", *(METRIC_LABELS[metric] for metric in METRICS), ""],
        ["your system", *(_with_interval(table.scores[metric], table.intervals[metric]) for metric in METRICS), ""],
    ]
    if table.ceiling is not None:
        rows.append(["ceiling", _figure(table.ceiling), "", "", "a perfect reranker"])
    for reference in table.references:
        note = "stored list" if reference.tested else f"declared, not tested: {reference.reason}"
        note += f"; depth {reference.depth}" if reference.depth < RECALL_CUTOFF else ""
        rows.append([reference.subset, *(_figure(reference.scores.get(metric)) for metric in METRICS), note])
        if tests := reference.differences.values():
            rows.append(["  difference", *(_with_interval(test.value, test.interval, "+") for test in tests), ""])
            rows.append(["  p", *(_figure(test.p_holm) + " *" * (test.p_holm <= _SIGNIFICANCE) for test in tests), ""])
    return rows


def _query_rows(result: TaskScores) -> list[list[str]]:
    from nanospec.spec.figures import METRIC_LABELS, METRICS

    tested, missing = [each for each in result.references if each.tested], set(result.missing_queries)
    rows = [["query", *(METRIC_LABELS[metric] for metric in METRICS), *(f"{r.subset} nDCG@10" for r in tested), ""]]
    for query, scores in result.per_query.items():
        figures = [*(scores[metric] for metric in METRICS), *(each.per_query[query]["ndcg@10"] for each in tested)]
        rows.append([query, *map(_figure, figures), "missing" if query in missing else ""])
    return rows
