"""Finds the templates that made a pages folder."""

from __future__ import annotations

import os
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.manifest import entries_in
from nanospec.generator.folder import PAGES_MANIFEST
from nanospec.sources.access import is_inside


def remembered_templates(out: Path, specs_folder: Path) -> Path | None:
    """The templates that made a pages folder. They must lie in the repository, since anyone can edit the manifest."""
    manifest = out / PAGES_MANIFEST
    if not manifest.is_file():
        return None
    remedy = "run `nanospec generate --templates DIR`, or `nanospec generate` for the built-in templates"
    # Of a merge conflict's two sides, the first counts.
    named = next((value for key, value in entries_in(manifest) if key == "templates" and value.isprintable()), None)
    if named is None:
        raise NanospecError(f"{manifest} does not say which templates made the pages; {remedy}")
    folder, group = Path(os.path.realpath(out / named)), specs_folder / "any group"
    if not (is_inside(folder, group) and all(is_inside(file, group) for file in folder.rglob("*"))):
        raise NanospecError(
            f"{out} was made with the templates in {folder}, which lie or link outside the repository; "
            f"move them in, then {remedy}"
        )
    if not folder.is_dir():
        raise NanospecError(f"{out} was made with the templates in {folder}, which is gone; restore it, or {remedy}")
    return folder
