"""The command line. It only parses and prints; each command imports its job when it runs, to start quickly."""

from __future__ import annotations

import io
import os
import sys
from typing import Annotated

import typer

from nanospec.cli import (
    assessing,
    checking,
    creating,
    importing,
    listing,
    maintaining,
    pages,
    reference,
    reviewing,
    syncing,
    systems,
)
from nanospec.cli.help import CommandsByJob
from nanospec.cli.progress import live_progress
from nanospec.cli.terminal import notices, print_error, print_findings
from nanospec.core.errors import InputError, NanospecError

_INTERRUPTED = 130

app = typer.Typer(
    name="nanospec",
    cls=CommandsByJob,
    help="Declare Nano retrieval benchmarks once in YAML, then validate, publish and reproduce them.",
    epilog="Exit status: 0 if all that ran passed, 1 for an error or a mismatch, 2 if the job could not be done.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (
    syncing,
    checking,
    reviewing,
    assessing,
    pages,
    systems,
    creating,
    maintaining,
    importing,
    listing,
    reference,
):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        from nanospec import __version__

        typer.echo(f"nanospec {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output is UTF-8, even on Windows. Characters that a terminal lacks are escaped instead of
            # crashing.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        with notices(), live_progress():
            app(arguments, prog_name="nanospec")
    except InputError as error:
        print_findings(error.findings)
        sys.exit(1)
    except NanospecError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        print_error(f"{error.filename or 'output'}: {error.strerror or error}; check the free space and permissions")
        sys.exit(2)
    except Exception as error:
        if os.environ.get("NANOSPEC_DEBUG"):
            raise
        print_error(f"unexpected {type(error).__name__}: {error} (NANOSPEC_DEBUG=1 prints the traceback)")
        sys.exit(2)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            print_error("interrupted; no file is half written, and running the command again continues from the cache")
        raise
