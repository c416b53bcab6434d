"""`init`: a starter repository, from the installed package alone."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

import jinja2

from nanospec.authoring.install_source import install_source
from nanospec.errors import InputError, NanospecError
from nanospec.files import partial_beside, write_atomically
from nanospec.findings import counted, some_of
from nanospec.generator.generation import generate
from nanospec.spec.loader import StrPath
from nanospec.spec.schema import write_schemas

_WORKFLOW = ".github/workflows/specs.yml"
# Packaging skips dot-files, so their templates have other names.
_TEMPLATES = {
    "README.md": "README.md.jinja",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    _WORKFLOW: "workflow.yml.jinja",
}


@dataclass(frozen=True)
class Starter:
    """`written` lists the files that were new or replaced. With no `install_from`, `workflow` has a setting to fill."""

    written: list[Path]
    workflow: Path
    install_from: str | None


def init(folder: StrPath, *, install_from: str | None = None, overwrite: bool = False) -> Starter:
    """Write the sample group, schemas, cards, a README and a CI workflow. If a file is in the way, write nothing."""
    folder, source = Path(folder), install_source(install_from)
    home = Path(os.path.realpath(folder))
    if home.exists() and not home.is_dir():
        raise NanospecError(f"{folder} is a file; name a folder")
    is_new = not home.exists()
    # On the target's own file system, so that each move into place is atomic.
    scratch = partial_beside(home if is_new else home / "starter")
    try:
        staged = scratch / "new"
        _write_starter(staged, home.name, source)
        names = sorted(path.relative_to(staged) for path in staged.rglob("*") if path.is_file())
        if is_new:
            staged.rename(home)
        else:
            names = _to_write(names, staged, folder, overwrite)
            _move_in(names, staged, folder, scratch / "old")
    except OSError as error:
        raise NanospecError(
            f"cannot write into {folder}: {error.strerror or error}; it is unchanged. "
            "Check the free space and the permissions, then run the command again"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return Starter([folder / name for name in names], folder / _WORKFLOW, source)


def _write_starter(folder: Path, name: str, source: str | None) -> None:
    folder.mkdir(parents=True)
    package = resources.files("nanospec")
    for path, file in _files_in(package / "sample", folder / "specs" / "NanoSample"):
        write_atomically(path, file.read_bytes())
    templates = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    for target, template in _TEMPLATES.items():
        text = (package / "authoring" / "templates" / "starter" / template).read_text(encoding="utf-8")
        write_atomically(folder / target, templates.from_string(text).render(name=name, source=source))
    write_schemas(folder / "schemas")
    if errors := generate(folder / "specs").errors:
        raise InputError(errors)


def _files_in(source: Traversable, target: Path) -> Iterator[tuple[Path, Traversable]]:
    for child in source.iterdir():
        if not child.name.startswith((".", "__")):
            yield from _files_in(child, target / child.name) if child.is_dir() else [(target / child.name, child)]


def _to_write(names: list[Path], staged: Path, folder: Path, overwrite: bool) -> list[Path]:
    """Files that are already as they should be are passed over, so a second run finishes a killed one."""
    for name in names:
        files_above = [folder / parent for parent in name.parents if (folder / parent).is_file()]
        if files_above or (folder / name).is_dir():
            raise NanospecError(f"{(files_above or [folder / name])[0]} is in the way, so nothing was written; move it")
    differing = [
        name
        for name in names
        if not (folder / name).is_file() or (folder / name).read_bytes() != (staged / name).read_bytes()
    ]
    if (in_the_way := [str(folder / name) for name in differing if os.path.lexists(folder / name)]) and not overwrite:
        raise NanospecError(
            f"{counted(len(in_the_way), 'file')} would be replaced, so nothing was written: {some_of(in_the_way)}. "
            "Pass --overwrite, or name another folder"
        )
    return differing


def _move_in(names: list[Path], staged: Path, folder: Path, kept: Path) -> None:
    """All of the files or, after an error or an interrupt, none."""
    kept.mkdir()
    with contextlib.ExitStack() as undo:
        for number, name in enumerate(names):
            target = folder / name
            for parent in (folder / part for part in reversed(name.parents)):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            if os.path.lexists(target):
                old = shutil.copy2(target, kept / str(number), follow_symlinks=False)
                (staged / name).replace(target)
                undo.callback(os.replace, old, target)
            else:
                (staged / name).replace(target)
                undo.callback(target.unlink)
        undo.pop_all()
