"""The command that tells a reviewer what a change does: diff."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.terminal import finish, print_findings, printable
from nanospec.core.wording import counted, some_of

if TYPE_CHECKING:
    from nanospec.changes.report import Change, Diff

app = typer.Typer()

_MOST_ENTRIES = 15
_MOST_CHANGES = 10
_LONGEST_MESSAGE = 300


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A specs folder, or a git revision.")],
    new: Annotated[str, typer.Argument(metavar="[NEW]", help="A specs folder, or a git revision.")] = "specs",
    data: options.Data = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 for a breaking change with no higher `version`, or not `retired`.")
    ] = False,
    output: Annotated[
        options.ProseFormat, typer.Option("--format", help="Text, one JSON object, or Markdown.")
    ] = options.ProseFormat.text,
) -> None:
    """Tell what a change does to each task, and whether results still compare."""
    from nanospec.changes.report import Diff

    def show(report: Diff, ended: bool) -> None:
        print_findings(report.findings)
        for line in (_markdown if output is options.ProseFormat.markdown else _text)(report) if ended else ():
            typer.echo(printable(line))

    finish(partial(nanospec.diff, old, new, data=data, check=check), Diff, output is options.ProseFormat.json, show)


def _by_task(changes: list["Change"], undeclared: dict[str, str]) -> dict[str, list["Change"]]:
    """Groups the changes by task. Tasks with undeclared or breaking changes come first."""
    tasks: dict[str, list[Change]] = {}
    for change in sorted(changes, key=lambda each: (each.task not in undeclared, not each.breaking)):
        tasks.setdefault(change.task, []).append(change)
    return tasks


def _summary(report: "Diff") -> str:
    changed, broken = ({each.task for each in report.changes if each.breaking or not only} for only in (False, True))
    if not changed:
        return f"No change in {counted(report.tasks, 'task')}, apart from any in prose or formatting."
    words = f"{len(changed):,} of {counted(report.tasks, 'task')} changed"
    words += f"; earlier results no longer compare for {len(broken):,}" if broken else ", and results still compare"
    words += f", of which {len(report.undeclared):,} must still say so." if report.undeclared else "."
    if report.without_data:
        words += (
            f" With no data at hand, {counted(len(report.without_data), 'task')} had only figures and hashes to go by."
        )
    return words


def change_lines(every: list["Change"], undeclared: dict[str, str]) -> Iterator[str]:
    for task, changes in _by_task(every, undeclared).items():
        yield task
        yield from (f"  {'breaking' if each.breaking else '':8}  {each.message}" for each in changes)
        if task in undeclared:
            yield f"  {'help':8}  {undeclared[task]}"
        elif any(each.breaking for each in changes):
            yield "  declared  the specs already say that earlier results no longer compare"


def _text(report: "Diff") -> Iterator[str]:
    yield from change_lines(report.changes, report.undeclared)
    yield _summary(report)


def _markdown(report: "Diff") -> Iterator[str]:
    """Tasks with the same changes share an entry. After the first few entries, the rest are only counted."""
    from nanospec.core.markdown import markdown_text

    alike: dict[tuple[tuple[bool, str], ...], list[str]] = {}
    for task, changes in _by_task(report.changes, report.undeclared).items():
        alike.setdefault(tuple((each.breaking, each.message) for each in changes), []).append(task)
    yield from ("## What this changes", "", _summary(report))
    for entries, tasks in list(alike.items())[:_MOST_ENTRIES]:
        yield from ("", f"### {markdown_text(some_of(tasks))}", "")
        for breaking, message in entries[:_MOST_CHANGES]:
            short = message.replace("`", "")[:_LONGEST_MESSAGE] + "…" * (len(message) > _LONGEST_MESSAGE)
            yield f"- {'**Breaking:** ' * breaking}{markdown_text(short)}"
        yield from [f"- and {len(entries) - _MOST_CHANGES:,} more"] * (len(entries) > _MOST_CHANGES)
        if pending := [task for task in tasks if task in report.undeclared]:
            remedy = markdown_text(report.undeclared[pending[0]].replace("`", ""))
            yield f"- **To do:** {remedy}" + ", and likewise for the others" * (len(pending) > 1)
    if rest := {task for tasks in list(alike.values())[_MOST_ENTRIES:] for task in tasks}:
        kinds = Counter(each.kind.replace("-", " ") for each in report.changes if each.task in rest)
        tally = ", ".join(f"{kind} ({times:,})" for kind, times in kinds.most_common())
        yield from ("", f"And {counted(len(rest), 'more task')}: {tally}. `nanospec diff` lists them all.")
