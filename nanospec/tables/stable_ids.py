"""The ids that a source of pairs gives its texts, and the way from them to a copy that has other ids."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping

_ID_DIGITS = 16
_STABLE = re.compile(rf"(?P<id>[qd][0-9a-f]{{{_ID_DIGITS}}})(-\d+)?")


def stable_id(prefix: str, text: str) -> str:
    return prefix + hashlib.sha256(text.strip().encode()).hexdigest()[:_ID_DIGITS]


def is_stable(identifier: str) -> bool:
    return _STABLE.fullmatch(identifier) is not None


def ids_in(texts: Mapping[str, str], identifier: str) -> list[str]:
    """The id itself if the texts have it; or else, for a stable one, those of the texts that it stands for."""
    if identifier in texts:
        return [identifier]
    stable = _STABLE.fullmatch(identifier)
    return [key for key, text in texts.items() if stable_id(identifier[0], text) == stable["id"]] if stable else []
