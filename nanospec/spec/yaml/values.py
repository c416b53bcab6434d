"""Changes a document's plain values, by key path."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import reduce
from operator import getitem
from typing import Any, Final

from nanospec.spec.yaml.document import KeyPath

Changes = Mapping[KeyPath, object]
"""New values by key path, typed as the models read them: figures are Decimals. Absent keys are added."""


class _Removal(Enum):  # an enum's member is still itself after it is copied or sent to another process
    REMOVE = "remove"


REMOVE: Final = _Removal.REMOVE
"""As a change's value: take the key out, with the comment lines directly above it. An absent key stays absent."""


def value_at(values: Any, path: KeyPath) -> Any:
    """The value at a key path, or None if there is none."""
    with suppress(LookupError, TypeError):
        return reduce(getitem, path, values)
    return None


def leaves(values: Mapping[str, Any], path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for key, value in values.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def change(values: Any, changes: Changes) -> None:
    for path, value in changes.items():
        if value is REMOVE:
            with suppress(LookupError, TypeError):
                del value_at(values, path[:-1])[path[-1]]
            continue
        parent = values
        for step in path[:-1]:
            parent = parent[step] if isinstance(step, int) else parent.setdefault(step, {})
        parent[path[-1]] = copy.deepcopy(value)


def changed(values: dict[str, Any], changes: Changes) -> dict[str, Any]:
    change(values := copy.deepcopy(values), changes)
    return values
