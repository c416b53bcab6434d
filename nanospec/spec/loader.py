"""Finds and loads the specs that some paths select."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import Paths
from nanospec.core.findings import Finding, Location
from nanospec.spec import migration
from nanospec.spec.lock import LOCK_SUFFIX, LaterLockError, load_lock
from nanospec.spec.models import CollectionSpec, GroupSpec, TaskSpec
from nanospec.spec.selection import similar_id, spec_paths
from nanospec.spec.tasks import SPEC_SUFFIXES, Collection, Group, Task
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import M, Parsed, parse

GROUP_STEM = "group"
COLLECTION_STEM = "collection"

_SNIFFED_BYTES = 65_536
_SPEC_KEY = re.compile(rb"""(?m)(^\W{0,4}|[{,] *)["']?spec_version["']? *:""")
_ZERO_COUNTS = {"queries": 0, "documents": 0, "positive_qrels": 0}


@dataclass
class Specs:
    """The specs that some paths select.

    `tasks` are the selected tasks, `groups` are their groups, and `whole_groups` are those selected entirely. `roots`
    maps each specs folder to whether all of it was selected. `findings` are the faults in the selected files, and
    `unloaded` names the tasks that could not be loaded because of them.
    """

    groups: list[Group] = field(default_factory=list)
    whole_groups: list[Group] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    collections: list[Collection] = field(default_factory=list)
    roots: dict[Path, bool] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unloaded: list[str] = field(default_factory=list)
    documents: list[tuple[Literal["group", "task", "collection"], Document]] = field(default_factory=list, repr=False)


def load_specs(paths: Paths = "specs", *, skeletons: bool = False) -> Specs:
    """Load specs folders, groups, collections and task files. With `skeletons`, counts that a task lacks read as 0."""
    specs = Specs()
    for folder, chosen in _select(spec_paths(paths), specs):
        _load_group(folder, chosen, specs, skeletons)
    specs.collections = [collection.among(specs.groups) for collection in specs.collections]
    return specs


def collection_file(folder: Path) -> Path | None:
    """A folder's collection.yaml, if any. In a group's folder, a file of that name is an ordinary task."""
    names = {name.rpartition(".")[0]: name for name in _listing(folder) if _is_spec_name(name)}
    return folder / names[COLLECTION_STEM] if COLLECTION_STEM in names and GROUP_STEM not in names else None


def load_collection(file: Path, specs: Specs) -> Collection | None:
    document, parsed = _load_file(file, CollectionSpec)
    if any(each.document.path.resolve() == file.resolve() for each in specs.collections):
        return None
    specs.findings += [*parsed.findings, *(_misplaced(each) for each in _spec_files(file.parent) if each != file)]
    specs.documents += [("collection", document)] if document else []
    if not (document and parsed.model):
        return None
    specs.collections.append(Collection(parsed.model, document))
    return specs.collections[-1]


def _members(collection: Collection) -> Iterator[tuple[Path, str | None]]:
    """Yields (folder, None) for each group of a collection, or (folder, file) for each task if some are excluded."""
    for name in collection.spec.groups:
        folder = Path(os.path.normpath(collection.document.path.parent / os.pardir / name))
        files = [file for file in _spec_files(folder) if file.stem != GROUP_STEM] if folder.is_dir() else []
        taken = [file.name for file in files if collection.takes(name, file.stem)]
        if files and not collection_file(folder):
            yield from ((folder, each) for each in (taken if len(taken) < len(files) else [None]))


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
            if close := similar_id(path):
                raise NanospecError(f"{path} does not exist; did you mean `{close}`? `nanospec list` prints the ids")
            raise NanospecError(
                f"{path} does not exist; name a specs folder, a group folder, a task file or a task's id "
                "(`nanospec list` prints the ids), or start with `nanospec init DIR`"
            )
        if (file := collection_file(path.parent if path.is_file() else path)) and path in (file, file.parent):
            specs.roots.setdefault(Path(os.path.normpath(file.parent / os.pardir)), False)
            for folder, name in _members(collection) if (collection := load_collection(file, specs)) else ():
                choose(folder, name, False)
        elif path.is_file():
            if not _is_spec_name(path.name):
                raise NanospecError(f"{path} is not a spec; name a .yaml file, or a folder of them")
            choose(path.parent, None if path.stem == GROUP_STEM else path.name, False)
        elif any(file.stem == GROUP_STEM for file in _spec_files(path)):
            choose(path, None, False)
        else:
            for folder in _group_folders(path, specs):
                if file := collection_file(folder):
                    load_collection(file, specs)
                else:
                    choose(folder, None, folder != path)
    return chosen.values()


def _group_folders(root: Path, specs: Specs) -> list[Path]:
    children = [root / name for name in _listing(root) if (root / name).is_dir()]
    folders = [child for child in children if any(map(_is_spec_name, _listing(child)))]
    strays = _spec_files(root)
    if not folders and not strays:
        raise NanospecError(f"{root} holds no specs; expected <group>/group.yaml in it. `nanospec init` makes one")
    if not folders:
        return [root]
    specs.findings += _misplaced_below(root, {child.name for child in folders}, ())
    specs.findings += map(_misplaced, strays)
    return folders


def _misplaced_below(folder: Path, groups: Container[str], above: tuple[str, ...]) -> Iterator[Finding]:
    """Finds files that look like specs, but are not read because of their extension or their depth.

    The folders in `groups` are checked separately. Only a YAML spec one folder too deep is an error.
    """
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in (entry for entry in entries if not entry.name.startswith(".") and entry.name not in groups):
        is_yaml = _is_spec_name(entry.name)
        if entry.is_dir(follow_symlinks=len(above) < 2):
            yield from _misplaced_below(folder / entry.name, (), (*above, entry.name))
        elif len(above) > 1 if is_yaml else _may_be_misnamed(entry.name, len(above)):
            file = folder / entry.name
            if (is_yaml and file.stem == GROUP_STEM) or _declares_a_spec(file):
                yield replace(_misplaced(file), severity="error" if is_yaml and len(above) == 2 else "warning")


def _may_be_misnamed(name: str, depth: int) -> bool:
    """Whether a file that is not YAML could be a spec. Deeper files are mostly tables, so only their names are read."""
    return (
        not (name.endswith(LOCK_SUFFIX) or name == migration.RECORD_FILE)
        if depth < 2
        else re.search(r"(?i)\.y[aml]{2,3}(\W|$)", name) is not None
    )


def _declares_a_spec(file: Path) -> bool:
    with contextlib.suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return _SPEC_KEY.search(opened.read(_SNIFFED_BYTES).replace(b"\0", b"")) is not None
    return False


def _misplaced(file: Path) -> Finding:
    remedy = "specs lie at <specs>/<group>/<name>.yaml; move or rename it, or take it out of the specs folder"
    return Finding("misplaced-spec", "this file looks like a spec, but is not read as one", Location(file), remedy)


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
    specs.findings += _misplaced_below(folder, (), (folder.name,)) if chosen is None else ()
    if group_file is None:
        remedy = "add group.yaml with `spec_version`, `name` and `language`"
        specs.findings.append(Finding("missing-group", "the folder has no group.yaml", Location(folder), remedy))
    else:
        document, parsed = _load_file(group_file, GroupSpec)
        specs.findings += parsed.findings
        specs.documents += [("group", document)] if document else []
        group = Group(parsed.model, document) if document and parsed.model else None

    prepare = partial(_prepare_task, group.spec if group else None, skeletons)
    for file in (file for file in files if file is not group_file):
        selected = chosen is None or file.name in chosen
        document, loaded = _load_file(file, TaskSpec, prepare)
        if selected:
            specs.findings += loaded.findings
            specs.documents += [("task", document)] if document else []
        if group and document and loaded.model:
            group.tasks.append(Task(loaded.model, document, group))
        elif selected:
            specs.unloaded.append(f"{group.name if group else folder.resolve().name}/{file.stem}")
        if group:
            group.faults += loaded.findings
    if group:
        present = set(_listing(folder))
        locked = (_with_lock(task, specs) if task.name + LOCK_SUFFIX in present else task for task in group.tasks)
        group = migration.read_group(group.with_tasks(locked))
        specs.groups.append(group)
        specs.whole_groups += [group] if chosen is None else []
        specs.tasks += [task for task in group.tasks if chosen is None or task.document.path.name in chosen]


def _with_lock(task: Task, specs: Specs) -> Task:
    try:
        return replace(task, lock=load_lock(task.lock_path))
    except InputError as error:
        specs.findings += error.findings if isinstance(error, LaterLockError) else ()
        return replace(task, lock_faults=tuple(error.attributed(task.id)))


def _prepare_task(group: GroupSpec | None, skeletons: bool, values: dict[str, Any]) -> None:
    migration.read_task(values, group)
    if skeletons and isinstance(counts := values.get("counts", {}), dict):
        values["counts"] = _ZERO_COUNTS | counts


def reread(task: Task, text: str) -> Task:
    """Parses `text` as the task's new spec. Missing counts are read as 0."""
    document = Document(task.document.path, text)
    spec = parse(document, TaskSpec, partial(_prepare_task, task.group.spec, True)).or_raise()
    return replace(task, spec=spec, document=document)


def _load_file(
    path: Path, model: type[M], prepare: Callable[[dict[str, Any]], None] | None = None
) -> tuple[Document | None, Parsed[M]]:
    try:
        document = Document(path)
    except InputError as error:
        return None, Parsed(None, list(error.findings))
    return document, parse(document, model, prepare)
