"""Puts one value into YAML text, or takes one out, and leaves every other character where it is.

A round trip through ruamel.yaml cannot do this: it respaces the edited line, drops the anchor of a changed scalar,
and ties a comment to the key above it.
"""

from __future__ import annotations

import json
import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.writer import KEY_ORDER, dump_yaml

_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s+)*")
_SAFE_IN_FLOW = re.compile(r"\w[\w@.+-]*")
_LINE_TAIL = re.compile(r"\s*,?\s*(?:#.*)?\s*")
# The editor's schema comment belongs to the file, not to the next key.
_COMMENT = re.compile(r"\s*#(?! *yaml-language-server:)")
_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass
class _Node:
    """A YAML node with its exact span. PyYAML's nodes lose an alias's position, and extend blocks over comments."""

    kind: Literal["scalar", "alias", "mapping", "sequence"]
    start: int
    end: int
    column: int
    text: str = ""
    style: str = ""
    flow: bool = False
    keys: list[_Node] = field(default_factory=list)
    values: list[_Node] = field(default_factory=list)

    def index_of(self, step: str | int) -> int | None:
        if self.kind == "sequence":
            return step if isinstance(step, int) and step < len(self.values) else None
        return next((index for index, key in enumerate(self.keys) if key.text == step), None)


def spliced(text: str, path: KeyPath, wanted: dict[str, Any]) -> str:
    """Returns `text` with the value at `path` set to that in `wanted`, or removed if `wanted` has none.

    An alias or an empty value along the path is written out in full.
    """
    source = _Source(text)
    parent, value = source.root, wanted
    for depth, step in enumerate(path):
        index = parent.index_of(step)
        if isinstance(step, str) and step not in value:
            if index is not None and parent.index_of("<<") is None:
                return source.remove(parent, index)
            # A `<<` merge could bring the key back, so the whole mapping is written out.
            return spliced(text, path[:depth], wanted)
        value = value[step]  # type: ignore[index]
        if index is None:
            return source.add(parent, step, value)
        if depth == len(path) - 1 or not parent.values[index].values:
            return source.replace(parent, index, value)
        parent = parent.values[index]
    return text


class _Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self._line_starts = [0, *(found.end() for found in _LINE_BREAK.finditer(text)), len(text)]
        first_break = re.search(r"\r\n|[\r\n]", text)
        self._newline = first_break[0] if first_break else "\n"
        events = yaml.parse(text, _Loader)
        self.root = self._node(next(event for event in events if isinstance(event, yaml.MappingStartEvent)), events)
        nested = (node.column for node in self.root.values if node.kind == "mapping" and not node.flow)
        self._indent = " " * (next(nested, self.root.column + 2) - self.root.column)

    def add(self, parent: _Node, step: str | int, value: object) -> str:
        """Adds an entry to a mapping, or an item to a sequence. Neither may be empty."""
        before = parent.values[-1]
        if parent is self.root and step in KEY_ORDER:
            earlier = KEY_ORDER[: KEY_ORDER.index(str(step))]
            entries = zip(reversed(parent.keys), reversed(parent.values), strict=True)
            before = next((node for key, node in entries if key.text in earlier), before)
        if parent.flow:
            entry = _flow(value) if parent.kind == "sequence" else _flow({step: value})[1:-1]
            return self._between(before.end, before.end, f", {entry}")
        lines = _item(value) if parent.kind == "sequence" else self._entry(str(step), value)
        return self._below(before.end, lines, parent.column)

    def replace(self, parent: _Node, index: int, value: object) -> str:
        node, key = parent.values[index], parent.keys[index] if parent.keys else None
        if key and not parent.flow and isinstance(value, dict | list) and not (node.flow and node.values):
            head, _, body = self._entry("key", value).partition("\n")
            colon = self.text.index(":", key.end) + 1
            inline = head.removeprefix("key:")
            # The lines below go in first, so that a comment stays beside its key.
            text = self._below(node.end, body, parent.column) if body else self.text
            if inline and not node.values and node.start < node.end:
                return text[: node.start] + inline.lstrip() + text[node.end :]
            return text[:colon] + inline + text[max(colon, node.end) :]
        if key and node.start == node.end:
            end = node.end if self.text[key.end : node.end].strip() == ":" else key.end
            return self._between(key.end, end, f": {_flow(value)}")
        properties = _ANCHOR_AND_TAG.match(self.text, node.start, node.end)
        return self._between(properties.end() if properties else node.start, node.end, _requoted(node, parent, value))

    def remove(self, parent: _Node, index: int) -> str:
        """Removes an entry from a mapping that has other entries."""
        start, end = parent.keys[index].start, parent.values[index].end
        previous_end = parent.values[index - 1].end if index else 0
        starts = self._line_starts
        first = bisect_right(starts, start) - 1
        below = starts[bisect_right(starts, end - 1)]
        if not self.text[starts[first] : start].strip() and _LINE_TAIL.fullmatch(self.text, end, below):
            # Comments above it go too. The previous value is the limit, since a line of text can look like a comment.
            while first and (above := starts[first - 1]) >= previous_end:
                if not _COMMENT.match(self.text, above, starts[first]):
                    break
                first -= 1
            return self._between(starts[first], below, "")
        if not parent.flow:  # the entry shares its line with a sequence's dash
            return self.text[:start] + self.text[below:].lstrip()
        if index + 1 < len(parent.keys):
            return self._between(start, parent.keys[index + 1].start, "")
        return self._between(previous_end, end, "")

    def _entry(self, key: str, value: object) -> str:
        """A block mapping's entry, in the style of new specs and with this file's indentation."""
        lines = dump_yaml({key: value}).rstrip("\n")
        if "\n" not in lines or not isinstance(value, dict):
            return lines
        nested = "\n".join(self._entry(name, item) for name, item in value.items())
        return f"{lines.splitlines()[0]}\n{textwrap.indent(nested, self._indent)}"

    def _below(self, position: int, lines: str, column: int) -> str:
        line_break = _LINE_BREAK.search(self.text, position)
        end = line_break.start() if line_break else len(self.text)
        return self._between(end, end, "\n" + textwrap.indent(lines, " " * column))

    def _between(self, start: int, end: int, written: str) -> str:
        return self.text[:start] + written.replace("\n", self._newline) + self.text[end:]

    def _offset(self, mark: Any) -> int:
        return int(self._line_starts[mark.line] + mark.column)

    def _node(self, event: Any, events: Iterator[Any]) -> _Node:
        start, end, column = self._offset(event.start_mark), self._offset(event.end_mark), event.start_mark.column
        opening_end = event.end_mark.column
        if isinstance(event, yaml.AliasEvent):
            return _Node("alias", start, end, column)
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(self.text[start:end].rstrip())  # a block scalar takes in the line breaks after it
            return _Node("scalar", start, end, column, event.value, event.style or "")
        children = []
        while not isinstance(following := next(events), yaml.CollectionEndEvent):
            children.append(self._node(following, events))
        flow = bool(event.flow_style)
        last = self._offset(following.end_mark) if flow else children[-1].end
        if isinstance(event, yaml.SequenceStartEvent):
            dash = opening_end - (self.text[end - 1] == "-")
            return _Node("sequence", start, last, dash, flow=flow, values=children)
        column = children[0].column if children else column
        return _Node("mapping", start, last, column, flow=flow, keys=children[::2], values=children[1::2])


def _item(value: object) -> str:
    """A block sequence's item. The empty mapping after it keeps the dumper from putting the list on one line."""
    return "\n".join(dump_yaml({"key": [value, {}]}).splitlines()[1:-1])


def _requoted(node: _Node, parent: _Node, value: object) -> str:
    """Writes a value with the same style of quotes as the one that it replaces."""
    if isinstance(value, str) and value.isprintable():
        if node.style == "'":
            return "'" + value.replace("'", "''") + "'"
        if node.style == '"':
            return json.dumps(value, ensure_ascii=False)
        if not parent.flow or re.fullmatch(r"\w+:\w+", value):
            return _scalar(value)
    return _flow(value)


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and not _SAFE_IN_FLOW.fullmatch(value):
        return json.dumps(value, ensure_ascii=False)
    return _scalar(value)


def _scalar(value: object) -> str:
    return dump_yaml({"key": value}).removeprefix("key: ").rstrip("\n")
