"""The commands that bring in published work: import and fetch."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report
from nanospec.cli.terminal import print_error, wrapped
from nanospec.core.wording import command_line, counted

if TYPE_CHECKING:
    from nanospec.commands.import_hakari import ImportReport

app = typer.Typer()
importers = typer.Typer(help="Write specs from another project's metadata.", no_args_is_help=True)
app.add_typer(importers, name="import")


@importers.command()
def hakari(
    source: Annotated[Path, typer.Argument(metavar="DIR", help="A checkout, or its task_docs/metadata folder alone.")],
    specs: options.SpecsFolder = Path("specs"),
    group: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this group; may be repeated.")] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Copy the example texts too.")] = False,
    overwrite: options.Overwrite = False,
    update: Annotated[bool, typer.Option("--update", help="Only rewrite the figures of specs that exist.")] = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Write specs from a checkout of HAKARI-Bench."""
    settings = {"examples": examples, "overwrite": overwrite, "update": update}

    def notes(report: "ImportReport") -> Iterator[str]:
        yield from map(wrapped, report.notes)
        reasons: dict[str, list[str]] = {}
        for each in report.left_out:
            reasons.setdefault(each.reason, []).append(f"{each.what} ({each.count:,})")
        yield from (f"Left out, since {why}:\n{wrapped('; '.join(what), '  ')}" for why, what in reasons.items())
        yield (
            f"{'Compared' if update else 'Imported'} {counted(report.tasks, 'task')} in "
            f"{counted(report.groups, 'group')}; wrote {counted(len(report.written), 'file')}. "
            f"To check their figures, run `{command_line('validate', specs)}`."
        )

    finish_report(partial(nanospec.import_hakari, source, specs, groups=group or (), **settings), output, notes)


@app.command()
def fetch(
    paths: options.SpecPaths = None,
    pin: Annotated[
        bool, typer.Option("--pin", help="Write the commit that was fetched into each group's spec.")
    ] = False,
) -> None:
    """Download the selected tasks' tables from the Hugging Face Hub."""
    outcomes = nanospec.fetch(selected(paths), pin=pin)
    for outcome in outcomes:
        if outcome.problem:
            print_error(f"{outcome.group}: {outcome.problem}")
        else:
            typer.echo(f"{outcome.group}: {outcome.root}")
    raise typer.Exit(2 if any(outcome.problem for outcome in outcomes) else 0)
