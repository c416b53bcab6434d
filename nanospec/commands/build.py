"""`build`: makes tasks from the sources that their specs declare."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.core.findings import capped
from nanospec.pipeline.building import BuildReport, build_task, lacks_something, not_built
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.default_recipes import BM25
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.preparing import prepared
from nanospec.pipeline.updates import is_skeleton, joined
from nanospec.sources.access import Access
from nanospec.spec.tasks import Group
from nanospec.validators.registry import group_rules
from nanospec.validators.waivers import apply_waivers


def build(
    paths: Paths = "specs",
    *,
    sources: StrPath | None = None,
    check: bool = False,
    subsets: str | Iterable[str] = (),
    bm25_only: bool = False,
    data: StrPath | None = None,
    offline: bool = False,
    overwrite: bool = False,
    allow_outside: bool = False,
    trust_remote_code: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> BuildReport:
    """Make each task's tables and lists from its source, and check them against its figures and its lock.

    A new task gets its figures and lock written. With `check`, nothing is written, and the existing tables (or those in
    `data`) are compared with what the source gives. With `offline`, tasks that need a download are skipped, and an
    address with no pin may be replaced by the file of the same name in `sources`.
    """
    if data is not None and not check:
        raise NanospecError("--data names tables to compare with their source; pass --check too, or leave it out")
    catalogue = Catalogue(paths, data, RunOptions(trust_remote_code=trust_remote_code), skeletons=True).usable()
    chosen = [task for task in catalogue.tasks if task.spec.source]
    wanted = [subsets] if isinstance(subsets, str) else list(subsets)
    for name in wanted if chosen else ():
        if name != BM25 or all(task.subsets for task in chosen):  # a task with no subset gets that one
            catalogue.require_subset(name)
    plan = Plan(
        Access.of(sources, allow_outside, offline),
        writes=not check,
        subsets=wanted,
        bm25_only=bm25_only,
        overwrite=overwrite,
    )
    report = BuildReport([*catalogue.settings.findings], tasks=len(chosen))
    groups, ids = list[Group](), {task.id for task in chosen}
    for group in dict.fromkeys(task.group for task in chosen):
        if not check and (lacking := [task.name for task in chosen if task.group is group and lacks_something(task)]):
            ready = prepared(group, lacking, plan)
            ready.save()
            group, report.edits = ready.group, report.edits + ready.edits
        groups.append(group)
    tasks = [task for group in groups for task in group.tasks if task.id in ids]
    job = partial(build_task, plan=plan)
    outcomes = catalogue.each(job, report, "Building", jobs, scheduler, tasks, instead=not_built, builds=True)
    for _, own in outcomes.values():
        report.include(own)
        report.built += own.built
        report.written += own.written
        report.edits += own.edits
    for group in () if check else groups:
        group = group.with_tasks(outcomes[task][0] if task in outcomes else task for task in group.tasks)
        if group.whole and not any(map(is_skeleton, group.tasks)):
            report.include(apply_waivers(group, group_rules.run(None, group)))
    report.findings, report.edits = capped(report.findings), joined(report.edits)
    return report
