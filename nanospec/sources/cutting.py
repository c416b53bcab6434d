"""Cuts a Nano task from a full one, by the published rules, and accounts for every row that it leaves out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import counted, quoted
from nanospec.sources.corpus_scan import Scan, lot, scan_corpus
from nanospec.sources.layouts.base import Source
from nanospec.tables.dataset import TaskData
from nanospec.tables.rows import Judgment, TextRow
from nanospec.validators.repeats import collapse


@dataclass(frozen=True)
class Limits:
    """With a `seed`, queries and unjudged documents are sampled; without, the first are taken."""

    queries: int
    documents: int
    seed: int | None = None


@dataclass
class CutTask:
    """The rows of `data` keep their places in the source. `findings` name each positive that was lost or moved."""

    data: TaskData
    dropped: dict[str, int]
    findings: list[Finding] = field(default_factory=list)


def keep_all(source: Source) -> CutTask:
    """Every row and grade, but for the queries that have no positive: they cannot be scored."""
    scored = {row.query_id for row in source.judgments if row.grade > 0}
    unscored = {row.id for row in source.queries} - scored
    queries = [row for row in source.queries if row.id not in unscored]
    judgments = [row for row in source.judgments if row.query_id not in unscored]
    if not queries:
        raise _nothing_to_score(source, [])
    dropped = Counter(source.dropped)
    dropped["queries_without_positive"] = len(source.queries) - len(queries)
    dropped["non_positive_judgments"] = len(source.judgments) - len(judgments)
    return CutTask(_task_data(source, list(source.documents()), queries, judgments), dict(+dropped))


def cut(source: Source, limits: Limits) -> CutTask:
    return _Cutter(source, limits).run()


def _task_data(source: Source, documents: list[TextRow], queries: list[TextRow], qrels: list[Judgment]) -> TaskData:
    return TaskData(source.files["qrels"][0].parent, source.files, documents, queries, qrels)


def _nothing_to_score(source: Source, causes: list[Finding]) -> InputError:
    remedy = "check that queries, qrels and corpus belong together, and spell their ids alike"
    place = Location(source.files["qrels"][0])
    return InputError([*causes, Finding("empty-table", "no query has both a text and a positive", place, remedy)])


class _Cutter:
    def __init__(self, source: Source, limits: Limits) -> None:
        self.source, self.limits = source, limits
        self.judged: dict[str, list[Judgment]] = {}
        for row in source.judgments:
            self.judged.setdefault(row.query_id, []).append(row)
        self.dropped = Counter(source.dropped)
        self.findings: list[Finding] = []

    def run(self) -> CutTask:
        every_positive = {row.document_id for row in self.source.judgments if row.grade > 0}
        queries, passed_over = self._choose_queries(every_positive)
        scan = self._scan(queries, every_positive)
        # Only now is it known which positives the corpus has. If that changes the queries, it is read once more.
        first_choice, (queries, passed_over) = queries, self._choose_queries(scan.usable)
        if queries and queries != first_choice:
            scan = self._scan(queries, every_positive)
        self._report_lost_positives([*queries, *passed_over["queries_without_positive"]], passed_over, scan)
        if not queries:
            raise _nothing_to_score(self.source, self.findings)
        if len(scan.kept) > self.limits.documents:
            raise NanospecError(
                f"the {counted(len(queries), 'query')} of {self.source.files['qrels'][0]} have {len(scan.kept):,} "
                f"positive documents, more than --max-documents {self.limits.documents}; raise it, or lower "
                "--max-queries"
            )
        self.dropped.update({reason: len(rows) for reason, rows in passed_over.items()})
        judgments = self._judgments(queries, scan)
        data = _task_data(self.source, self._documents(scan), self._in_source_order(queries), judgments)
        return CutTask(data, dict(+self.dropped), self.findings)

    def _positives(self, query: str) -> list[Judgment]:
        return [row for row in self.judged.get(query, ()) if row.grade > 0]

    def _choose_queries(self, usable: Set[str]) -> tuple[list[TextRow], dict[str, list[TextRow]]]:
        """The chosen queries, and the others by reason."""
        seed, rows = self.limits.seed, self.source.queries
        chosen: dict[str, TextRow] = {}
        reasons = ("queries_without_positive", "empty_queries", "repeated_queries", "queries_over_limit")
        passed_over: dict[str, list[TextRow]] = {reason: [] for reason in reasons}
        for row in rows if seed is None else sorted(rows, key=lambda row: lot(seed, row.id)):
            text = row.text.strip()
            has_positive = any(positive.document_id in usable for positive in self._positives(row.id))
            applies = not has_positive, not text, text in chosen, len(chosen) == self.limits.queries
            if True in applies:
                passed_over[reasons[applies.index(True)]].append(row)
            else:
                chosen[text] = row
        return list(chosen.values()), passed_over

    def _scan(self, queries: list[TextRow], watched: Set[str]) -> Scan:
        positives = {row.document_id for query in queries for row in self._positives(query.id)}
        negatives = [[row.document_id for row in self.judged[query.id] if row.grade <= 0] for query in queries]
        round_robin = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*negatives))))
        ranks = {document: rank for rank, document in enumerate(round_robin)}
        return scan_corpus(self.source.documents(), positives, ranks, watched, self.limits.documents, self.limits.seed)

    def _in_source_order(self, queries: list[TextRow]) -> list[TextRow]:
        """A row that reuses a chosen id for another text stays in, for the integrity rules to refuse."""
        chosen = {row.id: row for row in queries}
        same_id = [row for row in self.source.queries if row.id in chosen]
        return [row for row in same_id if row is chosen[row.id] or row.text.strip() != chosen[row.id].text.strip()]

    def _documents(self, scan: Scan) -> list[TextRow]:
        """In the source's order: engines break ties by position, so positives that came first would win them all."""
        held = sorted(scan.kept.values(), key=lambda each: each.position)
        copies = sum(each.copies for each in held)
        self.dropped.update(
            empty_documents=scan.empty_rows,
            repeated_documents=copies,
            documents_over_limit=scan.rows - scan.empty_rows - copies - len(held),
        )
        ids = {each.row.id for each in held} | scan.text_of.keys()
        clashes = [row for row in scan.clashes if row.id in ids]
        return [each.row for each in held] + clashes

    def _judgments(self, queries: list[TextRow], scan: Scan) -> list[Judgment]:
        """The positives. One whose text repeats another's passes to the copy that is kept."""
        kept: dict[tuple[str, str], Judgment] = {}
        moved = []
        for row in self._distinct_judgments(queries):
            if row.grade <= 0:
                self.dropped["non_positive_judgments"] += 1
            elif row.document_id in scan.text_of:
                twin = scan.kept[scan.text_of[row.document_id]].row.id
                if twin != row.document_id:
                    moved.append((row, f"{quoted(row.document_id)} became {quoted(twin)}"))
                earlier = kept.get((row.query_id, twin))
                if earlier is None or earlier.grade < row.grade:
                    kept[row.query_id, twin] = row._replace(document_id=twin)
        subject, remedy = "a positive that repeats another's text is merged with it", "--no-cut keeps both"
        self._warn("unjudged-twin", "positives_merged", moved, subject, remedy)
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
            remedy = "to keep it, mend the source and run the command again with --overwrite"
            self._warn(rule, reason, [(row, _pair(row)) for row in rows], f"dropped a positive that {fault}", remedy)

    def _warn(self, rule: str, reason: str, faults: list[tuple[Judgment, str]], subject: str, remedy: str) -> None:
        self.dropped[reason] += len(faults)
        problems = collapse(faults, subject, len(self.source.judgments), remedy, severity="warning")
        self.findings += [problem.as_finding(rule, None) for problem in problems]


def _pair(row: Judgment) -> str:
    return f"{quoted(row.query_id)} with {quoted(row.document_id)}"
