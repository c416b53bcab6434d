"""Cuts a Nano task from a full one, and accounts for every row that it leaves out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import counted, quoted
from nanospec.sources.base import Source
from nanospec.sources.corpus_scan import Scan, lot, scan_corpus
from nanospec.sources.repeated_rows import distinct, with_distinct_queries, with_merged_queries
from nanospec.spec.cut import CutOptions
from nanospec.tables.dataset import TaskData
from nanospec.tables.faults import shown
from nanospec.tables.rows import Judgment, TextRow
from nanospec.validators.repeats import collapse

WatchIds = Callable[[Set[str]], None]
"""Is told which positives the corpus lacks, before anything is dropped for it."""


@dataclass(frozen=True)
class Vacancies:
    """The room that a pool is asked to fill.

    It is at most `count` documents for these queries, with distinct texts that are not `taken`.
    `documents` streams the source anew at each call, and has at most `total` distinct ones. Texts are stripped.
    """

    queries: Mapping[str, str]
    documents: Callable[[], Iterable[TextRow]]
    total: int
    count: int
    taken: Set[str]


Pool = Callable[[Vacancies], Sequence[str]] | Sequence[str]
"""Gives documents' ids, best first; or is the ids that it gave before."""


@dataclass
class CutTask:
    """The result of a cut.

    The rows of `data` keep their places in the source. `findings` name each positive that was lost or moved. `pooled`
    are the documents that are there because of a pool, or None if no pool was asked.
    """

    data: TaskData
    dropped: dict[str, int]
    findings: list[Finding] = field(default_factory=list)
    pooled: list[str] | None = None


def keep_all(source: Source, watch: WatchIds = lambda _: None) -> CutTask:
    """Every row and grade, but for the queries that have no positive: they cannot be scored."""
    source, documents = with_distinct_queries(source), distinct(source.documents())
    positives = [row for row in source.judgments if row.grade > 0]
    watch({row.document_id for row in positives} - {row.id for row in documents})
    unscored = {row.id for row in source.queries} - {row.query_id for row in positives}
    queries = [row for row in source.queries if row.id not in unscored]
    judgments = [row for row in source.judgments if row.query_id not in unscored]
    if not queries:
        raise _nothing_to_score(source, [])
    dropped = Counter(source.dropped)
    dropped["queries_without_positive"] = len(source.queries) - len(queries)
    dropped["non_positive_judgments"] = len(source.judgments) - len(judgments)
    return CutTask(_task_data(source, documents, queries, judgments), dict(+dropped))


def cut(source: Source, limits: CutOptions, watch: WatchIds = lambda _: None, pool: Pool | None = None) -> CutTask:
    """Cuts a task from a source.

    Without a `pool`, `fill: pool` takes a sample. With ids that were pooled before, one pass is enough.
    """
    return _Cutter(with_distinct_queries(source), limits).run(watch, pool if limits.fill == "pool" else None)


def _task_data(source: Source, documents: list[TextRow], queries: list[TextRow], qrels: list[Judgment]) -> TaskData:
    return TaskData(source.files["qrels"][0].parent, source.files, documents, queries, qrels)


def _nothing_to_score(source: Source, causes: list[Finding]) -> InputError:
    remedy = "check that queries, qrels and corpus belong together, and spell their ids alike"
    if source.judgments and all(row.grade <= 0 for row in source.judgments):
        remedy = "no grade is above 0; if another column or value marks the relevant rows, say so in a `source`"
    place = Location(source.files["qrels"][0])
    return InputError([*causes, Finding("empty-table", "no query has both a text and a positive", place, remedy)])


class _Cutter:
    def __init__(self, source: Source, limits: CutOptions) -> None:
        self.source = with_merged_queries(source) if limits.repeated_queries == "merge" else source
        self.limits = limits
        self.judged: dict[str, list[Judgment]] = {}
        for row in self.source.judgments:
            self.judged.setdefault(row.query_id, []).append(row)
        self.dropped: Counter[str] = Counter(queries_merged=len(source.queries) - len(self.source.queries))
        self.findings: list[Finding] = []

    def run(self, watch: WatchIds, pool: Pool | None) -> CutTask:
        every_positive = {row.document_id for row in self.source.judgments if row.grade > 0}
        queries, passed_over = self._choose_queries(every_positive)
        pooled = None if callable(pool) else pool
        scan = self._scan(queries, every_positive, pooled, pools=pool is not None)
        watch(every_positive - scan.usable - scan.empty)
        # Only now is it known which positives the corpus has. If that changes the queries, it is read once more.
        first_choice, (queries, passed_over) = queries, self._choose_queries(scan.usable)
        if queries and queries != first_choice:
            scan = self._scan(queries, every_positive, pooled, pools=pool is not None)
        self._report_lost_positives([*queries, *passed_over["queries_without_positive"]], passed_over, scan)
        if not queries:
            raise _nothing_to_score(self.source, self.findings)
        if len(scan.kept) > self.limits.max_documents:
            raise NanospecError(
                f"the {counted(len(queries), 'query')} of {self.source.files['qrels'][0]} have {len(scan.kept):,} "
                f"positive documents, more than --max-documents {self.limits.max_documents}; raise it, or lower "
                "--max-queries (in a `source`: `cut.max_documents` and `cut.max_queries`)"
            )
        if callable(pool) and scan.over_limit and scan.filling:
            pooled = pool(self._vacancies(queries, scan))
            scan = self._scan(queries, every_positive, pooled, pools=True)
        # No pool filled the corpus after all, so lots decide the other documents, or which copy of a text stays.
        if pool is not None and not scan.is_sampled and scan.filling and (scan.over_limit or scan.copies):
            scan = self._scan(queries, every_positive, pooled, pools=False)
        self.dropped.update({reason: len(rows) for reason, rows in passed_over.items()})
        judgments = self._judgments(queries, scan)
        self._report_twins(queries, passed_over["repeated_queries"], scan)
        data = _task_data(self.source, self._documents(scan, judgments), self._in_source_order(queries), judgments)
        dropped = dict(Counter(self.source.dropped) + self.dropped)
        return CutTask(data, dropped, self.findings, None if pooled is None else scan.pooled)

    def _positives(self, query: str) -> list[Judgment]:
        return [row for row in self.judged.get(query, ()) if row.grade > 0]

    def _choose_queries(self, usable: Set[str]) -> tuple[list[TextRow], dict[str, list[TextRow]]]:
        """The chosen queries, and the others by reason."""
        seed, rows = self.limits.seed, self.source.queries
        chosen: dict[str, TextRow] = {}
        reasons = ("queries_without_positive", "empty_queries", "repeated_queries", "queries_over_limit")
        passed_over: dict[str, list[TextRow]] = {reason: [] for reason in reasons}
        for row in rows if self.limits.select == "first" else sorted(rows, key=lambda row: lot(seed, row.id)):
            text = row.text.strip()
            has_positive = any(positive.document_id in usable for positive in self._positives(row.id))
            applies = not has_positive, not text, text in chosen, len(chosen) == self.limits.max_queries
            if True in applies:
                passed_over[reasons[applies.index(True)]].append(row)
            else:
                chosen[text] = row
        return list(chosen.values()), passed_over

    def _scan(self, queries: list[TextRow], watched: Set[str], pooled: Sequence[str] | None, *, pools: bool) -> Scan:
        """Drawing a lot for every document is slow, so none is drawn while a pool is expected to fill the corpus."""
        positives = {row.document_id for query in queries for row in self._positives(query.id)}
        negatives = [[row.document_id for row in self.judged[query.id] if row.grade <= 0] for query in queries]
        round_robin = list(filter(None, chain.from_iterable(zip_longest(*negatives))))
        limits = self.limits
        limit = limits.max_documents if limits.fill else 0
        # With no fill, the order still decides which copies of a positive are met, and so counted.
        seed = None if (limits.fill or limits.select) == "first" else limits.seed
        if pools and (pooled is None or len({*positives, *round_robin, *pooled}) >= limit):
            seed = None
        return scan_corpus(self.source.documents(), positives, round_robin, pooled or (), watched, limit, seed)

    def _vacancies(self, queries: list[TextRow], scan: Scan) -> Vacancies:
        texts = {row.id: row.text for row in self._in_source_order(queries)}
        total, filling = scan.rows - scan.empty_rows, scan.filling
        return Vacancies(texts, self.source.documents, total, len(filling), scan.kept.keys() - filling)

    def _in_source_order(self, queries: list[TextRow]) -> list[TextRow]:
        """A row that reuses a chosen id for another text stays in, for the integrity rules to refuse."""
        chosen = {row.id: row for row in queries}
        same_id = [row for row in self.source.queries if row.id in chosen]
        return [row for row in same_id if row is chosen[row.id] or row.text.strip() != chosen[row.id].text.strip()]

    def _documents(self, scan: Scan, judgments: list[Judgment]) -> list[TextRow]:
        """By default in the source's order: engines break ties by position, so positives that came first would win."""
        held = sorted(scan.kept.values(), key=lambda each: each.position)
        if self.limits.order == "positives_first":
            positives = dict.fromkeys(row.document_id for row in judgments if row.grade > 0)
            places = {document: at for at, document in enumerate(positives)}
            held.sort(key=lambda each: places.get(each.row.id, len(places)))
        self.dropped.update(
            empty_documents=scan.empty_rows,
            repeated_documents=scan.copies,
            documents_over_limit=scan.over_limit,
        )
        ids = {each.row.id for each in held} | scan.text_of.keys()
        clashes = [row for row in scan.clashes if row.id in ids]
        return [each.row for each in held] + clashes

    def _judgments(self, queries: list[TextRow], scan: Scan) -> list[Judgment]:
        """One whose text repeats another's passes to the copy that is kept, where the highest grade stays."""
        kept: dict[tuple[str, str], Judgment] = {}
        moved, negatives = [], []
        for row in self._distinct_judgments(queries):
            if row.grade <= 0:
                negatives.append(row)
            elif row.document_id in scan.text_of:
                twin = scan.kept[scan.text_of[row.document_id]].row.id
                if twin != row.document_id:
                    moved.append((row, f"{quoted(row.document_id)} became {quoted(twin)}"))
                earlier = kept.get((row.query_id, twin))
                if earlier is None or earlier.grade < row.grade:
                    kept[row.query_id, twin] = row._replace(document_id=twin)
        subject, remedy = (
            "a positive that repeats another's text is merged with it",
            "--no-cut, or `cut: false`, keeps both",
        )
        self._warn("unjudged-twin", "positives_merged", moved, subject, remedy)
        positives = len(kept)
        holders = scan.kept_negatives() if self.limits.negatives == "keep" else {}
        for row in negatives:
            if (holder := holders.get(row.document_id)) is not None:
                earlier = kept.get((row.query_id, holder))
                if earlier is None or earlier.grade < row.grade:
                    kept[row.query_id, holder] = row._replace(document_id=holder)
        self.dropped["non_positive_judgments"] += len(negatives) - (len(kept) - positives)
        return list(kept.values())

    def _distinct_judgments(self, queries: list[TextRow]) -> Iterator[Judgment]:
        first: dict[tuple[str, str], Judgment] = {}
        for row in chain.from_iterable(self.judged[query] for query in dict.fromkeys(row.id for row in queries)):
            earlier = first.setdefault((row.query_id, row.document_id), row)
            if earlier is row:
                yield row
            elif earlier.grade == row.grade:
                self.dropped["repeated_judgments"] += 1
            else:
                message = f"{_pair(row)} has grade {earlier.grade:g} in row {earlier.row}, then {row.grade:g}"
                place = Location(row.file, row.row)
                raise InputError([Finding("conflicting-judgment", message, place, "keep the right grade alone")])

    def _report_lost_positives(self, queries: list[TextRow], passed_over: dict[str, list[TextRow]], scan: Scan) -> None:
        lost = [row for query in queries for row in self._positives(query.id) if row.document_id not in scan.usable]
        known, blank = {row.id for row in self.source.queries}, {row.id for row in passed_over["empty_queries"]}
        positives = [row for row in self.source.judgments if row.grade > 0]
        for rule, reason, rows, fault in (
            ("dangling-id", "positives_not_in_corpus", [row for row in lost if row.document_id not in scan.empty],
             "the corpus lacks"),
            ("empty-text", "empty_positives", [row for row in lost if row.document_id in scan.empty], "has no text"),
            ("dangling-id", "positives_of_unknown_queries", [row for row in positives if row.query_id not in known],
             "belongs to no known query"),
            ("empty-text", "positives_of_empty_queries", [row for row in positives if row.query_id in blank],
             "belongs to an empty query"),
        ):  # fmt: skip
            remedy = "to keep it, mend the source and make the task again"
            self._warn(rule, reason, [(row, _pair(row)) for row in rows], f"dropped a positive that {fault}", remedy)

    def _report_twins(self, chosen: list[TextRow], repeated: list[TextRow], scan: Scan) -> None:
        def positives(query: TextRow) -> set[str]:
            return {scan.text_of.get(row.document_id, row.document_id) for row in self._positives(query.id)}

        first = {row.text.strip(): row for row in chosen}
        faults = [(row, shown(row.text)) for row in repeated if positives(row) - positives(first[row.text.strip()])]
        subject = "dropped a query that repeats another's text with other positives"
        remedy = "to make them one query with all the positives, set `cut: {repeated_queries: merge}` in the `source`"
        problems = collapse(faults, subject, len(self.source.queries), remedy)
        self.findings += [problem.as_finding("query-twins", None) for problem in problems]

    def _warn(self, rule: str, reason: str, faults: list[tuple[Judgment, str]], subject: str, remedy: str) -> None:
        self.dropped[reason] += len(faults)
        problems = collapse(faults, subject, len(self.source.judgments), remedy, severity="warning")
        self.findings += [problem.as_finding(rule, None) for problem in problems]


def _pair(row: Judgment) -> str:
    return f"{quoted(row.query_id)} with {quoted(row.document_id)}"
