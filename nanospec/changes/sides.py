"""One side of a comparison: its specs, and those of its tables that can be relied on."""

from __future__ import annotations

import contextlib
import filecmp
import tempfile
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nanospec.changes.revisions import Revision
from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.files import StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.dataset import StoredLists, TaskData
from nanospec.tables.measure import measure_counts


@contextlib.contextmanager
def catalogue_at(revision: str, paths: Sequence[Path], data: StrPath | None) -> Iterator[Catalogue | None]:
    """What `paths` selected at a revision; None if none of them was there."""
    with tempfile.TemporaryDirectory(prefix="nanospec-") as scratch:
        checkout = Revision(revision, paths[0], Path(scratch).resolve())
        places = [checkout.place_of(path) for path in paths]
        checkout.check_out(place.parent if path.is_file() else place for path, place in zip(paths, places, strict=True))
        present = [place for place in places if place.is_file() or any(place.rglob("*.y*ml"))]
        catalogue = Catalogue(present, data, skeletons=True) if present else None
        declared = [(group.folder, group.spec.data) for group in catalogue.groups] if catalogue else []
        folders = [folder / own.path for folder, own in declared if own and own.path]
        checkout.check_out(folder for folder in folders if not folder.exists())
        yield catalogue


def held_at(revision: str, near: Path, paths: Set[Path]) -> set[Path]:
    """Those of these paths that were in the repository at a revision."""
    if not paths:
        return set()
    with tempfile.TemporaryDirectory(prefix="nanospec-") as scratch:
        return set(filter(Revision(revision, near, Path(scratch)).holds, paths))


@dataclass
class Side:
    """A task before or after a change. Tables that differ from its locked hashes are not used."""

    loaded: LoadedTask

    def __post_init__(self) -> None:
        self.task, self.spec = self.loaded.task, self.loaded.task.spec

    @cached_property
    def is_local(self) -> bool:
        """Whether the tables belong to this side alone. The cache and `--data` serve both."""
        origin, declared = self.loaded.origin, self.task.group.spec.data
        folder = self.task.group.folder / declared.path if declared and declared.path else None
        return isinstance(origin, Path) and folder is not None and origin.resolve() == folder.resolve()

    @cached_property
    def data(self) -> TaskData | None:
        try:
            data = self.loaded.scorable
        except UnavailableError:
            return None
        fits = all(self.task.lock.hashes.get(table, actual) == actual for table, actual in data.hashes.items())
        counts_fit = self.is_local or not mismatches(declared_figures(self.spec.counts), measure_counts(data))
        return data if fits and counts_fit else None

    def lists(self, subset: str) -> StoredLists | None:
        try:
            lists = self.loaded.stored(subset).stored if self.data and subset in self.task.subsets else None
        except UnavailableError:
            return None
        return lists if lists and self.task.lock.hashes.get(subset, lists.hash) == lists.hash else None

    def hash_of(self, name: str) -> str | None:
        """The hash of a table or a subset. Lists that each machine builds for itself have none."""
        if name in self.task.lock.hashes:
            return self.task.lock.hashes[name]
        if name in CORE_TABLES:
            return self.data.hashes[name] if self.data else None
        return lists.hash if self.is_local and (lists := self.lists(name)) else None

    @cached_property
    def unpinned(self) -> dict[str, str]:
        """The hashes of this side's tables and lists that differ from the lock."""
        actual: dict[str, str] = {}
        with contextlib.suppress(UnavailableError):
            actual |= self.loaded.data.hashes if self.is_local else {}
        for name in self.task.subsets if actual else ():
            with contextlib.suppress(UnavailableError):
                stored = self.loaded.stored(name)
                actual |= {} if stored.built else {name: stored.stored.hash}
        return {name: each for name, each in actual.items() if self.task.lock.hashes.get(name, each) != each}

    @property
    def has_data(self) -> bool:
        """Whether the repository holds its tables, or says how to build them."""
        return self.spec.source is not None or (self.is_local and bool(self.files()))

    def files(self) -> list[Path]:
        from nanospec.tables.locate import find_table

        root = self.loaded.origin
        if not isinstance(root, Path):
            return []
        return [file for table in self.task.tables for file in find_table(root, table, self.task.name)]


def are_alike(old: Side, new: Side) -> bool:
    """Whether both sides are the same. It compares bytes, so that an unchanged task need not be parsed."""
    texts = [(side.task.document.text, side.task.group.document.text) for side in (old, new)]
    if texts[0] != texts[1] or old.task.lock != new.task.lock:
        return False
    if not (old.is_local or new.is_local):
        return True
    try:
        before, after = old.files(), new.files()
    except InputError:
        return False
    return len(before) == len(after) and all(
        filecmp.cmp(*pair, shallow=False) for pair in zip(before, after, strict=True)
    )
