"""A reversible spelling for the ids that a whitespace-separated file cannot hold."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import quote, unquote

ID_MAP = "id-map.jsonl"  # beside an export whose ids were respelled

# With NUL, which would make a file look like UTF-16.
_WHITESPACE = "\0\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_CODES = "|".join(quote(character)[1:] for character in _WHITESPACE + "#%")
# A percent sign is escaped only where it would read as one of these codes, so URL-like ids mostly stay as they are.
_UNSAFE = rf"[{_WHITESPACE}]|^#|%(?={_CODES})"
_ESCAPED = rf"%(?:{_CODES})"


@lru_cache(maxsize=16_384)  # a run names each document many times
def escape_id(identifier: str) -> str:
    """Percent-encode whitespace and a leading `#`: `a b` becomes `a%20b`."""
    return re.sub(_UNSAFE, lambda match: quote(match[0]), identifier)


def unescape_id(identifier: str) -> str:
    return re.sub(_ESCAPED, lambda match: unquote(match[0]), identifier)
