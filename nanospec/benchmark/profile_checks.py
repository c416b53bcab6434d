"""The three checks of a profile: `rescore`, `rerun` and `pyserini`."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from nanospec.benchmark import explanation
from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import UnavailableError
from nanospec.core.report import Result
from nanospec.scoring.comparison import Declared, Mismatch, declared_figures, mismatches
from nanospec.scoring.metrics import MeasuredProfile
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe


class ProfileChecks:
    """`versions` fills up as checks run."""

    def __init__(self, loaded: LoadedTask, name: str) -> None:
        self.loaded, self.name = loaded, name
        self.task, self.subset = loaded.task, loaded.task.subsets[name]
        self.declared = declared_figures(self.task.spec.profiles.get(name))
        self.versions: dict[str, str] = {}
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
        return self._judged("rescore", stored.measured, stored.mismatches)

    def rerun(self) -> Result:
        ranking, recipe = self.loaded.ranking(self.name), self.subset.recipe
        result = self._compared("rerun", ranking, self.declared, recipe.tolerance if recipe else None)
        return replace(result, fused_stored=self.loaded.options.fuse_stored and bool(self.subset.sources))

    def pyserini(self) -> Result:
        recipe = self.subset.recipe
        assert isinstance(recipe, Bm25sRecipe)
        if "ndcg@10" not in self.declared:
            raise UnavailableError("the profile declares no nDCG@10 to compare with; run `nanospec sync --complete`")
        lucene = PyseriniRecipe(engine="pyserini", **recipe.model_dump(include={"tokenizer", "stemmer", "k1", "b"}))
        ranking = self.loaded.runner.build(replace(self.subset, recipe=lucene))
        result = self._compared("pyserini", ranking, {"ndcg@10": self.declared["ndcg@10"]}, recipe.pyserini_tolerance)
        if result.holds:
            return replace(result, status="agrees")
        return replace(result, reason=f"{result.reason}, beyond the tolerance of {recipe.pyserini_tolerance}")

    def _result(self, check: str, reason: str | None = None) -> Result:
        declared = {key: float(figure) for key, figure in self.declared.items()}
        return Result(self.task.id, self.name, check, "not_run", self.engines[check], declared=declared, reason=reason)

    def _compared(self, check: str, ranking: Ranking, declared: Declared, tolerance: Decimal | None) -> Result:
        self.versions |= ranking.versions
        measured = self.loaded.measure(self.name, ranking.lists)
        queries = len(measured.scored.per_query)
        wrong = [each for each in mismatches(declared, measured.figures) if not each.within(tolerance, queries)]
        result = replace(self._judged(check, measured, wrong), cached=ranking.cached)
        return explanation.explained(result, self.loaded, wrong, ranking, measured) if wrong else result

    def _judged(self, check: str, measured: MeasuredProfile, wrong: list[Mismatch]) -> Result:
        result = replace(self._result(check), measured=measured.figures)
        if not self.declared:
            return replace(result, reason="no figures are declared to compare with; run `nanospec sync`")
        if not wrong:
            return replace(result, status="match")
        return replace(
            result,
            status="mismatch",
            reason="; ".join(map(str, wrong)),
            causes=tuple(explanation.causes_in_figures(self.loaded, wrong, measured)),
            location=self.task.locate_figure(self.name, wrong[0].key),
        )
