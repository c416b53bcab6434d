"""The layouts that `new` recognises. A new one is a module here and an entry in `LAYOUTS`."""

from __future__ import annotations

from nanospec.core.errors import NanospecError
from nanospec.sources.layouts import beir, squad, tables, trec
from nanospec.sources.layouts.base import Source, Wanted

# The first that recognises a path reads it.
LAYOUTS = (squad.LAYOUT, beir.LAYOUT, tables.LAYOUT, trec.LAYOUT)


def read_source(wanted: Wanted, named: str | None = None) -> tuple[str, Source]:
    """The name of the layout, and the source."""
    layouts = [layout for layout in LAYOUTS if named in (None, layout.name)]
    for layout in layouts:
        if source := layout.read(wanted):
            return layout.name, source
    expected = "; ".join(layout.looks_like for layout in layouts)
    if named:
        raise NanospecError(f"{wanted.path} is not {expected}; correct `layout`, `path` or `member`")
    raise NanospecError(f"{wanted.path} is in no known layout. Name one of these: {expected}; a table of pairs")
