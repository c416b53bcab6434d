"""The three checks of a profile: `rescore`, `rerun` and `pyserini`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from nanospec.baselines.engines.base import Ranking
from nanospec.baselines.runner import Runner
from nanospec.baselines.versions import version_differences
from nanospec.benchmark import explanation
from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Result
from nanospec.scoring.comparison import Mismatch, declared_figures, differences
from nanospec.scoring.metrics import Lists, MeasuredProfile, measure_profile
from nanospec.spec.config import EvaluationConfig
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe, Recipe
from nanospec.spec.tasks import Subset, resolve_subsets
from nanospec.tables.dataset import StoredLists, load_stored_lists
from nanospec.validators.rankings import ranking_rules


def checks_of(recipe: Recipe | None) -> dict[str, str | None]:
    """The checks that a profile with this recipe gets, each with its engine."""
    checks: dict[str, str | None] = {"rescore": None, "rerun": recipe.engine if recipe else None}
    return checks | {"pyserini": "pyserini"} if isinstance(recipe, Bm25sRecipe) else checks


def not_run(task: str, subset: Subset, reason: str) -> list[Result]:
    checks = checks_of(subset.recipe).items()
    return [Result(task, subset.name, check, "not_run", engine, reason=reason) for check, engine in checks]


@dataclass(eq=False)
class ProfileChecks:
    """Checks one config. `locate` gives a declared figure's place; `findings` and `versions` fill up as checks run."""

    config: EvaluationConfig
    runner: Runner
    locate: Callable[[str], Location]
    findings: list[Finding] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    @cached_property
    def subset(self) -> Subset:
        return resolve_subsets(self.config.subsets)[self.config.subset]

    @cached_property
    def declared(self) -> dict[str, Decimal]:
        return declared_figures(self.config.expected) if self.config.expected else {}

    @cached_property
    def stored(self) -> StoredLists:
        return load_stored_lists(self.runner.data.root, self.subset.table, self.config.task)

    @cached_property
    def ranking(self) -> Ranking:
        ranking = self.runner.build(self.config)
        self.findings += ranking_rules.run(self.config.task_id, self.runner.data, self.subset.name, ranking)
        self.versions |= ranking.versions
        return ranking

    def all(self) -> list[Result]:
        results = []
        for check, engine in checks_of(self.subset.recipe).items():
            try:
                results.append(getattr(self, check)())
            except (UnavailableError, InputError) as error:
                reason = str(error)
                if isinstance(error, InputError):
                    self.findings += error.attributed(self.config.task_id, self.subset.name)
                    reason = "stored lists cannot be read; see the findings"
                results.append(self._result(check, engine, reason=reason))
        return results

    def rescore(self) -> Result:
        measured = self.measure(self.stored.lists)
        wrong = differences(self.declared, measured)
        return self._judged("rescore", None, measured, wrong)

    def rerun(self) -> Result:
        ranking, recipe = self.ranking, self.subset.recipe
        assert recipe, "only a recipe gives a ranking"
        measured = self.measure(ranking.lists)
        wrong = differences(self.declared, measured, recipe.tolerance)
        result = replace(self._judged("rerun", recipe.engine, measured, wrong), cached=ranking.cached)
        result = replace(result, fused_stored=self.runner.options.fuse_stored and bool(self.subset.sources))
        return self._explained(result, wrong, ranking, measured) if wrong else result

    def pyserini(self) -> Result:
        recipe = self.subset.recipe
        assert isinstance(recipe, Bm25sRecipe)
        if "ndcg@10" not in self.declared:
            raise UnavailableError("the profile declares no nDCG@10 to compare with; run `nanospec sync --complete`")
        same = recipe.model_dump(include={"tokenizer", "stemmer", "k1", "b"})
        lucene = self.config.subsets[self.subset.name].model_copy(
            update={"recipe": PyseriniRecipe(engine="pyserini", **same)}
        )
        ranking = self.runner.build(self.config.model_copy(update={"subsets": {self.subset.name: lucene}}))
        self.versions |= ranking.versions
        measured = self.measure(ranking.lists)
        wrong = differences({"ndcg@10": self.declared["ndcg@10"]}, measured, recipe.pyserini_tolerance)
        result = replace(self._judged("pyserini", "pyserini", measured, wrong), cached=ranking.cached)
        if not wrong:
            return replace(result, status="agrees")
        result = replace(result, reason=f"{result.reason}, beyond the tolerance of {recipe.pyserini_tolerance}")
        return self._explained(result, wrong, ranking, measured)

    def measure(self, lists: Lists) -> MeasuredProfile:
        return measure_profile(lists, self.runner.data.positives, self.subset, self.config.recall)

    def _result(self, check: str, engine: str | None, reason: str | None = None) -> Result:
        declared = {key: float(figure) for key, figure in self.declared.items()}
        return Result(self.config.task_id, self.subset.name, check, "not_run", engine, declared=declared, reason=reason)

    def _judged(self, check: str, engine: str | None, measured: MeasuredProfile, wrong: list[Mismatch]) -> Result:
        result = replace(self._result(check, engine), measured=measured.figures)
        if not self.declared:
            return replace(result, reason="no figures are declared to compare with; run `nanospec sync`")
        if not wrong:
            return replace(result, status="match")
        return replace(
            result,
            status="mismatch",
            reason="; ".join(map(str, wrong)),
            causes=tuple(explanation.causes_in_figures(self.config, self.runner.data, wrong, measured)),
            location=self.locate(wrong[0].key),
        )

    def _explained(self, result: Result, wrong: list[Mismatch], ranking: Ranking, fresh: MeasuredProfile) -> Result:
        recipes = [subset.recipe for subset in self.config.subsets.values() if subset.recipe]
        recorded = {package: version for recipe in recipes for package, version in recipe.versions.items()}
        causes = [*result.causes, *version_differences(recorded, ranking.versions)]
        causes += explanation.causes_in_ranking(ranking)
        try:
            lists = self.stored.lists
        except (UnavailableError, InputError):
            return replace(result, causes=tuple(causes))
        stored = self.measure(lists)
        causes += explanation.causes_in_stored_lists(wrong, ranking, lists, stored)
        return replace(result, causes=tuple(causes), moved_queries=explanation.moved_queries(stored, fresh))
