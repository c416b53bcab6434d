"""Reduces texts to their letters, marks and digits for comparison, so that no language needs a segmenter."""

from __future__ import annotations

import itertools
import re
import unicodedata

_BREAKS = re.compile(r"""[\n\r\t:;.?!"“”«»<>\[\]|。？！：；「」।؟]""")
_IGNORED_MARKS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")  # Latin accents and variation selectors
_COPIES_BY_SCRIPT = {"CJK": 3, "HIRAGANA": 2, "KATAKANA": 2}


class _Letters(dict[int, str | None]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str | None:
        character = chr(code)
        kept = unicodedata.category(character)[0] in "LMN" and not _IGNORED_MARKS.match(character)
        copies = _COPIES_BY_SCRIPT.get(unicodedata.name(character, "").partition(" ")[0], 1)
        self[code] = character * copies if kept else None
        return self[code]


_LETTERS = _Letters()


def normalised(text: str) -> str:
    """Hangul is decomposed, and Han and kana are repeated, so that one length limit suits every script."""
    return unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)


def is_delimited(part: str, text: str) -> bool:
    """Whether the normalised `part` stands in `text` between line breaks, quotes or sentence punctuation."""
    clauses = [normalised(clause) for clause in _BREAKS.split(text)]
    whole, edges = "".join(clauses), {0, *itertools.accumulate(map(len, clauses))}
    return any(edge + len(part) in edges and whole.startswith(part, edge) for edge in edges)
