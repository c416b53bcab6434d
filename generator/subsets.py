"""Describes one subset of a task: how far its scores were verified, and how much a reranker could gain."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from nanospec.core.wording import counted, listed
from nanospec.generator.labels import heading_of, label_of, recipe_in_words
from nanospec.prose import printing
from nanospec.spec.figures import METRIC_LABELS, METRICS, RECALL_CUTOFF, SCORE_DECIMALS, fits, margin_of, rounded
from nanospec.spec.lock import Record
from nanospec.spec.models import Profile
from nanospec.spec.recipes import Bm25sRecipe
from nanospec.spec.tasks import Subset, Task

STATUS_MEANINGS = {
    "Rerun": "the recipe was run again from the corpus, and the scores held.",
    "Consistent with a rerun": "the scores lie within what a rerun gives, but ties leave too wide a range to be sure.",
    "Rescored": "the stored lists give these scores, but the recipe was not run again.",
    "Declared": "the scores are as the spec states them, and no current record shows that they were reproduced.",
}


def has_single_positives(task: Task) -> bool:
    counts, spread = task.spec.counts, task.spec.positives_per_query
    return counts.positive_qrels == counts.queries > 0 and (spread is None or spread.max in (None, 1))


@dataclass(frozen=True)
class CardSubset:
    task: Task
    subset: Subset
    record: Record | None

    @property
    def name(self) -> str:
        return self.subset.name

    @property
    def label(self) -> str:
        return label_of(self.subset)

    @property
    def heading(self) -> str:
        return heading_of(self.subset)

    @property
    def profile(self) -> Profile:
        return self.task.spec.profiles.get(self.name) or Profile()

    @property
    def recipe(self) -> str:
        return recipe_in_words(self.subset.recipe)

    @property
    def config(self) -> str:
        """The config's path from the group's folder."""
        return f"configs/{self.task.name}.{self.name}.yaml"

    @property
    def status(self) -> str:
        checks = self.record.checks if self.record else {}
        if "rerun" not in checks:
            return "Rescored" if "rescore" in checks else "Declared"
        return "Consistent with a rerun" if self.record and self.record.wide_range else "Rerun"

    @property
    def basis(self) -> str | None:
        """How closely the scores held in the check that gave the status: "exact", "by ties" or within a tolerance."""
        check = next((name for name in ("rerun", "rescore") if self.record and name in self.record.checks), None)
        return check and (self._qualifier(check) or "exact").lstrip()

    def basis_of(self, check: str) -> str | None:
        """The basis of one check. If the record names none, any tolerance that applied is assumed to have been used."""
        if not self.record or check not in self.record.checks:
            return None
        return self.record.checks[check].basis or ("tolerance" if self._tolerance(check) else "exact")

    def _tolerance(self, check: str) -> float | None:
        allowed = getattr(
            self.subset.recipe, {"rerun": "tolerance", "pyserini": "pyserini_tolerance"}.get(check, ""), None
        )
        return (self.record.checks[check].tolerance if self.record else None) or (allowed and float(allowed))

    def _qualifier(self, check: str) -> str:
        record, basis, recipe = self.record, self.basis_of(check), self.subset.recipe
        if not (record and basis):
            return ""
        span = record.checks[check].range.get("ndcg@10")
        ties = "ties, which leave nDCG@10 from {:.4f} to {:.4f}".format(*span) if span else "ties"
        words = ""
        if basis == "ties":
            words = " by the order of ties in its sources" if self.subset.sources else f" by {ties}"
        elif basis == "tolerance":
            measured = record.checks[check].measured
            figures = listed(f"{METRIC_LABELS[key]} {measured[key]:.4f}" for key in METRICS if key in measured)
            words = f" within a tolerance of {self._tolerance(check) or 0:g}" + (f" around {ties}" if span else "")
            words += f", having measured {figures}" if figures else ""
        stands_in = check == "pyserini" and isinstance(recipe, Bm25sRecipe) and recipe.has_floor
        return words + ", with Lucene's own BM25 in place of the recipe's variant" * stands_in

    @property
    def evidence(self) -> str | None:
        """The recorded checks and package versions, in words."""
        if not self.record:
            return None
        meanings = {"rescore": "the stored lists match", "rerun": "a rerun matches", "pyserini": "Pyserini agrees"}
        parts = [words + self._qualifier(check) for check, words in meanings.items() if check in self.record.checks]
        held = "; ".join(parts) if any(map(self._qualifier, meanings)) else listed(parts)
        versions = ", ".join(f"{name} {version[:12]}" for name, version in sorted(self.record.versions.items()))
        return (f"{held} ({versions})" if versions else held) if held else None

    @property
    def length(self) -> str:
        """The number of ids in each list, in words."""
        most = min(self.subset.depth, self.task.spec.counts.documents)
        longest = most + bool(self.profile.safeguard_rows)
        if not self.subset.fills_depth or (self.task.exclude_self_matches and most == self.task.spec.counts.documents):
            return f"up to {longest:,}"
        return f"{most:,}" if longest == most else f"{most:,} to {longest:,}"

    def coverage(self) -> list[str]:
        """Sentences that turn hit@10 and recall@100 into counts, where their decimals determine the counts."""
        counts, notes = self.task.spec.counts, []
        if (hits := _implied_count(self.profile.hit, counts.queries)) is not None:
            notes.append(f"The top 10 holds a positive for {_part_of(hits, counts.queries, 'query')}.")
        if self.task.recall == "pooled" or has_single_positives(self.task):
            found = _implied_count(self.profile.recall, counts.positive_qrels)
            if found is not None:
                place = "The top 100 holds" if self.subset.depth >= RECALL_CUTOFF else "The lists hold"
                notes.append(f"{place} {_part_of(found, counts.positive_qrels, 'positive')}.")
        return notes

    def reranking(self) -> list[str]:
        return [note for note in (self._safeguard(), self._headroom()) if note]

    def _safeguard(self) -> str | None:
        rows, queries = self.profile.safeguard_rows, self.task.spec.counts.queries
        if rows is None or not self.subset.safeguard:
            return None
        if not rows:
            return "Every list holds a positive of its own, so there are no safeguard rows."
        return (
            f"For {counted(rows, 'query')} ({printing.share(printing.ratio(rows, queries))}) the list held no "
            f"positive, and the safeguard adds one at rank {self.subset.depth + 1:,}; it counts in no score here."
        )

    def _headroom(self) -> str | None:
        profile, queries = self.profile, self.task.spec.counts.queries
        single, rows = has_single_positives(self.task), profile.safeguard_rows if self.subset.safeguard else None
        what, ceiling = "these lists", profile.ceiling
        # With one positive a query, a perfect reranker scores 1 where the list holds it, and 0 elsewhere.
        if ceiling is None and single and rows is not None:
            ceiling = 1 - printing.ratio(rows, queries)
        if ceiling is None and single and profile.recall is not None:
            what, ceiling = what if self.subset.depth <= RECALL_CUTOFF else "the top 100", profile.recall
        unaided = ", without the safeguard," if rows else ""
        if ceiling is None:
            bound = printing.score(1 - printing.ratio(rows or 0, queries))
            return (
                f"Without the safeguard, no reranker of these lists can score above nDCG@10 {bound}." if rows else None
            )
        reach = f"A perfect reranker of {what}{unaided} would reach nDCG@10 {printing.score(ceiling)}"
        if profile.ndcg is None:
            return f"{reach}."
        gain = rounded(ceiling, SCORE_DECIMALS) - rounded(profile.ndcg, SCORE_DECIMALS)
        return f"{reach}, a gain of {gain}." if gain > 0 else f"{reach}: there is nothing to gain."


def _implied_count(score: Decimal | None, whole: int) -> int | None:
    if score is None or not whole or margin_of(score, SCORE_DECIMALS) * whole >= 0.5:
        return None
    part = round(score * whole)
    return part if fits(score, part / whole, SCORE_DECIMALS) else None


def _part_of(part: int, whole: int, noun: str) -> str:
    return f"all {counted(whole, noun)}" if part == whole > 1 else f"{part:,} of {counted(whole, noun)}"
