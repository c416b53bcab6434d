"""`generate`: cards, charts and evaluation configs, from the specs alone."""

from __future__ import annotations

from nanospec.benchmark.publishing import Generated, publish
from nanospec.core.files import Paths, StrPath
from nanospec.spec.loader import load_specs


def generate(
    paths: Paths = "specs",
    *,
    out: StrPath | None = None,
    check: bool = False,
    templates: StrPath | None = None,
    overwrite: bool = False,
) -> Generated:
    """Write the pages, or with `check` report how they differ. A spec with errors leaves every page as it is.

    A task's file stands for its group, whose page is made from all its tasks. A file in the way that nanospec did
    not write needs `overwrite`.
    """
    return publish(load_specs(paths), out, templates, check=check, overwrite=overwrite)
