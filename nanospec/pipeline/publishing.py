"""The steps of `generate`: which pages the specs give, and where they go."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import StrPath
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.core.wording import command_line
from nanospec.generator.cards import PAGES_FOLDER, PAGES_WITH_TEXTS, Edition
from nanospec.generator.folder import PagesFolder
from nanospec.generator.index_pages import IndexPage
from nanospec.generator.pages import Page, catalogue_pages, collisions, group_pages
from nanospec.generator.rendering import Renderer
from nanospec.generator.summaries import GroupPage
from nanospec.pipeline.made_with import remembered_templates
from nanospec.prose.placeholders import placeholder_findings
from nanospec.spec.loader import (
    COLLECTION_STEM,
    GROUP_STEM,
    Specs,
    collection_file,
    load_collection,
    load_specs,
)
from nanospec.spec.tasks import SPEC_SUFFIXES, Collection, Group, Task
from nanospec.tables.dataset import TaskData
from nanospec.validators.registry import data_rules, prose_rules, setting_rules

DataOf = Callable[[Task], TaskData | None]


@dataclass
class Generated(Report):
    """`files` counts all generated files. `written` lists those that were new or had changed."""

    files: int = 0
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        changes = {"written": self.written, "removed": self.removed}
        return super().to_dict() | {key: [path.as_posix() for path in paths] for key, paths in changes.items()}


def publish(
    specs: Specs,
    out: StrPath | None,
    templates: StrPath | None,
    *,
    check: bool,
    overwrite: bool = False,
    texts: DataOf | None = None,
    licensed_only: bool = False,
    as_made: bool = False,
) -> Generated:
    """Pages with `texts` have a folder of their own, so that others' texts are not committed.

    `as_made` keeps to what is there: by default a folder gets the templates that made it, and no folder is started.
    """
    tasks = sum(len(group.tasks) for group in specs.groups) + len(specs.unloaded)
    report = Generated(_unprintable(specs), tasks=tasks)
    given = Renderer(None if templates is None else Path(templates))
    if report.errors:
        return report
    homes: dict[Path, dict[Path, bool]] = {}
    for root, whole in specs.roots.items():
        home = Path(
            os.path.normpath(root / os.pardir / (PAGES_WITH_TEXTS if texts else PAGES_FOLDER)) if out is None else out
        )
        if not as_made or out is not None or home.exists():
            homes.setdefault(home, {})[root] = whole
    folders = []
    try:
        for home, roots in homes.items():
            renderer = (
                Renderer(remembered_templates(home, next(iter(roots)))) if as_made and templates is None else given
            )
            edition = Edition(_from_repository(home, next(iter(roots))), licensed_only)
            quotable = partial(_quotable, texts, edition, report)
            folders.append(_plan(specs, roots, home, renderer, report, quotable, edition))
    except InputError as error:
        report.findings += error.findings
        return report
    for folder in folders:
        report.folders.append(folder.out)
        report.files += len(folder.expected)
        if check:
            report.findings += folder.differences()
        else:
            written, removed, warnings = folder.update(overwrite=overwrite)
            report.written += written
            report.removed += removed
            report.findings += warnings
    return report


def _from_repository(pages: Path, specs: Path) -> str:
    """Pages outside the repository name the usual folder, so that they show no path of one machine."""
    folder, repository = pages.resolve(), specs.resolve().parent
    return folder.relative_to(repository).as_posix() if folder.is_relative_to(repository) else PAGES_FOLDER


def _quotable(texts: DataOf | None, edition: Edition, report: Report, task: Task) -> TaskData | None:
    """Texts that have changed since the record would stand beside measurements of other texts."""
    if edition.withholds_texts(task):
        reason = "it declares no licence for its texts, so none is quoted; set `licence` in its spec or its group's"
        report.results.append(Result(task.id, None, "texts", "not_run", reason=reason))
        return None
    data = texts(task) if texts else None
    if data and any(data_rules.only("stale-record", "hash-mismatch").run(task.id, task, data)):
        advice = command_line("validate", task.document.path)
        reason = f"its data is not what its lock records, so none of it is quoted; run `{advice}`"
        report.results.append(Result(task.id, None, "texts", "not_run", reason=reason))
        return None
    return data


def _unprintable(specs: Specs) -> list[Finding]:
    """The faults that would put a wrong word on a page, in the selected groups and in all their tasks."""
    findings = list(specs.findings)
    rules = setting_rules.only("unknown-subset"), prose_rules.only("unknown-placeholder")
    for group in specs.groups:
        findings += [*group.faults, *(fault for task in group.tasks for fault in task.lock_faults)]
        findings += placeholder_findings(group) if group.whole else []
        findings += [finding for task in group.tasks for each in rules for finding in each.run(task.id, task)]
    findings += [
        each for collection in specs.collections if collection.whole for each in placeholder_findings(collection)
    ]
    return list(dict.fromkeys(findings))


def _plan(
    specs: Specs,
    roots: dict[Path, bool],
    out: Path,
    renderer: Renderer,
    report: Report,
    texts: DataOf,
    edition: Edition,
) -> PagesFolder:
    if out.exists() and not out.is_dir():
        raise NanospecError(f"{out} is a file; give --out a folder")
    places = {root.resolve() for root in roots}
    groups = [group for group in specs.groups if Path(os.path.normpath(group.folder / os.pardir)).resolve() in places]
    chosen = [GroupPage(group, texts, edition) for group in groups]
    pages, scope = list[Page](), {group.name for group in groups}
    try:
        others = _other_groups([root for root, whole in roots.items() if not whole], groups, out)
        pages += catalogue_pages(IndexPage(chosen + others, _collections(roots, specs, out)), renderer)
        # A deleted group leaves the index whichever groups are selected, so its pages go too.
        scope |= {page.parent.name for page in out.glob("*/index.md")} - {other.name for other in others}
    except _UnselectedFaultError as error:
        reason = f"the index and the collections' pages need every group, and {error} has errors; validate it"
        report.results.append(Result("index", None, "pages", "not_run", reason=reason))
    pages += [page for group in chosen for page in group_pages(group, renderer, out)]
    if found := collisions(pages, out):
        raise InputError(found)
    expected = {page.path: page.content for page in pages}
    return PagesFolder(out, expected, None if all(roots.values()) else scope, renderer.overrides)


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
        if Report(_unprintable(specs)).errors:
            raise _UnselectedFaultError(folder)
        others.append(GroupPage(specs.groups[0]))
    return others


def _collections(roots: Iterable[Path], specs: Specs, out: Path) -> list[Collection]:
    """Selected or not, since their groups' pages link to them. A faulty one counts only if it has a page."""
    selected = {each.document.path.resolve(): each for each in specs.collections}
    collections = []
    for folder in sorted({file.parent for root in roots for file in root.glob(f"[!.]*/{COLLECTION_STEM}.*")}):
        if file := collection_file(folder):
            found = selected.get(file.resolve()) or load_collection(file, Specs())
            if not found and (out / folder.name / "index.md").is_file():
                raise _UnselectedFaultError(folder)
            collections += [found] if found else []
    return collections
