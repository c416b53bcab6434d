"""`init`: a starter repository, from the installed package alone."""

from __future__ import annotations

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

import jinja2

from nanospec.commands.generate import generate
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import StrPath, write_atomically
from nanospec.core.staging import refuse_replacing, staging
from nanospec.scaffold.install_source import install_source
from nanospec.spec.schema import write_schemas

_WORKFLOW = ".github/workflows/specs.yml"
_ATTRIBUTES = ".gitattributes"
_ALL_FILES_RULE = "* -text"
_SOURCE_RULE = "PATH -text   (for each source file outside specs/; FOLDER/** for a folder)"
# Packaging skips dot-files, so their templates have other names.
_TEMPLATES = {
    "README.md": "README.md.jinja",
    ".gitignore": "gitignore",
    _ATTRIBUTES: "gitattributes.jinja",
    _WORKFLOW: "workflow.yml.jinja",
}


@dataclass(frozen=True)
class Starter:
    """`written` lists the new or replaced files. If `install_from` is None, set NANOSPEC_SOURCE in `workflow`."""

    written: list[Path]
    workflow: Path
    install_from: str | None


def init(
    folder: StrPath, *, install_from: str | None = None, overwrite: bool = False, ci_only: bool = False
) -> Starter:
    """Start a repository with a sample group, schemas, cards, a README and a CI workflow.

    If a different file is in the way, nothing is written unless `overwrite` is set. An existing repository keeps its
    README and git settings, and gets no sample if it has groups. A notice lists the lines to add to its .gitattributes.
    With `ci_only`, only the workflow is written.
    """
    folder, source = Path(folder), install_source(install_from)
    if folder.exists() and not folder.is_dir():
        raise NanospecError(f"{folder} is a file; name a folder")
    with staging(folder) as stage, tempfile.TemporaryDirectory(prefix="nanospec-") as scratch:
        built = Path(scratch, "starter")
        _write_starter(built, folder.resolve().name, source, _has_history(folder))
        files = {folder / path.relative_to(built): path for path in sorted(built.rglob("*")) if path.is_file()}
        wanted = [folder / _WORKFLOW] if ci_only else _to_add(folder, [*files])
        changed = _differing({target: files[target] for target in wanted})
        remedy = "Pass --overwrite, or name another folder; --ci-only --overwrite replaces the workflow alone"
        refuse_replacing([] if overwrite else changed, remedy)
        attributes = _rules_in(built / _ATTRIBUTES)
        for target in changed:
            shutil.move(files[target], stage.path_for(target))
    _advise_on_line_ends(folder / _ATTRIBUTES, attributes)
    return Starter(changed, folder / _WORKFLOW, source)


def _has_history(folder: Path) -> bool:
    """Whether git tracks files here. A rule for all files would make them look changed in clones on Windows."""
    try:
        return bool(subprocess.run(["git", "ls-files"], cwd=folder, capture_output=True).stdout)
    except OSError:
        return False


def _rules_in(file: Path) -> list[str]:
    lines = file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
    return [" ".join(line.split()) for line in lines if line.strip() and not line.startswith("#")]


def _advise_on_line_ends(file: Path, wanted: list[str]) -> None:
    present = _rules_in(file)
    if _ALL_FILES_RULE not in present:
        lacking = [rule for rule in wanted if rule not in present] + [_SOURCE_RULE] * (_ALL_FILES_RULE not in wanted)
        logging.getLogger("nanospec").warning(
            "Git for Windows converts line ends, which breaks a source's pin. Add to %s:\n%s",
            file,
            "\n".join(f"  {rule}" for rule in lacking),
        )


def _to_add(folder: Path, targets: list[Path]) -> list[Path]:
    has_groups = any(file.parent.name != "NanoSample" for file in folder.glob("specs/*/group.y*ml"))
    if has_groups:
        targets = [path for path in targets if path.relative_to(folder).parts[0] not in ("specs", "docs_out")]
    is_repository = has_groups or (folder / ".git").exists()
    return [path for path in targets if not (is_repository and path.parent == folder and path.exists())]


def _write_starter(folder: Path, name: str, source: str | None, has_history: bool) -> None:
    folder.mkdir(parents=True)
    package = resources.files("nanospec")
    sample = package / "sample"
    if sample.is_file():  # a checkout without symbolic links has a file that holds the link's target
        sample = package / sample.read_text(encoding="utf-8")
    for path, file in _files_in(sample, folder / "specs" / "NanoSample"):
        write_atomically(path, file.read_bytes())
    templates = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    for target, template in _TEMPLATES.items():
        text = (package / "scaffold" / "templates" / "starter" / template).read_text(encoding="utf-8")
        rendered = templates.from_string(text).render(name=name, source=source, has_history=has_history)
        write_atomically(folder / target, rendered)
    write_schemas(folder / "schemas")
    if errors := generate(folder / "specs").errors:
        raise InputError(errors)


def _files_in(source: Traversable, target: Path) -> Iterator[tuple[Path, Traversable]]:
    for child in source.iterdir():
        if not child.name.startswith((".", "__")):
            yield from _files_in(child, target / child.name) if child.is_dir() else [(target / child.name, child)]


def _differing(files: dict[Path, Path]) -> list[Path]:
    """Files that are already as they should be are passed over, so a second run finishes a killed one."""
    for target in files:
        if obstacle := target if target.is_dir() else next(filter(Path.is_file, target.parents), None):
            raise NanospecError(f"{obstacle} is in the way, so nothing was written; move it")
    return [target for target, new in files.items() if not target.is_file() or target.read_bytes() != new.read_bytes()]
