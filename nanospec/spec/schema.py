"""The published JSON Schemas, generated from the models, and checks of documents against them."""

from __future__ import annotations

import json
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from nanospec.core.addresses import without_secrets
from nanospec.core.errors import InputError
from nanospec.core.files import StrPath, write_atomically
from nanospec.core.findings import Finding
from nanospec.core.staging import refuse_replacing
from nanospec.spec.config import EvaluationConfig
from nanospec.spec.migration import read_config, read_task
from nanospec.spec.models import CollectionSpec, GroupSpec, TaskSpec
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.parsing import dotted
from nanospec.spec.yaml.shapes import shape_of_model

SchemaKind = Literal["group", "task", "config", "collection"]

_MOST_ERRORS = 100
MODELS: dict[SchemaKind, type[BaseModel]] = {
    "group": GroupSpec,
    "task": TaskSpec,
    "config": EvaluationConfig,
    "collection": CollectionSpec,
}


class _Generator(GenerateJsonSchema):
    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        return {"type": "number", "minimum": int(schema["ge"]), "maximum": int(schema["le"])}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        # pydantic's patternProperties would let a key of any other spelling through.
        names = self.generate_inner(schema["keys_schema"])
        values = self.generate_inner(schema["values_schema"])
        return {"type": "object", "propertyNames": names, "additionalProperties": values}

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        return {"oneOf": super().tagged_union_schema(schema)["oneOf"]}

    def encode_default(self, dft: Any) -> Any:
        return json.loads(json.dumps(dft, default=float))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema(kind: SchemaKind) -> dict[str, Any]:
    """The JSON Schema of a group, a task, an evaluation config or a collection."""
    return {"$schema": _Generator.schema_dialect} | MODELS[kind].model_json_schema(schema_generator=_Generator)


def write_schemas(out: StrPath = "schemas", *, overwrite: bool = False) -> list[Path]:
    """Write <kind>.schema.json for each kind into a folder. Pass `overwrite` to replace files of other tools."""
    paths = {kind: Path(out, f"{kind}.schema.json") for kind in MODELS}
    titles = {path: f'"title": "{MODELS[kind].__name__}"'.encode() for kind, path in paths.items() if path.is_file()}
    foreign = [path for path, title in titles.items() if not (overwrite or title in path.read_bytes())]
    refuse_replacing(foreign, "They are not nanospec's schemas: give another --out, or pass --overwrite")
    for kind, path in paths.items():
        write_atomically(path, json.dumps(schema(kind), indent=2, ensure_ascii=False) + "\n")
    return list(paths.values())


@cache
def _validator(kind: SchemaKind) -> Any:
    import jsonschema

    return jsonschema.Draft202012Validator(schema(kind))


def _deepest_cause(error: Any) -> Any:
    """Descends into a union's error to the alternative that the user meant, skipping null and other engines."""
    while error.context:
        unmeant = {
            cause.relative_schema_path[0]
            for cause in error.context
            if cause.validator == "const" or (cause.validator, cause.validator_value) == ("type", "null")
        }
        causes = [cause for cause in error.context if cause.relative_schema_path[0] not in unmeant]
        if not causes:
            break
        error = causes[0]
    return error


def schema_findings(document: Document, kind: SchemaKind) -> list[Finding]:
    try:
        values, _ = document.values(shape_of_model(MODELS[kind]))
    except InputError:
        return []  # not YAML at all, which loading reports
    if isinstance(values, dict) and kind in ("task", "config"):
        read_task(values, None) if kind == "task" else read_config(values)
    errors = [_deepest_cause(error) for error in islice(_validator(kind).iter_errors(values), _MOST_ERRORS)]
    return [
        Finding(
            "schema-violation",
            f"`{dotted(error.absolute_path) or 'the file'}` does not fit the {kind} schema: "
            + without_secrets(error.message)[:200],
            document.locate(*error.absolute_path),
            f"`nanospec schema {kind}` prints the schema",
        )
        for error in errors
    ]
