"""`fetch`: downloads the tasks that are on the Hub."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.yaml.editing import edit_spec


@dataclass(frozen=True)
class Fetched:
    """A group's data root, or the `problem` that kept it from being fetched."""

    group: str
    root: Path | None = None
    problem: str | None = None


def fetch(paths: Paths = "specs", *, pin: bool = False) -> list[Fetched]:
    """Download the selected tasks of each group that names a Hub data set. One that fails does not stop the others.

    `pin` writes the commit that was fetched to the group's `data.revision`.
    """
    catalogue, outcomes = Catalogue(paths, skeletons=True).usable(), []
    for group in catalogue.groups:
        if group.on_hub:
            try:
                root = catalogue.fetch(group, catalogue.tasks)
                if pin:
                    edit_spec(group.document, {("data", "revision"): root.name}).write()
                outcomes.append(Fetched(group.name, root))
            except NanospecError as error:
                outcomes.append(Fetched(group.name, problem=str(error)))
    if not outcomes:
        raise NanospecError("none of the selected groups names a Hub data set; add `data: {hub: owner/name}` to one")
    return outcomes
