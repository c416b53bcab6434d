"""The command that lists tasks."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.terminal import aligned, finish, print_findings, printable, wrapped
from nanospec.core.wording import counted

if TYPE_CHECKING:
    from nanospec.commands.list_tasks import TaskList

app = typer.Typer()

_REASONS_SHOWN = 10


@app.command("list")
def list_tasks(
    paths: options.SpecPaths = None,
    language: options.Languages = None,
    family: options.Families = None,
    data: options.Data = None,
    output: Annotated[
        options.PlainFormat, typer.Option("--format", help="Text or one JSON object.")
    ] = options.PlainFormat.text,
) -> None:
    """List the tasks, and whether their data is at hand."""
    from nanospec.commands.list_tasks import TaskList

    job = partial(nanospec.list_tasks, options.selected(paths), language=language or (), family=family or (), data=data)
    finish(job, TaskList, output == "json", _show)


def _show(listed: "TaskList", ended: bool) -> None:
    print_findings(listed.findings)
    if not ended:
        return
    rows = [["Task", "Version", "Language", "Queries", "Documents", "Data", "Family"]]
    for each in listed.tasks:
        languages = " > ".join(dict.fromkeys([each.language, each.document_language]))
        counts = (f"{count:,}" if count else "-" for count in (each.queries, each.documents))
        family = " ".join((each.family or "").split())
        rows.append([each.task, str(each.version), languages, *counts, "at hand" if each.at_hand else "absent", family])
    typer.echo("\n".join(aligned([printable(cell) for cell in row] for row in rows)) + "\n")
    reasons = Counter(each.reason for each in listed.tasks if each.reason)
    for reason, count in reasons.most_common(_REASONS_SHOWN):
        typer.echo(wrapped(f"Absent ({counted(count, 'task')}): {reason}."))
    if len(reasons) > _REASONS_SHOWN:
        typer.echo("--format json gives each task's reason.")
    typer.echo(
        f"{counted(len(listed.tasks), 'task')}, {sum(each.at_hand for each in listed.tasks):,} with data at hand."
    )
