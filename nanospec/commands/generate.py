"""`generate`: cards, charts and evaluation configs, from the specs alone."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.generator.folder import PagesFolder
from nanospec.generator.pages import catalogue_pages, collisions, group_pages
from nanospec.generator.rendering import Renderer
from nanospec.generator.summaries import GroupPage, Shelf
from nanospec.prose.placeholders import placeholder_findings
from nanospec.spec.loader import GROUP_STEM, SPEC_SUFFIXES, Paths, Specs, StrPath, as_paths, load_specs
from nanospec.spec.records import load_records
from nanospec.spec.tasks import Group
from nanospec.spec.yaml.parsing import choose_from

PAGES_FOLDER = "docs_out"


@dataclass
class Generated(Report):
    """`files` counts all that the specs give; `written` holds those that had to change."""

    files: int = 0
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        changes = {"written": self.written, "removed": self.removed}
        return super().to_dict() | {key: [path.as_posix() for path in paths] for key, paths in changes.items()}


def generate(
    paths: Paths = "specs", *, out: StrPath | None = None, check: bool = False, templates: StrPath | None = None
) -> Generated:
    """Write the pages, or with `check` report how they differ. A spec with errors leaves every page as it is.

    A task's file stands for its group, whose page is made from all its tasks.
    """
    specs = load_specs([_widened(path) for path in as_paths(paths)])
    report = Generated(specs.findings + _unprintable(specs.groups), tasks=len(specs.tasks) + len(specs.unloaded))
    renderer = Renderer(None if templates is None else Path(templates))
    if report.errors:
        return report
    homes: dict[Path, dict[Path, bool]] = {}
    for root, whole in specs.roots.items():
        home = Path(os.path.normpath(root / os.pardir / PAGES_FOLDER) if out is None else out)
        homes.setdefault(home, {})[root] = whole
    try:
        folders = [_plan(specs, roots, home, renderer, report) for home, roots in homes.items()]
    except InputError as error:
        report.findings += error.findings
        return report
    for folder in folders:
        report.files += len(folder.expected)
        if check:
            report.findings += folder.differences()
        else:
            written, removed, warnings = folder.update(guarded=out is not None)
            report.written += written
            report.removed += removed
            report.findings += warnings
    return report


def _widened(path: Path) -> Path:
    return path.parent if path.is_file() and path.suffix.lower() in SPEC_SUFFIXES else path


def _unprintable(groups: list[Group]) -> list[Finding]:
    """The faults that would put a wrong word on a page. `validate` reports them too, in the same words."""
    findings = []
    for group in groups:
        findings += placeholder_findings(group) if group.whole else []
        for task in group.tasks:
            findings += placeholder_findings(task)
            for name in (name for name in task.spec.profiles if name not in task.subsets):
                remedy = f"declare it under `subsets` in group.yaml, or {choose_from(name, task.subsets)}"
                place = task.document.locate("profiles", name, key=True)
                findings.append(Finding("unknown-subset", f"no subset is named `{name}`", place, remedy, task=task.id))
    return findings


def _plan(specs: Specs, roots: dict[Path, bool], out: Path, renderer: Renderer, report: Report) -> PagesFolder:
    if out.exists() and not out.is_dir():
        raise NanospecError(f"{out} is a file; give --out a folder")
    places = {root.resolve() for root in roots}
    groups = [group for group in specs.groups if Path(os.path.normpath(group.folder / os.pardir)).resolve() in places]
    chosen = [GroupPage(group, load_records(group)) for group in groups]
    pages = [page for group in chosen for page in group_pages(group, renderer, out)]
    try:
        others = _other_groups([root for root, whole in roots.items() if not whole], groups, out)
        pages = [*catalogue_pages(Shelf("", chosen + others), renderer), *pages]
    except _UnselectedFaultError as error:
        reason = f"the index and the collections' pages need every group, and {error} has errors; validate it"
        report.results.append(Result("index", None, "pages", "not_run", reason=reason))
    if found := collisions(pages, out):
        raise InputError(found)
    scope = None if all(roots.values()) else {group.name for group in groups}
    return PagesFolder(out, {page.path: page.content for page in pages}, scope)


class _UnselectedFaultError(Exception):
    """A group that was not selected cannot be read, so the index cannot be made without losing it."""


def _other_groups(roots: list[Path], selected: list[Group], out: Path) -> list[GroupPage]:
    """The groups that were not selected, but have pages in `out` for the index to link to."""
    folders, names = {group.folder.resolve() for group in selected}, {group.name for group in selected}
    files = [file for root in roots for suffix in SPEC_SUFFIXES for file in root.glob(f"*/{GROUP_STEM}{suffix}")]
    others = []
    for folder in sorted({file.parent for file in files if not file.parent.name.startswith(".")}):
        if folder.resolve() in folders:
            continue
        specs = load_specs(folder)
        name = specs.groups[0].name if specs.groups else folder.name
        if name in names or not (out / name / "index.md").is_file():
            continue
        if specs.findings or _unprintable(specs.groups):
            raise _UnselectedFaultError(folder)
        try:
            others.append(GroupPage(specs.groups[0], load_records(specs.groups[0])))
        except InputError as error:
            raise _UnselectedFaultError(folder) from error
    return others
