"""Approximate substring search. Shared n-grams, called seeds, suggest a place, and edit distance confirms it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_GRAM = 7
_SEEDS_PER_PIECE = 14
# A place is suggested if a quarter of a piece's seeds occur there, at about the right offsets.
_SEED_SHARE = 4
_FILTER_BITS = 24
# These two bound the memory of one step, however long or repetitive the text.
_MAX_SPAN = 500_000
_MAX_HITS = 1_000_000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Integers = NDArray[np.int64]


class Piece(NamedTuple):
    """A normalised text of at least seven characters, and the most edits with which it counts as found."""

    text: str
    allowed: int

    def shared_with(self, text: str, places: Sequence[int]) -> int:
        """The piece's length minus the edits at the best of these places, or 0 if it needs too many."""
        fewest = len(self.text)
        for start in places:
            window = text[max(0, start - self.allowed) : max(0, start + len(self.text) + 2 * self.allowed)]
            if (fewest := min(fewest, edits_within(self.text, window))) == 0:
                break
        return len(self.text) - fewest if fewest <= self.allowed else 0


class PieceIndex:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        frequency = np.zeros(1 << _FILTER_BITS, dtype=np.uint16)
        for piece in pieces:
            frequency[_slots(_gram_hashes(piece.text))] += 1
        hashes, offsets = zip(*(_seeds(piece, frequency) for piece in pieces), strict=True) if pieces else ((), ())
        sizes = np.array([len(own) for own in hashes], dtype=np.int64)
        every = np.concatenate([np.empty(0, np.uint64), *hashes])
        order = np.argsort(every, kind="stable")
        self._hashes, self._first, self._repeats = np.unique(every[order], return_index=True, return_counts=True)
        self._owner = np.repeat(np.arange(len(pieces)), sizes)[order]
        self._offset = np.concatenate([np.empty(0, np.int64), *offsets])[order]
        self._needed = -(-sizes // _SEED_SHARE)
        self._allowed = np.array([piece.allowed for piece in pieces], dtype=np.int64)
        self._reach = max((len(piece.text) + piece.allowed for piece in pieces), default=0)
        self._filter = np.zeros(1 << _FILTER_BITS, dtype=bool)
        self._filter[_slots(self._hashes)] = True

    def places_in(self, texts: Sequence[str]) -> dict[tuple[int, int], list[int]]:
        """The approximate start of each possible match, keyed by the indexes of the text and the piece."""
        joined = "".join(texts)
        places: dict[tuple[int, int], list[int]] = {}
        for number, index, start in self._places(joined, np.cumsum([0, *map(len, texts)]), 0, len(joined)):
            places.setdefault((number, index), []).append(start)
        return places

    def _places(self, joined: str, starts: Integers, low: int, high: int) -> Iterator[tuple[int, int, int]]:
        """Yields (text, piece, start) for `joined[low:high]`, which is halved while it is too long or has too many
        hits."""
        if high - low <= _MAX_SPAN:
            positions, seeds = self._shared_grams(joined[low:high])
            if self._repeats[seeds].sum() <= _MAX_HITS or high - low <= 4 * self._reach:
                yield from self._aligned_hits(positions + low, seeds, starts)
                return
        middle = (low + high) // 2
        yield from self._places(joined, starts, low, middle + self._reach)
        yield from self._places(joined, starts, middle, high)

    def _shared_grams(self, text: str) -> tuple[Integers, Integers]:
        hashes = _gram_hashes(text)
        positions = np.flatnonzero(self._filter[_slots(hashes)])
        seeds = np.searchsorted(self._hashes, hashes[positions]).clip(max=len(self._hashes) - 1)
        shared = self._hashes[seeds] == hashes[positions]
        return positions[shared], seeds[shared]

    def _aligned_hits(self, positions: Integers, seeds: Integers, starts: Integers) -> Iterator[tuple[int, int, int]]:
        repeats = self._repeats[seeds]
        entries = np.repeat(self._first[seeds] - np.cumsum(repeats) + repeats, repeats) + np.arange(repeats.sum())
        positions = np.repeat(positions, repeats)
        # One key sorts the hits by piece, and then by where the piece would start. The hits of a true match have starts
        # that differ by no more than the allowed edits.
        stride = int(starts[-1]) + 2 * self._reach
        keys = self._owner[entries] * stride + positions - self._offset[entries] + self._reach
        order = np.argsort(keys)
        keys, positions = keys[order], positions[order]
        pieces = keys // stride
        last = np.arange(len(keys)) + self._needed[pieces] - 1
        lined = (last < len(keys)) & (keys[last.clip(max=len(keys) - 1)] - keys <= self._allowed[pieces])
        keys, pieces = keys[lined], pieces[lined]
        numbers = np.searchsorted(starts, positions[lined], side="right") - 1
        places = keys % stride - self._reach - starts[numbers]
        # Hits that are this close together suggest the same place, so one of them is enough.
        distinct = np.stack([numbers, pieces, places // (self._allowed[pieces] + 1)])
        kept = np.unique(distinct, axis=1, return_index=True)[1]
        return zip(numbers[kept].tolist(), pieces[kept].tolist(), places[kept].tolist(), strict=True)


def _gram_hashes(text: str) -> NDArray[np.uint64]:
    codes = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
    hashes = np.zeros(max(0, len(codes) - _GRAM + 1), dtype=np.uint64)
    for offset in range(_GRAM):
        hashes += codes[offset : offset + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes


def _slots(hashes: NDArray[np.uint64]) -> Integers:
    return (hashes >> np.uint64(64 - _FILTER_BITS)).view(np.int64)


def _seeds(piece: Piece, frequency: NDArray[np.uint16]) -> tuple[NDArray[np.uint64], Integers]:
    """The hash and offset of the rarest n-gram in each part of the piece, since common ones suggest many wrong
    places."""
    hashes = _gram_hashes(piece.text)
    step = max(1, len(hashes) // _SEEDS_PER_PIECE)
    stretches = frequency[_slots(hashes[: len(hashes) // step * step])].reshape(-1, step)
    offsets = stretches.argmin(axis=1) + step * np.arange(len(stretches))
    seeds, first = np.unique(hashes[offsets], return_index=True)
    return seeds, offsets[first]


def edits_within(pattern: str, text: str) -> int:
    """The Levenshtein distance from `pattern` to the nearest substring of `text`, by Myers' bit-vector algorithm."""
    if pattern in text:
        return 0
    places: dict[str, int] = {}
    for index, character in enumerate(pattern):
        places[character] = places.get(character, 0) | 1 << index
    everything, last = (1 << len(pattern)) - 1, 1 << (len(pattern) - 1)
    up, down = everything, 0
    fewest = edits = len(pattern)
    for character in text:
        equal = places.get(character, 0)
        vertical, horizontal = equal | down, (((equal & up) + up) ^ up) | equal
        rises, falls = down | ~(horizontal | up), up & horizontal
        if rises & last:
            edits += 1
        elif falls & last:
            edits -= 1
            fewest = min(fewest, edits)
        rises <<= 1
        up, down = (falls << 1 | ~(vertical | rises)) & everything, rises & vertical
    return fewest
