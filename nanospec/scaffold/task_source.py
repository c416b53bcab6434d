"""The `source` that `new` writes for a path or an address."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nanospec.core.addresses import KEEP_IT_SECRET, holds_secret, without_secrets
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import plain_name, quoted, some_of
from nanospec.sources.access import Access, is_inside
from nanospec.sources.drafting import Keys, is_relevant, row_paths, sampled, scopes_at, source_block, text_lengths
from nanospec.sources.reading import TO_PASTE, SourceReader
from nanospec.sources.records import format_name
from nanospec.sources.unmet_ids import as_expression
from nanospec.spec.base import URL_PATTERN
from nanospec.spec.scopes import Scope
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.tables.column_shapes import SpareColumn
from nanospec.tables.columns import GRADE
from nanospec.tables.faults import fault
from nanospec.tables.formats import format_of, jsonl
from nanospec.tables.hints import changes_a_task
from nanospec.tables.opened import open_data

_FILE = "data"
_NAMES = {
    "query": re.compile("quer(y|ies)|questions?|anchor"),
    "document": re.compile("answer|pos(itives?)?|doc(ument)?|passage|context"),
    "negatives": re.compile(r"(hard)?neg(atives?)?\d*"),
}
_PARTS = {"queries": ("queries",), "corpus": ("corpus",), "qrels": ("relevant_docs", "qrels")}


@dataclass(frozen=True)
class PairColumns:
    """Those that the user named."""

    query: str | None = None
    document: str | None = None
    negatives: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.query or self.document or self.negatives)


def is_address(given: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", given) is not None


def check_given(given: str, task: str) -> None:
    if holds_secret(given):
        raise NanospecError(f"the address of `{task}`, {without_secrets(given)}, would be published; {KEEP_IT_SECRET}")
    if is_address(given) and not re.fullmatch(URL_PATTERN, given):
        raise NanospecError(
            f"{given}, the source of `{task}`, is no http or https address; download it, and name the file"
        )
    if not (is_address(given) or os.path.exists(given)):  # noqa: PTH110
        raise NanospecError(f"{given}, the source of `{task}`, does not exist; correct the path")


def reader_for(
    given: str, task: str, folder: Path, access: Access, columns: PairColumns, settings: Keys
) -> SourceReader:
    """`settings` are the source's `split` and `cut`. A folder or a SQuAD file is left to the layouts."""
    place = {"url": given} if is_address(given) else {"path": Path(os.path.relpath(given, folder)).as_posix()}
    spec = SourceSpec.model_validate({"files": {_FILE: place}} | settings)
    reader = SourceReader(spec, task, folder, access, lambda *_: Location(folder if is_address(given) else Path(given)))
    obtained = reader.files[_FILE]
    if obtained.root.is_file() and (columns or not _is_squad(obtained.root)):
        if spec.split:
            raise NanospecError(f"{given} is one table, so --split has no meaning; leave it out")
        keys, records = _read(obtained.root)
        if format_name(SourceFile(), obtained.root) in (keys["format"], "csv"):
            keys = {key: value for key, value in keys.items() if key != "format"}
        values = {"files": {_FILE: place | keys}} | settings
        mappings = (None if columns else _keyed_tables(records[0])) or _pairs(obtained.root, records, columns, values)
        reader.spec = SourceSpec.model_validate(values | mappings)
        obtained.declared = reader.spec.files[_FILE]
    elif columns:
        raise NanospecError(f"{given} is no single table of pairs, so it has no columns to name; leave those flags out")
    return reader


def is_in_repository(reader: SourceReader) -> bool:
    """Whether others could find the source: it has an address, or all its files lie in the repository."""
    obtained = reader.files[_FILE]
    local = [] if obtained.declared.url else [obtained.archive] if obtained.archive else obtained.files
    return all(file.is_file() and is_inside(file, reader.folder) for file in local)


def _is_squad(path: Path) -> bool:
    with open_data(path) as file:
        is_json = format_of(file, None) is jsonl.FORMAT
        return is_json and any(re.search(r'"paragraphs"\s*:', line) for line in file.sample_content)


def _read(path: Path) -> tuple[Keys, list[Scope]]:
    try:
        keys, records = sampled(path, "pairs")
    except (LookupError, ValueError):
        records = []
    if not records:
        raise fault("empty-table", path, None, "the file has no rows", "name a table of pairs, with a header")
    return keys, records


def _keyed_tables(record: Scope) -> Keys | None:
    """One object with all three tables keyed by id, as LlamaIndex and sentence-transformers' evaluator hold a task."""
    held = record.value if isinstance(record.value, dict) else {}
    found = {table: name for table, names in _PARTS.items() for name in names if isinstance(held.get(name), dict)}
    if len(found) < len(_PARTS):
        return None
    mappings: Keys = {}
    for table in ("queries", "corpus"):
        first = next(iter(held[found[table]].values()), None)
        text = '{{ [title | default, text] | select | join("\\n\\n") }}' if isinstance(first, dict) else "_value"
        mappings[table] = {"rows": f"{found[table]}[]", "id": "_key", "text": text}
    is_graded = isinstance(next(iter(held[found["qrels"]].values()), None), dict)
    labels = {"document": "_key", "grade": "_value"} if is_graded else {"document": "_value"}
    return mappings | {"qrels": {"rows": f"{found['qrels']}[][]", "query": "{{ _parent._key }}"} | labels}


def _pairs(path: Path, records: list[Scope], columns: PairColumns, values: Keys) -> Keys:
    names = records[0].names
    found = {role: [name for name in names if words.fullmatch(plain_name(name))] for role, words in _NAMES.items()}
    given: Keys = {"query": [columns.query], "document": [columns.document], "negatives": [*columns.negatives]}
    taken = {name for own in given.values() for name in own}
    chosen = {
        role: [*filter(None, given[role])] or [name for name in found[role] if name not in taken] for role in found
    }
    if len(chosen["query"]) == len(chosen["document"]) == 1:
        pairs: Keys = {"query": chosen["query"][0], "document": chosen["document"][0], "negatives": chosen["negatives"]}
        pairs = {key: value for key, value in pairs.items() if value}
        _refuse_grades(path, records, pairs, values)
        return {"pairs": pairs}
    role = "query" if len(chosen["query"]) != 1 else "document"
    cause = f"both {' and '.join(map(quoted, chosen[role][:2]))} may be" if chosen[role] else "no column is known as"
    message = f"as a table of pairs, {cause} the {role}; found: {', '.join(map(quoted, names[:30]))}"
    remedy = (
        "name them with --query-column and --document-column, or name the folder that holds corpus, queries and qrels"
    )
    rows = max(row_paths(records[0].value), key=len, default=None)
    scopes = scopes_at(records, rows)
    if len(texts := [*text_lengths(scopes, [name for name in scopes[0].names[:30] if name])] if scopes else []) > 1:
        query = next((name for name in texts if _NAMES["query"].fullmatch(plain_name(name))), texts[-2])
        document = next(name for name in reversed(texts) if name != query)
        guess = {"pairs": ({"rows": rows} if rows else {}) | {"query": query, "document": document}}
        remedy += f". Or, if its guesses are right, {TO_PASTE}:\n{source_block(values | guess)}"
    raise InputError([Finding("ambiguous-file" if chosen[role] else "missing-column", message, Location(path), remedy)])


def _refuse_grades(path: Path, records: list[Scope], pairs: Keys, values: Keys) -> None:
    """Every pair would count as relevant. A column is refused for its name, or for varying within a query."""
    rows = [each.value for each in records if isinstance(each.value, dict)]
    used = {plain_name(name) for name in (pairs["query"], pairs["document"], *pairs.get("negatives", ()))}
    for name in (name for name in records[0].names if plain_name(name) not in used and not changes_a_task(name)):
        column, is_named = SpareColumn(), bool(GRADE.candidates([name]))
        for number, row in enumerate(rows):
            column.add(row.get(name), str(row.get(pairs["query"], number)), number)
        if (grades := column.grades(len(rows), named=is_named)) and (is_named or (column.varies and len(grades) <= 3)):
            is_number = all(re.fullmatch(r"-?[\d.]+", grade) for grade in grades)
            where = f"{as_expression(name)} | float > 0" if is_number else is_relevant(name)
            block = source_block(values | {"pairs": {"where": where} | pairs})
            message = f"{quoted(name)} may grade the pairs ({some_of(grades)}), so not all of them may be relevant"
            remedy = f"once its `where` keeps the relevant ones, {TO_PASTE}:\n{block}"
            raise InputError([Finding("ambiguous-file", message, Location(path), remedy)])
