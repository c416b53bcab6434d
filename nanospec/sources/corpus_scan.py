"""One pass over a corpus of any size, holding little more than the documents that a cut keeps."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from heapq import nsmallest
from json.encoder import encode_basestring_ascii

from nanospec.core import progress
from nanospec.tables.rows import TextRow
from nanospec.tables.stable_ids import stable_id

_POSITIVE, _HARD_NEGATIVE, _POOLED, _OTHER = range(4)
_PROGRESS_ROWS = 1000


def lot(seed: int, identifier: str) -> int:
    """An id's position in a seeded random order, whatever the Python version or the order of the rows."""
    return int.from_bytes(
        hashlib.sha256(f"[{seed}, {encode_basestring_ascii(identifier)}]".encode()).digest()[:8], "big"
    )


@dataclass(slots=True)
class Held:
    """The row that is kept for one text, which is the one with the lowest `priority`. `copies` counts the other rows
    with that text."""

    priority: tuple[int, int]
    position: int
    row: TextRow
    copies: int = 0


@dataclass
class Scan:
    """The result of one pass over the corpus.

    `kept` is by stripped text. `usable` and `empty` divide the watched ids that the corpus has. `text_of` gives each
    wanted positive's stripped text. `clashes` are rows that reuse a held id for another text. `digest_of` stands for
    each hard negative's text, since most of those texts may not be held.
    """

    is_sampled: bool
    kept: dict[str, Held] = field(default_factory=dict)
    text_of: dict[str, str] = field(default_factory=dict)
    digest_of: dict[str, str] = field(default_factory=dict)
    usable: set[str] = field(default_factory=set)
    empty: set[str] = field(default_factory=set)
    clashes: list[TextRow] = field(default_factory=list)
    rows: int = 0
    empty_rows: int = 0

    @property
    def copies(self) -> int:
        return sum(each.copies for each in self.kept.values())

    @property
    def over_limit(self) -> int:
        return self.rows - self.empty_rows - self.copies - len(self.kept)

    @property
    def filling(self) -> set[str]:
        """The texts for which the judged and the pooled documents left room."""
        return {text for text, each in self.kept.items() if each.priority[0] == _OTHER}

    @property
    def pooled(self) -> list[str]:
        """The ids that are held only because they were pooled, best first."""
        ranked = sorted(self.kept.values(), key=lambda each: each.priority)
        return [each.row.id for each in ranked if each.priority[0] == _POOLED]

    def kept_negatives(self) -> dict[str, str]:
        """For each hard negative whose text is held, the id that it is held under."""
        holders = {stable_id("d", text): each.row.id for text, each in self.kept.items()} if self.digest_of else {}
        return {negative: holders[digest] for negative, digest in self.digest_of.items() if digest in holders}


def scan_corpus(
    documents: Iterable[TextRow],
    positives: Set[str],
    hard_negatives: Sequence[str],
    pooled: Sequence[str],
    watched: Set[str],
    limit: int,
    seed: int | None,
) -> Scan:
    """Keep all `positives`, then `hard_negatives`, `pooled` and the rest, up to `limit` distinct texts."""
    claims: dict[str, tuple[int, int]] = {}
    for kind, identifiers in ((_HARD_NEGATIVE, hard_negatives), (_POOLED, pooled)):
        for rank, identifier in enumerate(identifiers):
            claims.setdefault(identifier, (kind, rank))
    scan, room = Scan(seed is not None), max(limit, len(positives))
    first_rows: dict[str, TextRow] = {}
    position, repeated_rows, worst_kept = -1, 0, (_OTHER + 1, 0)
    named, is_full = {*positives, *claims}, False
    with progress.step("Reading the corpus") as advance:
        for position, row in enumerate(documents):
            if not position % _PROGRESS_ROWS:
                advance(_PROGRESS_ROWS)
            identifier, text = row.id, row.text.strip()
            if identifier in watched:
                (scan.usable if text else scan.empty).add(identifier)
            if not text:
                scan.empty_rows += 1
                continue
            if identifier in first_rows:
                if first_rows[identifier].text.strip() == text:
                    repeated_rows += 1
                else:
                    scan.clashes.append(row)
                continue
            if is_full and identifier not in named and text not in scan.kept:
                continue
            claim = claims.get(identifier)
            if claim and claim[0] == _HARD_NEGATIVE:
                scan.digest_of.setdefault(identifier, stable_id("d", text))
            if identifier in positives:
                priority, scan.text_of[identifier] = (_POSITIVE, position), text
            elif claim:
                priority = claim
            else:
                priority = _OTHER, position if seed is None else lot(seed, identifier)
            if priority[0] != _POSITIVE and priority > worst_kept and text not in scan.kept:
                continue
            first_rows[identifier] = row
            _claim(scan.kept, text, Held(priority, position, row))
            if len(first_rows) > 3 * room:
                scan.kept = _best(scan.kept, room)
                held = positives | {each.row.id for each in scan.kept.values()}
                first_rows = {key: each for key, each in first_rows.items() if key in held}
                scan.clashes = [each for each in scan.clashes if each.id in held]
                if len(scan.kept) == room > 0:
                    worst_kept, is_full = max(each.priority for each in scan.kept.values()), seed is None
    scan.rows = position + 1 - repeated_rows
    scan.kept = _best(scan.kept, max(limit, len(set(scan.text_of.values()))))
    return scan


def _claim(kept: dict[str, Held], text: str, new: Held) -> None:
    earlier = kept.setdefault(text, new)
    if earlier is not new:
        kept[text] = new if new.priority < earlier.priority else earlier
        kept[text].copies = earlier.copies + 1


def _best(kept: dict[str, Held], count: int) -> dict[str, Held]:
    return dict(nsmallest(count, kept.items(), key=lambda item: item[1].priority))
