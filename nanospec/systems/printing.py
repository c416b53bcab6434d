"""An evaluation or a comparison as paragraphs and tables, and those as Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from nanospec.core.markdown import markdown_table, markdown_text, one_line
from nanospec.core.wording import counted, some_of
from nanospec.scoring.measures import depth_needed, label_of
from nanospec.spec.figures import SCORE_DECIMALS, rounded
from nanospec.systems.evaluation import (
    Comparison,
    Difference,
    Evaluation,
    GroupMean,
    Interval,
    Loss,
    MeanStanding,
    Passage,
    Standing,
    SystemScores,
    Table,
    TaskScores,
    TaskStanding,
)

_SIGNIFICANCE = 0.05
_CHARACTERS_SHOWN = 200
_SHALLOW = "†"
_LATEX = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}", "[": "{[}", "]": "{]}", "-": "-{}", _SHALLOW: r"\dag{}", "\u2068": "", "\u2069": "",
}  # fmt: skip


@dataclass(frozen=True)
class Heading:
    text: str


# A paragraph, a heading, or a table with its header first.
Block = str | Heading | list[list[str]]


def as_markdown(result: SystemScores, per_query: bool) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Heading):
            return f"### {markdown_text(block.text)}"
        return markdown_text(block) if isinstance(block, str) else markdown_table(block)

    return "\n\n".join(map(written, [*map(str, result.findings), *blocks_of(result, per_query)]))


def as_latex(comparison: Comparison) -> str:
    """A `tabular` that needs no package. The legend follows as comments."""

    def line(row: list[str]) -> str:
        # A hyphen is set apart only where it would join the next into a dash.
        cells = (re.sub(r"[^\w -]|_|-(?=-)", lambda sign: _LATEX.get(sign[0], sign[0]), one_line(cell)) for cell in row)
        return " & ".join(cells) + r" \\"

    if not comparison.results:
        return ""
    header, *rows = _comparison_rows(comparison)
    lines = [rf"\begin{{tabular}}{{ll{'r' * (len(header) - 3)}l}}", r"\hline", line(header)]
    for row in rows:
        lines += [r"\hline"] * bool(row[0]) + [line(row)]
    comments = (f"% {one_line(text)}" for text in (*_legend(comparison), *comparison.notes))
    return "\n".join([*lines, r"\hline", r"\end{tabular}", *comments]) + "\n"


def blocks_of(result: SystemScores, per_query: bool) -> Iterator[Block]:
    if not result.summary()["tasks"]:
        return
    if isinstance(result, Evaluation):
        yield from _evaluation_blocks(result, per_query)
    elif isinstance(result, Comparison):
        yield from _comparison_blocks(result, per_query)
    yield from closing_blocks(result)


def closing_blocks(result: SystemScores) -> Iterator[Block]:
    """What stands below the figures."""
    assert isinstance(result, Comparison | Evaluation)
    yield from _loss_blocks(result.losses, result.metrics)
    by_reason: dict[str | None, list[str]] = {}
    for row in result.results:
        if row.status == "not_scored":
            by_reason.setdefault(row.reason, []).append(
                row.task + (f" ({row.system})" if isinstance(row, Standing) else "")
            )
    for reason, tasks in by_reason.items():
        noun = "task" if isinstance(result, Evaluation) else "result"
        yield f"Not scored ({counted(len(tasks), noun)}): {reason}. {', '.join(tasks)}"
    for each in result.waived:
        yield f"Waived in {each.finding.task} ({each.finding.rule}): {each.finding.message}. {each.reason}"
    yield from (f"Note: {note}." for note in result.notes)
    counts = result.summary()
    yield (
        f"{counted(counts['tasks'], 'task')}: {counts['scored']:,} scored, {counts['not_scored']:,} not scored. "
        f"{counted(counts['errors'], 'error')}, {counted(counts['warnings'], 'warning')}"
        + (f", {counts['waived']:,} waived." if counts["waived"] else ".")
        + (" Every task was required." if result.strict and counts["not_scored"] else "")
    )


def _evaluation_blocks(evaluation: Evaluation, per_query: bool) -> Iterator[Block]:
    if evaluation.system["kind"] != "run":
        yield _system_line(evaluation.system)
    scored = [result for result in evaluation.results if result.status == "scored"]
    for result in scored:
        yield Heading(_task_title(result))
        yield _score_rows(result, evaluation)
        if per_query:
            yield _query_rows(result, evaluation.metrics)
    for mean in evaluation.means:
        yield Heading(_mean_title(mean))
        yield _score_rows(mean, evaluation)
    if used := scored and evaluation.statistics:
        yield f"Brackets: {used['confidence']:.0%} interval, {used['interval']}, uncorrected. {_test_line(used)}"


def _system_line(system: dict[str, object]) -> str:
    named = ("kind", "name", "model", "subset", "safeguard")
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


def _test_line(used: dict[str, object]) -> str:
    return (
        f"p: {used['test']}, {used['correction']}-corrected over {used['family']}; * marks p ≤ {_SIGNIFICANCE}. "
        f"{used['resamples']:,} resamples, seed {used['seed']}."
    )


def _figure(value: float | None, sign: str = "") -> str:
    return Markup("-" if value is None else f"{rounded(value, SCORE_DECIMALS) + 0:{sign}f}")  # -0 + 0 is 0


def _with_interval(value: float, interval: Interval | None, sign: str = "") -> str:
    """Figures are markup, so Markdown gets their signs and brackets as they are."""
    bounds = f" [{_figure(interval[0], sign)}, {_figure(interval[1], sign)}]" if interval else ""
    return _figure(value, sign) + bounds


def _p_value(test: Difference) -> str:
    return _figure(test.p_holm) + " *" * (test.p_holm <= _SIGNIFICANCE)


def _labels(metrics: Sequence[str]) -> list[str]:
    return [label_of(metric, metrics) for metric in metrics]


def _score_rows(table: Table, evaluation: Evaluation) -> list[list[str]]:
    metrics = evaluation.metrics
    own = (_with_interval(table.scores[metric], table.intervals[metric]) for metric in metrics)
    rows = [["", *_labels(metrics), ""], [evaluation.name, *own, f"depth {table.depth}" if table.shallow else ""]]
    if table.ceiling is not None and "ndcg@10" in metrics:
        figures = (_figure(table.ceiling) if metric == "ndcg@10" else "" for metric in metrics)
        rows.append(["ceiling", *figures, "a perfect reranker"])
    for reference in table.references:
        note = "stored list" if reference.tested else f"declared, not tested: {reference.reason}"
        note += f"; depth {reference.depth}" if reference.depth < max(map(depth_needed, metrics)) else ""
        rows.append([reference.subset, *(_figure(reference.scores.get(metric)) for metric in metrics), note])
        if tests := reference.differences.values():
            rows.append(["  difference", *(_with_interval(test.value, test.interval, "+") for test in tests), ""])
            rows.append(["  p", *map(_p_value, tests), ""])
    return rows


def _query_rows(result: TaskScores, metrics: Sequence[str]) -> list[list[str]]:
    tested, missing = [each for each in result.references if each.tested], set(result.missing_queries)
    labels = _labels(metrics)
    rows = [["query", *labels, *(f"{each.subset} {labels[0]}" for each in tested), ""]]
    for query, scores in result.per_query.items():
        figures = [*scores.values(), *(each.per_query[query][metrics[0]] for each in tested)]
        rows.append([query, *map(_figure, figures), "missing" if query in missing else ""])
    return rows


def _comparison_blocks(comparison: Comparison, per_query: bool) -> Iterator[Block]:
    if len(rows := _comparison_rows(comparison)) > 1:
        yield rows
        yield from _legend(comparison)
    label = _labels(comparison.metrics)[0]
    for task, scored in _by_task(row for row in comparison.results if per_query and row.per_query).items():
        yield Heading(f"{task}: {label} of each query")
        yield [
            ["query", *(row.system for row in scored)],
            *(
                [query, *(_figure(row.per_query[query][comparison.metrics[0]]) for row in scored)]
                for query in scored[0].per_query
            ),
        ]


def _by_task(rows: Iterable[TaskStanding]) -> dict[str, list[TaskStanding]]:
    tasks: dict[str, list[TaskStanding]] = {}
    for row in rows:
        tasks.setdefault(row.task, []).append(row)
    return tasks


def _scope(row: TaskStanding | MeanStanding) -> str:
    if isinstance(row, TaskStanding):
        return row.task
    extent = f" of {len(row.tasks):,}/{len(row.tasks) + len(row.left_out):,} tasks" if row.left_out else ""
    return f"{row.group or 'All groups'}, {'weighted' if row.weighting == 'queries' else 'plain'} mean{extent}"


def _comparison_rows(comparison: Comparison) -> list[list[str]]:
    header = ["Task", "System", *(cell for label in _labels(comparison.metrics) for cell in (label, "p", "W/T/L")), ""]
    rows, above = [header], None
    standings: list[TaskStanding | MeanStanding] = [*comparison.results, *comparison.means]
    for row in (row for row in standings if row.queries):
        cells = []
        for metric in comparison.metrics:
            test = row.differences.get(metric)
            cells.append(_figure(row.scores.get(metric)) + _SHALLOW * (metric in row.shallow))
            cells += [_p_value(test), f"{test.wins}/{test.ties}/{test.losses}"] if test else ["", ""]
        marks = [
            "baseline" if row.system == comparison.baseline else "",
            "" if row.status == "scored" else row.status.replace("_", " "),
            f"depth {row.depth}" if row.shallow else "",
        ]
        rows.append(["" if _scope(row) == above else _scope(row), row.system, *cells, ", ".join(filter(None, marks))])
        above = _scope(row)
    return rows


def _legend(comparison: Comparison) -> Iterator[str]:
    rows: list[Standing] = [*comparison.results, *comparison.means]
    tally = f"W/T/L: the queries on which a row wins, ties and loses against {comparison.baseline}."
    yield f"{tally} {_test_line(comparison.statistics)}"
    if any(row.shallow for row in rows):
        yield f"{_SHALLOW} The lists end above the metric's cutoff, which bounds the figure."
    if any(row.status == "declared" for row in rows):
        yield "A declared row has the spec's figures and no test, because its lists are not at hand."
    if any(mean.left_out for mean in comparison.means):
        yield "A mean is over the selected tasks on which every system was scored."


def _loss_blocks(losses: Sequence[Loss], metrics: Sequence[str]) -> Iterator[Block]:
    def shown(text: str) -> str:
        line = " ".join(text.split())
        return line if len(line) <= _CHARACTERS_SHOWN else f"{line[:_CHARACTERS_SHOWN]}…"

    def described(passage: Passage, baseline: str) -> str:
        own, theirs = (f"rank {rank}" if rank else "not listed" for rank in (passage.rank, passage.baseline_rank))
        grade = "not judged" if passage.grade is None else f"grade {passage.grade:g}"
        return f"{passage.id} ({grade}; {own}; in {baseline}, {theirs}): {shown(passage.text)}"

    title = None
    for loss in losses:
        if title != (title := f"{loss.task}: where {loss.system} loses most to {loss.baseline}"):
            yield Heading(title)
        figures = f"{label_of(loss.metric, metrics)} {_figure(loss.score)} against {_figure(loss.baseline_score)}"
        yield [
            ["query", f"{loss.query} ({figures}): {shown(loss.text)}"],
            ["positive", described(loss.positive, loss.baseline)],
            ["ranked first", described(loss.first, loss.baseline) if loss.first else "nothing"],
        ]
