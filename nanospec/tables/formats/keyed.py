"""JSON objects that are keyed by id, as BEIR, ranx and pytrec_eval hold qrels and runs, and some tracks topics."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from nanospec.tables.columns import ID, JUDGMENTS, RANKINGS, TableKind, is_known_name
from nanospec.tables.faults import ambiguous, shown

MTEB_MARK = "mteb_model_meta"


def mteb_predictions(record: Mapping[str, object], path: Path) -> dict[str, object]:
    """MTEB saves a run for each subset and split, beside the model's name."""
    subsets = {name: splits for name, splits in record.items() if name != MTEB_MARK and isinstance(splits, dict)}
    runs = {
        f"{name}/{split}": run for name, own in subsets.items() for split, run in own.items() if isinstance(run, dict)
    }
    if len(runs) != 1:
        message = f"these predictions of MTEB hold {len(runs)} runs: {', '.join(map(shown, runs)) or 'none'}"
        raise ambiguous(path, None, message, "keep only the subset and the split of this task in the file")
    return runs.popitem()[1]


def is_keyed_by_id(record: Mapping[str, object], kind: TableKind) -> bool:
    if kind.fits(list(record)):
        return False
    if kind in (JUDGMENTS, RANKINGS) and all(isinstance(value, dict | list) for value in record.values()):
        return True
    if all(isinstance(value, dict) for value in record.values()):
        return all(kind.fits([ID.name, *value]) for value in record.values() if isinstance(value, dict))
    # One record whose names are unknown has texts for values too.
    return all(
        isinstance(text, str) and re.search(r"\d", key) and not is_known_name(key) for key, text in record.items()
    )


def keyed_records(record: Mapping[str, object], kind: TableKind | None) -> Iterator[Mapping[str, object]]:
    for key, value in record.items():
        if kind is RANKINGS and isinstance(value, dict) and isinstance(value.get("contexts"), list):
            value = value["contexts"]  # Pyserini's output for DPR has the question and its answers beside them
        if kind not in (JUDGMENTS, RANKINGS):
            yield {"_id": key} | (value if isinstance(value, dict) else {"text": value})
        elif isinstance(value, dict):
            yield from ({"query-id": key, "corpus-id": document, "score": score} for document, score in value.items())
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield from ({"query-id": key} | item for item in value)
        elif isinstance(value, list) and value and all(isinstance(item, list) and len(item) == 2 for item in value):
            yield from ({"query-id": key, "corpus-id": document, "score": score} for document, score in value)
        else:
            ids = [value] if isinstance(value, str) else value
            yield {"query-id": key, "relevant-ids" if kind is JUDGMENTS else "corpus-ids": ids}
