"""Turns a task into an MTEB task."""

from __future__ import annotations

from typing import Any

from datasets import Dataset
from mteb import TaskMetadata
from mteb.abstasks import AbsTaskRetrieval
from mteb.languages import iso_mappings

from nanospec.core.languages import primary_language
from nanospec.interop.adapters.task_tables import checked_candidates, whole_grades
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.base import digest_of
from nanospec.validators.saved_runs import mteb_name

_UNDETERMINED = "und-Zyyy"


def as_mteb_task(loaded: LoadedTask, rerank: str | None, graded: bool) -> Any:
    task, data, qrels = loaded.task, loaded.data, whole_grades(loaded, graded)
    candidates = None if rerank is None else checked_candidates(loaded, rerank)
    # MTEB caches results by name, so the name must change when the content or the candidates do.
    name = mteb_name(task, data, graded)
    name += "" if candidates is None else f".{rerank}.{digest_of(candidates)[-8:]}"

    class NanospecTask(AbsTaskRetrieval):  # type: ignore[misc]
        metadata = TaskMetadata(
            name=name,
            description=f"{task.id}, a task declared with nanospec.",
            dataset={"path": task.id, "revision": digest_of(name).removeprefix("sha256:")},
            type="Retrieval" if rerank is None else "Reranking",
            category="t2t",
            eval_langs=list(map(_language_code, task.languages)),
            main_score="ndcg_at_10",
        )
        ignore_identical_ids = task.exclude_self_matches

        def load_data(self, *_: object, **__: object) -> None:
            split = {
                table: Dataset.from_dict({"id": list(texts), "text": list(texts.values())})
                for table, texts in (("corpus", data.corpus), ("queries", data.queries))
            }
            top_ranked = None if candidates is None else {query: candidates.get(query, []) for query in qrels}
            self.dataset = {"default": {"test": split | {"relevant_docs": qrels, "top_ranked": top_ranked}}}
            self.data_loaded = True

    return NanospecTask()


def _language_code(tag: str) -> str:
    """MTEB's code for a language. Its converter is private and may vanish, which would change no score."""
    convert = getattr(iso_mappings, "_hf_lang_to_iso_lang_script", lambda _: None)
    return convert(primary_language(tag)) or _UNDETERMINED
