"""Changes values in a spec, by key path. Comments, order, style, line ends and encoding stay as they are."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import locked, write_atomically
from nanospec.core.text import mark_and_encoding
from nanospec.spec.loader import GROUP_STEM
from nanospec.spec.models import GroupSpec, TaskSpec
from nanospec.spec.yaml.document import Document, KeyPath, read_text
from nanospec.spec.yaml.parsing import dotted
from nanospec.spec.yaml.shapes import shape_of_model
from nanospec.spec.yaml.splicing import spliced
from nanospec.spec.yaml.values import Changes, changed


@dataclass(frozen=True)
class Edit:
    """A spec's text before and after some changes."""

    path: Path
    old: str
    new: str

    @property
    def changed(self) -> bool:
        return self.new != self.old

    @property
    def diff(self) -> str:
        name, old = self.path.as_posix(), _without_dropped_texts(Document(self.path, self.old))
        return "\n".join(difflib.unified_diff(old.splitlines(), self.new.splitlines(), name, name, n=1, lineterm=""))

    def write(self) -> None:
        """Replace the file atomically, in its own encoding, unless it holds the new text already."""
        if not self.changed:
            return
        with locked(self.path.parent):
            current = read_text(self.path)
            if current == self.new:
                return
            if current != self.old:
                raise NanospecError(f"{self.path} was changed meanwhile, so it was left alone; run the command again")
            mark, encoding = mark_and_encoding(self.path.read_bytes())
            write_atomically(self.path, (mark + self.new).encode(encoding))


def edit_spec(document: Document, changes: Changes) -> Edit:
    """Computes the new text, and checks that reading it gives exactly the wanted values. It writes nothing."""
    actual = written_values(document)
    wanted = changed(actual, changes)
    text, tried = document.text, set()
    # Changing an anchored value also changes its aliases. They come later in the file, so later rounds restore them.
    while (place := next(_differences(actual, wanted, ()), None)) is not None:
        if place in tried:
            raise _not_editable(document, place)
        tried.add(place)
        text = spliced(text, place, wanted)
        try:
            actual = written_values(Document(document.path, text))
        except InputError as error:
            raise _not_editable(document, place) from error
    return Edit(document.path, document.text, text)


def written_values(document: Document) -> dict[str, Any]:
    """What the file itself says, with no default filled in."""
    values, findings = document.values(shape_of_model(GroupSpec if document.path.stem == GROUP_STEM else TaskSpec))
    if findings:
        raise InputError(findings)
    return dict(values)


def _without_dropped_texts(document: Document) -> str:
    """An example may quote what a correction drops. That may be personal data, and logs are often public."""
    values = written_values(document) if "drop_" in document.text else {}
    corrections = (values.get("source") or {}).get("corrections") or ()
    changes: dict[KeyPath, object] = {
        ("examples", index, key): "(dropped by a correction)"
        for index, example in enumerate(values.get("examples") or ())
        for key in ("query", "document")
        if key in example and any(each.get(f"drop_{key}") == example[f"{key}_id"] for each in corrections)
    }
    return edit_spec(document, changes).new if changes else document.text


def _differences(actual: Any, wanted: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The deepest key paths that differ. A list that shrinks, or a mapping that keeps no key, is replaced whole."""
    if isinstance(actual, list) and isinstance(wanted, list) and len(actual) <= len(wanted):
        actual, wanted = dict(enumerate(actual)), dict(enumerate(wanted))
    if isinstance(actual, dict) and isinstance(wanted, dict) and (not actual or actual.keys() & wanted.keys()):
        for step, value in wanted.items():
            yield from _differences(actual[step], value, (*path, step)) if step in actual else [(*path, step)]
        yield from ((*path, step) for step in actual if step not in wanted)
    elif actual != wanted:
        yield path


def _not_editable(document: Document, path: KeyPath) -> NanospecError:
    return NanospecError(
        f"{document.locate(*path)}: `{dotted(path)}` cannot be changed without disturbing the YAML around it, "
        "so the file was left alone. Write that part as plain `key: value` lines, then run the command again"
    )
