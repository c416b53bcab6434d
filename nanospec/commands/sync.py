"""`sync`: accepts an edit, and brings all that is derived from the specs up to date."""

from __future__ import annotations

import contextlib
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, field
from functools import partial

from nanospec.changes.comparing import compare
from nanospec.changes.report import Change, Diff
from nanospec.changes.sides import catalogue_at
from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.preparing import prepared
from nanospec.pipeline.publishing import publish
from nanospec.pipeline.syncing import Synced, not_synced, settle_orphans, sync_group, sync_task
from nanospec.pipeline.updates import is_skeleton, joined
from nanospec.pipeline.validation import validate_groups
from nanospec.sources.access import Access
from nanospec.spec.selection import spec_paths


@dataclass
class SyncReport(Synced):
    """`changes` and `undeclared` are as in `Diff`. They compare with the last commit, or outside git, with the files
    before the sync."""

    changes: list[Change] = field(default_factory=list)
    undeclared: dict[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, object]:
        paths = {"built": self.built, "written": self.written, "removed": self.removed}
        return super().to_dict() | {
            "synced": self.synced,
            "not_synced": [vars(each) for each in self.not_synced],
            "edits": [{"file": edit.path.as_posix(), "diff": edit.diff} for edit in self.edits],
            **{key: [path.as_posix() for path in own] for key, own in paths.items()},
            "changes": [asdict(change) for change in self.changes],
            "undeclared": [{"task": task, "help": remedy} for task, remedy in self.undeclared.items()],
        }


def sync(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    build: bool = True,
    complete: bool = False,
    dry_run: bool = False,
    trust_remote_code: bool = False,
    overwrite: bool = False,
    repin: bool = False,
    sources: StrPath | None = None,
    offline: bool = False,
    subsets: str | Iterable[str] = (),
    bm25_only: bool = False,
    allow_outside: bool = False,
    cache: bool = True,
    jobs: int = 1,
    scheduler: str | None = None,
) -> SyncReport:
    """Accept an edit: rebuild and measure what has changed, and update the figures, the locks and any pages.

    With `build=False`, no source is read and no recipe runs, so the figures follow the stored tables and lists.
    `complete` adds every figure that a task leaves out. `overwrite` also replaces tables and lists that were edited, or
    that nanospec did not build. `repin` accepts a download whose content has changed. `cache=False` measures again
    although nothing has changed. With `offline`, no source is downloaded, and an address with no pin may be replaced by
    the file of the same name in `sources`.
    """
    if (overwrite or repin) and not build:
        raise NanospecError(
            f"{'--overwrite' if overwrite else '--repin'} builds from the sources; leave out --no-build"
        )
    paths, wanted = spec_paths(paths), [subsets] if isinstance(subsets, str) else list(subsets)
    load = partial(Catalogue, paths, data, RunOptions(cache, trust_remote_code), skeletons=True)
    plan = Plan(
        Access.of(sources, allow_outside, offline), accepts=True, builds=build, trusts_lock=cache and not overwrite,
        subsets=wanted, bm25_only=bm25_only, overwrite=overwrite, repin=repin, complete=complete,
    )  # fmt: skip
    before = load().usable()
    for name in wanted if all(task.subsets for task in before.tasks) else ():
        before.require_subset(name)
    report = SyncReport(tasks=before.size)
    renamed = {old: new for group in before.groups for old, new in settle_orphans(group, report, dry_run).items()}
    run = _Run(plan, report, dry_run, jobs, scheduler)
    if dry_run:
        for name in renamed.values():
            report.leave(name, None, "it can be measured only after a real `sync` has moved its files")
        run.sync(before, without=renamed.values())
    else:
        run.sync(load() if renamed else before)
        after = load() if report.edits or report.written or report.removed else before
        _conclude(after, report)
        if after is not before or report.built:
            diff = _change(before, after, paths, renamed)
            report.changes, report.undeclared = diff.changes, diff.undeclared
    # What holds, and what is listed as not synced, would only bury the rest.
    report.results = [each for each in report.results if not (each.holds or each.check in ("data", "lists", "rescore"))]
    is_up_to_date = any(task.spec.source and task.lock.records for task in before.tasks)
    if not (report.synced or report.edits or report.written or report.errors or is_up_to_date):
        report.problem = report.problem or "no task could be synced" + ("" if before.tasks else ": add a task file")
    return report


@dataclass
class _Run:
    plan: Plan
    report: SyncReport
    dry_run: bool
    jobs: int
    scheduler: str | None

    def sync(self, catalogue: Catalogue, without: Container[str] = ()) -> None:
        """Each group is prepared, then its selected tasks go through the pipeline, and then its totals follow."""
        report, ids = self.report, {task.id for task in catalogue.tasks if task.id not in without}
        groups = []
        for group in catalogue.groups:
            names = [task.name for task in group.tasks if task.id in ids and catalogue.can_have_data(task)]
            ready = prepared(group, names, self.plan)
            if not self.dry_run:
                ready.save()
            groups.append(ready.group)
            report.edits += ready.edits
        tasks = [task for group in groups for task in group.tasks if task.id in ids]
        job = partial(sync_task, plan=self.plan, dry_run=self.dry_run)
        outcomes = catalogue.each(job, report, "Syncing", self.jobs, self.scheduler, tasks, not_synced, builds=True)
        for _, own in outcomes.values():
            report.add(own)
        for group in groups:
            synced = [outcomes[task][0] if task in outcomes else task for task in group.tasks]
            sync_group(group.with_tasks(synced), report, self.dry_run)
        report.edits = joined(report.edits)


def _conclude(after: Catalogue, report: SyncReport) -> None:
    """The groups' own rules, and the pages. Pages wait while a task has no figures."""
    if not any(is_skeleton(task) for group in after.groups for task in group.tasks):
        report.include(validate_groups(after))
        pages = publish(after.specs, None, None, check=False, as_made=True)
        report.include(pages)
        report.written += pages.written
        report.removed += pages.removed
    after.conclude(report)


def _change(before: Catalogue, after: Catalogue, paths: Paths, renamed: dict[str, str]) -> Diff:
    """No file says which version was last published, and the user may have raised it before this sync."""
    with contextlib.suppress(NanospecError), catalogue_at("HEAD", spec_paths(paths), after.data_folder) as committed:
        if committed:
            return compare(committed, after, may_be_raised=True)
    diff = compare(before, after, may_be_raised=True)
    retired = {f"{group.name}/{name}" for group in after.groups for name in group.spec.retired}
    diff.changes = [change for change in diff.changes if change.task not in renamed.values()]
    for old, new in renamed.items():
        diff.note_gone(old, new, is_retired=old in retired)
    return diff
