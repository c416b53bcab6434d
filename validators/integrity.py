"""Finds faults within and between the corpus, the queries and the qrels. These rules do not read the spec."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nanospec.core.findings import Location
from nanospec.core.wording import quoted
from nanospec.tables.dataset import TaskData
from nanospec.tables.id_spelling import described, respellings
from nanospec.tables.rows import Judgment, TextRow
from nanospec.validators.registry import Problem, integrity_rules
from nanospec.validators.repeats import collapse, place_of

# Windows-1252 as browsers read it: its five undefined bytes pass through as control characters.
_BYTE_OF = {bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0xA0)}
_TO_LATIN_1 = str.maketrans(_BYTE_OF)
_CONTINUATION = f"[\x80-\xbf{''.join(_BYTE_OF)}]"
_LOOKS_DOUBLE_ENCODED = f"[Â-Û]{_CONTINUATION}|[à-ð]{_CONTINUATION}{{2}}"


def _text_tables(data: TaskData) -> list[tuple[str, list[TextRow]]]:
    return [("document", data.document_rows), ("query", data.query_rows)]


def _pair(row: Judgment) -> str:
    return f"{quoted(row.query_id)} with {quoted(row.document_id)}"


@integrity_rules("empty-table", waivable=False)
def empty_table(data: TaskData) -> Iterator[Problem]:
    """A task's corpus, queries or qrels has no rows."""
    for table, rows in (("corpus", data.document_rows), ("queries", data.query_rows), ("qrels", data.judgment_rows)):
        if not rows:
            yield Problem(f"the {table} table has no rows", Location(data.files[table][0]), "write the file again")


@integrity_rules("duplicate-id")
def duplicate_id(data: TaskData) -> Iterator[Problem]:
    """Two documents, or two queries, have one id. Tools differ in which they keep, and some index both."""
    for noun, rows in _text_tables(data):
        first: dict[str, TextRow] = {}
        faults = [
            (row, f"{quoted(row.id)} of {place_of(earlier, row)} again, with {_same_or_other(earlier, row)} text")
            for row in rows
            if (earlier := first.setdefault(row.id, row)) is not row
        ]
        yield from collapse(faults, f"a repeated {noun} id", len(rows), "remove one row, or give it an id of its own")


def _same_or_other(earlier: TextRow, later: TextRow) -> str:
    return "the same" if earlier.text == later.text else "another"


def _repeated_judgments(data: TaskData) -> Iterator[tuple[Judgment, Judgment]]:
    first: dict[tuple[str, str], Judgment] = {}
    for row in data.judgment_rows:
        if (earlier := first.setdefault((row.query_id, row.document_id), row)) is not row:
            yield earlier, row


@integrity_rules("duplicate-judgment", "warning")
def duplicate_judgment(data: TaskData) -> Iterator[Problem]:
    """A query and a document are judged twice, with the same grade. The pair counts once."""
    faults = [
        (row, f"{_pair(row)} of {place_of(earlier, row)} again")
        for earlier, row in _repeated_judgments(data)
        if earlier.grade == row.grade
    ]
    yield from collapse(faults, "a repeated judgment", len(data.judgment_rows), "remove the later row")


@integrity_rules("conflicting-judgment")
def conflicting_judgment(data: TaskData) -> Iterator[Problem]:
    """A query and a document are judged twice, with different grades."""
    faults = [
        (row, f"{_pair(row)} has grade {earlier.grade:g} in {place_of(earlier, row)}, then {row.grade:g}")
        for earlier, row in _repeated_judgments(data)
        if earlier.grade != row.grade
    ]
    remedy = "keep the right grade alone; if the second column holds subtopics, `new` and `build` keep the highest"
    yield from collapse(faults, "conflicting judgments", len(data.judgment_rows), remedy)


@integrity_rules("dangling-id")
def dangling_id(data: TaskData) -> Iterator[Problem]:
    """The qrels name a query or a document that its table lacks. Such a positive can never be retrieved.
    `new` drops such rows, with a warning."""
    rows = data.judgment_rows
    for table, noun, known, field in (("queries", "query", data.queries, 0), ("corpus", "document", data.corpus, 1)):
        named = {str(row[field]) for row in rows}
        faults = [(row, quoted(str(row[field]))) for row in rows if row[field] not in known]
        unused = (identifier for identifier in known if identifier not in named)
        found = respellings(named - known.keys(), unused, none_meet=len(faults) == len(rows))
        remedy = f"correct the id, add the {noun}, or remove the judgment"
        remedy += f"; {described(found, f'the {table}')}" if found else ""
        yield from collapse(faults, f"a {noun} id that {data.name_of(table)} lacks", len(rows), remedy)


@integrity_rules("query-without-positive")
def query_without_positive(data: TaskData) -> Iterator[Problem]:
    """A query has no judgment with a grade above zero. It cannot be scored, and tools differ on whether it counts."""
    faults = [(row, quoted(row.id)) for row in data.query_rows if row.id not in data.positives]
    subject = f"a query with no positive in {data.name_of('qrels')}"
    yield from collapse(faults, subject, len(data.query_rows), "add its positives, or remove the query")


@integrity_rules("empty-text")
def empty_text(data: TaskData) -> Iterator[Problem]:
    """A query or a positive document is blank. Any other blank document is only a warning, as is a blank
    text that `new` drops."""
    remedy = "restore the text, or remove the row"
    faults = [(row, quoted(row.id)) for row in data.query_rows if not row.text.strip()]
    yield from collapse(faults, "an empty query", len(data.query_rows), remedy)
    relevant = set().union(*data.positives.values())
    blank = [row for row in data.document_rows if not row.text or row.text.isspace()]
    faults = [(row, quoted(row.id)) for row in blank if row.id in relevant]
    yield from collapse(faults, "an empty positive document", len(data.document_rows), remedy)
    faults = [(row, quoted(row.id)) for row in blank if row.id not in relevant]
    yield from collapse(faults, "an empty document", len(data.document_rows), remedy, severity="warning")


@integrity_rules("unjudged-twin", "warning")
def unjudged_twin(data: TaskData) -> Iterator[Problem]:
    """A document has the text of a query's positive, but is not judged for that query. A system that ranks the twin
    first loses score for a right answer. `new` also warns under this name when it merges such copies."""
    positives_by_text: dict[str, list[tuple[str, str]]] = {}
    for query, documents in data.positives.items():
        for document in sorted(documents):
            if text := data.corpus.get(document, "").strip():
                positives_by_text.setdefault(text, []).append((query, document))
    faults = []
    for row in data.document_rows:
        for query, positive in positives_by_text.get(row.text.strip(), ()):
            if row.id not in data.judgments[query]:
                faults.append((row, f"{quoted(row.id)} is a twin of {quoted(positive)}, for query {quoted(query)}"))
                break
    remedy = "judge the twin as well, or remove it"
    yield from collapse(faults, "an unjudged copy of a positive", len(data.document_rows), remedy)


@integrity_rules("query-twins", "warning")
def query_twins(data: TaskData) -> Iterator[Problem]:
    """Two queries have the same text but different positives, so no system can be right on both. A cut with
    `repeated_queries: drop` keeps the first, and gives this warning."""
    first: dict[str, TextRow] = {}
    faults = [
        (row, f"{quoted(earlier.id)} and {quoted(row.id)}")
        for row in data.query_rows
        if row.id in data.positives
        and data.positives[(earlier := first.setdefault(row.text.strip(), row)).id] != data.positives[row.id]
    ]
    remedy = "make them one query with all the positives, or put into their texts what tells them apart"
    yield from collapse(faults, "queries with the same text and different positives", len(data.query_rows), remedy)


@integrity_rules("passed-over", "warning")
def passed_over(data: TaskData) -> Iterator[Problem]:
    """A file holds something that nanospec does not read, although it may change the task. Examples are a query's
    instruction, excluded ids, a column of labels, subtopics, another sheet, or an unknown SGML element. In a new task's
    source, such a column or table is an error until you use it or list it under `ignore`."""
    for each in data.passed_over:
        yield Problem(each.message, Location(each.file, each.row), each.remedy, count=each.count or 1)


@integrity_rules("double-encoded-text", "warning")
def double_encoded_text(data: TaskData) -> Iterator[Problem]:
    """A text looks like UTF-8 that was read as Latin-1 or Windows-1252 and saved again, as `Ã©` for `é`.
    It is used as it stands, never repaired."""
    for noun, rows in _text_tables(data):
        faults = [(row, quoted(row.id)) for row in rows if _is_double_encoded(row.text)]
        remedy = "export it from the source again, reading and writing UTF-8"
        yield from collapse(faults, f"a {noun} that looks double-encoded", len(rows), remedy)


def _is_double_encoded(text: str) -> bool:
    if text.isascii() or not re.search(_LOOKS_DOUBLE_ENCODED, text):
        return False
    try:
        text.translate(_TO_LATIN_1).encode("latin-1").decode("utf-8")
    except UnicodeError:
        return False
    return True
