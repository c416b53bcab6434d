"""A row of a source, as its mapping sees it: its own fields, then those of the steps that enclose it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Set
from typing import Any, cast

from nanospec.core.printed import unprinted
from nanospec.core.wording import plain_name

_MOST_DOTS = 40


class MissingFieldError(Exception):
    """Its arguments are the name that was asked for, and those that there are."""


class Scope:
    """A value inside a source's record, linked to the values that enclose it.

    `key` is its index or key under the last `[]`, `step` is the path from `parent`, and `row` is its position among the
    rows that the mapping reads.
    """

    __slots__ = "key", "parent", "row", "step", "value"

    def __init__(self, value: Any, key: object = None, parent: Scope | None = None, step: str = "") -> None:
        self.value, self.key, self.parent, self.step = value, key, parent, step
        self.row = 0

    def field(self, name: str) -> Any:
        """Looks up a field, from the innermost object outwards.

        If no name is equal, it takes one that differs only in case and punctuation. Failing that, a dotted name is read
        as a path into nested objects.
        """
        if type(self.value) is dict and name in self.value:
            return self.value[name]
        if name.startswith("_"):
            own = {"_row": self.row, "_key": self.key, "_value": self.value, "_parent": self.parent, "_fields": self}
            if name in own and (name != "_parent" or self.parent):
                return own[name]
        objects, scope = [], cast("Scope | None", self)
        while scope:
            if isinstance(scope.value, dict):
                if name in scope.value:
                    return scope.value[name]
                objects.append(scope.value)
            scope = scope.parent
        plain = plain_name(name)
        for fields in objects if plain else ():
            if len(alike := [key for key in fields if plain_name(key) == plain]) == 1:
                return fields[alike[0]]
        outer, _, inner = name.rpartition(".") if name.count(".") <= _MOST_DOTS else ("", "", name)
        if outer:
            with contextlib.suppress(MissingFieldError):
                if outer.endswith("[]"):  # `rows` has already descended to that level
                    return self.field(inner)
                if isinstance(found := unprinted(self.field(outer)), dict):
                    return Scope(found).field(inner)
        raise MissingFieldError(name, list({key: None for fields in objects for key in fields}))

    @property
    def names(self) -> list[str]:
        return list({key: None for scope in self._outwards() if isinstance(scope.value, dict) for key in scope.value})

    def descend(self, steps: list[str | None], wanted: Set[str] = frozenset()) -> Iterator[Scope]:
        """Yields the rows at the end of a path, in which None stands for `[]`.

        A single value counts as a list of one. So does an object that has the path's next key, or at the end of the
        path a `wanted` field.
        """
        if not steps:
            yield self
            return
        name, rest = steps[0], steps[1:]
        value = self.value if name is None else Scope(self.value).field(name)
        way = "" if name is None else f".{name}"
        if name is not None and rest[:1] != [None]:
            yield from Scope(value, self.key, self, way).descend(rest, wanted) if value is not None else ()
            return
        rest = rest if name is None else rest[1:]
        is_keyed = isinstance(value, dict) and not _is_single_item(value, {*rest[:1]} or wanted)
        items = value.items() if is_keyed else enumerate(value if isinstance(value, list) else [value])
        for key, item in items if value is not None else ():
            yield from Scope(item, key, self, f"{way}[{key!r:.40}]").descend(rest, wanted)

    @property
    def way(self) -> str:
        """The path from the record to this value, as in `data[3].qas[0]`."""
        return "".join(reversed([scope.step for scope in self._outwards()])).lstrip(".")

    def _outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


def _is_single_item(value: dict[str, Any], names: Set[str | None]) -> bool:
    """Whether an object is one item, and not several that are keyed by id."""
    if names & {"_key", "_value"} or not names & value.keys():
        return False
    return not all(isinstance(item, dict) and names & item.keys() for item in value.values())
