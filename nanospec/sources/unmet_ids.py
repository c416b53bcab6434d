"""Detects labels whose ids match no query or document, and suggests mappings that fix them."""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import Any, NamedTuple

from nanospec.core.findings import Location
from nanospec.core.wording import quoted, some_of
from nanospec.sources.base import Source
from nanospec.spec.expressions import as_expression
from nanospec.tables.id_spelling import Respelling, described, respellings

_MOST_FILTERS = 20


class Unmet(NamedTuple):
    """Labels whose ids match no row of a table.

    `table` is `queries` or `corpus`. `filters` make the ids meet, or else counting the rows from `first_number`.
    """

    table: str
    message: str
    place: Location
    filters: tuple[str, ...] = ()
    first_number: int | None = None


def unmet_ids(source: Source, absent_documents: Set[str]) -> Iterator[Unmet]:
    yield from _of_queries(source)
    if absent_documents:
        judged = {row.document_id for row in source.judgments}
        positives = {row.document_id for row in source.judgments if row.grade > 0}
        unused = (row.id for row in source.documents() if row.id not in judged)
        if found := respellings(absent_documents, unused, none_meet=absent_documents == positives):
            row = next(row for row in source.judgments if row.document_id == found[0].unknown)
            yield Unmet("corpus", described(found, "the corpus"), Location(row.file, row.row), _filters(found))


def _of_queries(source: Source) -> Iterator[Unmet]:
    known, judged = dict.fromkeys(row.id for row in source.queries), {row.query_id: row for row in source.judgments}
    unknown, unlabelled = [each for each in judged if each not in known], [each for each in known if each not in judged]
    if not (unknown and unlabelled):
        return
    place = Location(judged[unknown[0]].file, judged[unknown[0]].row)
    if found := respellings({*unknown}, unlabelled, none_meet=len(unknown) == len(judged)):
        yield Unmet("queries", described(found, "the queries"), place, _filters(found))
        return
    starts = (first for first in (1, 0) if judged.keys() <= {*map(str, range(first, first + len(known)))})
    first = next(starts, None) if 5 * len(judged) >= 4 * len(known) else None
    are_many = _is_many(len(unknown), len(judged)) and _is_many(len(unlabelled), len(known))
    if are_many or first is not None:
        cause = (
            "files that do not belong together" if first is None else "numbering: the qrels count queries by position"
        )
        message = (
            f"the qrels name {len(unknown):,} of {len(judged):,} queries that are unknown "
            f"({some_of([*map(quoted, unknown)])}), while {len(unlabelled):,} of {len(known):,} queries have no label "
            f"({some_of([*map(quoted, unlabelled)])}). The likely cause is {cause}"
        )
        yield Unmet("queries", message, place, first_number=first)


def _is_many(part: int, whole: int) -> bool:
    return 5 * part > whole or (part >= 10 and 20 * part >= whole)


def _filters(found: list[Respelling]) -> tuple[str, ...]:
    """Empty unless they mend every id. Whole ids and affixes are matched as written, so their filters come first."""
    filters = dict.fromkeys(change.filter for each in found for change in each.changes)
    if None in filters or len(filters) > _MOST_FILTERS:
        return ()
    small = [each for each in ("trim", "lower", "removesuffix('.0')", "unpad") if each in filters]
    return (*[each for each in filters if each and each not in small], *small)


def mend(values: dict[str, Any], unmet: Unmet) -> None:
    """Change the mappings of a source, given as plain values."""
    if unmet.first_number is not None:
        values["queries"]["id"] = "{{ _row + 1 }}" if unmet.first_number else "{{ _row }}"
    for table, key in ((unmet.table, "id"), ("qrels", "query" if unmet.table == "queries" else "document")):
        if unmet.filters:
            values[table][key] = f"{{{{ {' | '.join([as_expression(values[table][key]), *unmet.filters])} }}}}"
