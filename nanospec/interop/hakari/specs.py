"""The specs of published tasks, groups and collections, with the figures as published."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import median_high
from typing import Any, TypeVar

from pydantic import ValidationError

from nanospec.core.findings import Finding, Location
from nanospec.interop.hakari.checkout import Checkout
from nanospec.interop.hakari.configs import Described, TaskConfig
from nanospec.interop.hakari.corrections import corrections_of
from nanospec.interop.hakari.figures import published_figures, stats_of_other_texts
from nanospec.interop.hakari.languages import is_code, languages_of, publishers_tokens
from nanospec.interop.hakari.ledger import QUOTES_THE_DATA, Ledger
from nanospec.interop.hakari.metadata import SourceTask, conflicts_in
from nanospec.interop.hakari.pages import PublishedPage
from nanospec.interop.hakari.recipes import published_subsets
from nanospec.interop.hakari.references import merged_references
from nanospec.interop.hakari.training import training_values
from nanospec.interop.hakari.values import CHECKED, PublishedReference, extra_of, invalid_source
from nanospec.prose.placeholders import as_literal
from nanospec.spec.models import SPEC_VERSION, CollectionSpec, GroupSpec, TaskSpec
from nanospec.spec.tasks import Collection, Group, Task
from nanospec.spec.tokenization import published_tokenizer
from nanospec.spec.yaml.document import Document

CREDIT = (
    "Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). "
    "The texts and relevance labels are the work of the sources listed for each task."
)

# A spec has no key for these, but they are so common that they get no warning.
_USUAL_EXTRA = {
    "document_status",
    "source_research",
    "links.source_notes",
    "learning.leakage_risk.source_corpus_size_reported_by_coderag_bench",
}
_Spec = TypeVar("_Spec", GroupSpec, TaskSpec, CollectionSpec)


def imported_group(name: str, checkout: Checkout) -> Group | None:
    """The group with its tasks, whose findings point at the metadata files. It is None if no task is valid."""
    published, ledger = checkout.tasks[name], checkout.ledger
    first_file, first = next(iter(published.items()))
    values = _group_values(list(published.values()), checkout)
    if not (spec := _valid(GroupSpec, values, first_file, ledger)):
        return None
    group = Group(spec, Document(first_file, ""))
    families = checkout.families(first.nano_set) | checkout.families(name)
    for file, task in published.items():
        for conflict in conflicts_in(task):
            ledger.conflict(file, conflict, task.id)
        for key in (key for key in ("nano_set", "dataset_id") if getattr(task, key) != getattr(first, key)):
            ledger.conflict(file, f"`{key}` is {getattr(task, key)}, but the group takes {getattr(first, key)}")
        own = _task_values(file, task, values, families.get(task.task_name), checkout)
        if task_spec := _valid(TaskSpec, own, file, ledger):
            group.tasks.append(Task(task_spec, Document(file, ""), group))
    return group if group.tasks else None


def imported_collection(name: str, groups: Iterable[Group], checkout: Checkout) -> Collection | None:
    config, file = checkout.configs.collections[name], checkout.configs.files[name]
    extra = extra_of(config.model_copy(update={"datasets": []}), "configs", checkout.ledger)
    values = _common_values(name, config.metadata, extra, checkout.index_page(name), {}, checkout)
    values |= {"groups": config.members, "prose_format": "markdown" if values["prose"] else "text"}
    spec = _valid(CollectionSpec, values, file, checkout.ledger)
    return Collection(spec, Document(file, "")).among(groups) if spec else None


def _valid(model: type[_Spec], values: dict[str, Any], file: Path, ledger: Ledger) -> _Spec | None:
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        ledger.findings += invalid_source(file, invalid).findings
        return None


def _common_values(
    name: str,
    config: Described,
    extra: dict[str, object],
    page: PublishedPage,
    cited: dict[str, list[PublishedReference]],
    checkout: Checkout,
) -> dict[str, Any]:
    """The values that tasks, groups and collections have in common. `extra` has the config's other values."""
    untyped = {"language", "languages", "primary_languages", "category", "short_description", "language_detection"}
    cited |= {"configs: references": config.references, "pages: sources": page.sources}
    extra = config.model_dump(include=untyped, exclude_unset=True) | {
        key: value for key, value in extra.items() if not key.startswith("language_detection.")
    }
    prose: dict[str | int, Any] = {}
    for (key, *inner), text in page.passages.items():
        prose[key] = prose.get(key, {}) | {inner[0]: as_literal(text)} if inner else as_literal(text)
    return {
        "spec_version": SPEC_VERSION,
        "name": name,
        "description": as_literal(config.description or config.short_description or "") or None,
        "prose": prose or None,
        "references": merged_references(cited, checkout.ledger),
        "bibtex": config.bibtex or None,
        "extra": {"config": extra} if extra else {},
    }


def _group_values(tasks: list[SourceTask], checkout: Checkout) -> dict[str, Any]:
    first, dataset = tasks[0], checkout.dataset(tasks[0].backing_dataset)
    language, count = Counter(languages_of(task, checkout.config(task))[0] for task in tasks).most_common(1)[0]
    language = language if 2 * count > len(tasks) else "multilingual"
    if dataset.dataset_id not in (None, first.dataset_id):
        message = f"`dataset_id` is {dataset.dataset_id}, but the group takes the metadata's {first.dataset_id}"
        checkout.ledger.conflict(checkout.configs.files[dataset.name], message)
    extra = extra_of(dataset.model_copy(update={"task_metadata": {}}), "configs", checkout.ledger)
    values = _common_values(dataset.name, dataset.metadata, extra, checkout.index_page(dataset.name), {}, checkout)
    return values | {
        "collection": None if first.nano_set == first.backing_dataset else first.nano_set,
        "language": language,
        "data": {"hub": first.dataset_id},
        "recall": "pooled",
        "subsets": _group_subsets(tasks, language, checkout),
        "provenance": {"texts": "published", "credit": CREDIT},
        **({"prose_format": "markdown"} if checkout.is_whole else {}),
    }


def _group_subsets(tasks: list[SourceTask], language: str, checkout: Checkout) -> dict[str, dict[str, Any]]:
    """The group's subsets, without any recipe that every task would override."""
    tokens = published_tokenizer(language, code=all(is_code(task, checkout.config(task)) for task in tasks))
    subsets = published_subsets(tasks[0], tokens, median_high(task.counts.queries for task in tasks))
    of_tasks = [_task_subsets(task, checkout) for task in tasks]
    for name, subset in subsets.items():
        if all(own.get(name, {}).get("recipe") not in (None, subset["recipe"]) for own in of_tasks):
            subset["recipe"] = None
    return subsets


def _task_subsets(task: SourceTask, checkout: Checkout) -> dict[str, dict[str, Any]]:
    return published_subsets(task, publishers_tokens(task, checkout.config(task)), task.counts.queries)


def _task_values(
    file: Path, task: SourceTask, group: dict[str, Any], family: str | None, checkout: Checkout
) -> dict[str, Any]:
    config, ledger = checkout.config(task), checkout.ledger
    language, document_language = languages_of(task, config)
    overrides = {
        name: {key: value for key, value in subset.items() if value != group["subsets"].get(name, {}).get(key)}
        for name, subset in _task_subsets(task, checkout).items()
    }
    links = [PublishedReference(title=link.label, url=link.url) for link in task.links.source_urls]
    cited = {"metadata: references": task.references, "metadata: links.source_urls": links}
    extra = _config_extra(task, checkout)
    values = _common_values(task.task_name, config, extra, checkout.task_page(file), cited, checkout)
    if own := _metadata_extra(file, task, checkout):
        values["extra"]["metadata"] = own
    ledger.leave_out("metadata: examples", QUOTES_THE_DATA, 0 if checkout.examples else len(task.examples))
    return (
        values
        | published_figures(task, config)
        | corrections_of(task.id)
        | {
            "language": None if language == group["language"] else language,
            "document_language": document_language,
            "family": family or ("Code retrieval" if is_code(task, config) else None),
            "subsets": {name: own for name, own in overrides.items() if own},
            "examples": _examples(task) if checkout.examples else [],
            "training": task.learning and training_values(task.learning, ledger),
            "provenance": {"upstream": upstream} if (upstream := _upstream(task, config)) else None,
        }
    )


def _config_extra(task: SourceTask, checkout: Checkout) -> dict[str, object]:
    config = checkout.config(task)
    extra = extra_of(config, "configs", checkout.ledger)
    others = stats_of_other_texts(task, config)
    for key in (f"{side}_text_stats" for side in ("query", "document") if side not in others):
        checkout.ledger.leave_out(f"configs: {key}.mean_chars", CHECKED, getattr(config, key) is not None)
    for side, stats in others.items():
        extra[f"{side}_text_stats"] = stats.model_dump(exclude_unset=True)
        mean = getattr(task.text_stats_chars, f"{side}_mean")
        message = (
            f"{task.id}: `{side}_text_stats` is of {stats.count} texts with a mean of {stats.mean_chars or 0:.5f}, "
            f"which are not the metadata's (mean {mean or 0:.5f}); it is kept under `extra`"
        )
        checkout.ledger.conflict(checkout.configs.files[task.backing_dataset], message, task.id)
    return extra


def _metadata_extra(file: Path, task: SourceTask, checkout: Checkout) -> dict[str, object]:
    config, extra = checkout.config(task), extra_of(task, "metadata", checkout.ledger)
    if unknown := [f"`{key}`" for key in extra if key not in _USUAL_EXTRA]:
        message, remedy = f"kept the unknown {', '.join(unknown)} under `extra`", "move what matters to a typed key"
        checkout.ledger.findings.append(
            Finding("unknown-source-key", message, Location(file), remedy, "warning", task.id)
        )
    taken = {"language": languages_of(task, config)[0], "category": config.category}
    taken |= {key: getattr(config, key) or getattr(task, key) for key in ("source_task", "source_dataset_id")}
    given = task.model_dump(include=set(taken), exclude_unset=True)
    return extra | {key: value for key, value in given.items() if value != taken[key]}


def _upstream(task: SourceTask, config: TaskConfig) -> dict[str, str]:
    given = {
        "dataset": config.source_dataset_id or task.source_dataset_id,
        "revision": config.source_dataset_revision,
        "subset": config.source_dataset_subset,
        "split": config.source_eval_split,
        "task": config.source_task or task.source_task,
    }
    return {key: value for key, value in given.items() if value}


def _examples(task: SourceTask) -> list[dict[str, object]]:
    return [
        {"query_id": example.query_id, "document_id": example.document_id}
        | {"query": example.query.text, "document": example.positive_document.text}
        | ({"query_truncated": True} if example.query.truncated else {})
        | ({"document_truncated": True} if example.positive_document.truncated else {})
        for example in task.examples
    ]
