"""The data set config with which HAKARI-Bench finds a Hub export's tables and tasks."""

from __future__ import annotations

import re
import statistics
from collections.abc import Mapping

from nanospec.core.languages import primary_language
from nanospec.generator.authored import Authored
from nanospec.interop.exports.base import Exported
from nanospec.spec.tasks import CORE_TABLES, Group, Task
from nanospec.spec.yaml.writer import dump_yaml

FILE = "hakari-bench.yaml"


def task_metadata(exported: Exported) -> dict[str, object]:
    task, data = exported.task, exported.data
    languages = list(dict.fromkeys(map(primary_language, task.languages)))
    return {
        "language": languages[0] if len(languages) == 1 else "multilingual",
        "languages": languages,
        "category": "code" if re.search(r"\bcode\b", task.spec.family or "", re.IGNORECASE) else "natural_language",
        **_descriptions(task),
        "query_text_stats": _lengths(data.queries),
        "document_text_stats": _lengths(data.corpus),
    }


def config_text(group: Group, by_split: Mapping[str, dict[str, object]]) -> str:
    def shared(key: str, otherwise: str) -> object:
        first, *others = {each[key] for each in by_split.values()}
        return otherwise if others else first

    kind = {"language": shared("language", "multilingual"), "category": shared("category", "natural_language")}
    config = {
        "name": group.name,
        "dataset_id": (group.spec.data and group.spec.data.hub) or group.name,
        "benchmark_kind": "nano",
        **{f"{table}_config": table for table in CORE_TABLES},
        "splits": list(by_split),
        "metadata": kind | _descriptions(group),
        "task_metadata": dict(by_split),
    }
    return "# For HAKARI-Bench's config/datasets/. `dataset_id` is the name on the Hub.\n" + dump_yaml(config)


def _descriptions(owner: Task | Group) -> dict[str, object]:
    text = str(Authored(owner).description) or owner.name
    return {"short_description": owner.name, "description": text}


def _lengths(texts: Mapping[str, str]) -> dict[str, float]:
    lengths = list(map(len, texts.values()))
    return {
        "count": len(lengths),
        "min_chars": min(lengths),
        "max_chars": max(lengths),
        "mean_chars": statistics.fmean(lengths),
        "median_chars": float(statistics.median(lengths)),
    }
