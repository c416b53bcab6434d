"""Reads one file of HAKARI-Bench's task metadata, and finds the figures in it that disagree with each other."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.interop.hakari.ledger import Ledger
from nanospec.interop.hakari.values import Published, PublishedReference, bookkeeping, checked_copies, invalid_source
from nanospec.spec.base import Language, Name
from nanospec.spec.figures import MEAN_DECIMALS, SCORE_DECIMALS, margin_of
from nanospec.spec.yaml.document import read_text
from nanospec.validators.settings import RESERVED_TASK_NAMES


class _Counts(Published):
    queries: int
    documents: int
    positive_qrels: int


class _Positives(Published):
    LEFT_OUT = checked_copies("multi_positive_query_percent")

    average: Decimal | None = None
    min: int | None = None
    median: Decimal | None = None
    max: int | None = None
    multi_positive_queries: int | None = None
    multi_positive_query_percent: Decimal | None = None


class _Lengths(Published):
    query_mean: Decimal | None = None
    document_mean: Decimal | None = None
    query_median: Decimal | None = None
    document_median: Decimal | None = None
    query_max: int | None = None
    document_max: int | None = None


class _Scores(Published):
    LEFT_OUT = checked_copies("ndcg_at_10 hit_at_10") | bookkeeping("source")

    ndcg_at_10: Decimal | None = None
    hit_at_10: Decimal | None = None


class SourceSubset(_Scores):
    LEFT_OUT = bookkeeping("source label") | checked_copies(
        """relevant_coverage_at_100 candidate_count_min candidate_count_max candidate_count_mean query_count
        query_coverage rows_with_101_candidates"""
    )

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


class _LeakageAudit(Published):
    dataset: str | None = Field(default=None, alias="source_dataset")
    rows_scanned: int | None = Field(default=None, alias="source_train_rows_scanned")
    queries: int | None = Field(default=None, alias="nano_query_rows")
    exact_queries: int | None = Field(default=None, alias="normalized_exact_query_matches")
    exact_positives: int | None = Field(default=None, alias="normalized_exact_positive_matches")
    near_queries: int | None = Field(default=None, alias="high_shingle_query_matches")
    near_positives: int | None = Field(default=None, alias="high_shingle_positive_matches")
    risk: str | None = None


class _LeakageRisk(Published):
    risk: str | None = None
    dataset: str | None = Field(default=None, alias="source_dataset")
    remedy: str | None = Field(default=None, alias="recommended_filter")


class Learning(Published):
    original_train_split: str | None = None
    evaluation_split_origin: str | None = None
    train_eval_overlap_audit: str = "not_audited"
    leakage_note: str | None = None
    multi_positive_training: str | None = None
    useful_training_data: list[str] = Field(default=[])
    synthetic_data: dict[str, str | list[str]] = Field(default={})
    leakage_audit: _LeakageAudit | None = None
    leakage_risk: _LeakageRisk | None = None


class _Link(Published):
    label: str
    url: str


class _Links(Published):
    LEFT_OUT = bookkeeping("nano_dataset")

    source_urls: list[_Link] = Field(default=[])


class _ExampleText(Published):
    LEFT_OUT = bookkeeping("full_chars limit_chars")

    text: str
    truncated: bool = False


class _Example(Published):
    query_id: str
    document_id: str
    query: _ExampleText
    positive_document: _ExampleText


class SourceTask(Published):
    LEFT_OUT = bookkeeping("schema_version document_path") | checked_copies("example_count split_name")

    nano_set: Name
    backing_dataset: Name
    dataset_id: str
    task_name: Name
    split_name: Name | None = None
    language: Language
    category: str = "natural_language"
    source_task: str | None = None
    source_dataset_id: str | None = None
    counts: _Counts
    positives_per_query: _Positives = _Positives()
    text_stats_chars: _Lengths = _Lengths()
    bm25: _Scores = _Scores()
    candidate_subsets: dict[Name, SourceSubset] = Field(default={})
    learning: Learning | None = None
    links: _Links = _Links()
    references: list[PublishedReference] = Field(default=[])
    examples: list[_Example] = Field(default=[])
    example_count: int | None = None

    @property
    def id(self) -> str:
        return f"{self.backing_dataset}/{self.task_name}"


def _read_task(path: Path) -> SourceTask:
    """Raises InputError if the file is not task metadata. Keys outside `task_metadata` are treated as unknown keys."""
    remedy = "correct the file, or move it out of the folder"
    try:
        values = json.loads(read_text(path), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        place = Location(path, getattr(error, "lineno", None), getattr(error, "colno", None))
        raise InputError([Finding("invalid-source", f"not valid JSON: {error}", place, remedy)]) from error
    if not isinstance(values, dict) or not isinstance(own := values.pop("task_metadata", None), dict):
        raise InputError([Finding("invalid-source", "the file has no `task_metadata`", Location(path), remedy)])
    try:
        return SourceTask.model_validate(values | own)
    except ValidationError as invalid:
        raise invalid_source(path, invalid) from invalid


def conflicts_in(task: SourceTask) -> Iterator[str]:
    """The metadata gives many figures twice. This finds the copies that disagree with the figures that are imported."""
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


def read_metadata(folder: Path, ledger: Ledger) -> dict[str, dict[Path, SourceTask]]:
    """The tasks' metadata, by group and then by file."""
    files = sorted(file for file in folder.rglob("*.json") if file.is_file() and not file.name.startswith("."))
    if not files:
        raise NanospecError(
            f"{folder} holds no .json files; name a checkout of HAKARI-Bench, or its task_docs/metadata"
        )
    found: dict[str, dict[Path, SourceTask]] = {}
    first_file: dict[str, Path] = {}
    for file in files:
        try:
            task = _read_task(file)
        except InputError as error:
            ledger.findings += error.findings
            continue
        earlier = first_file.setdefault(task.id.lower(), file)
        if earlier != file or task.task_name.lower() in RESERVED_TASK_NAMES:
            fault = "reserved" if earlier == file else f"taken by {earlier}"
            message = f"the task name `{task.task_name}` is {fault}"
            ledger.findings.append(Finding("invalid-source", message, Location(file), "rename the task"))
        else:
            found.setdefault(task.backing_dataset, {})[file] = task
    return found
