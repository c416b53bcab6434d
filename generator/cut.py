"""What a card says of how its task was cut and corrected. Templates see a CutAccount as `task.cutting`."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from nanospec.core.wording import counted, listed
from nanospec.generator.labels import label_of
from nanospec.spec.cut import CutOptions
from nanospec.spec.lock import Cut
from nanospec.spec.pools import locked_pool, pooled_subsets, whole_source_scores
from nanospec.spec.tasks import Task

_LEXICAL_ENGINES = "bm25s", "pyserini"
_EASIER = "Such documents seldom compete with a positive, so the task is likely to be easier than its source."


@dataclass(frozen=True)
class PooledScores:
    """A pooled subset's nDCG@10 on the `whole` source and on the `cut`.

    `whole` is None if the subset is quantized, or its recipe has changed since the pool was chosen.
    """

    label: str
    whole: Decimal | None
    cut: Decimal | None


class CutAccount:
    """Describes a cut in sentences.

    A task without a `source` has no cut options, so they are inferred from the lock: a seed means a sample.
    """

    def __init__(self, task: Task, cut: Cut | None) -> None:
        self._task, self._cut = task, None if task.edited_after_cut else cut
        source, order = task.spec.source, "first" if not cut or cut.seed is None else "sample"
        self._options = (source and source.limits) or CutOptions.model_validate({"select": order, "fill": order})
        self._pool = pooled_subsets(task) if self._cut else []
        self.corrections = task.corrections

    @property
    def sentences(self) -> list[str]:
        if not (cut := self._cut):
            return []
        merged = cut.dropped.get("queries_merged")
        sentences = [
            self._queries(cut),
            "Repeated queries were merged." if merged else "",
            *self._documents(cut),
        ]
        if self._options.negatives == "drop" and cut.dropped.get("non_positive_judgments"):
            sentences.append("The source's judgments of grade 0 or less were dropped, so Bpref cannot be measured.")
        return [*filter(None, sentences)]

    def _queries(self, cut: Cut) -> str:
        total, left_out = cut.source_queries(self._task.spec.counts.queries), cut.dropped.get("queries_over_limit", 0)
        if not left_out:
            return f"The cut kept all of the source's queries that can be scored, {total:,} in all."
        if self._options.select == "first":
            return f"The cut took the first {total - left_out:,} of the source's {total:,} queries."
        return f"The cut sampled {total - left_out:,} of the source's {total:,} queries, with seed {cut.seed}."

    def _documents(self, cut: Cut) -> list[str]:
        whole, left_out = self._task.lock.whole_source, cut.dropped.get("documents_over_limit", 0)
        total = cut.source_documents(self._task.spec.counts.documents)
        if not left_out:
            return [f"It kept every distinct document, {total:,} in all."]
        kept = f"It kept {counted(total - left_out, 'document')}" + (f" of {whole.documents:,}" if whole else "")
        if not self._options.fill:
            return [f"{kept}: the positives alone, so the task is likely to be easier than its source."]
        if self._options.fill == "pool" and not self._task.lock.built:
            return [f"{kept}. The lock does not say how they were chosen."]
        if self._options.fill == "pool" and locked_pool(self._task) is None and self._task.spec.profiles:
            return [f"{kept}: the positives and the source's hard negatives, which left no room for a pool."]
        kept += ": the positives, the source's hard negatives if it has any, and then"
        if self._pool:
            labels = listed(each.label for each in self.pooled)
            return [f"{kept} those ranked highest in the whole source by {labels}, before a sample of the rest."]
        rest = "the first of the rest" if self._options.fill == "first" else f"a sample with seed {cut.seed}"
        return [f"{kept}, as far as there was room, {rest}.", _EASIER]

    @property
    def pooled(self) -> list[PooledScores]:
        task, whole = self._task, whole_source_scores(self._task)
        return [
            PooledScores(
                label_of(task.subsets[name]) if name in task.subsets else name,
                Decimal(str(whole[name])) if name in whole else None,
                task.scores(name).get("ndcg@10"),
            )
            for name in self._pool
        ]

    @property
    def is_pooled_by_bm25_alone(self) -> bool:
        whole, subsets = self._task.lock.whole_source, self._task.subsets
        now = (getattr(subsets[name].recipe, "engine", None) for name in self._pool)
        engines = [each.settings.get("engine") for each in whole.subsets.values()] if whole else now
        return bool(self._pool) and all(engine in _LEXICAL_ENGINES for engine in engines)
