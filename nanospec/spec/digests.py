"""The digests that show whether a lock's lists and records are up to date with the spec."""

from __future__ import annotations

from pathlib import PurePosixPath

from nanospec.spec.base import digest_of
from nanospec.spec.config import is_folder_name
from nanospec.spec.lock import Record
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe
from nanospec.spec.tasks import Task, sources_first
from nanospec.spec.tokenization import analyzer_for


def list_settings(task: Task, subset: str) -> dict[str, object]:
    """The settings that determine a subset's lists. Those of a hybrid's sources are prefixed with their names."""
    settings: dict[str, object] = {"exclude_self_matches": task.exclude_self_matches}
    for name in sources_first(task.subsets, [subset]):
        each, recipe = task.subsets[name], task.subsets[name].recipe
        own = recipe.model_dump(exclude={"versions", "tolerance", "pyserini_tolerance"}) if recipe else {}
        own |= {"depth": each.depth, "safeguard": each.safeguard, "safeguard_seed": each.safeguard_seed}
        if isinstance(recipe, PyseriniRecipe) and not recipe.tokenizer:
            own["analyzer"] = analyzer_for(recipe.analyzer or task.language)
        settings |= {key if name == subset else f"{name}.{key}": value for key, value in own.items()}
    # Unset keys are left out, so that a later release can add a key without changing any digest.
    return {key: value for key, value in settings.items() if value is not None}


def recipe_digest(task: Task, subset: str) -> str:
    """Only the name of a model's folder counts, because a config has another relative path to it than the spec."""
    settings = list_settings(task, task.maker_of(subset))
    for key, value in settings.items():
        if key.rpartition(".")[2] == "model" and is_folder_name(str(value)):
            settings[key] = f"./{PurePosixPath(str(value)).name}"
    return digest_of(settings)


def record_digest(task: Task, subset: str, record: Record) -> str:
    """Covers a profile's figures, recipe and tolerances, and all that the spec and the lock say about the data."""
    tables, recipe = task.lock.tables_of(rebuilt=record.rebuilt), task.subsets[subset].recipe
    figures = task.spec.counts, task.spec.positives_per_query, task.spec.mean_chars, task.spec.profiles.get(subset)
    own_margin = recipe and recipe.model_dump(exclude_unset=True).get("pyserini_tolerance")
    return digest_of(
        {
            "figures": [each and each.model_dump(by_alias=True, exclude_none=True) for each in figures],
            "recall": task.recall,
            "recipe": recipe_digest(task, subset),
            "tolerances": [task.tolerance(subset), own_margin],
            "tables": tables and tables.hashes,
            "lists": task.lock.subset(subset).hash if "rescore" in record.checks else None,
        }
    )


def fitting_record(task: Task, subset: str) -> Record | None:
    """The record of a profile, unless its figures, recipe, source or locked data have changed since."""
    record = task.lock.subset(subset).record
    if not record or subset not in task.subsets or task.source_has_changed:
        return None
    return record if record.inputs == record_digest(task, subset, record) else None


def recipes_behind(task: Task, subset: str) -> dict[str, Recipe | None]:
    return {name: task.subsets[name].recipe for name in sources_first(task.subsets, [subset])}


def ties_by_row_order(task: Task, subset: str) -> bool:
    """Whether the corpus' order decides a subset's ties. Lucene orders ties by id instead."""
    return any(isinstance(recipe, Bm25sRecipe | DenseRecipe) for recipe in recipes_behind(task, subset).values())


def varies_with_machine(task: Task, subset: str) -> bool:
    """Whether another processor may give other lists, because of bm25s' order of ties or a model's rounding."""
    return any(
        isinstance(recipe, DenseRecipe) or (isinstance(recipe, Bm25sRecipe) and recipe.ties == "bm25s")
        for recipe in recipes_behind(task, subset).values()
    )
