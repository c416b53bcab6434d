"""The commands that describe nanospec itself: rules, schema and extras."""

import json
import textwrap
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.options import PlainFormat

app = typer.Typer()


class SchemaKind(StrEnum):
    group = "group"
    task = "task"
    config = "config"
    collection = "collection"


@app.command()
def rules(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Explain this rule.")] = None,
    output: Annotated[PlainFormat, typer.Option("--format", help="Text, or a JSON list.")] = PlainFormat.text,
) -> None:
    """List the rules, or explain one."""
    found = nanospec.rules(name)
    if output is PlainFormat.json:
        typer.echo(json.dumps([vars(rule) for rule in found], indent=2))
    elif name:
        rule = found[0]
        waiver = f"waivers: [{{rule: {rule.name}, reason: ...}}]" if rule.waivable else "cannot be waived"
        typer.echo(f"{rule.name} ({rule.severity}; {waiver})\n\n{textwrap.fill(rule.explanation, 100)}")
    else:
        for topic in dict.fromkeys(rule.topic for rule in found):
            typer.echo(typer.style(topic, bold=True))
            for rule in (rule for rule in found if rule.topic == topic):
                typer.echo(
                    f"  {rule.name:24} {rule.severity:8} {textwrap.shorten(rule.explanation, 80, placeholder=' …')}"
                )


@app.command()
def schema(
    kind: Annotated[SchemaKind | None, typer.Argument(help="Print this schema. Without it, all are written.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write them.")] = Path("schemas"),
    overwrite: options.OverwriteOthers = False,
) -> None:
    """Write the JSON Schemas, or print one."""
    if kind:
        typer.echo(json.dumps(nanospec.schema(kind.value), indent=2))
    else:
        for path in nanospec.write_schemas(out, overwrite=overwrite):
            typer.echo(f"wrote {path}")


@app.command()
def extras(paths: options.SpecPaths = None, bm25_only: options.Bm25Only = False) -> None:
    """Print the extras that the specs' recipes need, for pip or uv."""
    typer.echo(",".join(nanospec.extras(options.selected(paths), bm25_only=bm25_only)))
