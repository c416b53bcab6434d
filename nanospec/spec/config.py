"""The evaluation config: all that is needed to rerun one subset of one task, with no spec at hand."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import Annotated, Final

from pydantic import Field

from nanospec.core.findings import Location
from nanospec.spec.base import ContentHash, Language, Model, Name
from nanospec.spec.lock import BuiltTables, Lock, LockedTables
from nanospec.spec.models import SPEC_VERSION, Counts, DataSource, GroupSpec, Profile, Recall, SubsetSpec, TaskSpec
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile, reading_of
from nanospec.spec.tasks import CORE_TABLES, Group, Task, fused_from
from nanospec.spec.yaml.document import Document

CONFIG_VERSION: Final = 2


class EvaluationConfig(Model):
    """One subset of one task. Relative paths start at the config's folder."""

    config_version: Annotated[int, Field(ge=1, le=CONFIG_VERSION)] = Field(description="The format's version.")
    group: Name = Field(description="The task's group.")
    task: Name = Field(description="The task's name.")
    version: Annotated[int, Field(ge=1)] | None = Field(default=None, description="The task's version.")
    subset: Name = Field(description="The subset to run; a key of `subsets`.")
    language: Language = Field(description="The task's language.")
    data: DataSource | None = Field(default=None, description="Where the tables are.")
    inputs: ContentHash | None = Field(
        default=None, description="The source's digest, under which `build` caches the tables."
    )
    hashes: dict[Name, ContentHash] = Field(default={}, description="Content hashes that the tables must have.")
    recall: Recall = Field(default="pooled", description="The definition of recall@100.")
    exclude_self_matches: bool = Field(default=False, description="Whether a query's own id is left out of its lists.")
    subsets: dict[Name, SubsetSpec] = Field(description="The subset, and those that it is fused from.")
    expected: Profile | None = Field(default=None, description="The declared figures.")
    source: SourceSpec | None = Field(
        default=None,
        description="What the tables are built from, if they are not at hand. A local file has only its name.",
    )
    built_hashes: dict[Name, ContentHash] | None = Field(
        default=None, description="The hashes of the tables built from `source`, if their ids differ from the Hub's."
    )
    pooled: list[str] | None = Field(default=None, description="The documents that a pooled cut chose.")


def config_for(task: Task, subset: str, folder: Path) -> EvaluationConfig:
    """The config of a task's subset, with paths relative to `folder`."""

    def rebased(path: str) -> str:
        if Path(path).is_absolute():
            return path
        return Path(os.path.relpath((task.group.folder / path).resolve(), folder.resolve())).as_posix()

    data = task.group.spec.data
    if data and data.path:
        data = data.model_copy(update={"path": rebased(data.path)})
    subsets = {}
    needed = {subset} | fused_from(task.subsets, subset)
    for name in (name for name in task.subsets if name in needed):
        spec, resolved = task.subset_specs[name], task.subsets[name]
        recipe = spec.recipe
        if isinstance(recipe, DenseRecipe) and is_folder_name(recipe.model):
            path = rebased(recipe.model)
            recipe = recipe.model_copy(update={"model": path if is_folder_name(path) else f"./{path}"})
        short_lists = spec.short_lists if spec.depth else True
        update = {"label": None, "table": resolved.table, "depth": resolved.depth, "short_lists": short_lists}
        subsets[name] = spec.model_copy(update=update | {"recipe": recipe})
    built = None if task.source_has_changed else task.lock.built
    hashes = {table: task.lock.hashes[table] for table in CORE_TABLES if table in task.lock.hashes}
    return EvaluationConfig(
        config_version=CONFIG_VERSION,
        group=task.group.name,
        task=task.name,
        version=task.spec.version,
        subset=subset,
        language=task.language,
        data=data,
        inputs=task.inputs,
        hashes=hashes,
        recall=task.recall,
        exclude_self_matches=task.exclude_self_matches,
        subsets=subsets,
        expected=task.spec.profiles.get(subset),
        source=task.spec.source and _portable_source(task.spec.source),
        built_hashes=built.hashes if built and built.hashes != hashes else None,
        pooled=built.pooled if built else None,
    )


def _portable_source(source: SourceSpec) -> SourceSpec:
    """A normalised copy of the source, so that renaming a key of `files` or writing out a default changes no config."""
    names = {key: f"file{number}" for number, key in enumerate(source.files, 1)}
    changes: dict[str, object] = {"files": {names[key]: _portable_file(file) for key, file in source.files.items()}}
    for key, mapping in source.mappings.items():
        changes[key] = mapping.model_copy(update={"file": names.get(mapping.file or "") if len(names) > 1 else None})
    return source.model_copy(update=changes | {"cut": source.limits or False})


def _portable_file(file: SourceFile) -> SourceFile:
    """Drops settings that equal their default, and keeps only the name of a local path, which differs by machine."""
    for key in ("format", "encoding"):
        if reading_of(plain := file.model_copy(update={key: None})) == reading_of(file):
            file = plain
    return file if file.is_remote else file.model_copy(update={"path": PurePosixPath(str(file.path)).name or "."})


def is_folder_name(model: str) -> bool:
    """Judged by spelling only, so that a config does not depend on whether the folder exists."""
    return model.startswith(("./", "../")) or model in (".", "..") or Path(model).is_absolute()


class ConfigTask(Task):
    """A config as a task with one profile. It declares no counts."""

    mismatch_help = "get the data that the config was made for"

    def __init__(self, config: EvaluationConfig, document: Document) -> None:
        settings = {key: getattr(config, key) for key in ("language", "data", "recall", "exclude_self_matches")}
        group = GroupSpec(spec_version=SPEC_VERSION, name=config.group, subsets=config.subsets, **settings)
        spec = TaskSpec(
            spec_version=SPEC_VERSION,
            name=config.task,
            version=config.version or 1,
            source=config.source,
            counts=Counts(queries=0, documents=0, positive_qrels=0),
            profiles={config.subset: config.expected or Profile()},
        )
        hashes = {table: pinned for table, pinned in config.hashes.items() if table in CORE_TABLES}
        built = BuiltTables(hashes=config.built_hashes or hashes, pooled=config.pooled) if config.source else None
        super().__init__(spec, document, Group(group, document), Lock(tables=LockedTables(hashes=hashes), built=built))
        self.subset, self.version = config.subset, config.version
        # If the config can download its source, the tables are cached under that source's real digest, and its declared
        # `inputs` are not trusted.
        if not (config.source and all(file.is_remote for file in config.source.files.values())):
            vars(self)["inputs"] = config.inputs

    def locate_in_lock(self, *keys: str) -> Location:
        return self.document.locate(*keys[-2:])

    def locate_figure(self, subset: str, key: str) -> Location:
        return self.document.locate("expected", key)
