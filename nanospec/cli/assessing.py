"""The command that tells how good a benchmark a task is: assess."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.terminal import finish, print_blocks, print_findings

if TYPE_CHECKING:
    from nanospec.quality.assessment.report import Assessment

app = typer.Typer()


@app.command()
def assess(
    paths: options.SpecPaths = None,
    systems: Annotated[
        list[str] | None,
        typer.Option("--system", metavar="NAME=RUNS", help="A system's runs over the whole source; may be repeated."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Also draw the systems' changes as an SVG file.")
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option("--review", metavar="FILE", help="Write the documents that may be positives as a CSV sheet."),
    ] = None,
    apply: Annotated[
        Path | None, typer.Option("--apply", metavar="FILE", help="Turn a filled sheet into `corrections`.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace a sheet that has answers, or any other file.")
    ] = False,
    data: options.Data = None,
    output: options.ProseOutput = options.ProseFormat.text,
) -> None:
    """Measure how good a benchmark each task is, and review its labels."""
    from nanospec.quality.assessment.printing import blocks_of
    from nanospec.quality.assessment.report import Assessment

    def job() -> "Assessment":
        selected, named = options.selected(paths), options.named_runs(systems or [])
        return nanospec.assess(selected, named, review=review, apply=apply, plot=plot, overwrite=overwrite, data=data)

    def show(report: "Assessment", ended: bool) -> None:
        if output is options.ProseFormat.markdown:
            typer.echo(report.to_markdown())
        else:
            print_findings(report.findings)
            print_blocks(blocks_of(report))

    finish(job, Assessment, output is options.ProseFormat.json, show)
