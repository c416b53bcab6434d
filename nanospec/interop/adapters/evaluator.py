"""A sentence-transformers evaluator that scores as `evaluate` does."""

from __future__ import annotations

import logging
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from sentence_transformers.base.evaluation import BaseEvaluator

from nanospec.baselines.model_kinds import kind_of_loaded
from nanospec.core.errors import NanospecError
from nanospec.core.findings import Location
from nanospec.interop.adapters.task_tables import checked_candidates
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.measures import Scorer, depth_needed
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.systems.all_tasks import check_name
from nanospec.systems.models import UserModel
from nanospec.validators.runs import ScoredAnswer, answer_rules

_log = logging.getLogger("nanospec")


class NanospecEvaluator(BaseEvaluator):  # type: ignore[misc]
    def __init__(
        self,
        tasks: Sequence[LoadedTask],
        name: str,
        metrics: tuple[str, ...],
        rerank: str | None,
        prompts: Mapping[str, str | None],
    ) -> None:
        super().__init__()
        self.tasks, self.name, self.metrics, self.rerank = tasks, check_name(name), metrics, rerank
        self.prompts: dict[str, object] = {side: text for side, text in prompts.items() if text is not None}
        self.primary_metric = f"{name}_{metrics[0]}"
        self._warned: set[str] = set()  # each warning is logged once, since training calls it many times
        # The data is read now, so that a fault stops the program before training starts.
        self.candidates = {loaded: checked_candidates(loaded, rerank) for loaded in tasks if rerank is not None}
        self._scorers = {loaded: Scorer.of(metrics, loaded.task, loaded.data) for loaded in tasks}

    def __call__(
        self, model: Any, output_path: str | None = None, epoch: int = -1, steps: int = -1
    ) -> dict[str, float]:
        if not kind_of_loaded(model):
            raise NanospecError(f"the evaluator got a {type(model).__name__}; give a sentence-transformers model")
        by_task = {loaded.task.id: self._scores(model, loaded) for loaded in self.tasks}
        figures = {f"{task}_{metric}": own[metric] for task, own in by_task.items() for metric in self.metrics}
        figures |= {metric: statistics.fmean(own[metric] for own in by_task.values()) for metric in self.metrics}
        named = {f"{self.name}_{key}": figure for key, figure in figures.items()}
        self.store_metrics_in_model_card_data(model, named, epoch, steps)
        return named

    def _scores(self, model: Any, loaded: LoadedTask) -> dict[str, float]:
        task, own = loaded.task, UserModel.of(model, self.prompts, reranks=self.rerank is not None)
        fresh = LoadedTask(task, loaded.data)  # a new one, because a loaded task caches embeddings of the old weights
        if self.rerank is None:
            ranked = own.retrieve(max(RECALL_CUTOFF, *map(depth_needed, self.metrics)), fresh)
        else:
            ranked = own.rerank(fresh, self.candidates[loaded])
        answer = ScoredAnswer(ranked, self._scorers[loaded], Location(task.document.path))
        for warning in (*ranked.notes, *(f"{task.id}: {each.message}" for each in answer_rules.run(task.id, answer))):
            if warning not in self._warned:
                self._warned.add(warning)
                _log.warning("%s", warning)
        return answer.values.means

    def get_config_dict(self) -> dict[str, object]:
        """The settings that sentence-transformers writes into the model's card."""
        reranked = {} if self.rerank is None else {"rerank": self.rerank}
        return {"tasks": [loaded.task.id for loaded in self.tasks], **reranked, **self.prompts}
