"""From a task's `source` to its tables: the one way that `new` and `build` take."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding
from nanospec.sources.access import Access
from nanospec.sources.corrections import corrected
from nanospec.sources.cutting import Pool, cut, keep_all
from nanospec.sources.drafting import guessed_tables, source_block, spelled_out
from nanospec.sources.layouts import read_source
from nanospec.sources.layouts.base import Source, UnknownShapeError, Wanted
from nanospec.sources.mapping import MappedRows, mapped_tables
from nanospec.sources.obtaining import Locate, Obtained, obtain
from nanospec.sources.pairs import Pairs
from nanospec.sources.unmet_ids import mend, unmet_ids
from nanospec.spec.lock import Cut
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.dataset import TaskData
from nanospec.tables.hints import Hints
from nanospec.tables.trec_ids import ID_MAP

TO_PASTE = (
    "put this in the task's YAML (`new` without --task writes one), and run `nanospec sync`, "
    "with --allow-outside for files outside the repository"
)


@dataclass
class FromSource:
    """`record` tells of the cut. `findings` are warnings.

    `pooled` is None if pooling did not matter. Otherwise a pool that answers with these ids gives the same tables.
    """

    data: TaskData
    record: Cut
    findings: list[Finding]
    split: str | None
    pooled: list[str] | None = None


@dataclass
class SourceReader:
    """`folder` is the spec's. A source with neither a mapping nor a layout gets the layout that is recognised."""

    spec: SourceSpec
    task: str
    folder: Path
    access: Access
    locate: Locate
    _obtained: dict[str, Obtained] = field(default_factory=dict)

    def file(self, name: str) -> Obtained:
        if name not in self._obtained:
            locate = partial(self.locate, "files", name)
            self._obtained[name] = obtain(self.spec.files[name], self.folder, self.access, locate)
        return self._obtained[name]

    @property
    def files(self) -> dict[str, Obtained]:
        return {name: self.file(name) for name in self.spec.files}

    def missing_pins(self) -> dict[str, SourceFile]:
        """The files that lack a pin, with the one that they would get. No other file is obtained."""
        names = [name for name, file in self.spec.files.items() if not file.sha256 or (file.hub and not file.revision)]
        if names and not self.spec.mappings and not (self._only_file.archive or self._only_file.root.is_file()):
            with self._drafting():
                self._by_layout(Hints(raw=True))
        return {name: self.file(name).pinned() for name in names}

    def read(self, pool: Pool | None = None) -> FromSource:
        hints, limits = Hints(raw=True), self.spec.limits
        with self._drafting(), self._pins_checked(self.files.values() if self.spec.mappings else ()):
            kind, source = self._mapped(hints) if self.spec.mappings else self._by_layout(hints)
            watch = partial(self._refuse_unmet_ids, source)
            outcome = cut(source, limits, watch, pool) if limits else keep_all(source, watch)
        outcome = corrected(outcome, self.spec, self.locate)
        data = outcome.data
        data.passed_over = list(hints.passed_over.values())
        record = Cut(
            source=", ".join(dict.fromkeys(each.name or "/" for each in self.files.values())),
            format=kind,
            max_queries=limits.max_queries if limits else len(source.queries),
            max_documents=limits.max_documents if limits else len(data.corpus),
            seed=limits.seed if limits and limits.samples else None,
            dropped=outcome.dropped,
        )
        return FromSource(data, record, outcome.findings, source.split, outcome.pooled)

    @contextlib.contextmanager
    def _pins_checked(self, files: Iterable[Obtained]) -> Iterator[None]:
        """Hashing takes half as long as reading, so it runs beside it. A wrong hash outranks any fault in the rows."""
        with ThreadPoolExecutor(1) as beside:
            hashed = [(each, beside.submit(getattr, each, "digest")) for each in files]
            try:
                yield
            finally:
                for each, digest in hashed:
                    digest.result()
                    each.check_pin()

    @property
    def _only_file(self) -> Obtained:
        return next(iter(self.files.values()))

    def _mapped(self, hints: Hints) -> tuple[str, Source]:
        if self.spec.pairs is None:
            return "mapping", mapped_tables(self.spec, self.files, self.locate, hints)
        rows = MappedRows("pairs", self.spec, self.files, self.locate, hints)
        return "pairs", Pairs(rows, self.spec.pairs).read(self.spec.limits)

    def _by_layout(self, hints: Hints) -> tuple[str, Source]:
        """A folder's pin covers the files that are read, so that a note or another split can lie beside them."""
        obtained = self._only_file
        if obtained.root.is_file():
            obtained.check_pin()
        kind, source = read_source(Wanted(obtained.root, self.task, self.spec.split, hints), self.spec.layout)
        used = {obtained.root / ID_MAP, *(file for files in source.files.values() for file in files)}
        obtained.files = [file for file in obtained.files if file in used]
        obtained.check_pin()
        return kind, source

    @contextlib.contextmanager
    def _drafting(self) -> Iterator[None]:
        """A table of an unknown shape is refused with a guess at its `source`."""
        try:
            yield
        except UnknownShapeError as error:
            first = error.findings[0]
            if values := guessed_tables(error.files, first.location.file, self._only_file):
                remedy = f"{first.help}. Or, if its guesses are right, {TO_PASTE}:\n{self._block(values)}"
                first = replace(first, help=remedy)
            raise InputError([first]) from error

    def _refuse_unmet_ids(self, source: Source, absent_documents: Set[str]) -> None:
        if self.spec.limits and self.spec.limits.accept_loss:
            return
        if unmet := list(unmet_ids(source, absent_documents)):
            values = plain_values(self.spec) if self.spec.mappings else spelled_out(source.files, self._only_file)
            for each in unmet:
                mend(values, each)
            accept = "accept the loss with --accept-loss, or `cut: {accept_loss: true}`"
            remedy = f"mend the files, or make the ids meet with templates in a `source`; or {accept}"
            if all(each.filters or each.first_number is not None for each in unmet):
                remedy = f"mend the files; or {accept}; or {TO_PASTE}:\n{self._block(values)}"
            findings = [Finding("ids-do-not-meet", each.message, each.place, "see below") for each in unmet]
            raise InputError([*findings[:-1], replace(findings[-1], help=remedy)])

    def _block(self, values: dict[str, Any]) -> str:
        kept = {key: value for key, value in plain_values(self.spec).items() if key in ("cut", "corrections", "credit")}
        return source_block(values | kept)
