"""Chooses a new task's examples, and replaces those that its data no longer has."""

from __future__ import annotations

from typing import Any

from nanospec.pipeline.draft import Draft
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.editing import written_values
from nanospec.tables.built import is_in_cache
from nanospec.tables.dataset import TaskData
from nanospec.tables.example_pairs import chosen_pairs, trimmed
from nanospec.validators.registry import data_rules

_MOST_CHARACTERS = 300
_EXAMPLE_RULES = "example-not-positive", "example-text-differs"


def example_changes(draft: Draft) -> dict[KeyPath, object]:
    task, data, earlier = draft.task, draft.loaded.data, draft.before.lock.tables
    if draft.is_new and task.spec.source and not task.spec.examples:
        # Texts that the repository does not hold stay out of it.
        quotes = not (is_in_cache(data.root) and any(file.is_remote for file in task.spec.source.files.values()))
        return {("examples",): [_example(data, pair, quotes) for pair in chosen_pairs(data)]}
    if not (draft.rewrites_lock and earlier and task.lock.tables and earlier.hashes != task.lock.tables.hashes):
        return {}
    wrong = {each.location.keys[1] for each in data_rules.only(*_EXAMPLE_RULES).run(task.id, task, data)}
    examples = written_values(task.document).get("examples", [])
    taken = {(each["query_id"], each["document_id"]) for each in examples}
    spare = (pair for pair in chosen_pairs(data) if pair not in taken)
    kept = []
    for index, example in enumerate(examples):
        own = example["query_id"], example["document_id"]
        if index not in wrong:
            kept.append(example)
        elif pair := own if own[1] in data.positives.get(own[0], ()) else next(spare, None):
            kept.append(_example(data, pair, quotes="query" in example or "document" in example))
    return {("examples",): kept} if wrong else {}


def _example(data: TaskData, pair: tuple[str, str], quotes: bool) -> dict[str, Any]:
    example: dict[str, Any] = {"query_id": pair[0], "document_id": pair[1]}
    for key, text in (("query", data.queries[pair[0]]), ("document", data.corpus.get(pair[1], ""))) if quotes else ():
        example[key] = trimmed(text)
        if len(example[key]) > _MOST_CHARACTERS:
            example |= {key: example[key][:_MOST_CHARACTERS].rstrip(), f"{key}_truncated": True}
    return example
