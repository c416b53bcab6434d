"""The three checks of a profile: `rescore`, `rerun` and `pyserini`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial

from nanospec.core.errors import UnavailableError
from nanospec.core.report import Result
from nanospec.core.wording import counted, quoted, some_of
from nanospec.pipeline import explanation, open_orders
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.comparison import Judged, Span, declared_figures, judge, on_basis, range_of
from nanospec.scoring.metrics import MeasuredProfile
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import Bm25sRecipe
from nanospec.validators.lists import UNDECIDED
from nanospec.validators.rankings import range_rules


class ProfileChecks:
    """`versions` fills up as checks run. `settled` are a hybrid's lists, where the stored order of ties gave them."""

    def __init__(self, loaded: LoadedTask, name: str) -> None:
        self.loaded, self.name = loaded, name
        self.task, self.subset = loaded.task, loaded.task.subsets[name]
        self.declared = declared_figures(self.task.spec.profiles.get(name))
        self.versions: dict[str, str] = {}
        self.settled: Ranking | None = None
        recipe = self.subset.recipe
        self.engines = {"rescore": None, "rerun": recipe.engine if recipe else None}
        self.engines |= {"pyserini": "pyserini"} if isinstance(recipe, Bm25sRecipe) else {}

    def none(self, reason: str) -> list[Result]:
        return [
            Result(self.task.id, self.name, check, "not_run", engine, reason=reason)
            for check, engine in self.engines.items()
        ]

    def all(self) -> list[Result]:
        results = []
        for check in self.engines:
            try:
                results.append(getattr(self, check)())
            except UnavailableError as error:
                results.append(self._result(check, reason=str(error)))
        return results

    def rescore(self) -> Result:
        stored = self.loaded.stored(self.name)
        if stored.undecided:
            raise UnavailableError(UNDECIDED)
        return self._judged("rescore", stored.measured, stored.span, stored.tolerance)

    def rerun(self) -> Result:
        loaded, ranking = self.loaded, self.loaded.ranking(self.name)
        measured, tolerance = self._measured(ranking), self._tolerance()
        if self.subset.sources and not loaded.options.fuse_stored:
            result = self._fused(measured, tolerance)
        elif open_orders.leaves_ties_open(self.subset):
            result = self._with_open_ties(ranking, measured, tolerance)
        else:
            result = self._with_near_ties(measured, tolerance)
        result = replace(result, fused_stored=loaded.options.fuse_stored and bool(self.subset.sources))
        return self._explained(result, ranking, measured)

    def pyserini(self) -> Result:
        recipe = self.subset.recipe
        assert isinstance(recipe, Bm25sRecipe)
        ranking = self.loaded.runner.build(self.subset, engine="lucene_crosscheck")
        measured, extremes = self._measured(ranking), partial(open_orders.span_of, self.loaded, self.name, ranking)
        has_own = "pyserini_tolerance" in recipe.model_fields_set
        result = self._judged(
            "pyserini", measured, None if recipe.has_floor else extremes, None if has_own else recipe.tolerance
        )
        if result.status == "mismatch" and (has_own or recipe.has_floor):
            if "ndcg@10" not in self.declared:
                raise UnavailableError(
                    "the profile declares no nDCG@10 to compare with; run `nanospec sync --complete`"
                )
            result = self._judged("pyserini", measured, extremes, recipe.pyserini_tolerance, only="ndcg@10")
        if recipe.has_floor:
            note = f"Lucene cannot compute `{recipe.variant}`, so its own BM25 stands in"
            result = replace(result, reason="; ".join(filter(None, (result.reason, note))))
        return self._explained(replace(result, status="agrees") if result.holds else result, ranking, measured)

    def _with_open_ties(self, ranking: Ranking, measured: MeasuredProfile, tolerance: Decimal | None) -> Result:
        departures = open_orders.departures(self.loaded, self.name)
        if departures and tolerance and (result := self._judged("rerun", measured, tolerance=tolerance)).holds:
            return result
        result = self._judged(
            "rerun", measured, partial(open_orders.span_of, self.loaded, self.name, ranking), tolerance
        )
        if departures and result.holds:
            return self._refused(result, _no_valid_order(self.name, departures))
        if result.holds and result.range and departures is None:
            self.loaded.note(range_rules.run(self.task.id, self.task, result))
        return result

    def _with_near_ties(self, measured: MeasuredProfile, tolerance: Decimal | None) -> Result:
        """Rounding orders a dense model's nearly equal scores otherwise on another machine."""
        from_stored = self.subset.sources and self.loaded.options.fuse_stored
        span = None if from_stored else partial(open_orders.span_elsewhere, self.loaded, self.name)
        result = self._judged("rerun", measured, span, tolerance)
        if result.basis == "ties":
            self.loaded.note(range_rules.run(self.task.id, self.task, result))
        return result

    def _fused(self, measured: MeasuredProfile, tolerance: Decimal | None) -> Result:
        """The order of BM25's ties moves a hybrid, so the stored order settles it, once that is shown to be valid."""
        fresh = self._with_near_ties(measured, tolerance)
        if fresh.basis == "exact" or not self.declared:
            return fresh
        departures = {
            name: open_orders.departures(self.loaded, name) for name in open_orders.open_sources(self.loaded, self.name)
        }
        if departures and all(queries == [] for queries in departures.values()):
            stored = {name: self.loaded.stored(name).stored.lists for name in departures}
            ranking = open_orders.fused_with(self.loaded, self.name, stored)
            settled = self.loaded.measure(self.name, ranking.lists)
            result = self._judged("rerun", settled, tolerance=tolerance)
            if fresh.holds and not result.holds:
                return fresh
            self.settled, reason = ranking, "fused from the stored lists, whose order of ties fits a rerun"
            if result.basis == "exact":
                result = replace(
                    result, status="agrees", basis="ties", range=Judged("ties", range_of([measured, settled])).range
                )
            return replace(result, reason=result.reason or reason)
        for name, queries in departures.items() if not fresh.holds else ():
            if queries:
                return replace(fresh, causes=(_no_valid_order(name, queries), *fresh.causes))
            if queries is None:
                reason = (
                    f"it cannot be decided: a hybrid moves with the order of ties in `{name}`, which varies with the "
                    f"processor, and it has no stored lists to settle that; add those that gave the figures"
                )
                return replace(self._result("rerun", reason), measured=measured.figures)
        return fresh

    def _tolerance(self) -> Decimal | None:
        """A hybrid of stored lists owes nothing to its sources' tolerance."""
        recipe = self.subset.recipe
        return recipe.tolerance if recipe and self.loaded.options.fuse_stored else self.task.tolerance(self.name)

    def _measured(self, ranking: Ranking) -> MeasuredProfile:
        self.versions |= ranking.versions
        return self.loaded.measure(self.name, ranking.lists)

    def _result(self, check: str, reason: str | None = None) -> Result:
        declared = {key: float(figure) for key, figure in self.declared.items()}
        return Result(self.task.id, self.name, check, "not_run", self.engines[check], declared=declared, reason=reason)

    def _judged(
        self,
        check: str,
        measured: MeasuredProfile,
        span_of: Callable[[], Span | None] | None = None,
        tolerance: Decimal | None = None,
        only: str | None = None,
    ) -> Result:
        declared = {key: figure for key, figure in self.declared.items() if only in (None, key)}
        compared = {key: float(figure) for key, figure in declared.items()}
        result = replace(self._result(check), declared=compared, measured=measured.figures)
        if not declared:
            return replace(result, reason="no figures are declared to compare with; run `nanospec sync`")
        judged = judge(declared, measured, span_of or (lambda: None), tolerance, loosely=bool(only))
        result = on_basis(result, judged, tolerance)
        if judged.basis:
            return result
        reason = "; ".join(f"{each}{_ties_allow(*(judged.span or {}).get(each.key, (0, 0)))}" for each in judged.wrong)
        causes = tuple(explanation.causes_in_figures(self.loaded, judged.wrong, measured))
        reason += f", beyond the tolerance of {tolerance}" if tolerance else ""
        return replace(self._refused(result, reason, judged.wrong[0].key), causes=causes)

    def _refused(self, result: Result, reason: str, key: str | None = None) -> Result:
        place = self.task.locate_figure(self.name, key or next(iter(self.declared)))
        return replace(result, status="mismatch", basis=None, reason=reason, location=place)

    def _explained(self, result: Result, ranking: Ranking, measured: MeasuredProfile) -> Result:
        result = replace(result, cached=ranking.cached, settings=ranking.settings)
        return explanation.explained(result, self.loaded, ranking, measured) if result.status == "mismatch" else result


def _ties_allow(least: float, greatest: float) -> str:
    return f", and the orders of ties give {least:.4f} to {greatest:.4f}" if least < greatest else ""


def _no_valid_order(subset: str, queries: list[str]) -> str:
    extent = f"{counted(len(queries), 'query')}: {some_of([quoted(query) for query in queries])}"
    return f"the stored lists of `{subset}` do not follow its recipe's scores for {extent}"
