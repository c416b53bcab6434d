"""`new`: a group, or further tasks of one, from raw data."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import StrPath, locked
from nanospec.core.staging import staging
from nanospec.pipeline.default_recipes import BM25, DENSE, HYBRID
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.scaffold.group import check_language, check_names, existing_group, refuse_hub_group, start_group
from nanospec.scaffold.subsets import dense_recipe, planned_task
from nanospec.scaffold.task_source import check_given, reader_for
from nanospec.scaffold.writing import NewReport, NewTasks
from nanospec.sources.access import Access


def new(
    group: str,
    language: str | None = None,
    tasks: Mapping[str, StrPath] | None = None,
    *,
    specs: StrPath = "specs",
    split: str | None = None,
    cut: bool = True,
    max_queries: int | None = None,
    max_documents: int | None = None,
    seed: int | None = None,
    model: str | None = None,
    query_prompt_name: str | None = None,
    query_prompt: str | None = None,
    document_prompt: str | None = None,
    trust_remote_code: bool = False,
    overwrite: bool = False,
    document_language: str | None = None,
    query_column: str | None = None,
    document_column: str | None = None,
    negative_columns: Sequence[str] = (),
    accept_loss: bool = False,
    sources: StrPath | None = None,
    ignore: Sequence[str] = (),
    offline: bool = False,
    sheet: str | None = None,
    pool: Sequence[str] = (),
) -> NewReport:
    """Add tasks to a new or an existing group. `tasks` maps each task's name to the path or address of its source.

    Without `tasks`, commented specs are written for you to fill in. Either all the tasks are written or none is.
    `overwrite` replaces the named tasks, but never the group's own file.
    """
    wanted = {name: os.fspath(source) for name, source in (tasks or {}).items()}
    check_names(group, wanted)
    check_language(language, "--language")
    check_language(document_language, "--document-language")
    settings = _settings(split, cut, max_queries, max_documents, seed, accept_loss, pool)
    settings |= {"ignore": [*filter(None, ignore)]} if ignore else {}
    named = {"query": [query_column], "document": [document_column], "negatives": negative_columns}
    columns = {role: [*filter(None, names)] for role, names in named.items() if any(names)}
    access = Access.of(sources, outside=True, offline=offline)
    if not wanted and (document_language or columns or ignore or sheet):
        raise NanospecError("--document-language, --sheet and the column flags are for a task; add --task NAME=SOURCE")
    for name, given in wanted.items():
        check_given(given, name)
    prompts = {"query_prompt_name": query_prompt_name, "query_prompt": query_prompt, "document_prompt": document_prompt}
    if not model and any(prompts.values()):
        raise NanospecError("a prompt is for a dense model; name one with --model")
    folder = Path(os.path.normpath(Path(specs, group)))
    existing = existing_group(folder)
    if existing and not wanted:
        raise NanospecError(f"the group {folder} exists already; add to it with --task NAME=SOURCE")
    dense = dense_recipe(model, prompts, folder) if model else None
    target = existing or start_group(folder, language, dense)
    refuse_hub_group(target)
    # The group's weighted scores need every task's, so those subsets cannot wait.
    required = {*target.spec.profiles, *((BM25, DENSE, HYBRID) if dense else ())}
    job = NewTasks(
        target,
        not existing,
        Plan(access, overwrite=overwrite),
        RunOptions(trust_remote_code=trust_remote_code),
        required,
    )
    planned = [planned_task(target, name, language, document_language, dense) for name in wanted]
    readers = {name: reader_for(wanted[name], name, folder, access, columns, settings, sheet) for name in wanted}
    drafts = job.draft(planned, readers)
    with contextlib.ExitStack() as until_in_place, staging(folder) as stage:
        for task in drafts:
            job.stage_task(task, readers[task.name], stage)
        job.stage_specs(stage)
        if existing:
            job.ready.save()
        until_in_place.enter_context(locked(folder))
        job.stage_totals(stage)
    job.report.tasks, job.report.written = len(planned), stage.targets
    return job.report


def _settings(
    split: str | None,
    cut: bool,
    queries: int | None,
    documents: int | None,
    seed: int | None,
    accept_loss: bool,
    pool: Sequence[str],
) -> dict[str, object]:
    """The options that were given, as a `source` has them."""
    given = {
        "--max-queries": queries,
        "--max-documents": documents,
        "--seed": seed,
        "--accept-loss": accept_loss or None,
        "--pool": [*dict.fromkeys([pool] if isinstance(pool, str) else pool)] or None,
    }
    for option, value in given.items():
        if value is not None and not cut:
            raise NanospecError(f"--no-cut keeps everything, so {option} has no meaning; leave one of them out")
        if isinstance(value, int) and not (lowest := int(option != "--seed")) <= value < 2**32:
            raise NanospecError(f"{option} cannot be {value}; give a number from {lowest} to {2**32 - 1}")
    options = {option[2:].replace("-", "_"): value for option, value in given.items() if value is not None}
    return ({"split": split} if split else {}) | ({"cut": options or False} if options or not cut else {})
