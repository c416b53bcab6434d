"""Decides whether a training text is a copy of a test text, and of which kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from nanospec.quality.leakage.normalising import is_delimited, normalised
from nanospec.quality.leakage.search import Piece, PieceIndex

Kind = Literal["exact", "normalised", "contained", "near-duplicate", "partial"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_MAX_EDIT_PERCENT = 15
# The least length, after normalising, for each kind of copy. A short text is more likely to recur by chance, so its
# copy must be closer.
_MIN_NORMALISED = 3
_MIN_DELIMITED = 12
_MIN_NEAR = 20
_MIN_CONTAINED = 30
_MIN_CONTAINED_WITH_EDITS = 40
_MIN_PARTIAL = 150
# A training text that is longer than this multiple of the test text contains it, and is not a near-duplicate.
_NEAR_LENGTH = 1.25
_PIECE_LENGTH = 80


class Copy(NamedTuple):
    """`test` and `training` are the indexes of the two texts. `similarity` is 1 − edits ÷ the test text's length."""

    test: int
    training: int
    kind: Kind
    similarity: float


class Matcher:
    """Indexes the test texts.

    A long text is searched for in pieces, which keeps the work linear and also finds chunks of it.
    """

    def __init__(self, tests: Sequence[str]) -> None:
        self._tests = [text.strip() for text in tests]
        self._by_form: dict[str, list[int]] = {}
        self._too_short: dict[str, list[int]] = {}
        for number, text in enumerate(self._tests):
            if len(form := normalised(text)) >= _MIN_NORMALISED:
                self._by_form.setdefault(form, []).append(number)
            elif text:
                self._too_short.setdefault(text, []).append(number)
        self._pieces = [
            (form, piece) for form in self._by_form if len(form) >= _MIN_DELIMITED for piece in _split(form)
        ]
        self._index = PieceIndex([piece for _, piece in self._pieces])

    def copies_in(self, texts: Sequence[str]) -> Iterator[Copy]:
        forms = [normalised(text) for text in texts]
        for number, (text, form) in enumerate(zip(texts, forms, strict=True)):
            for test in self._by_form.get(form) or self._too_short.get(text.strip(), []):
                yield Copy(test, number, "exact" if self._tests[test] == text.strip() else "normalised", 1.0)
        proposed: dict[tuple[int, str], list[tuple[Piece, list[int]]]] = {}
        for (number, index), places in self._index.places_in(forms).items():
            form, piece = self._pieces[index]
            proposed.setdefault((number, form), []).append((piece, places))
        for (number, form), pieces in proposed.items():
            training, at_most = forms[number], sum(len(piece.text) for piece, _ in pieces)
            if form == training or at_most < min(_MIN_PARTIAL, len(form) - _allowed_edits(len(form))):
                continue
            shared = sum(piece.shared_with(training, places) for piece, places in pieces)
            if kind := _kind_of(form, training, texts[number], shared):
                yield from (Copy(test, number, kind, shared / len(form)) for test in self._by_form[form])


def _allowed_edits(length: int) -> int:
    return length * _MAX_EDIT_PERCENT // 100 if length >= _MIN_NEAR else 0


def _split(form: str) -> list[Piece]:
    count = round(len(form) / _PIECE_LENGTH)
    if count <= 1:
        return [Piece(form, _allowed_edits(len(form)))]
    texts = [form[len(form) * index // count : len(form) * (index + 1) // count] for index in range(count)]
    # Edits tend to cluster, so one piece may have twice its share. The total is checked afterwards.
    return [Piece(text, 2 * _allowed_edits(len(text))) for text in texts]


def _kind_of(test: str, training: str, training_as_written: str, shared: int) -> Kind | None:
    edits = len(test) - shared
    if edits > _allowed_edits(len(test)):
        return "partial" if shared >= max(_MIN_PARTIAL, min(len(test), len(training)) / 2) else None
    if len(test) >= _MIN_NEAR and len(training) <= _NEAR_LENGTH * len(test):
        return "contained" if test in training else "near-duplicate"
    if len(test) >= (_MIN_CONTAINED_WITH_EDITS if edits else _MIN_CONTAINED):
        return "contained"
    return "contained" if not edits and is_delimited(test, training_as_written) else None
