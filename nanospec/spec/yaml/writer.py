"""Writes models as YAML in the style of hand-written specs, with each figure's digits kept."""

from __future__ import annotations

import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

# The order in which a reader wants a spec's keys. Others keep their model's order.
KEY_ORDER = (
    *(
        "spec_version",
        "name",
        "version",
        "collection",
        "language",
        "document_language",
        "family",
        "description",
        "licence",
    ),
    *(
        "groups",
        "exclude",
        "data",
        "source",
        "recall",
        "exclude_self_matches",
        "subsets",
        "totals",
        "counts",
        "positives_per_query",
    ),
    *(
        "mean_chars",
        "length_spread",
        "profiles",
        "claims",
        "waivers",
        "prose_format",
        "prose",
        "examples",
        "training",
    ),
    *("references", "bibtex", "provenance", "retired", "dismissed_suspects", "extra"),
)
_INLINE_WIDTH = 130
_BaseDumper: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class _Dumper(_BaseDumper):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True


class _Block(dict[str, Any]):
    """A mapping that is never written on one line."""


def _fits_one_line(values: Any) -> bool:
    """Figures and settings stay on one line; sentences do not."""
    items = list(values.values() if isinstance(values, dict) else values)
    if any(isinstance(item, dict) or (isinstance(item, list) and not _fits_one_line(item)) for item in items):
        return False
    texts = [item for item in items if isinstance(item, str)]
    return not texts or (len(str(values)) <= _INLINE_WIDTH and not any(re.search(r"[\s:]", text) for text in texts))


def _represent_decimal(dumper: Any, figure: Decimal) -> Any:
    written = f"{figure:f}"
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in written else 'int'}", written)


def _represent_text(dumper: Any, text: str) -> Any:
    # A block that ends in a blank line would close the document with `...`, and nothing could be put after it.
    style = None if "\n" not in text else "|" if text.splitlines()[-1] else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(Decimal, _represent_decimal)
_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(
    dict, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data.items(), _fits_one_line(data))
)
_Dumper.add_representer(
    _Block, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data.items(), False)
)
_Dumper.add_representer(
    list, lambda dumper, data: dumper.represent_sequence("tag:yaml.org,2002:seq", data, _fits_one_line(data))
)
# Editors read YAML 1.2, in which 1e5 and 09 are numbers too: such text is quoted.
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?$"), list("-+0123456789.")
)


def plain_values(model: BaseModel, *, defaults: bool = False) -> dict[str, Any]:
    """A model as plain values under its YAML keys. With `defaults`, settings left unset are spelled out."""
    values: dict[str, Any] = _without_empty(model, defaults)
    if "spec_version" in values:
        return {key: values[key] for key in sorted(values, key=KEY_ORDER.index)}
    return values


def _without_empty(value: Any, defaults: bool) -> Any:
    if isinstance(value, list):
        return [_without_empty(item, defaults) for item in value]
    if isinstance(value, dict):
        return {key: _without_empty(item, defaults) for key, item in value.items()}
    if not isinstance(value, BaseModel):
        return value
    values = {}
    for name, info in type(value).model_fields.items():
        item = getattr(value, name)
        if (defaults or name in value.model_fields_set) and item is not None and item not in ([], {}):
            values[info.alias or name] = _without_empty(item, defaults)
    # A recipe reads best with what it does first, and its bookkeeping last.
    return dict(sorted(values.items(), key=lambda entry: entry[0] in ("tolerance", "versions")))


def dump_yaml(values: dict[str, Any]) -> str:
    return str(yaml.dump(_Block(values), Dumper=_Dumper, allow_unicode=True, width=1_000_000, sort_keys=False))


def schema_comment(kind: str, folder: Path) -> str:
    """The comment that gives editors the schema of a spec in `folder`. It is empty if the schema file is missing."""
    schema = f"../../schemas/{kind}.schema.json"
    return f"# yaml-language-server: $schema={schema}\n" * Path(os.path.normpath(folder.resolve() / schema)).is_file()
