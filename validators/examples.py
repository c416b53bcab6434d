"""Checks a card's examples against the data."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import quoted
from nanospec.spec.narrative import Example
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.roots import is_rebuilt
from nanospec.tables.stable_ids import is_stable
from nanospec.validators.registry import Problem, data_rules


@data_rules("example-not-positive")
def example_not_positive(task: Task, data: TaskData) -> Iterator[Problem]:
    """An example's ids are not those of a query and one of its positives. If the data has other ids, as a copy built
    from the source may, a pair with the example's texts is accepted instead."""
    for index, example in _checkable_examples(task, data):
        if example.document_id not in data.positives.get(example.query_id, ()):
            key = "document_id" if example.query_id in data.queries else "query_id"
            pair = f"{quoted(example.document_id)} is not a positive of query {quoted(example.query_id)}"
            remedy = f"take a pair from {data.name_of('qrels')}"
            yield Problem(f"the example's document {pair}", task.document.locate("examples", index, key), remedy)


@data_rules("example-text-differs", "warning")
def example_text_differs(task: Task, data: TaskData) -> Iterator[Problem]:
    """An example's text is not that of the data, whitespace aside. A text marked as truncated must be its start."""
    for index, example in _checkable_examples(task, data):
        for key, shown, truncated, actual in (
            ("query", example.query, example.query_truncated, data.queries.get(example.query_id)),
            ("document", example.document, example.document_truncated, data.corpus.get(example.document_id)),
        ):
            if shown is None or actual is None:
                continue
            if not _shows(shown, truncated, actual):
                remedy = (
                    f"set `{key}_truncated: true`" if _shows(shown, True, actual) else "copy the text from the data"
                )
                message = f"the example's {key} differs from the data, which begins {actual.strip()[:60]!r}"
                yield Problem(message, task.document.locate("examples", index, key), remedy)


def _shows(shown: str | None, truncated: bool, actual: str) -> bool:
    start, whole = "".join((shown or "").split()), "".join(actual.split())
    return shown is None or (whole.startswith(start) if truncated else whole == start)


def _checkable_examples(task: Task, data: TaskData) -> Iterator[tuple[int, Example]]:
    """Yields each example that can be checked, with the ids that its texts have in this data.

    The Hub's tables and those built from the source may have different ids. An example without texts is checked only on
    the copy whose ids it uses.
    """
    for index, example in enumerate(task.spec.examples):
        unknown = example.query_id not in data.queries, example.document_id not in data.corpus
        has_text, rebuilt = example.query is not None or example.document is not None, is_rebuilt(task, data)
        of_built = (
            task.group.on_hub and task.spec.source and any(map(is_stable, (example.query_id, example.document_id)))
        )
        if has_text and (rebuilt or (any if task.spec.source or task.group.on_hub else all)(unknown)):
            yield index, next(_with_ids_by_text(example, data), example)
        elif not any(unknown) or rebuilt == bool(of_built):
            yield index, example


def _with_ids_by_text(example: Example, data: TaskData) -> Iterator[Example]:
    for query, positives in data.positives.items():
        for document in (
            sorted(positives) if _shows(example.query, example.query_truncated, data.queries[query]) else ()
        ):
            if _shows(example.document, example.document_truncated, data.corpus.get(document, "")):
                yield example.model_copy(update={"query_id": query, "document_id": document})
