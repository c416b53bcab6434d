"""The engines that a recipe may name."""

from __future__ import annotations

from typing import Any

from nanospec.baselines.engines import bm25s, dense, pyserini, rrf
from nanospec.baselines.engines.base import Engine, RecipeFault
from nanospec.spec.recipes import Recipe

ENGINES: dict[str, Engine[Any]] = {
    "bm25s": bm25s.ENGINE,
    "pyserini": pyserini.ENGINE,
    "dense": dense.ENGINE,
    "rrf": rrf.ENGINE,
}


def recipe_faults(recipe: Recipe, language: str | None) -> list[RecipeFault]:
    """What keeps a recipe from running anywhere. Imports nothing heavy."""
    return list(ENGINES[recipe.engine].faults(recipe, language))
