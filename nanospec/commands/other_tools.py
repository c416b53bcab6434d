"""The calls that hand tasks to sentence-transformers, MTEB and ir_datasets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nanospec.core.extras import import_extra, import_package
from nanospec.core.files import Paths, StrPath
from nanospec.interop.adapters.task_tables import checked_tasks
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import checked_metrics


def sentence_transformers_evaluator(
    paths: Paths,
    *,
    data: StrPath | None = None,
    name: str = "nanospec",
    metrics: str | Sequence[str] | None = None,
    rerank: str | None = None,
    query_prompt: str | None = None,
    document_prompt: str | None = None,
) -> Any:
    """An evaluator for sentence-transformers' trainers, which gives each task's scores and their unweighted mean.

    The primary metric is the mean of the first of the `metrics`, which is `nanospec_ndcg@10` by default. With `rerank`,
    it evaluates a cross-encoder on that subset's candidates. The model's own prompts are used unless `query_prompt` or
    `document_prompt` is given.
    """
    import_extra("sentence_transformers", "dense")
    from nanospec.interop.adapters.evaluator import NanospecEvaluator

    prompts = {"query_prompt": query_prompt, "document_prompt": document_prompt}
    return NanospecEvaluator(checked_tasks(Catalogue(paths, data)), name, checked_metrics(metrics), rerank, prompts)


def mteb_tasks(
    paths: Paths, *, data: StrPath | None = None, rerank: str | None = None, graded: bool = False
) -> list[Any]:
    """The tasks as MTEB's retrieval tasks, or with `rerank`, as reranking tasks on that subset's candidates.

    Their grades are 0 and 1, as for the reference figures, unless `graded`.
    """
    import_package("mteb")
    from nanospec.interop.adapters.mteb_task import as_mteb_task

    return [as_mteb_task(loaded, rerank, graded) for loaded in checked_tasks(Catalogue(paths, data))]


def register_ir_datasets(paths: Paths, *, data: StrPath | None = None, graded: bool = False) -> list[str]:
    """Register each task with ir_datasets as `nanospec/<group>/<task>`, and return those ids.

    `<id>/<subset>` adds a subset's candidates. Grades are 0 and 1, as for the reference figures, unless `graded`.
    """
    import_package("ir_datasets")
    from nanospec.interop.adapters.ir_dataset import register

    return [register(loaded, graded) for loaded in checked_tasks(Catalogue(paths, data))]
