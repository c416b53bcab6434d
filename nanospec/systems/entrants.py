"""The systems that `evaluate` is asked for: each model or function, and each model's variants."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nanospec.baselines.model_kinds import kind_of_loaded
from nanospec.core.errors import NanospecError
from nanospec.core.wording import counted, quoted
from nanospec.systems import functions
from nanospec.systems.all_tasks import check_name
from nanospec.systems.comparison import UNNAMED
from nanospec.systems.models import UserModel
from nanospec.systems.one_task import System
from nanospec.systems.reranking import FirstStage, Reranker
from nanospec.systems.standings import Settings

_RESCORED = 100
_PART = re.compile(r"dim=(?P<truncate_dim>\d{1,9})|(?P<quantize>int8|binary)|rescore(=(?P<rescore>\d{1,9}))?")


@dataclass(frozen=True)
class Entrant:
    """A model or variant that `evaluate` scores. Its runs go into `folder`, under `--out`."""

    name: str
    system: System
    settings: Settings
    folder: Path


@dataclass(frozen=True)
class Job:
    """What every model is asked to do: retrieve to `depth`, or rerank a `first_stage`."""

    settings: Settings
    variants: Sequence[str]
    depth: int
    first_stage: FirstStage | None
    saves: bool
    in_other_processes: bool
    on_cluster: bool


def entrants_of(models: Sequence[Any], names: Sequence[str], job: Job) -> list[list[Entrant]]:
    """For each model, the model itself and then its variants."""
    if not models:
        raise NanospecError("no model is given; name one with --model")
    if names and len(names) != len(models):
        raise NanospecError(f"there are {counted(len(models), 'model')} and {counted(len(names), 'name')}; name each")
    if len(models) > 1 and "revision" in job.settings:
        raise NanospecError(
            "a revision applies to one model only; evaluate that model alone, and then use `nanospec compare`"
        )
    variants = {"": Settings()} | dict(map(_variant, job.variants))
    found = []
    for model, given in zip_longest(models, map(check_name, names)):
        own = []
        for label, keys in variants.items():
            system, settings = _system(model, job.settings | keys, job)
            name = given or (str(settings["model"]) if len(models) > 1 or job.variants else UNNAMED)
            folder = Path(_as_folder(name) if len(models) > 1 else "", label)
            name += f" ({label})" if label else ""
            own.append(Entrant(name, system, settings | ({"name": name} if given else {}), folder))
        found.append(own)
    folders = [str(own[0].folder).casefold() for own in found]
    if twice := [own[0].name for own, folder in zip(found, folders, strict=True) if folders.count(folder) > 1]:
        raise NanospecError(f"two models are named {quoted(twice[0])}; give each a --name of its own")
    return found


def _as_folder(name: str) -> str:
    return re.sub(r"[^\w.=+-]+", "_", name).strip("._") or "model"


def _variant(text: str) -> tuple[str, Settings]:
    """Its name, with the parts in the order in which they apply, and its recipe keys."""
    keys, parts = Settings(), dict[str, str]()
    for part in re.sub(r"\s*=\s*", "=", str(text).lower()).replace(",", " ").split() or [""]:
        if not (found := _PART.fullmatch(part)):
            remedy = "write dim=N, int8, binary or rescore, or several of them, as in dim=128,binary,rescore"
            raise NanospecError(f"the variant {quoted(str(text))} has the unknown part {quoted(part)}; {remedy}")
        key = next((key for key, value in found.groupdict().items() if value), "rescore")
        if key in keys:
            raise NanospecError(f"the variant {quoted(text)} has both {parts[key]} and {part}; give two --variant")
        keys[key], parts[key] = found[key] if key == "quantize" else int(found[key] or _RESCORED), part
    return ",".join(parts[key] for key in _PART.groupindex if key in parts), keys


def _system(model: Any, settings: Settings, job: Job) -> tuple[System, Settings]:
    is_loaded, stage = kind_of_loaded(model) is not None, job.first_stage
    if is_loaded and (job.in_other_processes or job.on_cluster):
        raise NanospecError("a loaded model runs in this process; leave out `jobs` and `scheduler`, or give its folder")
    if is_loaded or isinstance(model, str | os.PathLike):
        own = UserModel.of(model, settings, reranks=stage is not None)
        retrieve, rerank, described = own.retrieve, own.rerank, own.described(with_weights=job.saves)
    elif callable(model):
        functions.check_function(model, settings, in_other_processes=job.in_other_processes and not job.on_cluster)
        retrieve, rerank = partial(functions.retrieve_with, model), partial(functions.rerank_with, model)
        described = {"model": functions.name_of(model)}
    else:
        raise NanospecError(
            f"`model` is a {type(model).__name__}; give a sentence-transformers model, or a function that calls it"
        )
    if stage:
        return Reranker(rerank, stage), {"kind": "reranker", **described, **stage.settings}
    return partial(retrieve, job.depth), {"kind": "retriever", **described, "depth": job.depth}
