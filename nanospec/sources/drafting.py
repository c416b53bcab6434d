"""Guesses a `source` to start from, for files in no standard format. A guess is shown, and never used unasked."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice, product
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError
from nanospec.sources.obtaining import Obtained
from nanospec.sources.records import file_rows
from nanospec.sources.unmet_ids import as_expression
from nanospec.spec.expressions import steps_of, value_of
from nanospec.spec.scopes import MissingFieldError, Scope
from nanospec.spec.source_file import SourceFile
from nanospec.spec.yaml.writer import dump_yaml
from nanospec.tables.column_shapes import may_be_a_header
from nanospec.tables.columns import is_known_name
from nanospec.tables.formats import arrow, format_of, jsonl, parquet
from nanospec.tables.formats.header import sample_rows
from nanospec.tables.hints import Hints
from nanospec.tables.opened import OpenedFile, open_data

Keys = dict[str, Any]

_SAMPLE_ROWS = 1000
_MOST_FIELDS = 12
_DEEPEST = 3
_STANDARD = {
    "queries": {"id": "id", "text": "text"},
    "corpus": {"id": "id", "text": "text"},
    "qrels": {"query": "query", "document": "document", "grade": "grade"},
}
_FORMAT_NAMES = (jsonl.FORMAT, "json"), (parquet.FORMAT, "parquet"), (arrow.FORMAT, "arrow")


def source_block(values: Keys) -> str:
    return dump_yaml({"source": values})


def spelled_out(files: Mapping[str, Sequence[Path]], obtained: Obtained) -> Keys:
    """A layout's tables, as mappings that read them in the same way."""
    entries = {table: obtained.entry_for(files[table]) | {"format": "auto"} for table in _STANDARD}
    return {"files": entries} | {table: {"from": table} | fields for table, fields in _STANDARD.items()}


def guessed_tables(files: Mapping[str, Sequence[Path]], faulty: Path, obtained: Obtained) -> Keys | None:
    values, ids = spelled_out(files, obtained), {"queries": set[str](), "corpus": set[str]()}
    try:
        for table in ("qrels", "queries", "corpus"):
            path = faulty if faulty in files[table] else files[table][0]
            records = [] if path == faulty else _standard_sample(path, table)
            if not records:
                keys, records = sampled(path, table)
                fields = _qrels_fields(records) if table == "qrels" else _text_fields(records, ids[table], table)
                values["files"][table] |= keys
                values[table] = {"from": table} | fields
            for named, key in (("queries", "query"), ("corpus", "document")) if table == "qrels" else ():
                ids[named] = _values(values[table][key], scopes_at(records, values[table].get("rows")))
    except (InputError, LookupError, ValueError):
        return None
    return values


def sampled(path: Path, table: str) -> tuple[Keys, list[Scope]]:
    """The keys that read a file for the named mapping, and its first records."""
    with open_data(path) as file:
        keys = next(({"format": name} for known, name in _FORMAT_NAMES if format_of(file, None) is known), None)
        keys = keys or _text_keys(file, table)
    return keys, _sample(SourceFile.model_validate(keys), path, "pairs")


def row_paths(record: object, depth: int = _DEEPEST) -> Iterator[str]:
    """Every path to a list of objects or an object that is keyed by id, the shallowest of each branch first."""
    for name, value in islice(record.items(), _MOST_FIELDS) if isinstance(record, dict) and depth else ():
        items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
        if items and re.fullmatch(r"[^.\[\]]+", name) and (isinstance(value, dict) or isinstance(items[0], dict)):
            yield f"{name}[]"
            yield from (f"{name}[].{deeper}" for deeper in row_paths(items[0], depth - 1))


def scopes_at(records: list[Scope], rows: str | None) -> list[Scope]:
    found: list[Scope] = []
    for record in records:
        with contextlib.suppress(MissingFieldError):
            found += islice(record.descend(steps_of(rows) if rows else []), _SAMPLE_ROWS - len(found))
    return found


def text_lengths(scopes: list[Scope], names: Sequence[str]) -> dict[str, int]:
    """The fields that hold text and no address, the shortest first."""
    texts = {name: _values(name, scopes, (str,)) for name in names}
    lengths = {
        name: sum(map(len, own)) // len(own) for name, own in texts.items() if own and not min(own).startswith("http")
    }
    return dict(sorted(lengths.items(), key=lambda item: item[1]))


def _sample(declared: SourceFile, path: Path, table: str) -> list[Scope]:
    rows = islice(file_rows(declared, path, table, Hints(raw=True, wanted=frozenset())), _SAMPLE_ROWS)
    return [Scope(record, index) for index, (_, record) in enumerate(rows)]


def _standard_sample(path: Path, table: str) -> list[Scope]:
    try:
        return _sample(SourceFile(format="auto"), path, table)
    except InputError:
        return []


def _text_keys(file: OpenedFile, table: str) -> Keys:
    lines = [line.strip() for line in file.sample_content]
    if lines[0].startswith("<"):
        tags = Counter(re.findall(r"<([^\W\d][\w:.-]*)", "".join(lines)))
        return {"format": "xml", "element": next((tag for tag, times in tags.items() if times > 1), min(tags))}
    with contextlib.suppress(InputError):
        separator, numbered = sample_rows(file, keep_hashes=False)
        rows = [fields for _, fields in numbered]
        if len(rows[-1]) > 1 and 2 * sum(len(row) == len(rows[-1]) for row in rows) > len(rows):
            rows = [row for row in rows if len(row) == len(rows[-1])]
            keys: Keys = {"format": "xlsx" if file.is_workbook else "tsv" if separator == "\t" else "csv"}
            has_header = any(map(is_known_name, rows[0])) or may_be_a_header(rows[0], rows[1:])
            has_header = has_header or (table == "pairs" and all(len(name.split()) <= 2 for name in rows[0]))
            return keys if has_header else keys | {"columns": _numbered(len(rows[0]))}
    if after_id := re.match(r"[^\s:|]+(\t|:+ ?|\|+)", lines[0]):
        return {"format": "lines", "separator": after_id[1], "columns": ["id", "text"]}
    return {"format": "lines", "columns": _numbered(len(lines[0].split())) if table == "qrels" else ["id", "text"]}


def _numbered(width: int) -> list[str]:
    return [f"column{number}" for number in range(1, width + 1)]


def _values(value: str, scopes: list[Scope], kinds: tuple[type, ...] = (str, int)) -> set[str]:
    evaluate, found = value_of(value).evaluate, set()
    for scope in scopes:
        with contextlib.suppress(MissingFieldError, TypeError):
            if type(each := evaluate(scope)) in kinds:
                found.add(str(each))
    return found


def _own_fields(scope: Scope | None) -> list[str]:
    """Those that hold a plain value."""
    if scope is None or not isinstance(scope.value, dict):
        return ["_key", "_value"] if scope else []
    plain = (name for name, value in scope.value.items() if isinstance(value, str | int | float) and "{{" not in name)
    return list(islice(filter(None, plain), _MOST_FIELDS))


def _text_fields(records: list[Scope], labelled: Set[str], table: str) -> Keys:
    """The id is whatever meets the most ids of the qrels: a field, or a field of the enclosing step joined to one."""
    options = []
    for rows in (None, "[]", *row_paths(records[0].value)):
        if scopes := scopes_at(records, rows):
            own, outer = _own_fields(scopes[0]), _own_fields(scopes[0].parent)
            joined = [
                (f"{{{{ _parent.{as_expression(first)} }}}}{glue}{{{{ {as_expression(last)} }}}}", last)
                for first, glue, last in product(outer, "_-", own)
            ]
            for value, used in (*((name, name) for name in (*own, "_key")), *joined):
                if texts := text_lengths(scopes[:50], [name for name in own if name not in (used, "_key")]):
                    options.append((len(_values(value, scopes[:200]) & labelled), rows, value, [*texts]))
    _, rows, identifier, names = max(options, key=lambda option: option[0])
    parts = ", ".join(map(as_expression, names))
    text = names[-1] if table == "queries" or len(names) == 1 else f'{{{{ [{parts}] | select | join("\\n\\n") }}}}'
    return ({"rows": rows} if rows else {}) | {"id": identifier, "text": text}


def is_relevant(column: str) -> str:
    """No guess is safe here, so it keeps no row until it is filled in."""
    return f'{as_expression(column)} | string in ["THE RELEVANT VALUES"]'


def _qrels_fields(records: list[Scope]) -> Keys:
    first = records[0].value
    names = [name for name in first if name and (_values(name, records) - {"0", "Q0"} or isinstance(first[name], list))]
    fields = {"query": names[0], "document": names[1]}
    if names[2:]:
        is_number = all(re.fullmatch(r"-?[\d.]+", value) for value in _values(names[-1], records))
        fields["grade"] = names[-1] if is_number else f"{{{{ {is_relevant(names[-1])} }}}}"
    return fields
