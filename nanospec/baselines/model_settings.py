"""The prompts and the similarity that a model was saved with, read without loading it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from nanospec.baselines.models import FoundModel, find_model
from nanospec.core.errors import UnavailableError, first_line
from nanospec.spec.recipes import DenseRecipe

Side = Literal["query", "document"]

SIDES: tuple[Side, ...] = ("query", "document")
SETTINGS_FILE = "config_sentence_transformers.json"
_PROMPT_NAMES = {"query": ("query",), "document": ("document", "passage", "corpus")}


@lru_cache(maxsize=32)
def model_file(found: FoundModel, name: str) -> Mapping[str, Any]:
    """Empty if the model has no such file. What else is wrong with it shows when it is loaded."""
    try:
        file = Path(found.name, name) if found.local else _from_hub(found, name)
        return dict(json.loads(file.read_bytes())) if file else {}
    except (OSError, ValueError, TypeError):
        return {}


def _from_hub(found: FoundModel, name: str) -> Path | None:
    """A file that is out of reach must not pass for an absent one, or the model would run without its settings."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(found.name, name, revision=found.identity, local_files_only=found.offline))
    except Exception as error:  # absence, refusals and network faults share no base class
        if name not in found.listed:
            return None
        cause = f"{first_line(error)}. Check the network, and your access (`hf auth login`)"
        raise UnavailableError(f"the model {found.name} cannot be loaded: {cause}") from error


def own_prompt_names(recipe: DenseRecipe, prompts: Mapping[str, str | None], default: str | None) -> dict[str, str]:
    """For each side that the recipe leaves open, the prompt that `encode_query` or `encode_document` takes, if any."""
    names = {}
    for side in SIDES:
        name = next((each for each in _PROMPT_NAMES[side] if each in prompts), default)
        if recipe.leaves_prompt_open(side) and name and prompts.get(name):
            names[f"{side}_prompt_name"] = name
    return names


def with_own_settings(recipe: DenseRecipe, folder: Path) -> DenseRecipe:
    """The recipe with the model's own choices written in. A prompt that is still unset is then none."""
    saved = model_file(find_model(recipe.model, recipe.revision, folder), SETTINGS_FILE)
    if saved.get("model_type", "SentenceTransformer") != "SentenceTransformer":
        saved = {}  # as in the library, when it converts a model of another class
    # The library adds an empty prompt for each side that has none.
    prompts = dict.fromkeys(SIDES, "") | (saved.get("prompts") or {})
    own = saved.get("similarity_fn_name")
    similarity = recipe.similarity or (own if own in ("dot", "euclidean", "manhattan") else "cosine")
    names = own_prompt_names(recipe, prompts, saved.get("default_prompt_name"))
    return recipe.model_copy(update=names | {"similarity": similarity})
