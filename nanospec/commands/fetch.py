"""`fetch`: downloads the groups that are on the Hub."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from nanospec.benchmark.catalogue import Catalogue
from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths
from nanospec.tables.hub import fetch_dataset


@dataclass(frozen=True)
class Fetched:
    """A group's data root, or the `problem` that kept it from being fetched."""

    group: str
    root: Path | None = None
    problem: str | None = None


def fetch(paths: Paths = "specs") -> list[Fetched]:
    """Download each selected group that names a Hub data set. One that fails does not stop the others."""
    outcomes = []
    for group in Catalogue(paths, skeletons=True).usable().groups:
        if (source := group.spec.data) and source.hub:
            try:
                with progress.step(f"Fetching {source.hub}"):
                    outcomes.append(Fetched(group.name, fetch_dataset(source.hub, source.revision)))
            except NanospecError as error:
                outcomes.append(Fetched(group.name, problem=str(error)))
    if not outcomes:
        raise NanospecError("none of the selected groups names a Hub data set; add `data: {hub: owner/name}` to one")
    return outcomes
