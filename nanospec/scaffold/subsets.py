"""The dense recipe of `new`, and the settings of a task that joins a group."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from nanospec.baselines.models import find_model
from nanospec.core.errors import NanospecError
from nanospec.core.languages import primary_language
from nanospec.pipeline.default_recipes import DENSE, default_subsets, with_tokens
from nanospec.spec.config import is_folder_name
from nanospec.spec.models import SPEC_VERSION, Counts, SubsetSpec, TaskSpec
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe, PyseriniRecipe, Recipe
from nanospec.spec.tasks import Group, Task
from nanospec.spec.tokenization import default_tokenizer
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.writer import dump_yaml, plain_values


def dense_recipe(model: str, prompts: Mapping[str, str | None], folder: Path) -> DenseRecipe:
    """A Hub model is pinned to today's commit. A folder is respelled to start at the group's."""
    found = find_model(model, None, Path())
    if is_folder_name(model) and not Path(model).is_absolute():
        relative = Path(os.path.relpath(found.name, folder.resolve())).as_posix()
        model = relative if is_folder_name(relative) else f"./{relative}"
    revision = None if found.local else found.identity
    return DenseRecipe.model_validate({"engine": "dense", "model": model, "revision": revision, **prompts})


def planned_task(
    group: Group, name: str, language: str | None, document_language: str | None, dense: DenseRecipe | None
) -> Task:
    """A skeleton with no source yet."""
    language = language or group.spec.language
    spec = TaskSpec(
        spec_version=SPEC_VERSION,
        name=name,
        language=None if language == group.spec.language else language,
        document_language=document_language,
        subsets=_own_subsets(group, language, dense),
        counts=Counts(queries=0, documents=0, positive_qrels=0),
    )
    text = dump_yaml({key: value for key, value in plain_values(spec).items() if key != "counts"})
    return Task(spec, Document(group.folder / f"{name}.yaml", text), group)


def _own_subsets(group: Group, language: str, dense: DenseRecipe | None) -> dict[str, SubsetSpec]:
    """The subsets that the group lacks, and its recipes refitted to a task in another language."""
    shared, own = group.spec.subsets, {}
    if dense and DENSE in shared:
        _refuse_other_model(group, dense)
    if dense:
        own = {name: subset for name, subset in default_subsets(language, dense).items() if name not in shared}
    if primary_language(language) != primary_language(group.spec.language):
        for name, subset in shared.items():
            if subset.recipe and (recipe := _for_language(subset.recipe, language)) != subset.recipe:
                own[name] = SubsetSpec(recipe=recipe)
    return own


def _refuse_other_model(group: Group, asked: DenseRecipe) -> None:
    declared = group.spec.subsets[DENSE].recipe
    settings = asked.model_dump(include={"model", "query_prompt_name", "query_prompt", "document_prompt"})
    if any(value not in (None, getattr(declared, key, None)) for key, value in settings.items()):
        raise NanospecError(
            f"{group.document.locate('subsets', DENSE, key=True)}: the group's `dense` subset has another model or "
            "prompt, and all its tasks must use the same. Leave out --model to build it as declared"
        )


def _for_language(recipe: Recipe, language: str) -> Recipe:
    if isinstance(recipe, Bm25sRecipe | PyseriniRecipe) and recipe.tokenizer:
        return with_tokens(recipe, default_tokenizer(language))
    return recipe.model_copy(update={"analyzer": None}) if isinstance(recipe, PyseriniRecipe) else recipe
