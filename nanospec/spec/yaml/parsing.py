"""From a YAML document to a model, with a finding for each value that does not fit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from nanospec.core.addresses import KEEP_IT_SECRET, without_secrets
from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.core.wording import choose_from, command_line, suggestion
from nanospec.spec.base import PATTERN_MEANINGS
from nanospec.spec.yaml.document import Document, KeyPath
from nanospec.spec.yaml.shapes import Shape, shape_of_model
from nanospec.spec.yaml.values import value_at

M = TypeVar("M", bound=BaseModel)

# Leaving one of these out would change what the remaining figures mean.
_SETTINGS = frozenset({"subsets", "recall", "exclude_self_matches", "waivers", "data"})
_OWN_STEPS = "[key]", "[keys]", "[list]", "[plain]"
_MOST_FAULTS = 100
_EXPECTED = {
    "int_type": "a whole number",
    "is_instance_of": "a number",
    "decimal_type": "a number",
    "float_type": "a number",
    "string_type": "text",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "a mapping of keys to values",
    "model_type": "a mapping of keys to values",
    "model_attributes_type": "a mapping of keys to values",
}
_NUMBER_HELP = "write it without quotes, separators, units or leading zeros, and with a decimal point: 10000, 0.5999"


@dataclass(frozen=True)
class Parsed(Generic[M]):
    """If there are findings, `model` has the valid part, so that one run can check the rest of the spec too."""

    model: M | None
    findings: list[Finding]

    def or_raise(self) -> M:
        if self.model is None or self.findings:
            raise InputError(self.findings)
        return self.model


def parse(document: Document, model: type[M], prepare: Callable[[dict[str, Any]], None] | None = None) -> Parsed[M]:
    """Validates a document against a model. `prepare` may change its values first."""
    shape = shape_of_model(model)
    try:
        values, findings = document.values(shape)
    except InputError as error:
        return Parsed(None, list(error.findings))
    if values is None:
        message, remedy = "the file is empty", "begin with `spec_version: 2` and `name:`, or remove the file"
        return Parsed(None, [Finding("missing-key", message, document.locate(), remedy)])
    if prepare and isinstance(values, dict):
        prepare(values)
    try:
        return Parsed(model.model_validate(values), findings)
    except ValidationError as invalid:
        faults = [(_path_in(values, error), error) for error in invalid.errors(include_url=False)]
    findings += _findings_for(document, shape, faults[:_MOST_FAULTS])
    if rest := len(faults[_MOST_FAULTS:]):
        findings[-1] = replace(findings[-1], count=1 + rest)
        return Parsed(None, findings)
    return Parsed(_salvage(model, values, faults), findings)


def _path_in(values: Any, error: ErrorDetails) -> KeyPath:
    """The error's path without pydantic's own steps: a union's tag and `[key]`."""
    path: list[str | int] = []
    tagged = None
    for step in error["loc"]:
        if (
            isinstance(values, dict)
            and values is not tagged
            and path[-1:] == ["recipe"]
            and step == values.get("engine")
        ):
            tagged = values
        elif step not in _OWN_STEPS:
            path.append(step)
            values = value_at(values, (step,))
    return (*path, "engine") if error["type"].startswith("union_tag") else tuple(path)


def _findings_for(document: Document, shape: Shape, faults: list[tuple[KeyPath, ErrorDetails]]) -> list[Finding]:
    findings = []
    misspelt = set()
    for path, error in faults:
        if error["type"] == "extra_forbidden":
            keys = list(reduce(Shape.at, path[:-1], shape).keys)
            misspelt.add((*path[:-1], suggestion(str(path[-1]), keys)))
            findings.append(_unknown_key(document, path, keys))
    for path, error in faults:
        if error["type"] in ("missing", "union_tag_not_found"):
            if path not in misspelt:
                findings.append(_missing_key(document, path))
        elif error["type"] != "extra_forbidden":
            findings.append(_invalid_value(document, path, error))
    return findings


def dotted(path: Iterable[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def _unknown_key(document: Document, path: KeyPath, keys: list[str]) -> Finding:
    key = without_secrets(str(path[-1]))
    if key in keys:
        remedy = "it belongs to another engine; remove it, or change `engine`"
    elif path in (("hashes",), ("provenance", "cut")):
        remedy = "remove it; `nanospec sync` keeps that in the task's lock"
    elif key.isdigit():
        remedy = f"a comma has split a number; {_NUMBER_HELP}"
    elif ":" in key:
        remedy = "put a space after the colon"
    else:
        remedy = choose_from(key, keys)
    inside = f" in `{dotted(path[:-1])}`" if path[:-1] else ""
    return Finding("unknown-key", f"unknown key `{key}`{inside}", document.locate(*path, key=True), remedy)


def _missing_key(document: Document, path: KeyPath) -> Finding:
    remedy = f"add `{path[-1]}:` with a value"
    if path[0] == "counts":
        remedy = f"run `{command_line('sync', document.path)}` to measure it from the data, or {remedy}"
    return Finding("missing-key", f"`{dotted(path)}` is required", document.locate(*path), remedy)


def _invalid_value(document: Document, path: KeyPath, error: ErrorDetails) -> Finding:
    kind, context, given = error["type"], error.get("ctx", {}), error["input"]
    remedy = "correct the value; `nanospec schema` describes every key"
    if kind == "union_tag_invalid":
        given, expected = context["tag"], f"one of {context['expected_tags']}"
        remedy = choose_from(given, context["expected_tags"].replace("'", "").split(", "))
    elif kind == "string_pattern_mismatch":
        expected = PATTERN_MEANINGS.get(context["pattern"], "text that is not blank")
        if re.fullmatch(context["pattern"], fixed := without_secrets(given).strip().lower().replace("_", "-")):
            remedy = f"write `{fixed}`"
    elif kind == "secret_in_address":
        expected, remedy = "free of logins and tokens", KEEP_IT_SECRET
    elif path == ("source", "cut"):
        expected = "`false`, or a mapping such as {max_queries: 200}"
    elif kind == "string_too_short":
        expected, remedy = "filled in", "write its value; in a mapping, that is the name of a field"
    elif kind in _EXPECTED:
        expected = _EXPECTED[kind]
        remedy = _NUMBER_HELP if expected.endswith("number") else remedy
    elif kind == "less_than_equal" and path in (("spec_version",), ("config_version",)):
        expected = f"at most {context['le']} for this release of nanospec"
        remedy = "the file was written for a later release; upgrade nanospec"
    elif error["msg"].startswith("Input should be "):
        expected = error["msg"].removeprefix("Input should be ")
    else:
        expected = f"valid ({error['msg'][0].lower()}{error['msg'][1:]})"
    is_key = error["loc"][-1:] == ("[key]",)
    subject = "this key" if is_key else f"`{dotted(path)}`" if path else "the file"
    message = f"{subject} must be {expected}, but is {_described(given)}"
    return Finding("invalid-value", message, document.locate(*path, key=is_key), remedy)


def _described(value: object) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return f"the text {without_secrets(value)[:60]!r}"
    return "blank" if value is None else str(value)


def _salvage(model: type[M], values: Any, faults: list[tuple[KeyPath, ErrorDetails]]) -> M | None:
    """Builds a model from the valid values, correcting misspelt keys. It gives None if a vital setting is invalid."""
    for path, error in sorted(faults, key=lambda fault: fault[1]["type"] != "extra_forbidden"):
        parent = value_at(values, path[:-1])
        if error["type"] == "extra_forbidden":
            shape, value = reduce(Shape.at, path[:-1], shape_of_model(model)), parent.pop(path[-1])
            if (meant := suggestion(str(path[-1]), shape.keys)) not in (None, path[-1]):
                parent.setdefault(meant, shape.at(str(meant)).retyped(value))
        elif path == ("language",):
            values["language"] = "en"  # no figure depends on it
        elif error["type"] == "missing" and value_at(values, path) is not None:
            continue
        elif not path or path[0] in _SETTINGS:
            return None
        elif path[0] == "source":
            values.pop("source", None)
        elif error["type"] == "missing" or any(isinstance(step, int) for step in path):
            values.pop(path[0], None)
        elif isinstance(parent, dict):
            parent.pop(path[-1], None)
    try:
        return model.model_validate(values)
    except ValidationError:
        return None
