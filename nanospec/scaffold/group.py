"""The group that `new` writes into: one that it starts, or one that is there."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.languages import language_pair
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.default_recipes import default_subsets
from nanospec.pipeline.updates import edited_group
from nanospec.scaffold.spec_text import group_text
from nanospec.spec.base import LANGUAGE_PATTERN, NAME_PATTERN, PATTERN_MEANINGS
from nanospec.spec.loader import GROUP_STEM
from nanospec.spec.models import SPEC_VERSION, DataSource, GroupSpec
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import SPEC_SUFFIXES, Group
from nanospec.spec.yaml.document import Document
from nanospec.validators.settings import RESERVED_TASK_NAMES

DATA_FOLDER = "data"
_LONGEST_NAME = 100


def check_names(group: str, tasks: Iterable[str]) -> None:
    seen: set[str] = set()
    for kind, name in (("group", group), *(("task", task) for task in tasks)):
        if not re.fullmatch(NAME_PATTERN, name) or len(name) > _LONGEST_NAME:
            meaning = f"{PATTERN_MEANINGS[NAME_PATTERN]}, at most {_LONGEST_NAME} long"
            raise NanospecError(f"`{name}` cannot name a {kind}; give {meaning}")
        if kind == "task":
            if name.lower() in (*RESERVED_TASK_NAMES, *seen):
                fault = "given twice" if name.lower() in seen else "reserved"
                raise NanospecError(f"the task name `{name}` is {fault}; choose another")
            seen.add(name.lower())


def check_language(language: str | None, flag: str) -> None:
    if language and (pair := language_pair(re.sub("[_/,+]", "-", language))):
        raise NanospecError(
            f"`{language}` names two languages. For queries in the first and documents in the second, give "
            f"--language {pair[0]} --document-language {pair[1]}; a region is written in capitals, as in pt-BR"
        )
    if language is not None and not re.fullmatch(LANGUAGE_PATTERN, language):
        raise NanospecError(f"`{language}` is not a language tag; give {flag} {PATTERN_MEANINGS[LANGUAGE_PATTERN]}")


def existing_group(folder: Path) -> Group | None:
    for other in folder.parent.iterdir() if folder.parent.is_dir() else ():
        if other.name != folder.name and other.name.lower() == folder.name.lower():
            raise NanospecError(f"{other} differs from `{folder.name}` only in case; spell it alike, or rename one")
    if not any((folder / f"{GROUP_STEM}{suffix}").exists() for suffix in SPEC_SUFFIXES):
        return None
    return Catalogue(folder, skeletons=True).usable().groups[0]


def start_group(folder: Path, language: str | None, dense: DenseRecipe | None) -> Group:
    if language is None:
        raise NanospecError(f"{folder} holds no group yet; to start one, give its --language, such as th or pt-BR")
    spec = GroupSpec(
        spec_version=SPEC_VERSION,
        name=folder.name,
        language=language,
        data=DataSource(path=DATA_FOLDER),
        recall="pooled",
        subsets=default_subsets(language, dense),
    )
    return Group(spec, Document(folder / f"{GROUP_STEM}.yaml", group_text(spec, folder)))


def refuse_hub_group(group: Group) -> None:
    """A new local folder would hide the Hub's tables of the other tasks, so a Hub group must have one already."""
    data = group.spec.data
    root = group.folder / (data.path if data and data.path else DATA_FOLDER)
    if data and data.hub and not (data.path and root.is_dir()):
        raise NanospecError(
            f"{group.document.locate('data')}: the group's tables are on the Hub, where `new` does not write. "
            f"Copy them into {root} (`nanospec fetch` prints where they are), and name that folder under `data.path`"
        )


def with_data_folder(group: Group) -> Group:
    return group if group.spec.data and group.spec.data.path else edited_group(group, {("data", "path"): DATA_FOLDER})
