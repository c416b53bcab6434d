"""The base model of the publisher's records, which accounts for every value that is not imported."""

from __future__ import annotations

import re
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.interop.hakari.ledger import Ledger
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.parsing import dotted

_BOOKKEEPING = "it is the publisher's bookkeeping"
CHECKED = "it follows from figures that the spec holds, and was checked against them"


class Published(BaseModel):
    """Undeclared keys go under `extra`. `LEFT_OUT` maps the keys that are not imported to the reason."""

    model_config = ConfigDict(extra="allow", defer_build=True, coerce_numbers_to_str=True)
    LEFT_OUT: ClassVar[dict[str, str]] = {}


def bookkeeping(keys: str) -> dict[str, str]:
    return dict.fromkeys(keys.split(), _BOOKKEEPING)


def checked_copies(keys: str) -> dict[str, str]:
    return dict.fromkeys(keys.split(), CHECKED)


def extra_of(record: object, origin: str, ledger: Ledger, path: KeyPath = ()) -> dict[str, object]:
    """The values of undeclared keys, by dotted path. It also counts the `LEFT_OUT` values in the ledger."""
    extra: dict[str, object] = {}
    if isinstance(record, Published):
        for key, value in record:
            if key in record.LEFT_OUT and key in record.model_fields_set:
                ledger.leave_out(f"{origin}: {_path_pattern(*path, key)}", record.LEFT_OUT[key])
            elif key in (record.model_extra or {}):
                extra[dotted((*path, key))] = value
            else:
                extra |= extra_of(value, origin, ledger, (*path, key))
    elif isinstance(record, list | dict):
        for step, item in enumerate(record) if isinstance(record, list) else record.items():
            extra |= extra_of(item, origin, ledger, (*path, step))
    return extra


def _path_pattern(*path: str | int) -> str:
    """The dotted path with `[]` in place of list indexes and subset names."""
    return re.sub(r"\[\d+]|(?<=^candidate_subsets)\.[^.]+", "[]", dotted(path))


def invalid_source(path: Path, invalid: ValidationError) -> InputError:
    return InputError(
        Finding("invalid-source", f"`{dotted(error['loc'])}`: {error['msg']}", Location(path), "correct the file")
        for error in invalid.errors()
    )


class PublishedReference(Published):
    LEFT_OUT = bookkeeping("source_confidence")

    title: str
    authors: list[str] = Field(default=[])
    url: str | None = None
    year: int | None = None
    doi: str | None = None
    is_paper: bool = False
