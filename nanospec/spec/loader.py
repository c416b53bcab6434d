"""Finds and loads the specs that some paths select."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import Paths, as_paths
from nanospec.core.findings import Finding, Location
from nanospec.spec.models import GroupSpec, TaskSpec
from nanospec.spec.records import load_records
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import M, Parsed, parse

SPEC_SUFFIXES = (".yaml", ".yml")
GROUP_STEM = "group"

_ZERO_COUNTS = {"counts": {"queries": 0, "documents": 0, "positive_qrels": 0}}


@dataclass
class Specs:
    """What some paths select.

    `groups` are the groups touched, `whole_groups` those selected entirely, and `tasks` the selected tasks.
    `roots` maps each specs folder involved to whether all of it was selected.
    `findings` are the faults met while loading the selected files; `unloaded` names the tasks that they cost.
    """

    groups: list[Group] = field(default_factory=list)
    whole_groups: list[Group] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    roots: dict[Path, bool] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unloaded: list[str] = field(default_factory=list)
    documents: list[tuple[Literal["group", "task"], Document]] = field(default_factory=list, repr=False)


def load_specs(paths: Paths = "specs", *, skeletons: bool = False) -> Specs:
    """Load specs folders, group folders and task files. With `skeletons`, counts that a task lacks read as 0."""
    specs = Specs()
    for folder, chosen in _select(as_paths(paths), specs):
        _load_group(folder, chosen, specs, skeletons)
    return specs


def _select(paths: list[Path], specs: Specs) -> Iterable[tuple[Path, set[str] | None]]:
    """Each group folder once, with the names of its chosen task files, or None for all of them."""
    chosen: dict[Path, tuple[Path, set[str] | None]] = {}
    roots: dict[Path, Path] = {}

    def choose(folder: Path, file: str | None, whole_root: bool) -> None:
        place = folder.resolve()
        spelling, files = chosen.setdefault(place, (folder, set()))
        chosen[place] = (spelling, None if file is None or files is None else files | {file})
        root = Path(os.path.normpath(folder / os.pardir))
        root = roots.setdefault(root.resolve(), root)
        specs.roots[root] = specs.roots.get(root, False) or whole_root

    if not paths:
        raise NanospecError("no path was given; name a specs folder, a group folder or a task file")
    for path in paths:
        if not path.exists():
            raise NanospecError(
                f"{path} does not exist; name a specs folder, a group folder or a task file, "
                "or make a start with `nanospec init DIR`"
            )
        if path.is_file():
            if not _is_spec_name(path.name):
                raise NanospecError(f"{path} is not a spec; name a .yaml file, or a folder of them")
            choose(path.parent, None if path.stem == GROUP_STEM else path.name, False)
        elif any(file.stem == GROUP_STEM for file in _spec_files(path)):
            choose(path, None, False)
        else:
            for folder in _group_folders(path, specs):
                choose(folder, None, folder != path)
    return chosen.values()


def _group_folders(root: Path, specs: Specs) -> list[Path]:
    children = [root / name for name in _listing(root) if (root / name).is_dir()]
    folders = [child for child in children if any(map(_is_spec_name, _listing(child)))]
    strays = _spec_files(root)
    if not folders and not strays:
        raise NanospecError(f"{root} holds no specs; expected <group>/group.yaml in it. `nanospec init` makes a start")
    if not folders:
        return [root]
    strays += [file for child in children if child not in folders for file in _specs_below(child)]
    specs.findings += map(_misplaced, strays)
    return folders


def _specs_below(folder: Path) -> list[Path]:
    """Specs one folder too deep. The YAML files of a model or a data set may lie there too, and are none."""
    children = [folder / name for name in _listing(folder) if not _is_spec_name(name) and (folder / name).is_dir()]
    files = [file for child in children for file in _spec_files(child) if file.is_file()]
    return [file for file in files if file.stem == GROUP_STEM or b"spec_version" in file.read_bytes()]


def _misplaced(file: Path) -> Finding:
    remedy = "specs lie at <specs>/<group>/<name>.yaml; move it there, or out of the specs folder"
    return Finding(
        "misplaced-spec", "this file is not where specs are read, so it is unchecked", Location(file), remedy
    )


def _listing(folder: Path) -> list[str]:
    try:
        return [name for name in sorted(os.listdir(folder)) if not name.startswith(".")]  # noqa: PTH208
    except OSError as error:
        raise NanospecError(f"cannot list {folder}: {error.strerror}; check its permissions") from error


def _is_spec_name(name: str) -> bool:
    return name.lower().endswith(SPEC_SUFFIXES)


def _spec_files(folder: Path) -> list[Path]:
    return [folder / name for name in _listing(folder) if _is_spec_name(name)]


def _load_group(folder: Path, chosen: set[str] | None, specs: Specs, skeletons: bool) -> None:
    files = _spec_files(folder)
    group_file = next((file for file in files if file.stem == GROUP_STEM), None)
    group = None
    specs.findings += map(_misplaced, _specs_below(folder) if chosen is None else ())
    if group_file is None:
        remedy = "add group.yaml with `spec_version`, `name` and `language`"
        specs.findings.append(Finding("missing-group", "the folder has no group.yaml", Location(folder), remedy))
    else:
        document, parsed = _load_file(group_file, GroupSpec)
        specs.findings += parsed.findings
        specs.documents += [("group", document)] if document else []
        if document and parsed.model:
            group = Group(parsed.model, document)
            try:
                group.records = load_records(folder)
            except InputError as error:
                group.record_faults = error.findings
            specs.groups.append(group)
            specs.whole_groups += [group] if chosen is None else []

    for file in files:
        if file is group_file:
            continue
        selected = chosen is None or file.name in chosen
        document, loaded = _load_file(file, TaskSpec, _ZERO_COUNTS if skeletons else None)
        if selected:
            specs.findings += loaded.findings
            specs.documents += [("task", document)] if document else []
        if group and document and loaded.model:
            group.tasks.append(Task(loaded.model, document, group))
            specs.tasks += group.tasks[-1:] if selected else []
        elif selected:
            specs.unloaded.append(f"{group.name if group else folder.resolve().name}/{file.stem}")
        if group:
            group.faults += loaded.findings


def _load_file(
    path: Path, model: type[M], defaults: dict[str, dict[str, int]] | None = None
) -> tuple[Document | None, Parsed[M]]:
    try:
        document = Document(path)
    except InputError as error:
        return None, Parsed(None, list(error.findings))
    return document, parse(document, model, defaults)
