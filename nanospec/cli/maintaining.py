"""The commands that keep a repository of specs: init and audit."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import PlainFormat
from nanospec.cli.terminal import finish, printable
from nanospec.core.wording import counted

if TYPE_CHECKING:
    from nanospec.quality.leakage.report import AuditReport, TaskAudit

app = typer.Typer()

_PAIRS_SHOWN = 10


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The repository's folder; it need not exist.")],
    install_from: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where CI installs nanospec from. Default: the git URL of this install."),
    ] = None,
    ci_only: Annotated[
        bool, typer.Option("--ci-only", help="Write only the CI workflow, as into an existing repository.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Make a starter repository: a sample group, schemas, cards and a CI workflow."""
    starter = nanospec.init(folder, install_from=install_from, overwrite=overwrite, ci_only=ci_only)
    typer.echo(
        f"Wrote {counted(len(starter.written), 'file')} into {folder.resolve()}. Next, run `nanospec check` there."
    )
    if starter.install_from is None:
        typer.echo(f"Before CI can run, set NANOSPEC_SOURCE in {starter.workflow} to nanospec's git URL.")


@app.command()
def audit(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A specs folder, a group folder or a task file.")],
    training: Annotated[
        list[Path], typer.Argument(metavar="TRAINING_FILE...", help="JSONL, Parquet, TSV, CSV or plain text.")
    ],
    data: options.Data = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Copy the files here, without the rows found.")
    ] = None,
    overwrite: options.Overwrite = False,
    record: Annotated[bool, typer.Option("--record", help="Write the outcome into the tasks' specs.")] = False,
    output: Annotated[PlainFormat, typer.Option("--format", help="Text, or one JSON object.")] = PlainFormat.text,
) -> None:
    """Find the tasks' queries and positives in training files. Exits 1 if any is there."""
    from nanospec.quality.leakage.report import AuditReport

    def show(report: AuditReport, ended: bool) -> None:
        for line in _audit_lines(report):
            typer.echo(printable(line))

    job = partial(nanospec.audit, path, training, data=data, out=out, overwrite=overwrite, record=record)
    finish(job, AuditReport, output is PlainFormat.json, show)


def _audit_lines(report: "AuditReport") -> Iterator[str]:
    for task in report.tasks:
        yield from _task_audit_lines(task)
    for file in report.files:
        copy = f"; wrote the other {file.rows - file.rows_found:,} to {file.written}" if file.written else ""
        yield f"{file.file}: test text in {file.rows_found:,} of {counted(file.rows, 'row')}{copy}"
    if report.recorded:
        yield f"Recorded in {counted(len(report.recorded), 'spec')}. To show it on the cards, run `nanospec generate`."


def _task_audit_lines(task: "TaskAudit") -> Iterator[str]:
    if task.reason:
        yield f"{task.task}: NOT AUDITED: {task.reason}"
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(pair.kind for pair in task.pairs).most_common())
    yield (
        f"{task.task}: found {task.found('query'):,} of {counted(task.queries, 'query')} and "
        f"{task.found('positive'):,} of {counted(task.positives, 'positive')}" + (f" ({kinds})" if kinds else "")
    )
    for pair in task.pairs[:_PAIRS_SHOWN]:
        yield f"  {pair.kind} ({pair.similarity:.2f}): {pair.role} {pair.id} in {pair.file}:{pair.row}, {pair.field}"
        yield f"    test:     {pair.text}"
        if pair.kind != "exact":
            yield f"    training: {pair.training_text}"
    if len(task.pairs) > _PAIRS_SHOWN:
        yield f"  and {len(task.pairs) - _PAIRS_SHOWN:,} more; --format json lists every pair"
