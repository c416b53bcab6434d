"""`evaluate`: a user's model or function, as a retriever or a reranker, beside the reference profiles."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.scoring.measures import checked_metrics, depth_needed
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.systems import functions, loaded_models, models
from nanospec.systems.all_tasks import NOTHING_SCORED, check_name
from nanospec.systems.evaluation import Evaluation
from nanospec.systems.functions import RankFunction
from nanospec.systems.one_system import evaluate_system
from nanospec.systems.one_task import System
from nanospec.systems.reranking import Reorder, Reranker

_GREATEST_DEPTH = 1_000_000


def evaluate(
    paths: Paths = "specs",
    *,
    model: StrPath | RankFunction,
    rerank: str | None = None,
    depth: int | None = None,
    safeguard: bool = False,
    revision: str | None = None,
    query_prompt: str | None = None,
    query_prompt_name: str | None = None,
    document_prompt: str | None = None,
    document_prompt_name: str | None = None,
    max_length: int | None = None,
    similarity: Literal["cosine", "dot", "euclidean"] | None = None,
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
    name: str | None = None,
    metrics: str | Sequence[str] | None = None,
    losses: int = 0,
) -> Evaluation:
    """Search each task's corpus with `model`, or with `rerank`, reorder that subset's candidates.

    `model` is a Hub id, a folder, a loaded sentence-transformers model, or a function `(query, documents)`, where
    `documents` maps ids to texts. It returns ids, best first; a mapping from id to score; or a score for each document.
    `name` stands for it in reports and runs. Runs and their settings are saved under `out`, if given; another system's
    need `overwrite`. `metrics` are ir-measures' names. `losses` asks for that many of each task's worst queries.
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
    options, reranks = RunOptions(cache, trust_remote_code), rerank is not None
    if depth is not None and not (isinstance(depth, int) and 1 <= depth <= _GREATEST_DEPTH):
        raise NanospecError(f"the depth is {depth!r}; give a whole number from 1 to {_GREATEST_DEPTH:,}")
    if safeguard and not reranks:
        raise NanospecError("only a reranker can be offered the safeguard id; add --rerank SUBSET")
    asked = checked_metrics(metrics)
    depth_searched = depth or max(RECALL_CUTOFF, *map(depth_needed, asked))

    system: System
    reorder: Reorder
    recipe = None
    if loaded_models.is_loaded_model(model):
        if jobs != 1 or scheduler:
            raise NanospecError(
                "a loaded model runs in this process; leave out `jobs` and `scheduler`, or give its folder"
            )
        own, described = loaded_models.settings_of(model, settings, reranks)
        described |= {} if out is None else {"weights": loaded_models.weights_hash(model)}
        models.note_unused_prompts(own, {} if reranks else getattr(model, "prompts", {}))
        system, reorder = (
            partial(loaded_models.retrieve, model, own, depth_searched),
            partial(loaded_models.rerank, model, own),
        )
    elif callable(model):
        functions.check_function(model, settings, in_other_processes=jobs != 1 and not scheduler)
        described = {"model": functions.name_of(model)}
        system, reorder = partial(functions.retrieve_with, model, depth_searched), partial(functions.rerank_with, model)
    elif not isinstance(model, str | os.PathLike):
        raise NanospecError(
            f"`model` is a {type(model).__name__}; give a sentence-transformers model, or a function that calls it"
        )
    else:
        recipe = models.recipe_for(model, settings, reranks)
        unused = {"engine", "versions", "tolerance", *(models.RETRIEVER_ONLY if reranks else ())}
        described = recipe.model_dump(exclude=unused)
        system, reorder = (
            partial(models.retrieve, recipe, depth_searched),
            partial(models.rerank, recipe, options),
        )
    catalogue = Catalogue(paths, data, options)
    if catalogue.faults:
        return Evaluation(findings=catalogue.faults, problem=NOTHING_SCORED)

    description: dict[str, object] = {"kind": "retriever", **described, "depth": depth_searched}
    if name is not None:
        description["name"] = check_name(name)
    if rerank is not None:
        system = Reranker(reorder, rerank, depth, safeguard)
        system.check(catalogue)
        description |= {"kind": "reranker", "depth": depth, "subset": rerank, "safeguard": safeguard}
    if recipe:
        models.check_model(recipe, reranks=reranks)
    job = partial(
        evaluate_system, catalogue, system, description, metrics=asked, losses=losses, seed=seed, strict=strict
    )
    return job(out=None if out is None else Path(out), overwrite=overwrite, jobs=jobs, scheduler=scheduler)
