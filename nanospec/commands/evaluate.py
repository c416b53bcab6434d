"""`evaluate`: a user's model or function, as a retriever or a reranker, beside the reference profiles."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.core.report import Report
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.scoring.measures import checked_metrics, depth_needed
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.spec.recipes import Similarity
from nanospec.spec.selection import Choices
from nanospec.systems.all_tasks import NOTHING_SCORED, contest_of
from nanospec.systems.comparing import compared
from nanospec.systems.comparison import Evaluation
from nanospec.systems.entrants import Job, entrants_of
from nanospec.systems.evaluating import kept_runs, score_models
from nanospec.systems.functions import RankFunction
from nanospec.systems.reranking import first_stage
from nanospec.systems.runs import Runs

_GREATEST_DEPTH = 1_000_000


def evaluate(
    paths: Paths = "specs",
    *,
    model: StrPath | RankFunction | Sequence[StrPath | RankFunction],
    variants: str | Sequence[str] = (),
    rerank: Runs | None = None,
    depth: int | None = None,
    safeguard: bool = False,
    revision: str | None = None,
    query_prompt: str | None = None,
    query_prompt_name: str | None = None,
    document_prompt: str | None = None,
    document_prompt_name: str | None = None,
    max_length: int | None = None,
    similarity: Similarity | None = None,
    precision: Literal["float32", "float16", "bfloat16"] | None = None,
    data: StrPath | None = None,
    out: StrPath | None = None,
    seed: int = 0,
    strict: bool = False,
    cache: bool = True,
    trust_remote_code: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    overwrite: bool = False,
    name: str | Sequence[str] | None = None,
    metrics: str | Sequence[str] | None = None,
    losses: int = 0,
    baseline: str | None = None,
    language: Choices = (),
    family: Choices = (),
) -> Evaluation:
    """Run `model` on each task, and report its scores beside the references.

    `model` is a Hub id, a folder, a loaded sentence-transformers model, a function, or a list of those. It searches the
    whole corpus, unless `rerank` names a subset or gives runs whose candidates it is to reorder. Each of the
    `variants`, such as `dim=128,binary,rescore`, adds a row for each model.

    A function is called as `function(query, documents)`, where `documents` maps ids to texts. It returns ids, best
    first; or a mapping from id to score; or one score for each document. The corpus is the same object for all of a
    task's queries, so the function can index it once. With `jobs`, the function must be importable.

    `name` is the model's name in reports and runs. `out` is a folder in which to save the runs and their settings. Pass
    `overwrite` to replace another system's runs there. `metrics` takes ir-measures' names. `losses` is the number of
    each task's worst queries to show. `baseline` names the system or subset to test against.
    """
    given = {
        "revision": revision,
        "query_prompt": query_prompt,
        "query_prompt_name": query_prompt_name,
        "document_prompt": document_prompt,
        "document_prompt_name": document_prompt_name,
        "max_length": max_length,
        "similarity": similarity,
        "precision": precision,
    }
    settings: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    if depth is not None and not (isinstance(depth, int) and 1 <= depth <= _GREATEST_DEPTH):
        raise NanospecError(f"the depth is {depth!r}; give a whole number from 1 to {_GREATEST_DEPTH:,}")
    if safeguard and rerank is None:
        raise NanospecError("only a reranker can be offered the safeguard id; add --rerank SUBSET")
    asked, catalogue = checked_metrics(metrics), Catalogue(paths, data, RunOptions(cache, trust_remote_code))
    if catalogue.faults:
        return Evaluation(findings=catalogue.faults, problem=NOTHING_SCORED)
    catalogue.narrow(language, family)

    stage = None if rerank is None else first_stage(catalogue, rerank, depth, safeguard)
    depth = depth or max(RECALL_CUTOFF, *map(depth_needed, asked))
    job = Job(settings, _several(variants), depth, stage, out is not None, jobs != 1, bool(scheduler))
    models = entrants_of(_several(model), [] if name is None else _several(name), job)
    entrants = {each.name: each for own in models for each in own}
    systems, described = (
        {key: getattr(each, part) for key, each in entrants.items()} for part in ("system", "settings")
    )
    contest, report = (
        contest_of(catalogue, systems, described, baseline, asked, losses, seed),
        Report(catalogue.data_findings(strict)),
    )

    tasks = score_models(catalogue, contest, models, report, jobs, scheduler)
    folder = None if out is None else Path(out)
    made = {key: kept_runs(each, tasks, report, folder, overwrite) for key, each in entrants.items()}
    evaluation = compared(Evaluation, catalogue, contest, tasks, report, strict)
    evaluation.made = made
    return evaluation


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
