"""The commands that check: validate, verify, check and run."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report

app = typer.Typer()


@app.command()
def check(
    paths: options.SpecPaths = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="REV", help="Judge the change since this git revision, as the gate of a pull request."),
    ] = None,
    data: options.Data = None,
    sources: options.Sources = None,
    out: options.PagesFolder = None,
    templates: options.Templates = None,
    strict: options.Strict = False,
    no_cache: options.NoCache = False,
    allow_outside: options.AllowOutside = False,
    trust_remote_code: options.TrustRemoteCode = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Print every check, and every unchecked task.")] = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Prove that figures, locks, tables and pages are right and up to date.

    It reruns the baselines, and builds in the cache any task that needs no download. It changes no other file.
    """
    job = partial(nanospec.check, selected(paths), data=data, out=out, templates=templates, strict=strict)
    job = partial(job, cache=not no_cache, trust_remote_code=trust_remote_code, jobs=jobs, scheduler=scheduler)
    job = partial(job, since=since, sources=sources, allow_outside=allow_outside)
    finish_report(job, output, verbose=verbose)


@app.command()
def validate(
    paths: options.SpecPaths = None,
    data: options.Data = None,
    require_data: Annotated[
        bool, typer.Option("--require-data", help="Fail if data or stored lists are absent.")
    ] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Also check the specs against the JSON Schema.")] = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Check specs, and whatever data is at hand.

    Checks structure, figures against each other, and figures against the data and the stored lists.
    """
    job = partial(nanospec.validate, selected(paths), data=data, require_data=require_data, schema=schema)
    finish_report(partial(job, jobs=jobs, scheduler=scheduler), output)


@app.command()
def verify(
    paths: options.SpecPaths = None,
    data: options.Data = None,
    subset: options.Subsets = None,
    bm25_only: options.Bm25Only = False,
    strict: options.Strict = False,
    no_cache: options.NoCache = False,
    fuse_stored: options.FuseStored = False,
    trust_remote_code: options.TrustRemoteCode = False,
    record: Annotated[
        bool, typer.Option("--record", help="Record the checks that passed in each task's lock.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a lock that cannot be read.")] = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Rerun the baselines, and compare with the profiles."""
    job = partial(nanospec.verify, selected(paths), data=data, subsets=subset or (), strict=strict, record=record)
    job = partial(job, cache=not no_cache, fuse_stored=fuse_stored, trust_remote_code=trust_remote_code)
    finish_report(partial(job, bm25_only=bm25_only, overwrite=overwrite, jobs=jobs, scheduler=scheduler), output)


@app.command()
def run(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="A config from docs_out/<group>/configs/.")],
    data: options.Data = None,
    sources: options.Sources = None,
    offline: Annotated[bool, typer.Option("--offline", help="Download neither the source nor the tables.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write. Default: runs/<group>.")] = None,
    overwrite: options.OverwriteOthers = False,
    no_cache: options.NoCache = False,
    fuse_stored: options.FuseStored = False,
    trust_remote_code: options.TrustRemoteCode = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Run one evaluation config.

    Builds the task from its source if need be. Writes a TREC run, its qrels and its scores.
    """
    job = partial(nanospec.run, config, data=data, out=out, cache=not no_cache, fuse_stored=fuse_stored)
    finish_report(
        partial(job, trust_remote_code=trust_remote_code, overwrite=overwrite, sources=sources, offline=offline),
        output,
        lambda report: (f"{kind}: {path}" for kind, path in report.files.items()),
    )
