"""`evaluate`: a user's model or function, as a retriever or a reranker, beside the reference profiles."""

from __future__ import annotations

import os
import pickle
import sys
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from nanospec.baselines.engines import recipe_faults
from nanospec.baselines.runner import RunOptions
from nanospec.commands.validate import usable_specs
from nanospec.core.errors import InputError, NanospecError
from nanospec.spec.config import is_folder_name
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.spec.loader import Paths, StrPath
from nanospec.spec.recipes import DenseRecipe
from nanospec.systems import functions, models
from nanospec.systems.comparison import compare
from nanospec.systems.evaluation import Evaluation
from nanospec.systems.functions import RankFunction
from nanospec.systems.reranking import Reorder, Reranker
from nanospec.systems.task import System
from nanospec.tables.roots import checked_data_folder

_RETRIEVER_ONLY = ("document_prompt", "document_prompt_name", "similarity")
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
) -> Evaluation:
    """Search each task's corpus with `model`, or with `rerank`, reorder that subset's candidates.

    `model` is a Hub id, a folder, or a function `(query, documents)`, where `documents` maps ids to texts. It returns
    ids, best first; a mapping from id to score; or a score for each document. Runs are saved under `out`, if given.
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
    data_folder, options, reranks = checked_data_folder(data), RunOptions(cache, trust_remote_code), rerank is not None
    if depth is not None and not (isinstance(depth, int) and 1 <= depth <= _GREATEST_DEPTH):
        raise NanospecError(f"the depth is {depth!r}; give a whole number from 1 to {_GREATEST_DEPTH:,}")
    if safeguard and not reranks:
        raise NanospecError("only a reranker can be offered the safeguard id; add --rerank SUBSET")
    depth_searched = depth or RECALL_CUTOFF

    system: System
    reorder: Reorder
    if callable(model):
        _check_function(model, settings, in_other_processes=jobs != 1 and not scheduler)
        recipe, described = None, {"model": functions.name_of(model)}
        system, reorder = partial(functions.retrieve_with, model, depth_searched), partial(functions.rerank_with, model)
    else:
        recipe = _recipe(model, settings, reranks)
        unused = {"engine", "versions", "tolerance", *(_RETRIEVER_ONLY if reranks else ())}
        described = recipe.model_dump(exclude=unused)
        system, reorder = (
            partial(models.retrieve, recipe, depth_searched, options),
            partial(models.rerank, recipe, options),
        )
    try:
        tasks = usable_specs(paths).tasks
    except InputError as error:
        return Evaluation(findings=list(error.findings), problem="nothing was scored, because the specs have errors")

    description: dict[str, object] = {"kind": "retriever", **described, "depth": depth_searched}
    if rerank is not None:
        system = Reranker(reorder, rerank, depth, safeguard, options)
        system.check(tasks)
        description |= {"kind": "reranker", "depth": depth, "subset": rerank, "safeguard": safeguard}
    if recipe:
        models.check_model(recipe, reranks=reranks)
    job = partial(compare, dict.fromkeys(tasks, system), description, data=data_folder, seed=seed, strict=strict)
    return job(out=None if out is None else Path(out), jobs=jobs, scheduler=scheduler)


def _recipe(model: StrPath, settings: dict[str, object], reranks: bool) -> DenseRecipe:
    name = os.fspath(model)
    if name and not is_folder_name(name) and (not isinstance(model, str) or Path(name).is_dir()):
        name = f"./{name}"
    for key in _RETRIEVER_ONLY:
        if reranks and key in settings:
            raise NanospecError(f"`{key}` is a retriever's setting; leave it out when you rerank")
    try:
        recipe = DenseRecipe.model_validate({"engine": "dense", "model": name, **settings})
    except ValidationError as error:
        fault = error.errors()[0]
        raise NanospecError(f"`{fault['loc'][0]}` is {fault['input']!r}: {fault['msg']}") from error
    for _, message, remedy in recipe_faults(recipe, None):
        raise NanospecError(f"{message}; {remedy}")
    return recipe


def _check_function(function: RankFunction, settings: dict[str, object], *, in_other_processes: bool) -> None:
    if type(function).__module__.startswith("sentence_transformers."):
        raise NanospecError("`model` is a loaded model; give its name or folder, or a function that calls it")
    if settings:
        raise NanospecError(f"`{next(iter(settings))}` is a setting of a named model; a function applies its own")
    if in_other_processes:
        try:
            pickle.dumps(function)
            if getattr(function, "__module__", None) == "__main__" and not hasattr(sys.modules["__main__"], "__file__"):
                raise pickle.PicklingError("a worker cannot import an interactive session")
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            remedy = "define it at the top level of a module, or use jobs=1"
            raise NanospecError(f"{functions.name_of(function)} cannot go to other processes; {remedy}") from error
