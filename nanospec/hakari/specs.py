"""The specs of a group of published tasks, with the figures as published."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from pathlib import Path
from statistics import median_high
from typing import Any

from pydantic import ValidationError

from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report
from nanospec.hakari.metadata import SourceSubset, SourceTask, invalid_source
from nanospec.spec.figures import rounded
from nanospec.spec.models import SPEC_VERSION, GroupSpec, TaskSpec
from nanospec.spec.tokenization import published_tokenizer
from nanospec.spec.yaml.writer import dump_yaml, plain_values, schema_comment
from nanospec.validators.settings import WIDEST_TOLERANCE

CREDIT = (
    "Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). "
    "The texts and relevance labels are the work of the sources listed for each task."
)

_DENSE_TABLE = "harrier_oss_v1_270m"
_RECIPE_OF_TABLE: dict[str, dict[str, Any]] = {
    _DENSE_TABLE: {
        "engine": "dense",
        "model": "microsoft/harrier-oss-v1-270m",
        "query_prompt_name": "web_search_query",
    },
    "reranking_hybrid": {"engine": "rrf", "of": ["bm25", "dense"], "k": 100},
}

# Later releases give other tokens, and other scores.
_VERSIONS_OF_TOKENIZER = {"kiwi": {"kiwipiepy": "0.23.1"}, "newmm": {"pythainlp": "5.3.4"}}
_VERSIONS_OF_STEMMERS = {"pystemmer": "3.0.0"}


def render_group(tasks: dict[Path, SourceTask], examples: bool, report: Report) -> dict[str, str]:
    """The text of each of the group's files, by name; nothing if the group or all its tasks are invalid."""
    group = _group_values(list(tasks.values()))
    texts: dict[str, str] = {}
    for file, task in tasks.items():
        for key in ("nano_set", "dataset_id"):
            if getattr(task, key) != getattr(first := next(iter(tasks.values())), key):
                message = f"`{key}` is {getattr(task, key)}, but the group takes {getattr(first, key)}"
                report.findings.append(
                    Finding("source-conflict", message, Location(file), "check which is right", "warning")
                )
        try:
            texts["group.yaml"] = texts.get("group.yaml") or _spec_text("group", GroupSpec.model_validate(group))
            spec = TaskSpec.model_validate(_task_values(task, group, examples))
            texts[f"{task.task_name}.yaml"] = _spec_text("task", spec)
        except ValidationError as invalid:
            report.findings += invalid_source(file, invalid).findings
    return texts if len(texts) > 1 else {}


def _spec_text(kind: str, spec: GroupSpec | TaskSpec) -> str:
    return schema_comment(kind) + dump_yaml(plain_values(spec))


def _group_values(tasks: list[SourceTask]) -> dict[str, Any]:
    language, count = Counter(task.language for task in tasks).most_common(1)[0]
    language = language if 2 * count > len(tasks) else "multilingual"
    code = all(task.category == "code" for task in tasks)
    first = tasks[0]
    return {
        "spec_version": SPEC_VERSION,
        "name": first.backing_dataset,
        "collection": None if first.nano_set == first.backing_dataset else first.nano_set,
        "language": language,
        "data": {"hub": first.dataset_id},
        "recall": "pooled",
        "subsets": _subset_values(first, language, code, median_high(task.counts.queries for task in tasks)),
        "provenance": {"texts": "published", "credit": CREDIT},
    }


def _subset_values(task: SourceTask, language: str, code: bool, queries: int) -> dict[str, dict[str, Any]]:
    tokenizer, stemmer = published_tokenizer(language, code=code)
    bm25 = {"engine": "bm25s", "variant": "robertson", "k1": 1.5, "b": 0.75, "tokenizer": tokenizer, "stemmer": stemmer}
    versions = _VERSIONS_OF_STEMMERS if stemmer else _VERSIONS_OF_TOKENIZER.get(tokenizer, {})
    recipes = _RECIPE_OF_TABLE | {"bm25": bm25 | {"versions": versions}}
    recipes[_DENSE_TABLE] = recipes[_DENSE_TABLE] | {"tolerance": _dense_tolerance(queries)}
    if not {"bm25", "dense"} <= task.candidate_subsets.keys():
        del recipes["reranking_hybrid"]
    return {
        name: {
            "table": None if subset.config == name else subset.config,
            "depth": subset.top_k,
            "safeguard": True if subset.safeguard_positive_rows is not None else None,
            "recipe": recipes.get(subset.config),
        }
        for name, subset in task.candidate_subsets.items()
    }


def _dense_tolerance(queries: int) -> Decimal:
    """The published scores were computed in bfloat16. This is about twice what that moved any score; see figures.md."""
    return max(Decimal("0.01"), min(rounded(2 / max(1, queries), 2), WIDEST_TOLERANCE))


def _profile_values(subset: SourceSubset) -> dict[str, Any]:
    scores = {"ndcg@10": subset.ndcg_at_10, "hit@10": subset.hit_at_10, "recall@100": subset.recall_at_100}
    if subset.safeguard_positive_rows is None:
        return scores
    return scores | {"safeguard_rows": subset.safeguard_positive_rows, "mean_candidates": subset.candidate_count_mean}


def _task_values(task: SourceTask, group: dict[str, Any], examples: bool) -> dict[str, Any]:
    spread, learning = task.positives_per_query, task.learning
    overrides = {
        name: {key: value for key, value in subset.items() if value != group["subsets"].get(name, {}).get(key)}
        for name, subset in _subset_values(task, task.language, task.category == "code", task.counts.queries).items()
    }
    references = [
        reference.model_dump(include={"title", "url", "year", "doi"}) | ({"paper": True} if reference.is_paper else {})
        for reference in task.references
    ]
    for link in task.links.source_urls:
        if all(link.url != reference["url"] for reference in references):
            references.append({"title": link.label, "url": link.url})
    return {
        "spec_version": SPEC_VERSION,
        "name": task.task_name,
        "language": None if task.language == group["language"] else task.language,
        "family": "Code retrieval" if task.category == "code" else None,
        "subsets": {name: own for name, own in overrides.items() if own},
        "counts": task.counts.model_dump(include={"queries", "documents", "positive_qrels"}),
        "positives_per_query": {"mean": spread.average}
        | spread.model_dump(include={"min", "median", "max", "multi_positive_queries"}),
        "mean_chars": {"query": task.text_stats_chars.query_mean, "document": task.text_stats_chars.document_mean},
        "profiles": {name: _profile_values(subset) for name, subset in task.candidate_subsets.items()},
        "examples": [
            {"query_id": example.query_id, "document_id": example.document_id}
            | {"query": example.query.text, "document": example.positive_document.text}
            | ({"query_truncated": True} if example.query.truncated else {})
            | ({"document_truncated": True} if example.positive_document.truncated else {})
            for example in (task.examples if examples else ())
        ],
        "training": learning
        and {
            "original_train_split": learning.original_train_split,
            "evaluation_split": learning.evaluation_split_origin,
            "multi_positive_training": learning.multi_positive_training,
            "leakage_note": learning.leakage_note,
            "useful_data": learning.useful_training_data,
        },
        "references": references,
    }
