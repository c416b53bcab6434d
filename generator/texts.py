"""The texts that a card quotes: its examples, and the queries that every profile misses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice

from markupsafe import Markup

from nanospec.core.markdown import quotation
from nanospec.core.wording import listed
from nanospec.generator.measurements import Measurements
from nanospec.spec.lock import Record
from nanospec.spec.narrative import Example
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.example_pairs import chosen_pairs, pair_in, trimmed
from nanospec.tables.stable_ids import ids_in, is_stable

_MOST_CHARACTERS = 1000
_MISSES_SHOWN = 3


@dataclass(frozen=True)
class Quote:
    """A quoted query or document. `text` is None if only the id is known."""

    role: str
    id: str
    text: Markup | None


class Texts:
    """Without `data`, only the texts in the spec are quoted. If they are `withheld`, none is.

    If the data has none of the spec's examples, others are chosen from it.
    """

    def __init__(self, task: Task, data: TaskData | None, measurements: Measurements, *, withheld: bool) -> None:
        self._task, self.withheld = task, withheld
        self.examples = [self._example(each, data) for each in task.spec.examples]
        self.misses: list[list[Quote]] = []
        if data and not withheld:
            if not self.are_shown:
                self.examples = [self._example(Example(query_id=q, document_id=d), data) for q, d in chosen_pairs(data)]
            misses = (self._miss(query, data, measurements) for query in measurements.missed)
            self.misses = list(islice(filter(None, misses), _MISSES_SHOWN))

    @property
    def are_shown(self) -> bool:
        return any(quote.text for quotes in (*self.examples, *self.misses) for quote in quotes)

    def _example(self, example: Example, data: TaskData | None) -> list[Quote]:
        query, document = (text and text + "…" * cut for text, cut in (
            (example.query, example.query_truncated), (example.document, example.document_truncated)
        ))  # fmt: skip
        if data and (pair := pair_in(data, example.query_id, example.document_id)):
            query, document = query or _excerpt(data.queries[pair[0]]), document or _excerpt(data.corpus[pair[1]])
        if self.withheld:
            query = document = None
        return [self._query(example.query_id, query), self._document("A positive", example.document_id, document)]

    def _miss(self, missed: str, data: TaskData, measurements: Measurements) -> list[Quote]:
        """Quotes a missed query, one of its positives, and the document that each profile ranked first."""
        record = next(iter(measurements.profiles.values())).record
        if (query := _as_recorded(self._task, data, "queries", missed, record)) not in data.positives:
            return []
        firsts: dict[str, list[str]] = {}
        for each in measurements.profiles.values():
            if document := _as_recorded(self._task, data, "corpus", each.outcomes.misses[missed] or "", record):
                firsts.setdefault(document, []).append(each.profile.label)
        roles = {min(data.positives[query]): "A positive"}
        roles |= {key: f"Ranked first by {listed(labels)}" for key, labels in firsts.items()}
        documents = (self._document(role, key, _excerpt(data.corpus.get(key, ""))) for key, role in roles.items())
        return [self._query(missed, _excerpt(data.queries[query])), *documents]

    def _query(self, key: str, text: str | None) -> Quote:
        return Quote("Query", key, quotation(text, self._task.language) if text else None)

    def _document(self, role: str, key: str, text: str | None) -> Quote:
        is_code = re.search(r"\bcode\b", self._task.spec.family or "", re.IGNORECASE) and "\n" in (text or "")
        return Quote(role, key, quotation(text, self._task.languages[-1], code=bool(is_code)) if text else None)


def _as_recorded(task: Task, data: TaskData, table: str, key: str, record: Record) -> str:
    """Finds an id from the record in the data, or returns an empty string.

    If the data differs from the recorded tables, the same id may name another text, so only stable ids are used.
    """
    recorded = task.lock.tables_of(rebuilt=record.rebuilt)
    is_same = recorded and recorded.hashes == data.hashes
    found = ids_in(getattr(data, table), key) if is_same or (record.rebuilt and is_stable(key)) else []
    return next(iter(found), "")


def _excerpt(text: str) -> str:
    text = trimmed(text)
    return text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS].rstrip() + "…"
