"""What a task's spec declares, against its corpus, queries and qrels."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import quoted
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.fingerprints import fitting_record
from nanospec.spec.tasks import CORE_TABLES, Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.measure import measure_counts, measure_lengths, measure_positives
from nanospec.validators.registry import Problem, data_rules
from nanospec.validators.repeats import collapse

_TABLE_OF_COUNT = {"queries": "queries", "documents": "corpus", "positive_qrels": "qrels", "judgments": "qrels"}


@data_rules("count-mismatch")
def count_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A declared count differs from the data. Counts are of what the scorer receives: distinct ids and pairs.
    A row with a grade of 0 or less is a judgment, but not a positive."""
    for wrong in mismatches(declared_figures(task.spec.counts), measure_counts(data)):
        table = data.name_of(_TABLE_OF_COUNT[wrong.key])
        message = f"{wrong.written} {wrong.key.replace('_', ' ')} are declared, but {table} holds {wrong.shown}"
        yield Problem(message, task.document.locate("counts", wrong.key), task.mismatch_help)


@data_rules("positives-mismatch")
def positives_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A figure under `positives_per_query` differs from the qrels."""
    for wrong in mismatches(declared_figures(task.spec.positives_per_query), measure_positives(data)):
        table = data.name_of("qrels")
        message = f"positives per query: `{wrong.key}` is declared {wrong.written}, but {table} gives {wrong.shown}"
        yield Problem(message, task.document.locate("positives_per_query", wrong.key), task.mismatch_help)


@data_rules("length-mismatch")
def length_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A mean length differs from the data. Length is the number of code points of the stripped text."""
    for wrong in mismatches(declared_figures(task.spec.mean_chars), measure_lengths(data)):
        table = data.name_of("queries" if wrong.key == "query" else "corpus")
        message = f"the mean {wrong.key} length is declared {wrong.written}, but {table} gives {wrong.shown}"
        yield Problem(message, task.document.locate("mean_chars", wrong.key), task.mismatch_help)


@data_rules("hash-mismatch")
def hash_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A table's content differs from its pinned hash. File format and row order do not change a hash."""
    for table, pinned in task.spec.hashes.items():
        if table in CORE_TABLES and pinned != data.hashes[table]:
            message = f"{data.name_of(table)} is not the pinned content: its hash is {data.hashes[table]}"
            yield Problem(message, task.document.locate("hashes", table), task.mismatch_help)


def stale_record_problem(task: Task, subset: str, tables: list[str]) -> Problem:
    message = f"{subset} is recorded as verified, but on other content of: {', '.join(tables)}"
    remedy = f"run `nanospec verify {task.document.path} --record`"
    return Problem(message, task.document.locate("profiles", subset, key=True), remedy, subset)


@data_rules("stale-record")
def stale_record(task: Task, data: TaskData) -> Iterator[Problem]:
    """The data has changed since `verify --record`, but the spec has not, so a card would still say "verified"."""
    for subset in task.spec.profiles:
        record = fitting_record(task, subset)
        if record and (changed := [table for table in CORE_TABLES if record.data.get(table) != data.hashes[table]]):
            yield stale_record_problem(task, subset, changed)


@data_rules("stale-audit")
def stale_audit(task: Task, data: TaskData) -> Iterator[Problem]:
    """The data has changed since `audit --record`, but no pinned hash says so, so a card would still show the audit."""
    for index, audit in enumerate(task.spec.training.audits if task.spec.training else ()):
        if audit.fits(task.spec.hashes) and not audit.fits(data.hashes):
            place, remedy = task.document.locate("training", "audits", index), "audit again with --record, or remove it"
            yield Problem("this audit was of other content than the task has now", place, remedy)


@data_rules("query-is-document", "warning")
def query_is_document(task: Task, data: TaskData) -> Iterator[Problem]:
    """A document has a query's very text, so the query finds itself. Sharing an id alone is harmless. Where the two
    share both, `exclude_self_matches: true` leaves the document out of that query's lists."""
    asked = {text.strip() for text in data.queries.values()} - {""}
    copies: dict[str, list[str]] = {}
    for document, text in data.corpus.items():
        if (stripped := text.strip()) in asked:
            copies.setdefault(stripped, []).append(document)
    faults = []
    for row in data.query_rows:
        found = [copy for copy in copies.get(row.text.strip(), ()) if copy != row.id or not task.exclude_self_matches]
        faults += [(row, f"{quoted(row.id)} is document {quoted(copy)}") for copy in found[:1]]
    remedy = "remove the document; or, if it has the query's id, set `exclude_self_matches: true`"
    yield from collapse(faults, "a query whose text is in the corpus", len(data.query_rows), remedy)


@data_rules("example-not-positive")
def example_not_positive(task: Task, data: TaskData) -> Iterator[Problem]:
    """An example's ids are not a query and one of its positives."""
    for index, example in enumerate(task.spec.examples):
        if example.document_id not in data.positives.get(example.query_id, ()):
            key = "document_id" if example.query_id in data.queries else "query_id"
            pair = f"{quoted(example.document_id)} is not a positive of query {quoted(example.query_id)}"
            remedy = f"take a pair from {data.name_of('qrels')}"
            yield Problem(f"the example's document {pair}", task.document.locate("examples", index, key), remedy)


@data_rules("example-text-differs", "warning")
def example_text_differs(task: Task, data: TaskData) -> Iterator[Problem]:
    """An example's text is not that of the data, whitespace aside. A text marked as truncated must be its start."""
    for index, example in enumerate(task.spec.examples):
        for key, shown, truncated, actual in (
            ("query", example.query, example.query_truncated, data.queries.get(example.query_id)),
            ("document", example.document, example.document_truncated, data.corpus.get(example.document_id)),
        ):
            if shown is None or actual is None:
                continue
            start, whole = "".join(shown.split()), "".join(actual.split())
            if not (whole.startswith(start) if truncated else whole == start):
                remedy = f"set `{key}_truncated: true`" if whole.startswith(start) else "copy the text from the data"
                message = f"the example's {key} differs from the data, which begins {actual.strip()[:60]!r}"
                yield Problem(message, task.document.locate("examples", index, key), remedy)
