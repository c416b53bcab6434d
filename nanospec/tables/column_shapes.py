"""What a column or a row is, told by the shape of its values where names do not say."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_MOST_GRADES = 10
_FEW_ROWS = 5
_NAME_WORDS = 5
_LABEL_WORDS = 3
_SHORT = 40
_ID_SHAPES: tuple[Callable[[str], object], ...] = (
    lambda text: re.sub(r"\d+", "0", text),
    lambda text: re.search(r"\d", text) is None,
    lambda text: " " in text,
    str.isascii,
    lambda text: len(text) >= 8 and re.fullmatch("[0-9a-f-]+", text) is not None,
)


def _is_short(text: str, words: int) -> bool:
    return len(text) <= _SHORT and len(text.split()) <= words


def may_be_a_header(first: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Whether a first row reads like names, and is unlike the rows below it."""
    names, ids = [name.strip() for name in first], [row[0].strip() for row in others]
    if not others or not all(name and _is_short(name, _NAME_WORDS) for name in names) or names[-1][-1] in "?!。？":
        return False
    shapes = _ID_SHAPES if len(others) > 1 else _ID_SHAPES[1:2]
    if any(len({*map(shape, ids)}) == 1 and shape(ids[0]) != shape(names[0]) for shape in shapes):
        return True
    texts = [row[-1] for row in others]
    if names == ["0", "1"]:  # pandas' names for columns that have none
        return not any(text.strip().isdigit() for text in texts)
    is_wordy = len(others) > 1 and not re.search(r"\d", names[0])
    return is_wordy and _is_short(names[-1], 2) and 2 * len(names[-1]) < min(map(len, texts))


def run_columns(rows: Sequence[Sequence[str]]) -> tuple[str, ...] | None:
    """The names of a run with no header and no `Q0`: MS MARCO's, ColBERT's, or query, document and score."""
    widths = {len(row) for row in rows}
    if widths not in ({3}, {4}) or {row[1] for row in rows} <= {"0", "Q0"}:
        return None
    third: dict[str, list[str]] = {}
    for row in rows:
        third.setdefault(row[0], []).append(row[2].strip())
    if all(map(_are_ranks, third.values())):
        return ("query-id", "corpus-id", "rank", "unread")[: len(rows[0])]
    has_fractions = all(re.fullmatch(r"[-+]?\d*\.\d+([eE][-+]?\d+)?", row[2].strip()) for row in rows)
    return ("query-id", "corpus-id", "score") if has_fractions and widths == {3} else None


def _are_ranks(values: list[str]) -> bool:
    """Falling whole numbers may as well be scores."""
    if values[0] not in ("0", "1") or not all(re.fullmatch("[0-9]{1,9}", value) for value in values):
        return False
    return all(int(earlier) < int(later) for earlier, later in pairwise(values))


@dataclass
class SpareColumn:
    """A column beside pairs of a query and a document. `pairs` has a few of each value's, until the values are many."""

    rows: int = 0
    pairs: dict[str, list[tuple[object, object]]] = field(default_factory=dict)

    def add(self, value: object, query: object, document: object) -> None:
        self.rows += 1
        if len(self.pairs) <= _MOST_GRADES:
            pairs = self.pairs.setdefault("" if value is None else str(value).strip(), [])
            if not pairs or (len(pairs) == 1 and pairs[0][0] != query and pairs[0][1] != document):
                pairs.append((query, document))

    def grades(self, rows: int, *, named: bool = False) -> list[str]:
        """Its values, if they may be grades: a few that sort the pairs, where a text follows its query or document.

        A column that is `named` as grades are need only vary.
        """
        values = [*self.pairs, *[""] * (self.rows < rows and "" not in self.pairs)]
        if len(values) < 2 or named or len(values) > _MOST_GRADES:
            return values if named and len(values) > 1 else []
        recurs = any(len(pairs) > 1 for value, pairs in self.pairs.items() if value)
        are_labels = all(_is_short(value, _LABEL_WORDS) for value in values)
        return values if recurs or (are_labels and ("" in values or rows <= _FEW_ROWS)) else []
