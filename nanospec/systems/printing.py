"""A comparison as paragraphs and tables, and as one LaTeX table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from nanospec.core.blocks import Block, Title
from nanospec.core.markdown import one_line
from nanospec.core.wording import counted, some_of
from nanospec.scoring.measures import label_of
from nanospec.spec.figures import SCORE_DECIMALS, rounded
from nanospec.systems.descriptions import in_words
from nanospec.systems.standings import Interval, Loss, MeanStanding, Passage, Standing, Standings, TaskStanding

_SIGNIFICANCE = 0.05
_CHARACTERS_SHOWN = 200
_SHALLOW = "†"
_HEADER = ["Metric", "System", "Score", "Difference", "p", "W/T/L", ""]
_LATEX = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}", "[": "{[}", "]": "{]}", "-": "-{}", _SHALLOW: r"\dag{}", "\u2068": "", "\u2069": "",
}  # fmt: skip


Rows = Sequence[TaskStanding | MeanStanding]


def as_latex(result: Standings) -> str:
    """One `tabular` that needs no package. The systems' settings and the legend follow as comments."""

    def escaped(cell: str) -> str:
        # A hyphen is set apart only where it would join the next into a dash.
        return re.sub(r"[^\w -]|_|-(?=-)", lambda sign: _LATEX.get(sign[0], sign[0]), one_line(cell))

    def line(row: list[str]) -> str:
        return " & ".join(map(escaped, row)) + r" \\"

    if not (scopes := _scopes(result)):
        return ""
    lines = [r"\begin{tabular}{llrrrrl}", r"\hline", line(_HEADER)]
    for rows in scopes:
        title = rf"\multicolumn{{{len(_HEADER)}}}{{l}}{{{escaped(_title(rows, briefly=True))}}} \\"
        lines += [r"\hline", title, *map(line, _score_rows(rows, result))]
    comments = (f"% {one_line(text)}" for text in (*_systems(result), *_legend(result), *result.notes))
    return "\n".join([*lines, r"\hline", r"\end{tabular}", *comments]) + "\n"


def blocks_of(result: Standings, per_query: bool) -> Iterator[Block]:
    if not result.rows:
        return
    yield from _systems(result)
    for rows in (scopes := _scopes(result)):
        yield Title(_title(rows))
        yield [_HEADER, *_score_rows(rows, result)]
        if per_query and (scored := [row for row in rows if isinstance(row, TaskStanding) and row.per_query]):
            yield _query_rows(scored, result.metrics)
    yield from _legend(result) if scopes else ()
    yield from closing_blocks(result)


def closing_blocks(result: Standings) -> Iterator[Block]:
    """What stands below the figures."""
    yield from _loss_blocks(result.losses, result.metrics)
    by_reason: dict[str | None, list[str]] = {}
    alone = len(result.systems) == 1
    for row in result.rows:
        if isinstance(row, TaskStanding) and row.status == "not_scored" and not (result.systems and row.reference):
            by_reason.setdefault(row.reason, []).append(row.task if alone else f"{row.task} ({row.system})")
    for reason, tasks in by_reason.items():
        yield f"Not scored ({counted(len(tasks), 'task' if alone else 'result')}): {reason}. {', '.join(tasks)}"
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


def _systems(result: Standings) -> Iterator[str]:
    return (f"{name}: {words}" for name, own in result.settings.items() if (words := in_words(own)))


def _scopes(result: Standings) -> list[Rows]:
    """The rows of each task and each mean on which some system, or with no systems some reference, has figures."""

    def scope(row: TaskStanding | MeanStanding) -> object:
        return row.task if isinstance(row, TaskStanding) else (row.group, row.weighting)

    grouped = (list(rows) for _, rows in groupby(result.rows, scope))
    return [rows for rows in grouped if any(row.scores and not (row.reference and result.systems) for row in rows)]


def _title(rows: Rows, briefly: bool = False) -> str:
    first = rows[0]
    if isinstance(first, TaskStanding):
        facts = f", {counted(first.queries, 'query')}, {first.recall.replace('_', '-')} recall"
        return f"{first.task}: version {first.version}{'' if briefly else facts}"
    kind = f"{first.group or 'All groups'}: {'query-weighted' if first.weighting == 'queries' else 'plain'} mean"
    if not first.left_out:
        return f"{kind} of all {len(first.tasks):,} tasks"
    without = some_of([task.partition("/")[2] if first.group else task for task in first.left_out])
    extent = f"{len(first.tasks):,} of {len(first.tasks) + len(first.left_out):,} tasks"
    return f"{kind} of only {extent}" + ("" if briefly else f", references too (without {without})")


def _figure(value: float | None, sign: str = "") -> str:
    return Markup("-" if value is None else f"{rounded(value, SCORE_DECIMALS) + 0:{sign}f}")  # -0 + 0 is 0


def _with_interval(value: float | None, interval: Interval | None, sign: str = "") -> str:
    """Figures are markup, so Markdown gets their signs and brackets as they are."""
    bounds = f" [{_figure(interval[0], sign)}, {_figure(interval[1], sign)}]" if interval else ""
    return _figure(value, sign) + bounds


def _score_rows(rows: Rows, result: Standings) -> Iterator[list[str]]:
    """Metric by metric, so that the figures to be compared stand below each other."""
    for metric in result.metrics:
        cells = [_cells(row, metric, result) for row in rows]
        ceilings = {row.ceiling for row in rows if row.ceiling is not None and metric == "ndcg@10"}
        cells += (["ceiling", _figure(each), "", "", "", "a perfect reranker"] for each in sorted(ceilings))
        yield from (["" if at else label_of(metric, result.metrics), *own] for at, own in enumerate(cells))


def _cells(row: Standing, metric: str, result: Standings) -> list[str]:
    score = _with_interval(row.scores.get(metric), row.intervals.get(metric)) + f" {_SHALLOW}" * (metric in row.shallow)
    tested = ["", "", ""]
    if test := row.differences.get(metric):
        p = _figure(test.p_holm) + " *" * (test.p_holm <= _SIGNIFICANCE)
        tested = [_with_interval(test.value, test.interval, "+"), p, f"{test.wins}/{test.ties}/{test.losses}"]
    marks = [
        *(_marks(row, result) if metric == result.metrics[0] else ()),
        f"depth {row.depth}" * (metric in row.shallow),
    ]
    return [row.system, score, *tested, ", ".join(filter(None, marks))]


def _marks(row: Standing, result: Standings) -> Iterator[str]:
    yield "baseline" * (row.system == result.baseline)
    yield {"scored": "", "declared": f"declared, not tested: {row.reason}", "not_scored": "not scored"}[row.status]
    if isinstance(row, TaskStanding) and not row.reference:
        yield f"{len(row.missing_queries):,} missing" * bool(row.missing_queries)
        yield "candidates built from the recipe" * (row.candidates == "built")
        yield "cached" * row.cached
        yield row.run if row.run and not result.baseline else ""


def _query_rows(rows: Sequence[TaskStanding], metrics: Sequence[str]) -> list[list[str]]:
    """The first row on every metric, and the others on the first."""
    columns = [(row, metric) for row in rows for metric in (metrics if row is rows[0] else metrics[:1])]
    missing = {row.system: set(row.missing_queries) for row in rows if not row.reference}
    table = [["Query", *(f"{row.system} {label_of(metric, metrics)}" for row, metric in columns), ""]]
    for query in rows[0].per_query:
        lacking = [name for name, queries in missing.items() if query in queries]
        mark = ("missing" if len(missing) == 1 else f"missing in {some_of(lacking)}") if lacking else ""
        table.append([query, *(_figure(row.per_query[query][metric]) for row, metric in columns), mark])
    return table


def _legend(result: Standings) -> Iterator[str]:
    used = result.statistics
    ours, theirs = ("the row", result.baseline) if result.baseline else (result.systems[0], "the row")
    yield (
        f"Brackets: {used['confidence']:.0%} interval, {used['interval']}, uncorrected. Difference: {ours} minus "
        f"{theirs}. W/T/L: the queries on which {ours} wins, ties and loses against {theirs}. "
        f"p: {used['test']}, {used['correction']}-corrected over {used['family']}; * marks p ≤ {_SIGNIFICANCE}. "
        f"{used['resamples']:,} resamples, seed {used['seed']}. Queries with the same positives count as one."
    )
    if any(row.shallow for row in result.rows):
        yield f"{_SHALLOW} The lists end above the metric's cutoff. That bounds the figure, so it is in no test."
    if any(isinstance(row, MeanStanding) and row.left_out for row in result.rows):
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
            yield Title(title)
        figures = f"{label_of(loss.metric, metrics)} {_figure(loss.score)} against {_figure(loss.baseline_score)}"
        yield [
            ["query", f"{loss.query} ({figures}): {shown(loss.text)}"],
            ["positive", described(loss.positive, loss.baseline)],
            ["ranked first", described(loss.first, loss.baseline) if loss.first else "nothing"],
        ]
