"""The columns of each kind of table, and the other names that they go by."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from nanospec.core.wording import plain_name
from nanospec.tables.faults import ambiguous, missing_column, shown

_SHOWN_NAMES = 8
_PAIR_NAME = r"(anchor|positive|negative|pos|neg|answer|context|prompt|sentence|text|question)s?\d*"


@dataclass(frozen=True, eq=False)
class Column:
    """A column's own name wins over its other names, and those over the loose ones, which may mean something else.

    The `last_names` count only where no other does.
    """

    name: str
    other_names: str = ""
    loose_names: str = ""
    last_names: str = ""

    def candidates(self, names: Sequence[str]) -> list[str]:
        exact = [name for name in names if name.strip().casefold() == self.name]
        if exact:
            return exact
        for accepted in (plain_name(self.name), self.other_names, self.loose_names, self.last_names):
            if found := [name for name in names if plain_name(name) in accepted.split()]:
                return found
        return []


_QUERY_IDS = "qid queryid topicid questionid"
_DOCUMENT_IDS = "docid documentid docno did pid passageid corpusid"

ID = Column("_id", _DOCUMENT_IDS, _QUERY_IDS, "cid")
TEXT = Column("text", "contents content body passage", "document doc abstract query question querytext sentence")
TITLE = Column("title")
QUERY_ID = Column("query-id", _QUERY_IDS, "query topic question")
DOCUMENT_ID = Column("corpus-id", _DOCUMENT_IDS, "document doc passage", "cid")
GRADE = Column("score", "relevance rel grade label judgment judgement rating relevant relevancescore")
DOCUMENT_IDS = Column("corpus-ids", "docids documentids pids passageids", "candidates ranking documents docs")
POSITIVE_IDS = Column(
    "relevant-ids",
    "relevantdocids relevantdocumentids relevantdocs relevantdocuments positiveids positivedocids goldids",
    "positives docids documentids",
)
SCORE = Column("score", "similarity sim")
RANK = Column("rank", "position")

BOOKKEEPING_NAMES = frozenset(["", "id", "index", "unnamed0", "indexlevel0", "iteration", "iter", "q0", "tag", "runid"])
"""Columns that say nothing about relevance: row numbers, and TREC's unused fields."""

_KNOWN_NAMES = (BOOKKEEPING_NAMES - {""}) | {
    plain_name(name)
    for column in (ID, TEXT, TITLE, QUERY_ID, DOCUMENT_ID, GRADE, DOCUMENT_IDS, SCORE, RANK)
    for name in (column.name, *column.other_names.split(), *column.loose_names.split())
}


def is_known_name(name: str) -> bool:
    return plain_name(name) in _KNOWN_NAMES


def is_usual_name(name: str) -> bool:
    """Of a standard table, or of a table of pairs."""
    return is_known_name(name) or re.fullmatch(_PAIR_NAME, plain_name(name)) is not None


@dataclass(frozen=True, eq=False)
class TableKind:
    """A table needs every column of one of its `forms`; the first form that it has is read."""

    noun: str
    forms: tuple[tuple[Column, ...], ...]
    optional: tuple[Column, ...] = ()

    @property
    def usual_header(self) -> str:
        return ", ".join(column.name for column in self.forms[0])

    @property
    def headers(self) -> str:
        forms = (", ".join(column.name for column in form) for form in self.forms)
        return "; or ".join(forms) + "".join(f"; and `{column.name}` if it has one" for column in self.optional)

    def fits(self, names: Sequence[str]) -> bool:
        return self._form_of(names) is not None

    def match(self, names: Sequence[str], file: Path, row: int | None) -> dict[Column, str]:
        """Find each column among a file's names."""
        form = self._form_of(names)
        if form is None and SCORE in chain(*self.forms) and (distance := [*filter(_names_a_distance, names)]):
            # Vector stores give this name to distances and to inner products alike.
            message = (
                f"{shown(distance[0])} is not a score, and does not say whether its small or its large values are best"
            )
            remedy = "add a `rank` column, or a `score` column in which higher is better, such as minus the distance"
            raise missing_column(file, row, message, remedy)
        if form is None:
            nearest = min(([c for c in form if not c.candidates(names)] for form in self.forms), key=len)
            present = ", ".join(map(shown, names[:_SHOWN_NAMES])) + (", …" if len(names) > _SHOWN_NAMES else "")
            message = f"there is no column `{nearest[0].name}`; found: {present or 'none'}"
            raise missing_column(file, row, message, f"name the columns of {self.noun} {self.usual_header}")
        matched = {}
        for column in (*form, *self.optional):
            found = column.candidates(names)
            if len(found) > 1:
                message = f"both {shown(found[0])} and {shown(found[1])} could be the column `{column.name}`"
                raise ambiguous(file, row, message, f"name only the right one `{column.name}`")
            if found:
                matched[column] = found[0]
        return matched

    def _form_of(self, names: Sequence[str]) -> tuple[Column, ...] | None:
        return next((form for form in self.forms if all(column.candidates(names) for column in form)), None)


TEXTS = TableKind("a corpus or queries", ((ID, TEXT),), (TITLE,))
# A topic's title is its query. A document with a title alone has its body under an unknown name.
QUERIES = TableKind(TEXTS.noun, ((ID, TEXT), (ID, TITLE)), (TITLE,))
JUDGMENTS = TableKind("qrels", ((QUERY_ID, DOCUMENT_ID), (QUERY_ID, POSITIVE_IDS)), (GRADE,))
RANKINGS = TableKind(
    "ranked lists", ((QUERY_ID, DOCUMENT_IDS), (QUERY_ID, DOCUMENT_ID, SCORE), (QUERY_ID, DOCUMENT_ID, RANK))
)


def _names_a_distance(column: str) -> bool:
    return plain_name(column).endswith(("distance", "distances", "dist"))
