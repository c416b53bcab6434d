"""One YAML file: its plain values, and the place of each."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.text import encoding_of
from nanospec.spec.yaml.shapes import UNEXPECTED, Shape, typed

MAX_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 50_000
MAX_EXPANDED_CHARACTERS = 4 * MAX_BYTES

KeyPath = tuple[str | int, ...]

_USUAL_BYTES = 16_384
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_TOO_DEEP = f"values are nested more than {MAX_NESTING} deep"
_MERGE_KEY = "<<"
_TEXT_TAG = "tag:yaml.org,2002:str"
_BaseLoader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Composer(_BaseLoader):  # type: ignore[misc]
    """Builds nodes and guesses no types: an untagged node has the tag ''."""

    # libyaml calls these three for every node. They only need to do nothing, and built-ins do that fastest.
    resolve = staticmethod("".format)
    descend_resolver = staticmethod(operator.is_)
    ascend_resolver = staticmethod(tuple)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    try:
        with path.open("rb", buffering=_USUAL_BYTES) as file:
            raw = file.read(_USUAL_BYTES)  # asking for the limit at once would allocate it for every file
            raw += file.read(max_bytes) if len(raw) == _USUAL_BYTES else b""
    except OSError as error:
        message = f"cannot be read: {error.strerror}"
        raise InputError([Finding("unreadable-file", message, Location(path), "check its permissions")]) from error
    if len(raw) > max_bytes:
        raise _over_limit(Location(path), f"the file is larger than {max_bytes:,} bytes")
    encoding = encoding_of(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        place = Location(path, raw.count(b"\n", 0, error.start) + 1)
        message = f"the file is not valid {encoding.removesuffix('-sig').upper()}"
        raise InputError([Finding("unreadable-file", message, place, "save it as UTF-8")]) from error


def _over_limit(place: Location, message: str) -> InputError:
    return InputError([Finding("spec-too-large", message, place, "keep data in tables, and figures alone in specs")])


class Document:
    """Keeps only the text. It is parsed again when a finding needs a line number, which a valid file never does."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = read_text(path) if text is None else text

    def __reduce__(self) -> tuple[type[Document], tuple[Path, str]]:
        return Document, (self.path, self.text)

    def values(self, shape: Shape) -> tuple[Any, list[Finding]]:
        """The document as plain values, with its repeated keys as findings."""
        reader = _ValueReader(self)
        root = self._compose()
        return (None if root is None else reader.read(root, shape, 0)), list(reader.findings)

    def locate(self, *path: str | int, key: bool = False) -> Location:
        """The place of the value at `path`, or of its `key`. If it is absent, that of its nearest parent's key."""
        return replace(self._find(path, key), keys=path)

    def _find(self, path: KeyPath, key: bool) -> Location:
        node, key_node = self._root, None
        if node is None:
            return self.place(1, 1)
        for step in path:
            found = next((child for child in _children(node) if child[0] == step), None)
            if found is None:
                return self.place_of(key_node or node)
            _, key_node, node = found
        return self.place_of(key_node if key_node and (key or not isinstance(node, ScalarNode)) else node)

    def place_of(self, node: Node) -> Location:
        start, end = node.start_mark, node.end_mark
        width = end.column - start.column if end.line == start.line else 1
        return self.place(start.line + 1, start.column + 1, max(1, width))

    def place(self, line: int, column: int, width: int = 1) -> Location:
        return Location(self.path, line, column, width, "".join(self._lines[line - 1 : line]))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.splitlines()

    @cached_property
    def _root(self) -> Node | None:
        return self._compose()

    def _compose(self) -> Node | None:
        try:
            self._refuse_deep_nesting()
            roots = [root for root in yaml.compose_all(self.text, _Composer) if root.value != ""]
        except yaml.YAMLError as error:
            if "nesting depth" in str(error):  # libyaml's own limit, met while it looks ahead
                raise _over_limit(Location(self.path), _TOO_DEEP) from error
            raise InputError([self._syntax_finding(error)]) from error
        if len(roots) > 1:
            message = "the file holds more than one YAML document"
            raise InputError([Finding("yaml-syntax", message, self.place_of(roots[1]), "give each its own file")])
        return roots[0] if roots else None

    def _refuse_deep_nesting(self) -> None:
        # Deep nesting would overflow libyaml's C stack. Each level needs one of these characters, so most files are too
        # short to need the scan.
        if sum(map(self.text.count, "[{-?:")) < 1000:
            return
        depth = 0
        for event in yaml.parse(self.text, _Composer):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                place = Location(self.path, event.start_mark.line + 1 if event.start_mark else None)
                raise _over_limit(place, _TOO_DEEP)

    def _syntax_finding(self, error: yaml.YAMLError) -> Finding:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            control = yaml.reader.Reader.NON_PRINTABLE.search(self.text)
            place = Location(self.path, self.text.count("\n", 0, control.start()) + 1 if control else None)
            message = f"not valid YAML: {str(error).splitlines()[0]}"
            return Finding("yaml-syntax", message, place, "remove the character, and save the file as UTF-8")
        mark, opened = error.problem_mark, error.context_mark
        message = f"not valid YAML: {error.problem}"
        if error.context and opened and opened.line != mark.line:
            message += f" ({error.context} from line {opened.line + 1})"
        place = self.place(mark.line + 1, mark.column + 1)
        if "\t" in str(place.source_line):
            remedy = "indent with spaces, not tabs"
        elif odd := re.search(r":[\xa0\u202f\u3000]|^ *[\xa0\u202f\u3000]", self.text, re.MULTILINE):
            number = self.text.count("\n", 0, odd.start()) + 1
            remedy = f"line {number} has a no-break or wide space; type an ordinary one"
        else:
            remedy = "check the brackets and the indentation; quote text that holds `: ` or starts with `{`, `[` or `*`"
        return Finding("yaml-syntax", message, place, remedy)


def _children(node: Node | None) -> Iterator[tuple[str | int, Node | None, Node]]:
    """Each child's step, key node and value node. A mapping's own keys come before those merged into it."""
    if isinstance(node, SequenceNode):
        yield from ((index, None, item) for index, item in enumerate(node.value))
    elif isinstance(node, MappingNode):
        yield from ((key.value, key, value) for key, value in node.value if key.value != _MERGE_KEY)
        for key, value in node.value:
            if key.value == _MERGE_KEY:
                for merged in value.value if isinstance(value, SequenceNode) else [value]:
                    yield from _children(merged)


class _ValueReader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.findings: dict[Finding, None] = {}
        self.values = 0
        self.characters = 0

    def read(self, node: Node, shape: Shape, depth: int) -> object:
        content = node.value
        if type(node) is ScalarNode and not node.tag:
            self.characters += len(content)
            if node.style or (shape.kind is str and content not in _NULLS):
                return content
            return None if content in _NULLS else typed(content, shape.kind)
        if node.tag:
            return self._tagged_text(node)
        self.values += len(content)
        if depth >= MAX_NESTING:
            raise _over_limit(self.document.place_of(node), _TOO_DEEP)
        if self.values > MAX_VALUES:
            message = f"the file holds more than {MAX_VALUES:,} values once aliases are expanded"
            raise _over_limit(self.document.place_of(node), message)
        if type(node) is SequenceNode:
            collection: object = [self.read(item, shape.at(0), depth + 1) for item in content]
        else:
            collection = self._read_mapping(node, shape, depth)
        if self.characters > MAX_EXPANDED_CHARACTERS:
            message = f"aliases expand to more than {MAX_EXPANDED_CHARACTERS:,} characters"
            raise _over_limit(self.document.place_of(node), message)
        return collection

    def _read_mapping(self, node: Node, shape: Shape, depth: int) -> dict[str, object]:
        mapping: dict[str, object] = {}
        merged: dict[str, object] = {}
        seen: dict[str, Node] = {}
        for key, child in node.value:
            name = key.value
            if type(key) is not ScalarNode:
                raise self._syntax_error(key, "a key must be text", "quote text that starts with `{` or `[`")
            if name in seen:
                self._report_repeat(seen[name], key)
                continue
            seen[name] = key
            if name == _MERGE_KEY:
                merged = self._read_merge(child, shape, depth)
                continue
            value = self.read(child, shape.item or shape.keys.get(name, UNEXPECTED), depth + 1)
            if value is None and shape.item and shape.item.keys:
                mapping[name] = {}
            elif value is not None or name not in shape.keys:  # a known key left blank is an absent key
                mapping[name] = value
        return merged | mapping if merged else mapping

    def _read_merge(self, node: Node, shape: Shape, depth: int) -> dict[str, object]:
        merged: dict[str, object] = {}
        for source in node.value if isinstance(node, SequenceNode) else [node]:
            values = self.read(source, shape, depth + 1)
            if not isinstance(values, dict):
                raise self._syntax_error(source, "`<<` can merge only mappings", "point it at a mapping's anchor")
            merged = values | merged
        return merged

    def _report_repeat(self, first: Node, second: Node) -> None:
        lines = f"line {first.start_mark.line + 1} and line {second.start_mark.line + 1}"
        message = f"the key `{second.value}` is given twice, on {lines}"
        finding = Finding("duplicate-key", message, self.document.place_of(second), "keep one, or merge the two")
        self.findings[finding] = None  # an alias may lead here more than once

    def _tagged_text(self, node: Node) -> object:
        if node.tag != _TEXT_TAG or type(node) is not ScalarNode:
            raise self._syntax_error(node, f"the tag `{node.tag}` is not allowed", "specs hold plain values; remove it")
        self.characters += len(node.value)
        return node.value

    def _syntax_error(self, node: Node, message: str, remedy: str) -> InputError:
        return InputError([Finding("yaml-syntax", message, self.document.place_of(node), remedy)])
