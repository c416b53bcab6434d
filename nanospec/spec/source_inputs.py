"""The digests of a `source`, which show whether a task's tables are up to date."""

from __future__ import annotations

from typing import Any

from nanospec.spec.base import digest_of
from nanospec.spec.source import PairsMapping, QrelsMapping, SourceSpec
from nanospec.spec.source_file import pin_of, place_of, reading_of


def pins_by_place(source: SourceSpec) -> dict[str, str]:
    return {place_of(file): pin for file in source.files.values() if (pin := pin_of(file))}


def source_digest(source: SourceSpec, task: str) -> str:
    """The digest of everything that decides the tables, which excludes the reasons for corrections."""
    uncorrected, changes = cut_digest(source, task), [each.change for each in source.corrections]
    return digest_of([uncorrected, changes]) if changes else uncorrected


def cut_digest(source: SourceSpec, task: str) -> str:
    """The digest of a source without its corrections. Defaults are filled in, and file locations and names ignored."""
    only = next(iter(source.files.values()))
    inputs: dict[str, Any] = {"cut": source.limits and source.limits.model_dump(exclude_none=True)}
    for name, mapping in source.mappings.items():
        inputs[name] = mapping.model_dump(exclude_none=True) | {
            "file": reading_of(source.files.get(mapping.file or "", only))
        }
        if isinstance(mapping, PairsMapping):
            inputs[name]["negatives"] = mapping.negative_values
        if isinstance(mapping, QrelsMapping):
            inputs[name]["grade"] = mapping.grade or "1"
    if not source.mappings:
        # That layout finds its files by the task's name.
        split = source.split or (task if source.layout == "tables" else None)
        inputs |= {"layout": source.layout, "split": split, "pin": pin_of(only), "member": only.member}
        inputs |= only.model_dump(include={"plain_cells"}, exclude_none=True)
    return digest_of(inputs)
