"""`build`: makes tasks from the sources that their specs declare."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.core.findings import capped
from nanospec.pipeline.building import Building, BuildReport
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.own_recipes import BM25
from nanospec.sources.access import Access
from nanospec.tables.roots import build_root, is_in_cache


def build(
    paths: Paths = "specs",
    *,
    sources: StrPath | None = None,
    check: bool = False,
    subsets: str | Iterable[str] = (),
    bm25_only: bool = False,
    data: StrPath | None = None,
    cached: bool = False,
    offline: bool = False,
    overwrite: bool = False,
    allow_outside: bool = False,
    trust_remote_code: bool = False,
) -> BuildReport:
    """Get each task's files, write its tables and lists, and add the figures that its spec lacks.

    With `check`, write none of these, and compare the tables at hand, or those in `data`, with what the source gives.
    `cached` takes only the tasks whose tables live in the cache. `offline` skips those whose files are not here.
    """
    if data is not None and not check:
        raise NanospecError("--data names tables to compare with their source; pass --check too, or leave it out")
    options = RunOptions(trust_remote_code=trust_remote_code, fuse_stored=True)
    catalogue = Catalogue(paths, data, options, skeletons=True).usable()
    tasks = [task for task in catalogue.tasks if task.spec.source and (not cached or is_in_cache(build_root(task)))]
    wanted = [subsets] if isinstance(subsets, str) else list(subsets)
    for name in wanted if tasks else ():
        if name != BM25 or all(task.subsets for task in tasks):  # a task with no subset gets that one
            catalogue.require_subset(name)
    job = Building(
        Access.of(sources, allow_outside, offline),
        wanted,
        bm25_only,
        overwrite,
        options,
        BuildReport([*catalogue.settings.findings], tasks=len(tasks)),
    )
    with progress.step("Building", len(tasks)) as advance:
        for task in tasks:
            job.attempt(task, partial(job.check_task, catalogue.load(task)) if check else partial(job.build_task, task))
            advance(1)
    for group in () if check else dict.fromkeys(task.group for task in tasks):
        job.check_group(group)
    job.report.findings = capped(job.report.findings)
    return job.report
