"""Recognises the shapes of shapes.yaml by the names of their fields."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from nanospec.core.printed import opens_texts, unprinted
from nanospec.core.wording import plain_name
from nanospec.sources.samples import Keys, Sample
from nanospec.spec.expressions import as_expression
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.column_shapes import looks_like_an_id

# Any shape may lie in a list under `data`, as SQuAD's articles do.
WRAPPINGS = None, "data[]"

_SHORTEST_PASSAGE, _GOLD_ANSWER_BYTES, _MANY_ROWS = 80, 25, 20
_NUMBER_OR_VERDICT = re.compile(r"[-+\d.,]+|true|false|yes|no")
_NO_PASSAGES = ".*(answer|question|query|url|link|metadata).*"


@cache
def known_shapes() -> dict[str, Any]:
    shapes: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("shapes.yaml").read_text(encoding="utf-8"))
    return shapes


def shape_of_tables(sample: Sample) -> Keys | None:
    """The shape, with the `rows` of its mappings as this file needs them."""
    for inside in map(sample.at, WRAPPINGS):
        for shape in (shape for shape in known_shapes()["tables"] if _has(shape, inside)):
            paths = {table: ".".join(filter(None, (inside.rows, shape[table]["rows"]))) for table in CORE_TABLES}
            return {**shape, **{table: shape[table] | {"rows": rows or None} for table, rows in paths.items()}}
    return None


def roles_in(shape: Keys, sample: Sample, named: dict[str, list[str]]) -> dict[str, list[str]]:
    """The fields that may have each role. A role that the user `named` has just those."""
    taken = {plain_name(name) for names in named.values() for name in names}
    free = [name for name in sample.names if plain_name(name) not in taken]
    roles = {role: _matching(free, shape.get(role)) for role in ("query", "document", "negatives", "grade", "ignore")}
    documents = [] if all(_holds_no_texts(name, sample) for name in roles["document"]) else roles["document"]
    rivals = _matching(free, shape.get("rivals"))
    if "rivals" in shape and (answer := next(iter(_matching(documents, "answers?")), None)):
        # Length never chooses a field. It only shows that there may be a choice, under a name that is not known.
        usual = max(_SHORTEST_PASSAGE, 2 * _letters(sample.values(answer)))
        others = (name for name in free if not _matching([name], _NO_PASSAGES))
        rivals += [name for name in others if _letters(sample.values(name)) > usual]
    rivals = [name for name in rivals if name not in roles["negatives"]]
    return roles | {"document": list(dict.fromkeys(documents + rivals)) if documents else []} | named


def hollow_documents(sample: Sample) -> list[str]:
    """The fields that are named as documents are, but hold none."""
    named = _matching(sample.names, [shape["document"] for shape in known_shapes()["pairs"]])
    return [name for name in dict.fromkeys(named) if _holds_no_texts(name, sample)]


def shape_of_pairs(sample: Sample, named: dict[str, list[str]]) -> Keys | None:
    """The keys of a `source`. Only the last shape takes a document of any name, so no other's rules are misapplied."""
    for shape in (shapes := known_shapes()["pairs"]):
        roles = roles_in(shape, sample, named)
        if not (len(roles["query"]) == len(roles["document"]) == 1 and _has(shape, sample)):
            continue
        if shape is not shapes[-1] and not _matching(roles["document"], shape["document"]):
            continue
        if "grade" in shape and not (len(roles["grade"]) == 1 and _is_binary(sample.values(roles["grade"][0]))):
            continue
        negatives = [_texts_of(name, sample, optional=True) for name in roles["negatives"]]
        document = _texts_of(roles["document"][0], sample, shape.get("prefixes", ()))
        pairs = {"rows": sample.rows, "query": roles["query"][0], "document": document, "negatives": negatives}
        pairs["grade"] = next(iter(roles["grade"]), None)
        return {"pairs": {key: value for key, value in pairs.items() if value}, "ignore": roles["ignore"]}
    return None


def _has(shape: Keys, sample: Sample) -> bool:
    return all(any(re.fullmatch(path, each, re.IGNORECASE) for each in sample.fields) for path in shape.get("has", ()))


def _matching(names: list[str], patterns: str | list[str] | None) -> list[str]:
    each = [patterns] if isinstance(patterns, str) else patterns or []
    return [name for pattern in each for name in names if re.fullmatch(pattern.replace("_", ""), plain_name(name))]


def _items(values: Iterable[object]) -> Iterator[object]:
    for value in map(unprinted, values):
        yield from value if isinstance(value, list) else [value]


def _letters(values: list[object]) -> float:
    """In a field's mean row."""
    return sum(len(re.findall(r"[^\W\d]", str(value)[:2000])) for value in values[:50]) / max(len(values[:50]), 1)


def _holds_no_texts(name: str, sample: Sample) -> bool:
    """Whether a field has only ids, numbers, `yes` and `no`, or lists of short answers as in open-domain QA."""
    items = [*_items(values := sample.values(name))]
    passages = [item for item in items if isinstance(item, dict) and "docid" in item]
    if passages and len(passages) == len(items):  # Mr. TyDi's test split has only the ids of its passages
        return not any(each.get("text") or each.keys() - {"docid", "title", "text"} for each in passages)
    are_answers = plain_name(name) == "answer" and not _matching(sample.names, "labels?|scores?|(hard_)?neg.*")
    if are_answers and len(values) >= _MANY_ROWS and isinstance(unprinted(values[0]), list):
        return median([len(str(item).encode()) for item in items] or [0]) <= _GOLD_ANSWER_BYTES
    filled = [text for item in items if item is not None and (text := str(item).strip().lower())]
    return len(filled) > 1 and all(looks_like_an_id(text) or _NUMBER_OR_VERDICT.fullmatch(text) for text in filled)


def _is_binary(values: list[object]) -> bool:
    return all(
        re.fullmatch(r"[01]([.,]0*)?(e[-+]?0+)?|true|false", str(item).strip().lower()) for item in _items(values)
    )


def _texts_of(name: str, sample: Sample, prefixes: Iterable[str] = (), *, optional: bool = False) -> str:
    """The field's name, or a template if it holds objects, or lists that are written as text."""
    values = sample.values(name)
    filled = [value for value in values if value]
    are_printed = filled and all(opens_texts(value) and value.lstrip().startswith("[") for value in filled)
    are_objects = any(isinstance(item, dict) and "text" in item for item in _items(filled))
    are_objects |= [] in values and not filled  # the first rows do not show what the lists hold
    filters = ["default"] * (optional and len(values) < len(sample.scopes)) + ["texts"] * (are_printed or are_objects)
    for prefix in prefixes:
        if any(str(item).startswith(prefix) for item in _items(filled)):
            filters.append(f"removeprefix({json.dumps(prefix)})")
    return f"{{{{ {' | '.join([as_expression(name), *filters])} }}}}" if filters else name
