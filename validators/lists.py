"""Checks stored candidate lists, and the figures that a profile declares about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from nanospec.core.findings import Location
from nanospec.core.wording import counted, quoted, some_of
from nanospec.scoring.comparison import (
    Judged,
    Mismatch,
    Span,
    declared_figures,
    judge,
    other_recall_that_fits,
)
from nanospec.scoring.metrics import MeasuredProfile, measure_profile
from nanospec.spec.digests import varies_with_machine
from nanospec.spec.figures import METRIC_LABELS
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.built import BuiltLists, is_in_cache, tables_digest
from nanospec.tables.dataset import StoredLists, TaskData
from nanospec.tables.roots import is_rebuilt
from nanospec.tables.rows import RankedList
from nanospec.validators.registry import Problem, list_figure_rules, list_hash_rules, list_rules
from nanospec.validators.repeats import collapse, place_of


@dataclass(eq=False)
class StoredSubset:
    """`note` is the cache's record of these lists, if this machine built them from the task's tables and recipe."""

    task: Task
    data: TaskData
    subset: Subset
    stored: StoredLists
    note: BuiltLists | None = None

    @cached_property
    def measured(self) -> MeasuredProfile:
        return measure_profile(self.stored.lists, self.data.positives, self.subset, self.task.recall)

    @property
    def built(self) -> BuiltLists | None:
        """The cache's record, if the lists were built here and differ from the locked ones.

        The declared figures may then come from another machine, which orders ties differently.
        """
        is_locked = self.task.lock.subset(self.subset.name).hash == self.stored.hash
        return self.note if self.task.inputs and not is_locked else None

    @property
    def is_shared(self) -> bool:
        """Whether the lists are distributed with the task. Lists built only here prove no more than a rerun does."""
        return not (self.built or is_in_cache(self.data.root))

    @property
    def tolerance(self) -> Decimal | None:
        return self.task.tolerance(self.subset.name) if self.built else None

    def span(self) -> Span | None:
        """The range of scores that other orders of tied documents give."""
        return self.built.range if self.built and self.built.range.keys() == self.measured.figures.keys() else None

    @cached_property
    def judged(self) -> Judged:
        declared = declared_figures(self.task.spec.profiles.get(self.subset.name))
        return judge(declared, self.measured, self.span, self.tolerance)

    @property
    def undecided(self) -> bool:
        return bool(self.built and self.built.undecided and self.judged.wrong)

    @property
    def mismatches(self) -> Sequence[Mismatch]:
        return () if self.undecided else self.judged.wrong

    def collapse(self, faults: Iterable[tuple[RankedList, str]], subject: str, remedy: str) -> Iterator[Problem]:
        return collapse(faults, subject, len(self.stored.rows), remedy, subset=self.subset.name)

    def mismatch(self, wrong: Mismatch, remedy: str | None = None) -> Problem:
        place = self.task.locate_figure(self.subset.name, wrong.key)
        message = f"{self.subset.name}: {wrong}, from {self.stored.name}"
        return Problem(message, place, remedy or self.task.mismatch_help, self.subset.name)

    def misses(self, row: RankedList) -> bool:
        """Whether the list has no positive, not counting a safeguard id."""
        return self.data.positives.get(row.query_id, set()).isdisjoint(row.document_ids[: self.subset.depth])


_REBUILD = "run `nanospec sync`; add --overwrite if nanospec did not build these lists"
UNDECIDED = "it cannot be decided: a hybrid depends on the order of ties in BM25, which varies with the processor"


@list_hash_rules("lists-older-than-texts", "warning")
def lists_older_than_texts(lists: StoredSubset) -> Iterator[Problem]:
    """The tables have changed since the lists were built, so the lists' scores may no longer hold."""
    task, name = lists.task, lists.subset.name
    locked = task.lock.subset(name)
    is_stale = locked.inputs and locked.inputs.tables != tables_digest(task, lists.data)
    if is_stale and locked.hash == lists.stored.hash and lists.subset.recipe and not lists.note:
        message = f"{name}: the tables have changed since {lists.stored.name} was built"
        yield Problem(message, task.document.locate("profiles", name, key=True), _REBUILD, name)


@list_rules("list-queries")
def list_queries(lists: StoredSubset) -> Iterator[Problem]:
    """A subset's table has exactly one row for each query, and no other rows."""
    rows, queries = lists.stored.rows, lists.data.queries
    if missing := [quoted(query) for query in queries if query not in lists.stored.lists]:
        message = f"no list for {counted(len(missing), 'query')} of {len(queries):,}: {some_of(missing)}"
        yield Problem(message, Location(lists.stored.files[0]), _REBUILD, lists.subset.name, len(missing))
    unknown = [(row, quoted(row.query_id)) for row in rows if row.query_id not in queries]
    yield from lists.collapse(unknown, f"a list for a query that {lists.data.name_of('queries')} lacks", _REBUILD)
    first: dict[str, RankedList] = {}
    repeats = [
        (row, f"{quoted(row.query_id)} of {place_of(earlier, row)} again")
        for row in rows
        if (earlier := first.setdefault(row.query_id, row)) is not row
    ]
    yield from lists.collapse(repeats, "a second list for a query", "remove one of the rows")


@list_rules("list-unknown-id")
def list_unknown_id(lists: StoredSubset) -> Iterator[Problem]:
    """A list names a document that the corpus lacks."""
    corpus = lists.data.corpus
    faults = [
        (row, quoted(unknown[0]))
        for row in lists.stored.rows
        if (unknown := [document for document in row.document_ids if document not in corpus])
    ]
    yield from lists.collapse(faults, f"a document id that {lists.data.name_of('corpus')} lacks", _REBUILD)


@list_rules("list-repeated-id")
def list_repeated_id(lists: StoredSubset) -> Iterator[Problem]:
    """A list names a document more than once."""
    faults = [
        (row, f"{quoted(Counter(row.document_ids).most_common(1)[0][0])} for query {quoted(row.query_id)}")
        for row in lists.stored.rows
        if len(set(row.document_ids)) < len(row.document_ids)
    ]
    yield from lists.collapse(faults, "a document listed twice", _REBUILD)


@list_rules("list-depth")
def list_depth(lists: StoredSubset) -> Iterator[Problem]:
    """A list must have min(depth, documents) ids, and one more if it has a safeguard id. It may be shorter if the
    recipe's engine does not pad its lists, such as Lucene, or if the subset sets `short_lists: true`."""
    subset, corpus = lists.subset, lists.data.corpus
    faults = []
    for row in lists.stored.rows:
        available = len(corpus) - (lists.task.exclude_self_matches and row.query_id in corpus)
        shortest = min(subset.depth, available) if subset.fills_depth else 0
        if not shortest <= len(row.document_ids) <= subset.depth + subset.safeguard:
            faults.append((row, f"{quoted(row.query_id)} has {counted(len(row.document_ids), 'id')}"))
    subject = f"a list that does not fit depth {subset.depth} and {counted(len(corpus), 'document')}"
    yield from lists.collapse(
        faults, subject, f"correct the subset's `depth`, `safeguard` or `short_lists`, or {_REBUILD}"
    )


@list_rules("list-self-match")
def list_self_match(lists: StoredSubset) -> Iterator[Problem]:
    """Under `exclude_self_matches: true`, a list holds its query's own id."""
    if lists.task.exclude_self_matches:
        faults = [(row, quoted(row.query_id)) for row in lists.stored.rows if row.query_id in row.document_ids]
        yield from lists.collapse(faults, "a query's own id in its list", _REBUILD)


@list_rules("list-safeguard")
def list_safeguard(lists: StoredSubset) -> Iterator[Problem]:
    """In a subset with a safeguard, a full list that has no positive must have one more id, which is a positive. No
    other list may have an extra id."""
    if not lists.subset.safeguard:
        return
    depth = lists.subset.depth
    faults = []
    for row in lists.stored.rows:
        query, relevant = quoted(row.query_id), lists.data.positives.get(row.query_id, set())
        if len(row.document_ids) == depth and relevant and lists.misses(row):
            faults.append((row, f"{query} has no positive and no safeguard id"))
        elif len(row.document_ids) == depth + 1 and not lists.misses(row):
            faults.append((row, f"{query} has a safeguard id below a positive"))
        elif len(row.document_ids) == depth + 1 and row.document_ids[-1] not in relevant:
            faults.append((row, f"the safeguard id of {query} is not a positive"))
    yield from lists.collapse(faults, "a wrong safeguard", _REBUILD)


@list_figure_rules("score-mismatch")
def score_mismatch(lists: StoredSubset) -> Iterator[Problem]:
    """A declared score differs from the score of the stored lists, at the precision that it is written in. The
    safeguard id is not counted. If `build` made the lists and the lock has no hash of them, the score only needs to lie
    within the range of ties or the recipe's tolerance."""
    for wrong in lists.mismatches:
        if wrong.key in METRIC_LABELS:
            yield lists.mismatch(wrong, other_recall_that_fits(wrong, lists.measured, lists.task.recall))


@list_figure_rules("list-count-mismatch")
def list_count_mismatch(lists: StoredSubset) -> Iterator[Problem]:
    """The declared safeguard rows, or mean number of candidates, differ from the stored lists."""
    yield from (lists.mismatch(wrong) for wrong in lists.mismatches if wrong.key not in METRIC_LABELS)


@list_hash_rules("list-hash-mismatch")
def list_hash_mismatch(lists: StoredSubset) -> Iterator[Problem]:
    """Stored lists differ from their hash in the lock. Lists that this machine built are exempt if their order of ties
    varies between machines, or if other package versions built them."""
    task, name = lists.task, lists.subset.name
    locked = task.lock.subset(name)
    if is_rebuilt(task, lists.data) or locked.hash in (None, lists.stored.hash):
        return
    if not (lists.built and (varies_with_machine(task, name) or lists.built.versions != locked.versions)):
        message = f"{lists.stored.name} is not the locked content: its hash is {lists.stored.hash}"
        # The keys that a waiver's `figure` matches.
        place = replace(task.locate_in_lock("subsets", name, "hash"), keys=("hashes", name))
        yield Problem(message, place, task.mismatch_help, name)
