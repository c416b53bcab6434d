"""Reads one file of HAKARI-Bench's task metadata, and finds the figures in it that disagree with each other."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report
from nanospec.spec.base import Language, Name
from nanospec.spec.figures import MEAN_DECIMALS, SCORE_DECIMALS, margin_of
from nanospec.spec.yaml.document import read_text
from nanospec.spec.yaml.parsing import dotted
from nanospec.validators.settings import RESERVED_TASK_NAMES

# Published keys that no spec has a place for: the source's own bookkeeping, drafts, and figures that nothing checks.
_LEFT_OUT = frozenset(
    """schema_version document_status document_path source_research source_dataset_id source_task source label
    query_median query_max document_median document_max synthetic_data leakage_risk source_notes source_confidence
    full_chars limit_chars nano_dataset""".split()  # noqa: SIM905
)


class _Source(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Counts(_Source):
    queries: int
    documents: int
    positive_qrels: int


class _Positives(_Source):
    average: Decimal | None = None
    min: int | None = None
    median: Decimal | None = None
    max: int | None = None
    multi_positive_queries: int | None = None
    multi_positive_query_percent: Decimal | None = None


class _Lengths(_Source):
    query_mean: Decimal | None = None
    document_mean: Decimal | None = None


class _Scores(_Source):
    ndcg_at_10: Decimal | None = None
    hit_at_10: Decimal | None = None


class SourceSubset(_Scores):
    config: Name
    top_k: int
    recall_at_100: Decimal | None = None
    relevant_coverage_at_100: Decimal | None = None
    candidate_count_min: int | None = None
    candidate_count_max: int | None = None
    candidate_count_mean: Decimal | None = None
    query_count: int | None = None
    query_coverage: Decimal | None = None
    safeguard_positive_rows: int | None = None
    rows_with_101_candidates: int | None = None


class _Learning(_Source):
    original_train_split: str | None = None
    evaluation_split_origin: str | None = None
    train_eval_overlap_audit: str = "not_audited"
    leakage_note: str | None = None
    multi_positive_training: str | None = None
    useful_training_data: list[str] = Field(default=[])


class _Link(_Source):
    label: str
    url: str


class _Links(_Source):
    source_urls: list[_Link] = Field(default=[])


class _Reference(_Source):
    title: str
    url: str | None = None
    year: int | None = None
    doi: str | None = None
    is_paper: bool = False


class _ExampleText(_Source):
    text: str
    truncated: bool = False


class _Example(_Source):
    query_id: str
    document_id: str
    query: _ExampleText
    positive_document: _ExampleText


class SourceTask(_Source):
    nano_set: Name
    backing_dataset: Name
    dataset_id: str
    task_name: Name
    split_name: Name | None = None
    language: Language
    category: str = "natural_language"
    counts: _Counts
    positives_per_query: _Positives = _Positives()
    text_stats_chars: _Lengths = _Lengths()
    bm25: _Scores = _Scores()
    candidate_subsets: dict[Name, SourceSubset] = Field(default={})
    learning: _Learning | None = None
    links: _Links = _Links()
    references: list[_Reference] = Field(default=[])
    examples: list[_Example] = Field(default=[])
    example_count: int | None = None


def read_source(path: Path) -> tuple[SourceTask, list[Finding]]:
    """The task, with warnings about it. Raises InputError if the file is not task metadata."""
    remedy = "correct the file, or move it out of the folder"
    try:
        values = json.loads(read_text(path), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        place = Location(path, getattr(error, "lineno", None), getattr(error, "colno", None))
        raise InputError([Finding("invalid-source", f"not valid JSON: {error}", place, remedy)]) from error
    if not isinstance(values, dict) or "task_metadata" not in values:
        raise InputError([Finding("invalid-source", "the file has no `task_metadata`", Location(path), remedy)])
    try:
        task = SourceTask.model_validate(values["task_metadata"])
    except ValidationError as invalid:
        raise invalid_source(path, invalid) from invalid
    notes = [("source-conflict", conflict, "report it to the source") for conflict in _conflicts(task)]
    if unknown := [key for key in values if key != "task_metadata"] + list(dict.fromkeys(_unknown_keys(task, ()))):
        notes.append(("unknown-source-key", f"skipped the unknown {', '.join(unknown)}", "add what matters by hand"))
    task_id = f"{task.backing_dataset}/{task.task_name}"
    return task, [Finding(rule, message, Location(path), remedy, "warning", task_id) for rule, message, remedy in notes]


def invalid_source(path: Path, invalid: ValidationError) -> InputError:
    return InputError(
        Finding("invalid-source", f"`{dotted(error['loc'])}`: {error['msg']}", Location(path), "correct the file")
        for error in invalid.errors()
    )


def _unknown_keys(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _unknown_keys(item, path)
    elif isinstance(value, dict | _Source):
        extra = (value.model_extra or {}) if isinstance(value, _Source) else {}
        yield from (f"`{dotted((*path, key))}`" for key in extra if key not in _LEFT_OUT)
        for key, item in dict(value).items():
            yield from () if key in extra else _unknown_keys(item, (*path, key))


def _conflicts(task: SourceTask) -> Iterator[str]:
    """The source keeps many figures twice. Each row is a copy that is left out, and what the kept figures imply."""
    queries, spread = task.counts.queries, task.positives_per_query
    copies: list[tuple[str, Decimal | int | None, Decimal | int | None]] = [
        ("example_count", task.example_count, len(task.examples))
    ]
    if spread.multi_positive_queries is not None and queries:
        share = Decimal(100 * spread.multi_positive_queries) / queries
        copies.append(("multi_positive_query_percent", spread.multi_positive_query_percent, share))
    if bm25 := task.candidate_subsets.get("bm25"):
        copies += [(f"bm25.{key}", getattr(task.bm25, key), getattr(bm25, key)) for key in _Scores.model_fields]
    for name, subset in task.candidate_subsets.items():
        length, rows = min(subset.top_k, task.counts.documents), subset.safeguard_positive_rows or 0
        implied: dict[str, Decimal | int | None] = {
            "query_count": queries,
            "query_coverage": 1,
            "relevant_coverage_at_100": subset.recall_at_100,
            "rows_with_101_candidates": subset.safeguard_positive_rows,
            "candidate_count_min": length + (rows == queries),
            "candidate_count_max": length + (rows > 0),
            "candidate_count_mean": length + Decimal(rows) / max(1, queries),
        }
        copies += [(f"candidate_subsets.{name}.{key}", getattr(subset, key), value) for key, value in implied.items()]
    for key, copy, kept in copies:
        if copy is None or kept is None:
            continue
        floor = MEAN_DECIMALS if key.endswith(("percent", "mean")) else SCORE_DECIMALS
        if abs(float(copy) - float(kept)) > max(margin_of(Decimal(copy), floor), margin_of(Decimal(kept), floor)):
            yield f"`{key}` is {copy}, but the figures that the spec takes give {round(kept, 10)}"
    if task.split_name not in (None, task.task_name):
        yield f"`split_name` is {task.split_name}, but the spec looks for its tables under {task.task_name}"
    if task.learning and not task.learning.train_eval_overlap_audit.startswith("not_audited"):
        yield f"`train_eval_overlap_audit` is {task.learning.train_eval_overlap_audit}, with no files: left not audited"


def read_folder(source: Path, report: Report) -> dict[str, dict[Path, SourceTask]]:
    files = sorted(file for file in source.rglob("*.json") if file.is_file() and not file.name.startswith("."))
    if not files:
        raise NanospecError(f"{source} holds no .json files; name HAKARI-Bench's task_docs/metadata folder")
    found: dict[str, dict[Path, SourceTask]] = {}
    first_file: dict[str, Path] = {}
    for file in files:
        try:
            task, warnings = read_source(file)
        except InputError as error:
            report.findings += error.findings
            continue
        report.findings += warnings
        earlier = first_file.setdefault(f"{task.backing_dataset}/{task.task_name}".lower(), file)
        if earlier != file or task.task_name.lower() in RESERVED_TASK_NAMES:
            message = f"the task name `{task.task_name}` is " + (
                "reserved" if earlier == file else f"taken by {earlier}"
            )
            report.findings.append(Finding("invalid-source", message, Location(file), "rename the task"))
        else:
            found.setdefault(task.backing_dataset, {})[file] = task
    return found
