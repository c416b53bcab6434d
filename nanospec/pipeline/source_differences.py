"""How the tables at hand differ from those that a task's source gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator

from nanospec.core.findings import Finding, Location
from nanospec.core.wording import counted, some_of
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.faults import shown
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.locks import CORRECT_THE_SOURCE

_ON_HUB = (
    "correct the `source`. If the change is meant, remove `hub` and `revision` from the group's `data`, run "
    "`nanospec sync`, upload what `nanospec export --to hub` writes, and declare the new revision"
)


def source_differences(task: Task, at_hand: TaskData, given: TaskData) -> Iterator[Finding]:
    """Compares the tables with the source's by text, since the Hub's tables have other ids and no grades, and may have
    stripped texts."""
    as_hub = task.group.on_hub and not is_rebuilt(task, at_hand)
    here, there = _texts_of(at_hand, as_hub), _texts_of(given, as_hub)
    # What a correction drops is not quoted, since it may be personal data.
    dropped = {*map(at_hand.queries.get, task.dropped_queries), *map(at_hand.corpus.get, task.dropped_documents)}
    withheld = {form for text in dropped if text for form in (text, text.strip())}
    for table, noun in (("corpus", "document"), ("queries", "query"), ("qrels", "label")):
        sides = (("lacks", there[table] - here[table]), ("adds", here[table] - there[table]))
        parts = [f"{verb} {counted(rows.total(), noun)} ({_examples(rows, withheld)})" for verb, rows in sides if rows]
        if parts:
            message = f"against its source, {at_hand.name_of(table)} {' and '.join(parts)}"
            yield Finding(
                "differs-from-source",
                message,
                Location(at_hand.files[table][0]),
                _ON_HUB if as_hub else CORRECT_THE_SOURCE,
                task=task.id,
            )


def _texts_of(data: TaskData, as_hub: bool) -> dict[str, Counter[tuple[object, ...]]]:
    corpus, queries = (
        {key: text.strip() if as_hub else text for key, text in each.items()} for each in (data.corpus, data.queries)
    )
    labels = (
        (queries.get(query), corpus.get(document), *(() if as_hub else (grade,)))
        for query, grades in data.judgments.items()
        for document, grade in grades.items()
        if grade > 0 or not as_hub
    )
    return {
        "corpus": Counter(zip(corpus.values())),
        "queries": Counter(zip(queries.values())),
        "qrels": Counter(labels),
    }


def _examples(rows: Iterable[tuple[object, ...]], withheld: Container[object]) -> str:
    def told(value: object) -> str:
        return "a text that a correction drops" if value in withheld else shown(value)

    return some_of([" / ".join(map(told, row)) for row in rows])
