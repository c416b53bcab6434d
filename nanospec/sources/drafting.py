"""Drafts the `source` that an error suggests. Uncertain fields are left blank, so that the user must choose them."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.wording import quoted
from nanospec.sources.layouts.presets import Preset
from nanospec.sources.records import file_rows
from nanospec.sources.samples import Keys, Sample, sampled
from nanospec.spec.source_file import SourceFile
from nanospec.spec.yaml.writer import dump_yaml
from nanospec.tables.faults import shown
from nanospec.tables.hints import Hints

TO_PASTE = (
    "put this in the task's YAML (`new` without --task writes one), and run `nanospec sync`, "
    "with --allow-outside for files outside the repository"
)
BLANKS = {"queries": ("id", "text"), "corpus": ("id", "text"), "qrels": ("query", "document")}
_SHOWN_FIELDS = 40


def source_block(values: Keys) -> str:
    return dump_yaml({"source": values})


def question(samples: dict[str, Sample], values: Keys) -> str:
    """Lists each file's fields, and offers the `source` whose blanks they are to fill."""
    lines = [f"fill in the blanks from these fields, {TO_PASTE}."]
    for file, sample in samples.items():
        lines.append(f"{file} has:")
        fields = [(quoted(name), shown(value)) for name, value in islice(sample.fields.items(), _SHOWN_FIELDS)]
        width = max((len(name) for name, _ in fields), default=0)
        lines += [f"  {name:{width}}  {value}" for name, value in fields]
        if len(sample.fields) > _SHOWN_FIELDS:
            lines.append(f"  and {len(sample.fields) - _SHOWN_FIELDS:,} more")
        if any("[]." in name for name in sample.fields):
            lines.append("A field such as `a[].b` needs `rows: a[]`.")
    return "\n".join([*lines, source_block(values)])


def blank_mapping(sample: Sample, *keys: str) -> Keys:
    """It has `rows` where the lists of objects lie one inside the other, so that there is no choice among them."""
    paths = {rows_of(name) for name in sample.fields if "answer" not in rows_of(name).lower()}
    deepest = max(paths, key=len, default="")
    is_only = deepest and all(map(deepest.startswith, paths))
    return ({"rows": deepest} if is_only else {}) | dict.fromkeys(keys, "")


def rows_of(field: str) -> str:
    """`qas[]` for `qas[].question`, and nothing for a field of the row itself."""
    return "".join(field.rpartition("[].")[:2])[:-1]


def question_on_tables(preset: Preset, faulty: Path, settings: Keys) -> str:
    """For a layout with a table in no standard format."""
    values, samples = preset.spelled_out(), {}
    for table, blanks in BLANKS.items():
        files = getattr(preset.found, table)
        path = faulty if faulty in files else files[0]
        if path == faulty or not _is_standard(path, table):
            keys, samples[path.name] = sampled(path, table)
            values["files"][table] |= keys
            values[table] = {"from": table} | blank_mapping(samples[path.name], *blanks)
    return question(samples, values | settings)


def _is_standard(path: Path, table: str) -> bool:
    try:
        return any(file_rows(SourceFile(format="auto"), path, table, Hints(raw=True)))
    except InputError:
        return False
