"""Makes a lock from what version 1 stored: `hashes`, `provenance.cut`, verified.json and marks inside the tables."""

from __future__ import annotations

import contextlib
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from nanospec.core.errors import InputError, first_line
from nanospec.core.files import base_name
from nanospec.core.findings import Finding, Location
from nanospec.spec.base import digest_of
from nanospec.spec.config import is_folder_name
from nanospec.spec.digests import list_settings, recipe_digest, record_digest
from nanospec.spec.lock import MAX_LOCK_BYTES, BuiltTables, Cut, ListInputs, Lock, LockedTables, Record
from nanospec.spec.models import GroupSpec, SubsetSpec, TaskSpec
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.tasks import CORE_TABLES, Group, Task, fused_from
from nanospec.spec.yaml.document import read_text
from nanospec.spec.yaml.shapes import shape_of_model
from nanospec.spec.yaml.writer import plain_values

RECORD_FILE: Final = "verified.json"

Values = dict[str, Any]

_MALFORMED = ValueError, TypeError, LookupError, AttributeError, RecursionError
_CUT_DEFAULTS = {
    "max_queries": 200,
    "max_documents": 10_000,
    "fill": True,
    "repeated_queries": "drop",
    "order": "source",
    "accept_loss": False,
}


def with_locks(group: Group, as_written: GroupSpec) -> Group:
    path, faults, records = group.folder / RECORD_FILE, tuple[Finding, ...](), {}
    try:
        records = dict(json.loads(read_text(path, MAX_LOCK_BYTES))["tasks"]) if path.exists() else {}
    except (InputError, *_MALFORMED) as error:
        faults = (_fault(Location(path), error, "fix it, or delete it and run `nanospec sync`"),)
    tasks = []
    for task in group.tasks:
        if task.spec.spec_version == 1 and not task.lock_faults:
            try:
                task = replace(task, lock=_lock_of(task, as_written, records.get(task.name, {})), lock_faults=faults)
            except _MALFORMED as error:
                remedy = f"fix its `hashes`, its `provenance.cut` or its part of {RECORD_FILE}, or remove them"
                task = replace(task, lock_faults=(_fault(task.document.locate("hashes"), error, remedy),))
        tasks.append(task)
    return group.with_tasks(tasks)


def _fault(place: Location, error: Exception, remedy: str) -> Finding:
    cause = " ".join(str(error).splitlines()[1:3]).strip() or first_line(error)
    return Finding("unreadable-file", f"what an earlier release recorded cannot be read: {cause[:200]}", place, remedy)


def _lock_of(task: Task, group: GroupSpec, records: Values) -> Lock:
    """If a lock file already exists, only the hashes that the spec still pins are added to it."""
    is_plain = not (records or task.spec.source or "hashes" in task.document.text or "cut" in task.document.text)
    if is_plain and not task.group.local_folder:
        return task.lock
    values = task.document.values(shape_of_model(TaskSpec))[0]
    pinned, lock = dict(values.get("hashes", {})), task.lock
    if lock.is_empty:
        lock = _with_marks(task, _with_source(task, values), pinned)
    if tables := {table: pinned.pop(table) for table in CORE_TABLES if table in pinned}:
        lock = lock.but(tables=LockedTables(hashes=tables) if not lock.tables else _pinned(lock.tables, tables))
    for name, content in pinned.items():
        is_marked = lock.subset(name).hash == content
        lock = lock.with_subset(name, hash=content, inputs=lock.subset(name).inputs if is_marked else None)
    for name, record in records.items() if task.lock.is_empty else ():
        if name in task.subsets and record["fingerprint"] == _fingerprint(task, group, values, name):
            lock = _with_record(replace(task, lock=lock), name, record)
    return Lock.model_validate(lock.model_dump() | {"task": lock.task or (None if lock.is_empty else task.id)})


def _pinned(tables: LockedTables, hashes: dict[str, str]) -> LockedTables:
    return tables.but(hashes=tables.hashes | hashes)


def _built(task: Task, hashes: dict[str, str]) -> BuiltTables:
    source = task.spec.source
    return BuiltTables(hashes=hashes, inputs=task.inputs, files=pins_by_place(source) if source else {})


def _with_source(task: Task, values: Values) -> Lock:
    """A lock with the record of the cut. If the tables exist, their marks also show whether the source has changed."""
    marks = {table: _mark(task, table) for table in CORE_TABLES}
    written = dict(values.get("provenance", {}).get("cut") or marks["corpus"].get("cut", {}))
    hashes = written.pop("hashes", {}) or {table: mark["content"] for table, mark in marks.items() if mark}
    if written and not hashes:
        hashes = {table: pinned for table, pinned in values.get("hashes", {}).items() if table in CORE_TABLES}
    cut = Cut.model_validate(shape_of_model(Cut).retyped(written)) if written else None
    files = task.spec.source.files.values() if task.spec.source else ()
    if cut and files and all(file.hub for file in files):  # version 1 gave the name of the Hub's cached blob
        cut = cut.but(source=", ".join(dict.fromkeys(base_name(str(file.path)) for file in files)))
    built = _built(task, hashes) if hashes else None
    if built and task.spec.source and (marked := marks["corpus"].get("source")) not in (None, _built_from(values)):
        built = built.but(inputs=marked)
    return Lock(cut=cut, built=built)


def _with_marks(task: Task, lock: Lock, pinned: Values) -> Lock:
    """Adds the lists that nanospec made. Those of an older recipe get a digest that matches no recipe."""
    for name in task.subsets if not (task.group.on_hub and task.spec.source) else ():
        mark = _mark(task, task.subsets[name].table)
        if task.subsets[name].recipe and mark.get("inputs"):
            recipe = recipe_digest(task, name) if _has_recipe(task, name, mark) else digest_of(mark)
            # Unless the spec pinned them, a source's lists only had to agree with scores from another machine.
            is_loose = task.spec.source and name not in pinned and (mark.get("range") or task.tolerance(name))
            inputs = ListInputs(tables=mark["inputs"], recipe=recipe)
            lock = lock.with_subset(name, inputs=inputs, hash=None if is_loose else mark["content"])
    return lock


def _has_recipe(task: Task, name: str, mark: Values) -> bool:
    now = {key: str(value) or "unset" for key, value in list_settings(task, task.maker_of(name)).items()}
    return all(
        was in (now.get(key, "unset"), "") or (key.endswith("revision") and "unset" in (was, now.get(key, "unset")))
        for key, was in mark["recipe"].items()
    )


def note_in_mark(task: Task, name: str, tables_digest: str, lists_hash: str) -> Values | None:
    """What the cache now notes of built lists, if version 1 built these ones from the same tables and recipe."""
    mark = _mark(task, task.subsets[name].table) if task.spec.spec_version == 1 and task.spec.source else {}
    with contextlib.suppress(*_MALFORMED):
        if (mark["inputs"], mark["content"]) == (tables_digest, lists_hash) and _has_recipe(task, name, mark):
            return {key: mark[key] for key in ("range", "undecided") if key in mark}
    return None


def _mark(task: Task, table: str) -> Values:
    """The mark that version 1 left in a built table: in Parquet's metadata, or as an extra key in JSONL's first row."""
    data = task.group.spec.data
    stem = task.group.folder / data.path / table / task.name if data and data.path else None
    with contextlib.suppress(OSError, *_MALFORMED):
        if stem and (file := Path(f"{stem}.parquet")).is_file():
            import pyarrow.parquet

            return dict(json.loads(pyarrow.parquet.read_schema(file).metadata[b"nanospec"]))
        if stem and table not in CORE_TABLES:
            with Path(f"{stem}.jsonl").open("rb") as rows:
                return dict(json.loads(json.loads(rows.readline(MAX_LOCK_BYTES))["nanospec"]))
    return {}


def _with_record(task: Task, name: str, old: Values) -> Lock:
    """Adds a record from verified.json, unless it was made on other tables or lists than the pinned ones."""
    lock, key = task.lock, "built" if old.get("rebuilt") else "tables"
    hashes, lists = {table: old["data"][table] for table in CORE_TABLES}, old["data"].get(name)
    tables = getattr(lock, key) or (_built(task, hashes) if key == "built" else LockedTables(hashes=hashes))
    if hashes | tables.hashes != hashes or (lists and lock.subset(name).hash not in (None, lists)):
        return lock
    lock = lock.but(**{key: tables.but(hashes=hashes, order=tables.order or old.get("order"))})
    if lock.built and lock.tables and lock.built.hashes == lock.tables.hashes and lock.built.inputs:
        lock = lock.but(built=lock.built.but(order=lock.built.order or lock.tables.order))
    lock = lock.with_subset(name, hash=lists or lock.subset(name).hash)
    parts = "basis", "measured", "range", "tolerance"
    checks = {
        check: {part: old[part][check] for part in parts if check in old.get(part, {})} for check in old["checks"]
    }
    kept = {part: old[part] for part in ("versions", "wide_range", "rebuilt", "outcomes") if part in old}
    record = Record.model_validate(kept | {"inputs": old["fingerprint"], "checks": checks})
    return lock.with_subset(name, record=record.but(inputs=record_digest(replace(task, lock=lock), name, record)))


def _built_from(values: Values) -> str | None:
    """Version 1's digest of a source."""
    if not (source := {key: value for key, value in values.get("source", {}).items() if key != "credit"}):
        return None
    source["files"] = {
        name: {key: value for key, value in file.items() if key not in ("url", "hub", "revision", "path") and value}
        for name, file in source["files"].items()
    }
    for name in source.keys() & {"pairs", *CORE_TABLES}:
        source[name] = {"file" if key == "from" else key: value for key, value in source[name].items()}
    if isinstance(cut := source.get("cut"), dict):
        source["cut"] = {key: value for key, value in cut.items() if value != _CUT_DEFAULTS.get(key)}
    return digest_of(source)


def _fingerprint(task: Task, group: GroupSpec, values: Values, subset: str) -> str:
    """Version 1's digest of a profile, which covered its evaluation config as written in the specs."""

    def from_group(path: str) -> str:
        folder = task.group.folder
        return (
            path
            if Path(path).is_absolute()
            else Path(os.path.relpath((folder / path).resolve(), folder.resolve())).as_posix()
        )

    subsets = {}
    for name in {subset} | fused_from(task.subsets, subset):
        own = SubsetSpec.model_validate(values.get("subsets", {}).get(name, {}))
        spec = plain_values(group.subsets.get(name, SubsetSpec())) | plain_values(own)
        spec.pop("label", None)
        if is_folder_name(model := spec.get("recipe", {}).get("model", "")):
            spec["recipe"]["model"] = (
                from_group(model) if is_folder_name(from_group(model)) else f"./{from_group(model)}"
            )
        spec |= {} if "depth" in spec else {"short_lists": True}
        subsets[name] = spec | {"table": task.subsets[name].table, "depth": task.subsets[name].depth}
    data, hashes, described = group.data and plain_values(group.data), values.get("hashes", {}), plain_values(task.spec)
    config = {
        "config_version": 1,
        "group": group.name,
        "task": task.name,
        "subset": subset,
        "language": task.language,
        "data": data and data | ({"path": from_group(data["path"])} if "path" in data else {}),
        "built_from": _built_from(values),
        "hashes": {table: hashes[table] for table in CORE_TABLES if table in hashes} or None,
        "recall": task.recall,
        "exclude_self_matches": task.exclude_self_matches,
        "subsets": subsets,
        "expected": described.get("profiles", {}).get(subset),
    }
    content = {key: described.get(key) for key in ("counts", "positives_per_query", "mean_chars")}
    config = {key: value for key, value in config.items() if value is not None}
    return digest_of(content | {"lists": hashes.get(subset), "config": config})
