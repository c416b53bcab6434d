"""Checks that a task's `source` can be built, as far as that is possible without its files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from nanospec.core.wording import choose_from, listed
from nanospec.spec.source import RowChoice, SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.spec.tasks import CORE_TABLES, Group, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.validators.registry import Problem, setting_rules

_Fault = tuple[KeyPath, str, str]
_FORMS = "give `pairs`; or `queries`, `corpus` and `qrels`; or a `layout`"
_READING_KEYS = "format", "encoding", "separator", "columns", "element", "sheet"


@setting_rules("invalid-mapping", waivable=False)
def invalid_mapping(owner: Task | Group) -> Iterator[Problem]:
    """A `source` cannot be built as written. A file may have no location or two, a mapping may be missing, a template
    may not be allowed, or a row may not fit its mapping."""
    if isinstance(owner, Task) and (source := owner.spec.source):
        faults = [*_form_faults(source)]
        for name, file in source.files.items():
            faults += [(("files", name, *path), fault, help_) for path, fault, help_ in _file_faults(file, source)]
        for name, mapping in source.mappings.items():
            faults += [((name, *path), fault, help_) for path, fault, help_ in _mapping_faults(mapping, source)]
        for path, message, remedy in faults:
            yield Problem(message, owner.document.locate("source", *path), remedy)


def _form_faults(source: SourceSpec) -> Iterator[_Fault]:
    given = [*source.mappings, *["layout"] * bool(source.layout)]
    if set(given) not in ({"pairs"}, {"layout"}, set(CORE_TABLES)):
        yield (), f"the source has {listed(f'`{name}`' for name in given) or 'no mapping'}", _FORMS
    elif source.layout and len(source.files) > 1:
        yield ("files",), "a layout reads one file or folder", "keep one, or give mappings"
    elif source.mappings and (read := {each.file for each in source.mappings.values()}) < {*source.files}:
        unread = min(name for name in source.files if name not in read)
        yield ("files", unread), f"no mapping reads `{unread}`", "name it under `from`, or remove it"
    if source.split and not source.layout:
        yield ("split",), "only a layout has a `split`", "remove it, and choose the rows with `where`"


def _file_faults(file: SourceFile, source: SourceSpec) -> Iterator[_Fault]:
    if bool(file.url) == bool(file.path) or (file.hub and file.url):
        yield (), "a file needs exactly one location", "give `url`; or `path`; or `hub` with `path`"
    if file.revision and not file.hub:
        yield ("revision",), "only a Hub data set has a `revision`", "remove it, or add `hub`"
    for key, inner in (("member", file.member), ("path", file.hub and file.path)):
        if inner and (inner.startswith("/") or ".." in PurePosixPath(inner).parts):
            yield (key,), f"`{key}` leads out of its archive or data set", "write it without `..` or a leading `/`"
    if not (file.path or "").isprintable():
        yield ("path",), "the path has a control character", "in double quotes, write `/` between folders, not `\\`"
    if source.layout and (keys := [key for key in _READING_KEYS if getattr(file, key)]):
        yield (
            (keys[0],),
            f"a layout reads its files by itself, so `{keys[0]}` has no effect",
            "remove it, or give mappings",
        )
    if len(set(file.columns)) < len(file.columns):
        yield ("columns",), "a column is named twice", "give each a name of its own"
    try:
        "a".encode(file.encoding or "utf-8")
    except (LookupError, ValueError):
        yield ("encoding",), f"no encoding is named `{file.encoding}`", "name one such as latin-1, cp1252 or shift_jis"


def _mapping_faults(mapping: RowChoice, source: SourceSpec) -> Iterator[_Fault]:
    from nanospec.spec import expressions

    if mapping.file is None and len(source.files) > 1:
        yield (), "there are several files, so `from` is required", f"add `from:` with one of {', '.join(source.files)}"
    elif mapping.file is not None and mapping.file not in source.files:
        yield ("from",), f"no file is named `{mapping.file}`", choose_from(mapping.file, source.files)
    readers: dict[str, Callable[[str], object]] = {"rows": expressions.steps_of, "where": expressions.condition_of}
    for key, given in mapping.model_dump(exclude={"file"}, exclude_none=True).items():
        for index, text in enumerate(given if isinstance(given, list) else [given]):
            try:
                readers.get(key, expressions.value_of)(text)
            except expressions.ExpressionError as error:
                yield (key, index) if isinstance(given, list) else (key,), f"`{key}`: {error.args[0]}", error.args[1]
