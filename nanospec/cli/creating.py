"""The commands that bring data in and take it out: new, build and export."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import OutputFormat, selected
from nanospec.cli.reports import finish_report
from nanospec.cli.terminal import printable
from nanospec.core.addresses import without_secrets
from nanospec.core.errors import NanospecError
from nanospec.core.wording import command_line, counted

if TYPE_CHECKING:
    from nanospec.commands.export import ExportReport
    from nanospec.pipeline.building import BuildReport
    from nanospec.scaffold.writing import NewReport

app = typer.Typer()


@app.command()
def new(
    group: Annotated[str, typer.Argument(metavar="GROUP", help="A new group, or one to add tasks to.")],
    language: Annotated[
        str | None, typer.Option("--language", metavar="L", help="A BCP 47 tag. Default: an existing group's.")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=SOURCE",
            help="The path or address of a file in a known shape, such as pairs, SQuAD or DPR, or of a folder or "
            "archive of BEIR, TREC or nanospec's tables; may be repeated. Without it, a skeleton is written.",
        ),
    ] = None,
    document_language: Annotated[
        str | None, typer.Option(metavar="L", help="The documents' language, where it is not the queries'.")
    ] = None,
    specs: options.SpecsFolder = Path("specs"),
    sources: options.Sources = None,
    offline: options.Offline = False,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet to read, in a workbook with several.")
    ] = None,
    query_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of queries in a table of pairs.")
    ] = None,
    document_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of their relevant documents.")
    ] = None,
    negative_column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A column of hard negatives; may be repeated.")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A column or table that does not change the task; may be repeated."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of a source's splits or tasks. Default: test, then dev.")
    ] = None,
    max_queries: Annotated[int | None, typer.Option(metavar="N", help="Default: 200.")] = None,
    max_documents: Annotated[int | None, typer.Option(metavar="N", help="Default: 10000.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Seeds the sample. Default: 0.")] = None,
    pool: Annotated[
        list[str] | None,
        typer.Option(metavar="SUBSET", help="A subset that chooses the pool; may be repeated. Default: all that can."),
    ] = None,
    no_cut: Annotated[bool, typer.Option("--no-cut", help="Keep every row and grade.")] = False,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Drop all labels whose ids match no query or document.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(metavar="ID", help="Build dense and hybrid lists with this Hub model or ./folder.")
    ] = None,
    query_prompt_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of the model's own prompts, for queries.")
    ] = None,
    query_prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="Text put before each query.")] = None,
    document_prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="Text put before each document.")] = None,
    trust_remote_code: options.TrustRemoteCode = False,
    overwrite: options.Overwrite = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Make a group from raw data, or add tasks to one."""

    def job() -> "NewReport":
        return nanospec.new(
            group,
            language,
            _sources_by_name(task or []),
            specs=specs,
            split=split,
            cut=not no_cut,
            max_queries=max_queries,
            max_documents=max_documents,
            seed=seed,
            pool=pool or (),
            model=model,
            query_prompt_name=query_prompt_name,
            query_prompt=query_prompt,
            document_prompt=document_prompt,
            trust_remote_code=trust_remote_code,
            overwrite=overwrite,
            document_language=document_language,
            query_column=query_column,
            document_column=document_column,
            negative_columns=negative_column or (),
            accept_loss=accept_loss,
            ignore=ignore or (),
            sources=sources,
            offline=offline,
            sheet=sheet,
        )

    finish_report(job, output, partial(_new_lines, specs, specs / group))


def _sources_by_name(given: list[str]) -> dict[str, str]:
    sources = {}
    for each in given:
        name, _, source = each.partition("=")
        if not name or not source or "://" in name:
            raise NanospecError(f"--task {without_secrets(each)} is not NAME=SOURCE; write it as --task faq=data/faq")
        if name in sources:
            raise NanospecError(f"the task name `{name}` is given twice; choose another")
        sources[name] = os.path.expanduser(source)  # noqa: PTH111  (a shell leaves the ~ after `=` alone)
    return sources


def _new_lines(specs: Path, folder: Path, report: "NewReport") -> Iterator[str]:
    from nanospec.spec.figures import METRIC_LABELS

    for task, spec in report.created.items():
        counts = spec.counts
        sizes = {"query": counts.queries, "document": counts.documents, "positive": counts.positive_qrels}
        yield f"{task}: {', '.join(counted(size, noun) for noun, size in sizes.items())}"
        yield from _left_out(report.dropped(task))
        for subset, profile in spec.profiles.items():
            yield f"  {subset}: " + "  ".join(
                f"{METRIC_LABELS[key]} {score}" for key, score in profile.scores().items()
            )
    then = f"`{command_line('sync', folder)}` to record the baselines and update the pages"
    if not report.created:
        then = f"`{command_line('sync', folder)}` once the task has a `source`"
    yield f"Wrote {counted(len(report.written), 'file')} for {folder}. Next, run {then}."


def _left_out(dropped: dict[str, int]) -> Iterator[str]:
    return (f"  left out: {count:>9,}  {reason.replace('_', ' ')}" for reason, count in dropped.items())


@app.command()
def build(
    paths: options.SpecPaths = None,
    sources: options.Sources = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 unless the tables at hand are what the source gives.")
    ] = False,
    subset: options.Subsets = None,
    bm25_only: options.Bm25Only = False,
    data: options.Data = None,
    offline: options.Offline = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace tables and lists that were edited.")] = False,
    allow_outside: options.AllowOutside = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    trust_remote_code: options.TrustRemoteCode = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Make tables and lists from each task's `source`, and check them against its figures and lock."""
    job = partial(nanospec.build, selected(paths), sources=sources, check=check, subsets=subset or (), data=data)
    job = partial(job, overwrite=overwrite, allow_outside=allow_outside, trust_remote_code=trust_remote_code)
    finish_report(
        partial(job, bm25_only=bm25_only, offline=offline, jobs=jobs, scheduler=scheduler), output, _build_lines
    )


def _build_lines(report: "BuildReport") -> Iterator[str]:
    for each in report.built:
        yield f"{each.task} is in {each.root}"
        yield from _left_out(each.dropped)
    if report.edits:
        yield f"Updated {counted(len(report.edits), 'spec')}."
    if any(finding.rule.endswith("mismatch") for finding in report.errors):
        yield "No declared figure was rewritten. If the change is meant, run `nanospec sync`."
    elif report.edits and report.ok:
        yield "Next, run `nanospec sync` to record the baselines."
    if not report.tasks:
        yield "There is no task with a `source` to build."


@app.command()
def export(
    to: Annotated[str, typer.Option("--to", metavar="beir|trec|hub", help="The format.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Each group is written to DIR/<group>.")],
    paths: options.SpecPaths = None,
    data: options.Data = None,
    overwrite: options.Overwrite = False,
    output: options.ReportFormat = OutputFormat.text,
) -> None:
    """Write tasks as BEIR folders, TREC files or a Hub data set."""
    job = partial(nanospec.export, selected(paths), to=to, out=out, data=data, overwrite=overwrite)
    finish_report(job, output, partial(_export_lines, out))


def _export_lines(out: Path, report: "ExportReport") -> Iterator[str]:
    yield from (f"note: {printable(note)}" for note in report.notes)
    yield f"Exported {counted(len(report.exported), 'task')}; wrote {counted(len(report.written), 'file')} in {out}."
