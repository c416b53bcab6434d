"""Applies a source's `corrections` to what the cut gave, so that no other row moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import quoted
from nanospec.sources.cutting import CutTask
from nanospec.sources.obtaining import Locate
from nanospec.spec.cut import Correction
from nanospec.spec.source import SourceSpec
from nanospec.tables.dataset import TaskData
from nanospec.tables.rows import Judgment

_Fault = tuple[str, str, str]
"""The key of a correction that is at fault, a message and a remedy."""


def corrected(cut: CutTask, spec: SourceSpec, locate: Locate) -> CutTask:
    """Applies the corrections. Raises InputError, which lists every correction that does not apply."""
    if not spec.corrections:
        return cut
    data = _applied(cut.data, spec, locate)
    findings = [
        Finding("invalid-correction", message, locate("corrections", index, key), remedy)
        for index, correction in enumerate(spec.corrections)
        for key, message, remedy in [*_misfits(correction, cut.data)] or _losses(correction, cut.data, data)
    ]
    if findings:
        raise InputError(findings)
    dropped = Counter(
        queries_dropped_by_correction=len(cut.data.queries) - len(data.queries),
        documents_dropped_by_correction=len(cut.data.corpus) - len(data.corpus),
    )
    return replace(cut, data=data, dropped=dict(Counter(cut.dropped) + dropped))


def _applied(data: TaskData, spec: SourceSpec, locate: Locate) -> TaskData:
    """A removed positive stays as a judgment of grade 0, unless the cut drops those."""
    queries, documents = ({getattr(each, key) for each in spec.corrections} for key in ("drop_query", "drop_document"))
    keeps_negatives = not spec.limits or spec.limits.negatives == "keep"
    relabelled, added = set[tuple[str, str]](), []
    for index, each in enumerate(spec.corrections):
        if each.query and each.document and each.grade is not None:
            relabelled.add((each.query, each.document))
            if each.grade > 0 or keeps_negatives:
                place = locate("corrections", index)
                added.append(Judgment(each.query, each.document, each.grade, place.file, place.line or 1))
    judgments = [*(row for row in data.judgment_rows if (row.query_id, row.document_id) not in relabelled), *added]
    return replace(
        data,
        document_rows=[row for row in data.document_rows if row.id not in documents],
        query_rows=[row for row in data.query_rows if row.id not in queries],
        judgment_rows=[row for row in judgments if row.query_id not in queries and row.document_id not in documents],
    )


def _misfits(correction: Correction, cut: TaskData) -> Iterator[_Fault]:
    """Why a correction changes nothing in the tables as they were cut."""
    named = {"query": cut.queries, "drop_query": cut.queries, "document": cut.corpus, "drop_document": cut.corpus}
    absent = [key for key, texts in named.items() if (given := getattr(correction, key)) and given not in texts]
    for key in absent:
        message = f"the cut has no {key.removeprefix('drop_')} {quoted(getattr(correction, key))}"
        yield key, message, "give the id that the task's tables have, or remove the correction"
    if correction.query and correction.document and not absent:
        pair = f"{quoted(correction.query)} with {quoted(correction.document)}"
        grade = cut.judgments.get(correction.query, {}).get(correction.document, 0)
        if not correction.grade and grade <= 0:
            yield (
                "grade",
                f"{pair} is not a positive, so grade 0 removes nothing",
                "check the ids, or remove the correction",
            )
        elif correction.grade == grade:
            yield "grade", f"{pair} already has grade {grade:g}", "remove the correction"


def _losses(correction: Correction, before: TaskData, after: TaskData) -> Iterator[_Fault]:
    """What a correction leaves behind that cannot be scored."""
    if correction.drop_query and not after.queries:
        yield "drop_query", "the corrections drop every query", "keep one, or retire the task"
    for query in (query for query in after.queries if query not in after.positives):
        if correction.drop_document in before.positives.get(query, ()) or correction.query == query:
            remedy = "give it another positive, or drop it with `drop_query`"
            key = "grade" if correction.query else "drop_document"
            yield key, f"this leaves the query {quoted(query)} with no positive", remedy
