"""The commands that keep a repository of specs: init, sync and audit."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import Format, selected
from nanospec.cli.reports import finish
from nanospec.cli.terminal import printable
from nanospec.findings import counted

if TYPE_CHECKING:
    from nanospec.authoring.editing import Edit
    from nanospec.authoring.sync import SyncReport

app = typer.Typer()

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@app.command()
def sync(
    paths: options.SpecPaths = None,
    data: options.Data = None,
    build: Annotated[bool, typer.Option("--build", help="Build the subsets that have no stored lists.")] = False,
    complete: Annotated[bool, typer.Option("--complete", help="Add the figures and hashes that a task omits.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes, and write no spec or list.")] = False,
    trust_remote_code: options.TrustRemoteCode = False,
    output: options.ReportFormat = Format.text,
) -> None:
    """Measure the data and the stored lists, and write the figures into the specs."""
    job = partial(nanospec.sync, selected(paths), data=data, build=build, complete=complete, dry_run=dry_run)
    finish(partial(job, trust_remote_code=trust_remote_code), output, partial(_sync_lines, dry_run=dry_run))


def _sync_lines(report: "SyncReport", dry_run: bool) -> Iterator[str]:
    yield from _diff_lines(report.edits)
    yield from (f"{'would build' if dry_run else 'built'} {path}" for path in report.built)
    by_reason: dict[str, list[str]] = {}
    for left in report.not_synced:
        by_reason.setdefault(left.reason, []).append(f"{left.name} ({left.subset})" if left.subset else left.name)
    for reason, names in by_reason.items():
        yield f"{typer.style('not synced', fg='yellow', bold=True)}: {printable(reason)}\n  {', '.join(names)}"
    subsets = sum(left.subset is not None for left in report.not_synced)
    yield (
        f"Measured {len(report.synced):,} of {counted(report.tasks, 'task')}"
        + (f", without {counted(subsets, 'subset')}" if subsets else "")
        + f"; {'would change' if dry_run else 'changed'} {counted(len(report.edits), 'spec')}."
        + (" To bring the pages up to date, run `nanospec generate`." if report.edits and not dry_run else "")
    )


def _diff_lines(edits: Iterable["Edit"]) -> Iterator[str]:
    for edit in edits:
        yield from (typer.style(printable(line), fg=_DIFF_COLOURS.get(line[:1])) for line in edit.diff.splitlines())
        yield ""
