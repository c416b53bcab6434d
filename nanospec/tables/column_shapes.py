"""What a column or a row is, told by the shape of its values where names do not say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_MOST_GRADES = 10
_MOST_SPELLINGS = 50
_FEW_ROWS = 5
_NAME_WORDS = 5
_LABEL_WORDS = 3
_SHORT = 40
_ID = re.compile(r"(?=.*[0-9])[\w.:/#-]+", re.ASCII)
_ID_SHAPES: tuple[Callable[[str], object], ...] = (
    lambda text: re.sub(r"\d+", "0", text),
    lambda text: re.search(r"\d", text) is None,
    lambda text: " " in text,
    str.isascii,
    str.istitle,
    lambda text: len(text) >= 8 and re.fullmatch("[0-9a-f-]+", text) is not None,
)


def looks_like_an_id(text: str) -> bool:
    """Whether it is one ASCII word with a digit in it, such as `doc100` or `MED-10`."""
    return _ID.fullmatch(text.strip()) is not None


def _is_short(text: str, words: int) -> bool:
    return len(text) <= _SHORT and len(text.split()) <= words


def may_be_a_header(first: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Whether a first row reads like names, and is unlike most rows below it."""
    names, ids = [name.strip() for name in first], [row[0].strip() for row in others]
    if not others or not all(name and _is_short(name, _NAME_WORDS) for name in names) or names[-1][-1] in "?!。？":
        return False
    for shape in _ID_SHAPES if len(others) > 1 else _ID_SHAPES[1:2]:
        shapes = Counter(map(shape, ids))
        if 5 * max(shapes.values()) >= 4 * len(ids) and shapes.most_common(1)[0][0] != shape(names[0]):
            return True
    texts = sorted((row[-1] for row in others), key=len)
    if names == ["0", "1"]:  # pandas' names for columns that have none
        return not any(text.strip().isdigit() for text in texts)
    is_wordy = len(others) > 1 and not re.search(r"\d", names[0]) and names[-1][-1] != "."
    return is_wordy and _is_short(names[-1], _LABEL_WORDS) and 2 * len(names[-1]) < len(texts[len(texts) // 5])


def run_columns(rows: Sequence[Sequence[str]]) -> tuple[str, ...] | None:
    """The names of a run with no header and no `Q0`: MS MARCO's, ColBERT's, or query, document and score."""
    widths = {len(row) for row in rows}
    if widths not in ({3}, {4}) or {row[1] for row in rows} <= {"0", "Q0"}:
        return None
    third: dict[str, list[str]] = {}
    for row in rows:
        third.setdefault(row[0], []).append(row[2].strip().removesuffix(".0"))
    if all(map(_are_ranks, third.values())):
        return ("query-id", "corpus-id", "rank", "unread")[: len(rows[0])]
    numbers = [float(row[2]) for row in rows if re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?", row[2].strip())]
    has_fractions = len(numbers) == len(rows) and any(2 * number % 1 for number in numbers)  # tied ranks end in .5
    return ("query-id", "corpus-id", "score") if has_fractions and widths == {3} else None


def _are_ranks(values: list[str]) -> bool:
    """Falling whole numbers may as well be scores."""
    if values[0] not in ("0", "1") or not all(re.fullmatch("[0-9]{1,9}", value) for value in values):
        return False
    return all(int(earlier) < int(later) for earlier, later in pairwise(values))


@dataclass
class SpareColumn:
    """A column beside pairs of a query and a document. `firsts` has each value's first pair, until they are many.

    `varies` within a query, it may judge the documents; if it does not, it may only describe the query.
    """

    rows: int = 0
    firsts: dict[str, tuple[object, object]] = field(default_factory=dict)
    of_query: dict[object, str] = field(default_factory=dict)
    spans_queries: bool = False
    spans_documents: bool = False
    varies: bool = False

    def add(self, value: object, query: object, document: object) -> None:
        self.rows += 1
        if len(self.firsts) <= _MOST_SPELLINGS:
            text = "" if value is None else str(value).strip()
            first = self.firsts.setdefault(text, (query, document))
            self.varies |= self.of_query.setdefault(query, text) != text
            self.spans_documents |= bool(text) and first[1] != document
            self.spans_queries |= bool(text) and first[1] != document and first[0] != query

    def grades(self, rows: int, *, named: bool = False) -> list[str]:
        """Its values, if they may be grades: a few that sort the pairs, where a text follows its query or document.

        A column that is `named` as grades are need only have two values.
        """
        values = [*self.firsts, *[""] * (self.rows < rows and "" not in self.firsts)]
        are_few = len(values) <= max(_MOST_GRADES, min(_MOST_SPELLINGS, rows // 4))
        follows_query = not self.varies and self.rows == rows >= len(self.of_query) + _FEW_ROWS
        if len(values) < 2 or not (named or (are_few and not follows_query)):
            return []
        recurs = self.spans_queries or (self.spans_documents and self.varies)
        are_labels = all(_is_short(value, _LABEL_WORDS) for value in values)
        return values if named or recurs or (are_labels and ("" in values or rows <= _FEW_ROWS)) else []
