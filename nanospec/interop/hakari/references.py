"""Merges the publisher's several lists of references into one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nanospec.interop.hakari.ledger import Ledger
from nanospec.interop.hakari.values import PublishedReference


def merged_references(lists: Mapping[str, Iterable[PublishedReference]], ledger: Ledger) -> list[dict[str, object]]:
    """Each address is kept once, and later mentions fill in missing fields. `lists` are keyed by their origin."""
    merged: dict[str, dict[str, object]] = {}
    for origin, references in lists.items():
        for reference in references:
            kept = merged.setdefault(reference.url or reference.title, {})
            given = {key: getattr(reference, key) for key in ("title", "authors", "url", "year", "doi")}
            for key, value in (given | {"paper": reference.is_paper}).items():
                if value and kept.setdefault(key, value) != value:
                    ledger.leave_out(
                        origin, "an earlier mention of the same address has another title, year or authors"
                    )
    return list(merged.values())
