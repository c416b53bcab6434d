"""The arguments and options that several commands share."""

import glob
import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nanospec.core.errors import NanospecError


class OutputFormat(StrEnum):
    text = "text"
    json = "json"
    github = "github"


class PlainFormat(StrEnum):
    text = "text"
    json = "json"


class ProseFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


ProseOutput = Annotated[ProseFormat, typer.Option("--format", help="Text, one JSON object, or Markdown.")]
SpecPaths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Specs folders, group folders, task files or task ids. Default: specs."),
]
Languages = Annotated[
    list[str] | None, typer.Option("--language", metavar="TAG", help="Only tasks in this language; may be repeated.")
]
Families = Annotated[
    list[str] | None,
    typer.Option("--family", metavar="WORDS", help="Only tasks whose family has these words; may be repeated."),
]
SpecsFolder = Annotated[Path, typer.Option("--specs", metavar="DIR", help="The specs folder to write into.")]
Data = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="Look in DIR/<group> ahead of the spec's own data.")
]
Sources = Annotated[
    Path | None,
    typer.Option("--sources", metavar="DIR", help="Files that stand in for downloads. Default: $NANOSPEC_SOURCES."),
]
Offline = Annotated[
    bool,
    typer.Option(
        "--offline",
        help="Download no source. A file of the same name under --sources may then replace an unpinned one.",
    ),
]
PagesFolder = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The pages' folder. Default: docs_out beside the specs.")
]
Templates = Annotated[
    Path | None,
    typer.Option("--templates", metavar="DIR", help="A folder of templates that replace the built-in ones."),
]
ReportFormat = Annotated[OutputFormat, typer.Option("--format", help="Text, one JSON object, or GitHub annotations.")]
Bm25Only = Annotated[bool, typer.Option("--bm25-only", help="Only the subsets that BM25 makes, whatever their names.")]
Subsets = Annotated[
    list[str] | None, typer.Option("--subset", metavar="NAME", help="Only this subset; may be repeated.")
]
AllowOutside = Annotated[bool, typer.Option("--allow-outside", help="Let a spec name paths outside the repository.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail if any check could not run.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write cached tokens, embeddings and runs.")]
FuseStored = Annotated[bool, typer.Option("--fuse-stored", help="Build hybrids from stored lists, not fresh ones.")]
TrustRemoteCode = Annotated[bool, typer.Option("--trust-remote-code", help="Let a model run code that comes with it.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what is already there.")]
OverwriteOthers = Annotated[
    bool, typer.Option("--overwrite", help="Also replace files that this command did not write.")
]
Jobs = Annotated[int, typer.Option("--jobs", min=0, metavar="N", help="Processes to run tasks in; 0 uses every core.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask scheduler.")
]


def selected(paths: list[Path] | None) -> list[Path]:
    return paths or [Path("specs")]


def named_runs(given: list[str]) -> dict[str, list[Path]]:
    """Parses each NAME=RUNS. Both parts may contain `=`, so it splits at the first one that leaves an existing path."""
    named: dict[str, list[Path]] = {}
    for text in given:
        splits = [(text[:at], text[at + 1 :]) for at in range(1, len(text) - 1) if text[at] == "="]
        if not splits:
            raise NanospecError(f"--system {text} lacks a name or its runs; write it as NAME=RUNS")
        name, paths = next(((name, found) for name, runs in splits if (found := _matches(runs))), (splits[0][0], []))
        named.setdefault(name, []).extend(paths or [Path(splits[0][1])])
    return named


def _matches(runs: str) -> list[Path]:
    """Expands `~` and `*`, which a shell leaves alone after `NAME=`."""
    pattern = os.path.expanduser(runs)  # noqa: PTH111
    return list(map(Path, [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern))))  # noqa: PTH207
