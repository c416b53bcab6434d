"""Checks what a task's spec declares against its corpus, queries and qrels."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import quoted
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.digests import fitting_record, ties_by_row_order
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.measure import measure_counts, measure_length_spread, measure_lengths, measure_positives
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.locks import CORRECT_THE_SOURCE
from nanospec.validators.registry import Problem, data_rules
from nanospec.validators.repeats import collapse

_TABLE_OF_COUNT = {"queries": "queries", "documents": "corpus", "positive_qrels": "qrels", "judgments": "qrels"}


@data_rules("count-mismatch")
def count_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A declared count differs from the data. Only distinct ids and pairs are counted. A row with a grade of 0 or less
    is a judgment, but not a positive."""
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
    """A length differs from the data. Length is the number of code points of the stripped text."""
    for wrong in mismatches(declared_figures(task.spec.mean_chars), measure_lengths(data)):
        table = data.name_of("queries" if wrong.key == "query" else "corpus")
        message = f"the mean {wrong.key} length is declared {wrong.written}, but {table} gives {wrong.shown}"
        yield Problem(message, task.document.locate("mean_chars", wrong.key), task.mismatch_help)
    for side, measured in measure_length_spread(data).items() if task.spec.length_spread else ():
        for wrong in mismatches(declared_figures(getattr(task.spec.length_spread, side)), measured):
            table = data.name_of("queries" if side == "query" else "corpus")
            message = f"the {wrong.key} {side} length is declared {wrong.written}, but {table} gives {wrong.shown}"
            yield Problem(message, task.document.locate("length_spread", side, wrong.key), task.mismatch_help)


@data_rules("hash-mismatch")
def hash_mismatch(task: Task, data: TaskData) -> Iterator[Problem]:
    """A table's content differs from its hash in the lock. File format and row order do not change a hash. If a task is
    on the Hub and is also built from its source, each copy has its own ids and hashes."""
    part = "built" if is_rebuilt(task, data) else "tables"
    is_cut_here = task.spec.source and task.group.local_folder and not task.source_has_changed
    remedy = CORRECT_THE_SOURCE if is_cut_here else task.mismatch_help
    for table, locked in tables.hashes.items() if (tables := getattr(task.lock, part)) else ():
        if locked != data.hashes.get(table):
            message = f"{data.name_of(table)} is not the locked content: its hash is {data.hashes[table]}"
            yield Problem(message, task.locate_in_lock(part, "hashes", table), remedy)


@data_rules("stale-record")
def stale_record(task: Task, data: TaskData) -> Iterator[Problem]:
    """The corpus' rows were reordered after a profile's checks were recorded. That can change its scores, because the
    order of the rows decides ties."""
    rebuilt = is_rebuilt(task, data)
    tables = task.lock.tables_of(rebuilt=rebuilt)
    if not tables or tables.hashes != data.hashes or tables.order in (None, data.order):
        return
    for subset in task.spec.profiles:
        if (record := fitting_record(task, subset)) and record.rebuilt == rebuilt and ties_by_row_order(task, subset):
            message = f"{subset} is recorded as verified, but on another order of the corpus, which decides ties"
            yield Problem(message, task.document.locate("profiles", subset, key=True), task.mismatch_help, subset)


@data_rules("stale-audit")
def stale_audit(task: Task, data: TaskData) -> Iterator[Problem]:
    """The tables have changed since `audit --record`, and the card would still show that audit. Run it again."""
    for index, audit in enumerate(task.spec.training.audits if task.spec.training else ()):
        if audit.fits(task.lock.hashes) and not (audit.fits(data.hashes) or is_rebuilt(task, data)):
            place, remedy = task.document.locate("training", "audits", index), "audit again with --record, or remove it"
            yield Problem("the task's tables have changed since this audit", place, remedy)


@data_rules("query-is-document", "warning")
def query_is_document(task: Task, data: TaskData) -> Iterator[Problem]:
    """A document has exactly the text of a query, so the query finds itself. Sharing only an id is harmless. If the two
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
