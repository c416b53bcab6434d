"""Reads the configs of a checkout, which describe its data sets, their tasks and its collections."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.interop.hakari.values import Published, PublishedReference, invalid_source
from nanospec.spec.base import Language, Name
from nanospec.spec.tasks import SPEC_SUFFIXES
from nanospec.spec.yaml.document import Document, read_text
from nanospec.spec.yaml.shapes import shape_of_model

_MAX_BYTES = 4_000_000
_Config = TypeVar("_Config", bound=Published)


class TextStats(Published):
    count: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    mean_chars: Decimal | None = None
    median_chars: Decimal | None = None


class _Detected(Published):
    """`languages` holds percentages."""

    languages: dict[str, Decimal] = Field(default={})


class _Detection(Published):
    query: _Detected = Field(default_factory=_Detected)
    document: _Detected = Field(default_factory=_Detected)


class Described(Published):
    """What a config says of a task, a data set or a collection."""

    language: Language | None = None
    languages: list[Language] = Field(default=[])
    primary_languages: list[Language] = Field(default=[])
    category: str | None = None
    short_description: str | None = None
    description: str | None = None
    references: list[PublishedReference] = Field(default=[])
    bibtex: str | None = None


class TaskConfig(Described):
    source_task: str | None = None
    source_dataset_id: str | None = None
    source_dataset_revision: str | None = None
    source_dataset_subset: str | None = None
    source_eval_split: str | None = None
    query_text_stats: TextStats | None = None
    document_text_stats: TextStats | None = None
    language_detection: _Detection = Field(default_factory=_Detection)

    @property
    def is_excluded_by_default(self) -> bool:
        scope = (self.model_extra or {}).get("evaluation_scope")
        return isinstance(scope, dict) and str(scope.get("include_by_default")).lower() == "false"


class DatasetConfig(Published):
    name: Name
    dataset_id: str | None = None
    splits: list[str] = Field(default=[])
    metadata: Described = Field(default_factory=Described)
    task_metadata: dict[str, TaskConfig] = Field(default={})


class CollectionConfig(Published):
    name: Name
    datasets: list[DatasetConfig | str] = Field(default=[])
    metadata: Described = Field(default_factory=Described)

    @property
    def members(self) -> list[str]:
        return [each if isinstance(each, str) else each.name for each in self.datasets]


@dataclass
class Configs:
    """The configs of the data sets and collections by name, and in `files` the file that each came from."""

    datasets: dict[str, DatasetConfig] = field(default_factory=dict)
    collections: dict[str, CollectionConfig] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)


def read_configs(folder: Path) -> Configs:
    """Raises InputError if any file cannot be read, because any group's recipe could depend on it."""
    configs = Configs()
    datasets = [(file, _read(file, DatasetConfig)) for file in _files(folder / "datasets")]
    for file in _files(folder / "dataset_collections"):
        collection = _read(file, CollectionConfig)
        configs.collections[collection.name], configs.files[collection.name] = collection, file
        datasets += [(file, each) for each in collection.datasets if isinstance(each, DatasetConfig)]
    for file, dataset in datasets:
        if dataset.name in configs.files:
            message = f"the name `{dataset.name}` is taken by {configs.files[dataset.name]}"
            raise InputError([Finding("invalid-source", message, Location(file), "keep one of them")])
        configs.datasets[dataset.name], configs.files[dataset.name] = dataset, file
    return configs


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("[!.]*") if file.name.lower().endswith(SPEC_SUFFIXES))


def _read(file: Path, model: type[_Config]) -> _Config:
    values, findings = Document(file, read_text(file, _MAX_BYTES)).values(shape_of_model(model))
    if findings:
        raise InputError(findings)
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        raise invalid_source(file, invalid) from invalid
