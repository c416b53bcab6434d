"""The metrics on which a user's system is scored: the three reference figures, or any of ir-measures'."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.findings import Location
from nanospec.core.wording import quoted
from nanospec.scoring.metrics import Lists, score_lists, without_self_matches
from nanospec.scoring.non_relevant import require_non_relevant
from nanospec.spec.figures import METRIC_LABELS, METRICS
from nanospec.spec.models import Recall
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.trec_ids import escape_id

Run = Mapping[str, Mapping[str, float]]

# TREC's customary depth, which a metric with no cutoff is taken to need.
_CUSTOMARY_DEPTH = 1000
# trec_eval's C code holds cutoffs in an int, and makes a table as long as the greatest grade.
_GREATEST = 1_000_000
_EXAMPLES = "write it as ir-measures does, such as nDCG@10, RR@10, AP, R@100 or P(rel=2)@5"


def checked_metrics(asked: object) -> tuple[str, ...]:
    """The names, as typed, of one metric or several. With none, the reference figures."""
    several = asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [] if asked is None else [asked]
    names = tuple(dict.fromkeys(map(str, several))) or tuple(METRICS)
    for name in names:
        if name not in METRICS:
            _measure(name)
    return names


@cache
def _measure(name: str) -> Any:
    import ir_measures

    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            measure = ir_measures.parse_measure(name)
        measure.validate_params()
        if not 1 <= measure.params.get("cutoff", 1) <= _GREATEST:
            raise ValueError(f"the cutoff is not from 1 to {_GREATEST:,}")
        trial = list(ir_measures.iter_calc([measure], {"0": {"d0": 1}, "1": {"d0": 1}}, {"0": {"d0": 2.0, "d1": 1.0}}))
    except Exception as error:  # ir-measures refuses by assertions, and each of its providers in a way of its own
        cause = " ".join(str(error).split()).rstrip(".")
        raise NanospecError(f"the metric {quoted(name)} cannot be used ({cause}); {_EXAMPLES}") from error
    if len(trial) != 2 or not isinstance(measure.aggregator(), ir_measures.measures.base.MeanAgg):
        raise NanospecError(
            f"the metric {quoted(name)} is not a mean over all queries, so it cannot be tested; {_EXAMPLES}"
        )
    return measure


def depth_needed(metric: str) -> int:
    """A metric of the retrieved set has its meaning at any depth."""
    if metric in METRICS:
        return int(metric.partition("@")[2])
    measure = _measure(metric)
    return 1 if measure.NAME.startswith("Set") else int(measure.params.get("cutoff", _CUSTOMARY_DEPTH))


def _needs_non_relevant(metric: str) -> bool:
    """Whether it tells a document that was judged non-relevant from one that was never judged."""
    measure = None if metric in METRICS else _measure(metric)
    return bool(measure and (measure.NAME in ("Bpref", "infAP", "Judged") or measure.params.get("judged_only")))


def label_of(metric: str, among: Sequence[str]) -> str:
    """Beside ir-measures' `nDCG@10`, the binary `ndcg@10` keeps its spelling."""
    return METRIC_LABELS[metric] if set(among) <= set(METRICS) else metric


def has_unequal_positives(data: TaskData) -> bool:
    """Whether binary gain changes nDCG."""
    return any(len({data.judgments[query][each] for each in own}) > 1 for query, own in data.positives.items())


@dataclass(frozen=True)
class MetricValues:
    """`depth` is the longest list's length."""

    means: dict[str, float]
    per_query: dict[str, dict[str, float]]
    depth: int


@dataclass(frozen=True)
class Scorer:
    """Scores any number of systems on one task."""

    metrics: tuple[str, ...]
    data: TaskData
    recall: Recall
    exclude_self_matches: bool

    @classmethod
    def of(cls, metrics: tuple[str, ...], task: Task, data: TaskData) -> Scorer:
        """Raises UnavailableError for a metric that needs judgments which the task's cut dropped."""
        if named := [metric for metric in metrics if _needs_non_relevant(metric)]:
            require_non_relevant(named, task, data)
        return cls(metrics, data, task.recall, task.exclude_self_matches)

    def score(self, lists: Lists, tied: Run | None = None) -> MetricValues:
        """`tied` has the scores of a run's queries with ties, which each of ir-measures' providers breaks its way."""
        depth = max((len(lists.get(query, ())) for query in self.data.positives), default=0)
        lists = without_self_matches(lists) if self.exclude_self_matches else lists
        means: dict[str, float] = {}
        values: dict[str, list[float]] = {}
        if reference := [metric for metric in self.metrics if metric in METRICS]:
            scored = score_lists(lists, self.data.positives)
            means = scored.scores(self.recall)
            values = {metric: [own[metric] for own in scored.per_query.values()] for metric in reference}
        if named := [metric for metric in self.metrics if metric not in METRICS]:
            qrels, run = self._with_stand_ins(lists, tied or {})
            values |= {metric: _calculate(metric, qrels, run) for metric in named}
            means |= {metric: math.fsum(values[metric]) / len(qrels) for metric in named}
        per_query = {
            query: {metric: values[metric][at] for metric in self.metrics}
            for at, query in enumerate(self.data.positives)
        }
        return MetricValues({metric: means[metric] for metric in self.metrics}, per_query, depth)

    def weights(self, metric: str) -> list[int]:
        """What each query weighs in the metric's mean."""
        pooled = metric == "recall@100" and self.recall == "pooled"
        return [len(own) if pooled else 1 for own in self.data.positives.values()]

    def bounded_by_depth(self, lists: Lists, values: MetricValues) -> list[str]:
        """The metrics that look below where the lists were cut, and would rise if the other positives came next."""
        lengths = {query: len(lists[query]) for query in self.data.positives if lists.get(query)}
        cut = [query for query, length in lengths.items() if length == values.depth]
        deeper = [metric for metric in self.metrics if values.depth < depth_needed(metric)]
        # Lists that end where the matches end, as BM25's may, seldom share their greatest length.
        if not deeper or len(cut) < min(2, len(lengths)):
            return []
        rest = {query: sorted(self.data.positives[query].difference(lists[query])) for query in cut}
        if not any(rest.values()):
            return []
        before = self.score(lists).means
        after = self.score({**lists, **{query: [*lists[query], *rest[query]] for query in cut}}).means
        return [metric for metric in deeper if after[metric] != before[metric]]

    def _with_stand_ins(self, lists: Lists, tied: Run) -> tuple[dict[str, dict[str, int]], Run]:
        """Stand-in ids keep trec_eval's C code away from real ones, and sort as those do in a TREC file."""
        for row in self.data.judgment_rows:
            if not row.grade.is_integer() or abs(row.grade) > _GREATEST:
                raise UnavailableError(
                    f"{Location(row.file, row.row)}: ir-measures cannot read the grade {row.grade:g}; "
                    "scale the grades to small whole numbers, or leave out --metric"
                )
        qrels, run = {}, {}
        for number, query in enumerate(self.data.positives):
            grades, ranked = self.data.judgments[query], list(dict.fromkeys(lists.get(query, ())))
            stand_in = {each: f"d{at:09}" for at, each in enumerate(sorted({*ranked, *grades}, key=escape_id))}
            qrels[str(number)] = {stand_in[each]: int(grade) for each, grade in grades.items()}
            if ranked:
                scores = tied.get(query) or {each: float(-rank) for rank, each in enumerate(ranked)}
                run[str(number)] = {stand_in[each]: scores[each] for each in ranked}
        return qrels, run


def _calculate(metric: str, qrels: Mapping[str, Mapping[str, int]], run: Run) -> list[float]:
    """One metric a call: among several, ir-measures lets one's `gains` pass to another."""
    import ir_measures

    try:
        values = {each.query_id: float(each.value) for each in ir_measures.iter_calc([_measure(metric)], qrels, run)}
        return [values[query] for query in qrels]
    except Exception as error:  # each provider has errors of its own
        raise UnavailableError(f"ir-measures failed on {metric} ({first_line(error)}); choose another") from error
