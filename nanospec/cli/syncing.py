"""The command that accepts an edit: sync."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report
from nanospec.cli.reviewing import change_lines
from nanospec.cli.terminal import printable, wrapped
from nanospec.core.wording import counted

if TYPE_CHECKING:
    from nanospec.commands.sync import SyncReport

app = typer.Typer()

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_MOST_FILES_NAMED = 10


@app.command()
def sync(
    paths: options.SpecPaths = None,
    data: options.Data = None,
    sources: options.Sources = None,
    offline: options.Offline = False,
    build: Annotated[
        bool, typer.Option("--build/--no-build", help="With --no-build, only correct the figures from what is stored.")
    ] = True,
    subset: options.Subsets = None,
    bm25_only: options.Bm25Only = False,
    repin: Annotated[bool, typer.Option("--repin", help="Accept a download whose content has changed.")] = False,
    complete: Annotated[bool, typer.Option("--complete", help="Add the figures that a task omits.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes, and write only to the cache.")] = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Rebuild everything, even tables and lists that were edited or made elsewhere."
        ),
    ] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Measure again, although the inputs are unchanged.")
    ] = False,
    allow_outside: options.AllowOutside = False,
    trust_remote_code: options.TrustRemoteCode = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Accept an edit, and bring figures, locks, tables and pages up to date.

    Pins, builds, measures, reruns and records whatever has changed, and tells whether results still compare.
    """
    job = partial(nanospec.sync, selected(paths), data=data, sources=sources, build=build, repin=repin)
    job = partial(job, subsets=subset or (), bm25_only=bm25_only, complete=complete, dry_run=dry_run)
    job = partial(job, overwrite=overwrite, cache=not no_cache, allow_outside=allow_outside)
    job = partial(job, offline=offline, trust_remote_code=trust_remote_code, jobs=jobs, scheduler=scheduler)
    finish_report(job, output, partial(_sync_lines, dry_run=dry_run))


def _sync_lines(report: "SyncReport", dry_run: bool) -> Iterator[str]:
    for edit in report.edits:
        yield from (typer.style(printable(line), fg=_DIFF_COLOURS.get(line[:1])) for line in edit.diff.splitlines())
        yield ""
    done = {"build": ("built", report.built), "write": ("wrote", report.written), "remove": ("removed", report.removed)}
    for verb, (past, paths) in done.items():
        named = (
            paths
            if len(paths) <= _MOST_FILES_NAMED
            else [*paths[:_MOST_FILES_NAMED], f"{len(paths) - _MOST_FILES_NAMED:,} more"]
        )
        yield from (printable(f"{f'would {verb}' if dry_run else past} {path}") for path in named)
    by_reason: dict[str, list[str]] = {}
    for left in report.not_synced:
        by_reason.setdefault(left.reason, []).append(f"{left.name} ({left.subset})" if left.subset else left.name)
    for reason, names in by_reason.items():
        yield f"{typer.style('not synced', fg='yellow', bold=True)}: {printable(reason)}"
        yield wrapped(", ".join(names), "  ")
    yield from map(printable, change_lines(report.changes, report.undeclared))
    subsets = sum(left.subset is not None for left in report.not_synced)
    yield (
        f"Measured {len(report.synced):,} of {counted(report.tasks, 'task')}"
        + (f", without {counted(subsets, 'subset')}" if subsets else "")
        + f"; {'would change' if dry_run else 'changed'} {counted(len(report.edits), 'spec')}."
    )
