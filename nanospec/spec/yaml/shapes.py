"""The type that a model expects at each key. It decides how a YAML scalar is read, so that `language: no` is text."""

from __future__ import annotations

import re
import types
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9_]{0,30})(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True, slots=True)
class Shape:
    """`keys` are a model's fields; `item` is the shape of a list's items or of a mapping's values."""

    kind: type
    keys: dict[str, Shape] = field(default_factory=dict)
    item: Shape | None = None

    def at(self, step: str | int) -> Shape:
        return self.item or self.keys.get(str(step), UNEXPECTED)

    def retyped(self, value: object) -> object:
        """Converts the values that were read under a misspelt key to the types of the intended key."""
        if isinstance(value, dict):
            return {key: self.at(key).retyped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.at(0).retyped(item) for item in value]
        return typed(value, self.kind) if isinstance(value, str) else value


UNEXPECTED = Shape(object)


@lru_cache(maxsize=1024)
def typed(written: str, kind: type) -> object:
    """Converts an unquoted scalar to `kind`. If that fails it stays text, which the model then refuses."""
    if kind is bool:
        return _BOOLEANS.get(written.lower(), written)
    if kind not in (int, float, Decimal) or not _NUMBER.fullmatch(written):
        return written
    number = Decimal(written)
    if kind is int:
        return int(number) if number == number.to_integral_value() else number
    return float(number) if kind is float else number


@cache
def shape_of_model(model: type[BaseModel]) -> Shape:
    return Shape(
        BaseModel, {info.alias or name: _shape_of(info.annotation) for name, info in model.model_fields.items()}
    )


def _shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape_of(arguments[0])
    if origin is Literal:
        return Shape(type(arguments[0]))
    if origin in (list, dict):
        return Shape(origin, item=_shape_of(arguments[-1]))
    if origin in (Union, types.UnionType):
        choices = [_shape_of(argument) for argument in arguments if argument is not type(None)]
        if len(choices) == 1:
            return choices[0]
        keys = {key: shape for choice in choices for key, shape in choice.keys.items()}
        return Shape(choices[-1].kind, keys, choices[0].item)  # a collection comes first, and a plain value last
    return shape_of_model(annotation) if issubclass(annotation, BaseModel) else Shape(annotation)
