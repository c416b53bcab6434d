"""The filters of a source's templates. Each raises ValueError or TypeError for a value that it cannot take."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from nanospec.core.printed import opens_texts, parsed
from nanospec.spec.scopes import Scope

MAX_GROWTH = 1_000_000
MAX_LENGTH = 100_000_000


def written(value: object) -> str:
    """A value as text. A null is empty, and a list or an object is an error."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | Scope):
        raise TypeError("a list or an object is not text; name one of its items, or use `join`")
    return "" if value is None or value != value else value.decode() if isinstance(value, bytes) else str(value)


def joined(parts: Sequence[object], separator: str = "") -> str:
    texts = [written(part) for part in parts]
    if sum(map(len, texts)) > MAX_LENGTH:
        raise ValueError(f"the text would be longer than the limit of {MAX_LENGTH:,} characters")
    _limit_growth(len(separator) * len(texts))
    return separator.join(texts)


def unpadded(text: str) -> str:
    return re.sub(r"(?<![0-9])(?<![0-9]\.)0+(?=[0-9])", "", text)


def _limit_growth(characters: int) -> None:
    if characters > MAX_GROWTH:
        raise ValueError(f"it would add more than the limit of {MAX_GROWTH:,} characters")


def _replaced(value: object, old: str, new: str) -> str:
    _limit_growth(written(value).count(old) * (len(new) - len(old)))
    return written(value).replace(old, new)


def _items(value: Any) -> list[object]:
    """Treats a single value as a list of one, because an XML element is read as a list only if it is repeated."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(value: Any, field: str = "text") -> list[str]:
    """A list of texts, from a list of texts or objects, the Hub's object of lists, or either one saved in a CSV
    cell."""
    if opens_texts(value):
        try:
            value = parsed(value)
        except ValueError as error:
            raise ValueError(f"the list {value!r:.40} {error}") from None
    if isinstance(value, dict) and isinstance(value.get(field), list):
        value = [{field: text, "title": title} for text, title in zip_longest(value[field], value.get("title") or ())]
    return [_titled(item, field) for item in _items(value or None)]


def _titled(item: object, field: str) -> str:
    if isinstance(item, dict):
        if field not in item:
            raise ValueError(f"an object has no `{field}`; give `texts` the name of one of {list(item)!r:.200}")
        item = "\n\n".join(filter(None, map(written, ({"title": item.get("title")} | {field: item[field]}).values())))
    written(item).encode()  # raises if an escape in the cell gave half of a surrogate pair
    return written(item)


def _without_prefix(value: object, prefix: str) -> object:
    if isinstance(value, list):
        return [written(item).removeprefix(prefix) for item in value]
    return written(value).removeprefix(prefix)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{value!r:.40} is not a number") from None


def _whole(value: Any) -> int:
    is_whole = isinstance(value, int) or (isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d{1,100}\s*", value))
    return int(value if is_whole else _number(value))


FILTERS: dict[str, Callable[..., object]] = {
    "trim": lambda value, characters=None: written(value).strip(characters),
    "lower": lambda value: written(value).lower(),
    "upper": lambda value: written(value).upper(),
    "replace": _replaced,
    "removeprefix": _without_prefix,
    "removesuffix": lambda value, suffix: written(value).removesuffix(suffix),
    "unpad": lambda value: unpadded(written(value)),
    "split": lambda value, separator=None: written(value).split(separator),
    "join": lambda value, separator="": joined(_items(value), separator),
    "select": lambda value: [item for item in _items(value) if written(item).strip()],
    "texts": _texts,
    "first": lambda value: _items(value)[0],
    "last": lambda value: _items(value)[-1],
    "length": lambda value: len(value or ""),
    "int": _whole,
    "float": _number,
    "string": written,
    "sha256": lambda value: hashlib.sha256(written(value).encode()).hexdigest(),
    "default": lambda value, other="": other if value is None else value,
}
