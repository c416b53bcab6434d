"""The commands that bring in published work: import and fetch."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report
from nanospec.cli.terminal import print_error
from nanospec.core.wording import counted

app = typer.Typer()
importers = typer.Typer(help="Write specs from another project's metadata.", no_args_is_help=True)
app.add_typer(importers, name="import")


@importers.command()
def hakari(
    source: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of published task metadata.")],
    specs: options.SpecsFolder = Path("specs"),
    group: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this group; may be repeated.")] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Copy the example texts too.")] = False,
    overwrite: options.Overwrite = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Write specs from HAKARI-Bench's task metadata."""
    finish_report(
        partial(nanospec.import_hakari, source, specs, groups=group or (), examples=examples, overwrite=overwrite),
        output,
        lambda report: [
            f"Imported {counted(report.tasks, 'task')} in {counted(report.groups, 'group')}; wrote "
            f"{counted(len(report.written), 'file')}. To check their figures, run `nanospec validate {specs}`."
        ],
    )


@app.command()
def fetch(paths: options.SpecPaths = None) -> None:
    """Download the groups' data from the Hugging Face Hub."""
    outcomes = nanospec.fetch(selected(paths))
    for outcome in outcomes:
        if outcome.problem:
            print_error(f"{outcome.group}: {outcome.problem}")
        else:
            typer.echo(f"{outcome.group}: {outcome.root}")
    raise typer.Exit(2 if any(outcome.problem for outcome in outcomes) else 0)
