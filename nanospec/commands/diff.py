"""`diff`: what a change does to a benchmark."""

from __future__ import annotations

import contextlib
import logging
import os
from pathlib import Path

from nanospec.changes.comparing import compare
from nanospec.changes.report import Diff
from nanospec.changes.sides import catalogue_at
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import StrPath
from nanospec.core.findings import capped
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.selection import spec_paths


def diff(old: StrPath, new: StrPath = "specs", *, data: StrPath | None = None, check: bool = False) -> Diff:
    """List the changes from `old` to `new`, each of which is a specs folder or a git revision.

    A revision's specs are read at the same path as the other folder. With `check`, a breaking change fails unless the
    task's `version` rises, or its group lists it under `retired`.
    """
    sides = [os.fspath(old), os.fspath(new)]
    if sides[1] and (named := spec_paths(new)[0]).exists():  # the old side is a revision more often than an id
        sides[1] = str(named)
    folders = [Path(side) for side in sides if side and Path(side).exists()]
    with contextlib.ExitStack() as opened:
        before, after = (
            Catalogue(side, data, skeletons=True)
            if side and Path(side) in folders
            else opened.enter_context(catalogue_at(side, folders or [Path("specs")], data))
            for side in sides
        )
        if before is after is None:
            raise NanospecError("neither revision has a specs folder here; run this in the folder that holds `specs`")
        if before is None and sides[0].strip("0"):
            if folders != [Path("specs")]:  # the folder may have been renamed
                before = opened.enter_context(catalogue_at(sides[0], [Path("specs")], data))
            if before is None:
                logging.getLogger("nanospec").warning("%s has no specs at that path, so every task is new", sides[0])
        if after and (faults := [each for each in after.specs.findings if each.severity == "error"]):
            raise InputError(capped(faults))
        report = compare(before, after)
    report.check = check
    return report
