"""MkDocs hooks that keep the search index to what tells pages apart."""

from __future__ import annotations

import re

# These sections have the same words on every page. Indexing them would bury the results, and slow each page's load.
_ALIKE = re.compile(
    r"""<h([23])\ id="(at-a-glance|details|[^"]*-profile|metric-interpretation[^"]*|reproduce-the-scores|example-data
    |dataset-information|candidate-subsets|training-and-leakage-metadata|(?:task-)?metadata-summary|task-summary
    |tasks|groups)">""",
    re.VERBOSE,
)
# Search takes a page's name from its heading only if nothing comes before it; names repeat across groups.
_STAMP = re.compile(r"\A<!--.*?-->\s*")
_BREADCRUMB = re.compile(r'<p>(?=<a href="\.\./index\.html">)')


def on_page_content(html: str, **_: object) -> str:
    html = _BREADCRUMB.sub("<p data-search-exclude>", _STAMP.sub("", html))
    return _ALIKE.sub(r'<h\1 id="\2" data-search-exclude>', html)
