"""Saves rows as a source file, and reads it as `nanospec new` does. The texts are model-written."""

import csv
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from support import cli

from nanospec.scaffold.task_source import reader_for
from nanospec.sources.access import Access


def as_numpy(value):
    """As pandas holds a value that it has read from Parquet."""
    if isinstance(value, list):
        return np.array([as_numpy(item) for item in value], dtype=object)
    return {key: as_numpy(item) for key, item in value.items()} if isinstance(value, dict) else value


def save(folder, rows, form):
    path = folder / f"a.{form.split()[-1]}"
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif "csv" in form:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(map(as_numpy, rows) if "numpy" in form else rows)
    else:
        path.write_text(json.dumps(rows, indent=2) if form == "json" else "\n".join(map(json.dumps, rows)))
    return path


def read(path, **columns):
    return reader_for(str(path), "t", path.parent, Access.of(None, outside=True), columns, {}).read()


def graded(data):
    return {
        data.queries[query]: {data.corpus[key]: grade for key, grade in own.items()}
        for query, own in data.judgments.items()
    }


TEXTS = ["bees dance", "honey keeps", "wasps sting", "ants march", "moths fly", "flies hum"]
EACH_ITS_OWN = {text: {f"{text} daily"} for text in TEXTS}


def new(declared, rows, *flags, form="jsonl", language="en"):
    path = save(declared.folder, rows, form)
    return cli("new", "H", "--language", language, "--task", f"t={path}", "--specs", declared.specs, *flags)
