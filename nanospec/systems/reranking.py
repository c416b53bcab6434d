"""Offers a reranker its candidates: a subset's lists, or a user's own runs."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from nanospec.core.errors import InputError, NanospecError, UnavailableError, UnreadableError
from nanospec.core.wording import choose_from, command_line, quoted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.metrics import Lists, cut_at, without_self_matches
from nanospec.systems.runs import Runs, RunSystem, run_system
from nanospec.systems.standings import Settings
from nanospec.tables.hashes import hash_lists
from nanospec.validators.runs import Offered, Ranked


@dataclass(frozen=True)
class FirstStage:
    offer: Callable[[LoadedTask], Offered]
    settings: Settings


@dataclass(frozen=True)
class Reranker:
    reorder: Callable[[LoadedTask, Mapping[str, list[str]]], Ranked]
    first_stage: FirstStage

    def __call__(self, loaded: LoadedTask) -> Ranked:
        offered = self.first_stage.offer(loaded)
        ranked, sets = self.reorder(loaded, offered.lists), {query: sorted(ids) for query, ids in offered.lists.items()}
        # A first stage's name stays when its lists change.
        settings = ranked.settings | {"candidates_hash": hash_lists(sets)}
        return replace(ranked, candidates=offered, findings=offered.findings, settings=settings)


def first_stage(catalogue: Catalogue, given: Runs, depth: int | None, safeguard: bool) -> FirstStage:
    """The candidates to rerank, from a subset or else from runs. Invalid options are refused before a model is
    loaded."""
    subsets = [task.subsets[given] for task in catalogue.tasks if isinstance(given, str) and given in task.subsets]
    if isinstance(given, str) and (subsets or not (os.path.lexists(given) or "/" in given)):
        catalogue.require_subset(given)
        for subset in subsets:
            if safeguard and not subset.safeguard:
                raise NanospecError(f"`{given}` has no safeguard ids to offer; leave out --safeguard")
            if depth and depth > subset.depth:
                raise NanospecError(f"`{given}` has depth {subset.depth}; give at most that as --depth")
            if safeguard and depth and depth < subset.depth:
                raise NanospecError(
                    f"the safeguard ids of `{given}` belong to its whole depth, {subset.depth}; "
                    "leave out --depth or --safeguard"
                )
        offer = partial(candidates_of, name=given, depth=depth, safeguard=safeguard)
        return FirstStage(offer, {"depth": depth, "subset": given, "safeguard": safeguard})
    if safeguard:
        raise NanospecError("a run has no safeguard ids to offer; leave out --safeguard")
    name = os.path.normpath(given) if isinstance(given, str | os.PathLike) else "your runs"
    if (runs := run_system(name, given, catalogue.tasks)).faults:
        raise InputError(runs.faults)
    if Path(name).is_file() and len(runs.runs) == 1:  # tasks that are reranked one by one have one first stage
        task, file = next(iter(runs.runs.items()))
        name = str(file.with_name(re.sub(rf"^{re.escape(task.name)}\.", "<task>.", file.name)))
    maker = next((each.system for each in runs.saved.values() if each.is_current), {})
    settings = {"depth": depth, "first_stage": name, "first_stage_model": maker.get("weights") or maker.get("model")}
    return FirstStage(partial(_from_run, runs, depth), settings)


def _from_run(runs: RunSystem, depth: int | None, loaded: LoadedTask) -> Offered:
    ranked = runs(loaded)
    if any(finding.severity == "error" for finding in ranked.findings):
        raise InputError(list(ranked.findings))
    lists = _usable(loaded, ranked.lists)
    return Offered("the first stage", cut_at(lists, depth) if depth else lists, "run", ranked.findings)


def _usable(loaded: LoadedTask, lists: Lists) -> dict[str, list[str]]:
    """A query with no candidate is left out."""
    lists = without_self_matches(lists) if loaded.task.exclude_self_matches else lists
    return {query: list(dict.fromkeys(lists[query])) for query in loaded.data.queries if lists.get(query)}


def candidates_of(loaded: LoadedTask, name: str, depth: int | None = None, safeguard: bool = False) -> Offered:
    """The subset's stored lists, or else lists built from its recipe."""
    task, data = loaded.task, loaded.data
    if name not in task.subsets:
        raise UnavailableError(f"{task.id} has no subset `{name}`; {choose_from(name, task.subsets)}")
    whole, origin = _whole_lists(loaded, name)
    length = (depth or task.subsets[name].depth) + (safeguard and task.subsets[name].safeguard)
    offered = _usable(loaded, cut_at(whole, length))
    for query, documents in offered.items():
        if unknown := [document for document in documents if document not in data.corpus]:
            raise NanospecError(
                f"`{name}` lists {quoted(unknown[0])} for query {quoted(query)}, but "
                f"{data.name_of('corpus')} lacks it; run `{command_line('validate', task.document.path)}`"
            )
    return Offered(f"the subset `{name}`", offered, origin)


def _whole_lists(loaded: LoadedTask, name: str) -> tuple[Lists, Literal["stored", "built"]]:
    try:
        return loaded.stored(name).stored.lists, "stored"
    except UnavailableError as error:
        if isinstance(error, UnreadableError):
            raise
    try:
        return loaded.ranking(name).lists, "built"
    except UnavailableError as error:
        raise UnavailableError(f"`{name}` has no stored lists, and they cannot be built: {error}") from error
