"""Which record of `verify` still speaks of a profile."""

from __future__ import annotations

from nanospec.spec.base import digest_of
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe
from nanospec.spec.records import Record
from nanospec.spec.tasks import Task, sources_first
from nanospec.spec.tokenization import analyzer_for


def fingerprint(task: Task, subset: str) -> str:
    """Covers a profile's figures and recipe, and all that the spec says about the data."""
    from nanospec.spec.config import config_for
    from nanospec.spec.yaml.writer import plain_values

    described = plain_values(task.spec)
    content = {key: described.get(key) for key in ("counts", "positives_per_query", "mean_chars")}
    content["lists"] = task.spec.hashes.get(subset)
    content["config"] = plain_values(config_for(task, subset, task.group.folder))
    return digest_of(content)


def fitting_record(task: Task, subset: str) -> Record | None:
    """The record of a profile, unless its figures, recipe or declared data have changed since."""
    record = task.group.records.get(task.name, {}).get(subset)
    return record if record and subset in task.subsets and record.fingerprint == fingerprint(task, subset) else None


def list_settings(task: Task, subset: str) -> dict[str, str]:
    """All that a spec says of how a subset's lists are made. The settings of a hybrid's sources have their names."""
    settings: dict[str, object] = {"exclude_self_matches": task.exclude_self_matches}
    for name in sources_first(task.subsets, [subset]):
        each, recipe = task.subsets[name], task.subsets[name].recipe
        own = recipe.model_dump(exclude={"versions", "tolerance", "pyserini_tolerance"}) if recipe else {}
        own |= {"depth": each.depth, "safeguard": each.safeguard, "safeguard_seed": each.safeguard_seed}
        if isinstance(recipe, PyseriniRecipe) and not recipe.tokenizer:
            own["analyzer"] = analyzer_for(recipe.analyzer or task.language)
        settings |= {key if name == subset else f"{name}.{key}": value for key, value in own.items()}
    return {key: "unset" if value is None else str(value) for key, value in settings.items()}


def goes_by_order(task: Task, subset: str) -> bool:
    """Whether the corpus' order decides a subset's ties. Lucene's go by id."""
    recipes = (task.subsets[name].recipe for name in sources_first(task.subsets, [subset]))
    return any(isinstance(recipe, Bm25sRecipe | DenseRecipe) for recipe in recipes)
