"""`new`: a group, or further tasks of one, from raw data."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from nanospec.benchmark.loaded_task import RunOptions
from nanospec.core.errors import NanospecError
from nanospec.core.files import StrPath
from nanospec.core.staging import staging
from nanospec.scaffold.group import check_names, existing_group, start_group
from nanospec.scaffold.subsets import BM25, DENSE, HYBRID, dense_recipe
from nanospec.scaffold.writing import NewReport, NewTasks
from nanospec.sources.cutting import Limits
from nanospec.sources.layouts.base import Wanted

MAX_QUERIES = 200
MAX_DOCUMENTS = 10_000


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
) -> NewReport:
    """Write `tasks`, given as name and source, into a new or an existing group. With none, write a skeleton.

    Either everything is written or nothing is. `overwrite` replaces the named tasks, never the group's own file.
    """
    wanted = [Wanted(Path(source), name, split) for name, source in (tasks or {}).items()]
    check_names(group, language, (each.task for each in wanted))
    limits = _limits(cut, max_queries, max_documents, seed)
    for each in wanted:
        if not each.path.exists():
            raise NanospecError(f"{each.path}, the source of `{each.task}`, does not exist; correct the path")
    prompts = {"query_prompt_name": query_prompt_name, "query_prompt": query_prompt, "document_prompt": document_prompt}
    if not model and any(prompts.values()):
        raise NanospecError("a prompt is for a dense model; name one with --model")
    folder = Path(specs, group)
    existing = existing_group(folder)
    if existing and not wanted:
        raise NanospecError(f"the group {folder} exists already; add to it with --task NAME=SOURCE")
    dense = dense_recipe(model, prompts, folder) if model else None
    target = existing or start_group(folder, language, dense)
    job = NewTasks(target, existing is None, limits, RunOptions(trust_remote_code=trust_remote_code))
    planned = [job.plan(each.task, language, dense, overwrite) for each in wanted]
    with staging(folder) as stage:
        for task, each in zip(planned, wanted, strict=True):
            job.write_tables(task, each, {BM25, DENSE, HYBRID} if dense else set(), stage)
        job.write_specs(planned, stage)
    job.report.tasks, job.report.written = len(planned), stage.targets
    return job.report


def _limits(cut: bool, queries: int | None, documents: int | None, seed: int | None) -> Limits | None:
    given = {"--max-queries": queries, "--max-documents": documents, "--seed": seed}
    for option, value in given.items():
        if value is not None and not cut:
            raise NanospecError(f"--no-cut keeps everything, so {option} has no meaning; leave one of them out")
        if value is not None and not (lowest := int(option != "--seed")) <= value < 2**32:
            raise NanospecError(f"{option} cannot be {value}; give a number from {lowest} to {2**32 - 1}")
    return Limits(queries or MAX_QUERIES, documents or MAX_DOCUMENTS, seed) if cut else None
