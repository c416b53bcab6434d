"""The commands that make pages: generate and site."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report
from nanospec.core.wording import command_line, counted

if TYPE_CHECKING:
    from nanospec.pipeline.publishing import Generated

app = typer.Typer()


@app.command()
def generate(
    paths: options.SpecPaths = None,
    out: options.PagesFolder = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a page is stale, missing or orphaned.")
    ] = False,
    templates: options.Templates = None,
    overwrite: options.OverwriteOthers = False,
    with_texts: Annotated[
        bool, typer.Option("--with-texts", help="Quote examples and misses from the data at hand, into docs_texts.")
    ] = False,
    licensed_only: Annotated[
        bool, typer.Option("--licensed-only", help="With --with-texts, quote only the tasks that declare a licence.")
    ] = False,
    data: options.Data = None,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Write cards, charts and evaluation configs.

    Without --with-texts, it reads the specs and their locks alone: no data, no model and no network.
    """

    def notes(report: "Generated") -> Iterator[str]:
        yield from (f"removed {path}" for path in report.removed)
        if not report.files:
            yield f"No page was {'compared' if check else 'written'}."
        elif check:
            yield f"{counted(report.files, 'file')} compared with the specs."
        else:
            yield f"{counted(len(report.written), 'file')} written, {report.files - len(report.written):,} unchanged."
            for folder in report.folders if with_texts else ():
                yield f"{folder} quotes the data: do not commit it. `{command_line('site', folder)}` builds its site."

    finish_report(
        partial(
            nanospec.generate,
            selected(paths),
            out=out,
            check=check,
            templates=templates,
            overwrite=overwrite,
            with_texts=with_texts,
            licensed_only=licensed_only,
            data=data,
        ),
        output,
        notes,
    )


@app.command()
def site(
    pages: Annotated[Path, typer.Argument(metavar="[PAGES]", help="The folder that `generate` wrote.")] = Path(
        "docs_out"
    ),
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The site's folder. Default: site beside the pages.")
    ] = None,
    overwrite: options.OverwriteOthers = False,
) -> None:
    """Build a static site from the generated pages.

    It has search and a task table that sorts and filters, and works offline.
    """
    typer.echo(f"Built the site: open {nanospec.build_site(pages, out=out, overwrite=overwrite) / 'index.html'}")
