"""Reads a task's `source` and cuts it into tables."""

from __future__ import annotations

import contextlib
import json
import shlex
from collections.abc import Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import plain_name
from nanospec.sources.access import Access
from nanospec.sources.base import Source
from nanospec.sources.corrections import corrected
from nanospec.sources.cutting import Pool, cut, keep_all
from nanospec.sources.drafting import TO_PASTE, question_on_tables, source_block
from nanospec.sources.layouts.presets import Preset, find_files
from nanospec.sources.mapping import MappedRows, mapped_tables
from nanospec.sources.obtaining import Locate, Obtained, obtain
from nanospec.sources.pairs import Pairs
from nanospec.sources.unmet_ids import mend, unmet_ids
from nanospec.spec.lock import Cut
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.spec.tasks import CORE_TABLES
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.dataset import TaskData
from nanospec.tables.hints import Hints
from nanospec.tables.trec_ids import ID_MAP


@dataclass
class FromSource:
    """The tables that a source gave.

    `record` tells of the cut. `findings` are warnings. `pooled` is None if pooling did not matter. Otherwise a pool
    that answers with these ids gives the same tables.
    """

    data: TaskData
    record: Cut
    findings: list[Finding]
    split: str | None
    fields: dict[str, str]
    pooled: list[str] | None = None


@dataclass
class SourceReader:
    """Reads and cuts a task's source.

    `folder` is the spec's. For a task that `is_new`, a column that may change it is an error, and no warning. While its
    spec is not yet written, such an error shows the `source`.
    """

    spec: SourceSpec
    task: str
    folder: Path
    access: Access
    locate: Locate
    is_new: bool = False
    is_written: bool = True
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
        if names and self.spec.layout:
            self._preset.obtained.check_pin()
        return {name: self.file(name).pinned() for name in names}

    def read(self, pool: Pool | None = None) -> FromSource:
        hints = Hints(raw=True, has_figures=not self.is_new, ignored=frozenset(map(plain_name, self.spec.ignore)))
        limits = self.spec.limits
        files = [self._preset.obtained] if self.spec.layout else self.files.values()
        with self._asking(), self._pins_checked(files):
            source = self._source(hints)
            self._refuse_unused(hints)
            watch = partial(self._refuse_unmet_ids, source)
            outcome = cut(source, limits, watch, pool) if limits else keep_all(source, watch)
        outcome = corrected(outcome, self.spec, self.locate)
        data = outcome.data
        data.passed_over = list(hints.passed_over.values())
        record = Cut(
            source=", ".join(dict.fromkeys(each.name or "/" for each in self.files.values())),
            format=self.spec.layout or ("pairs" if self.spec.pairs else "mapping"),
            max_queries=limits.max_queries if limits else len(source.queries),
            max_documents=limits.max_documents if limits else len(data.corpus),
            seed=limits.seed if limits and limits.samples else None,
            dropped=outcome.dropped,
        )
        return FromSource(data, record, outcome.findings, source.split, source.fields, outcome.pooled)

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

    @cached_property
    def _preset(self) -> Preset:
        """A folder's pin covers the files that are read, so that a note or another split can lie beside them."""
        obtained = next(iter(self.files.values()))
        found = find_files(self.spec, obtained.root, self.task)
        used = {obtained.root / ID_MAP, *found.corpus, *found.queries, *found.qrels}
        obtained.files = [file for file in obtained.files if file in used]
        return Preset(self.spec, obtained, found, self.locate)

    def _source(self, hints: Hints) -> Source:
        if self.spec.layout:
            return self._preset.read(hints)
        if self.spec.pairs:
            rows = MappedRows("pairs", self.spec, self.files, self.locate, hints)
            return Pairs(rows, self.spec.pairs).read(self.spec.limits)
        return mapped_tables(*(MappedRows(table, self.spec, self.files, self.locate, hints) for table in CORE_TABLES))

    @contextlib.contextmanager
    def _asking(self) -> Iterator[None]:
        """Where a layout does not fit its files, the error offers mappings to take its place."""
        try:
            yield
        except InputError as error:
            first = error.findings[0]
            if self.spec.layout == "squad" and first.rule == "invalid-mapping":
                offer = f"mend the file; or, with the mapping corrected, {self._offer(self._mappings)}"
            elif self.spec.layout not in (None, "squad") and first.rule in ("missing-column", "ambiguous-file"):
                offer = f"{first.help}. Or {question_on_tables(self._preset, first.location.file, self._settings)}"
            else:
                raise
            raise InputError([replace(first, help=offer)]) from error

    def _refuse_unused(self, hints: Hints) -> None:
        unused = [each for each in hints.passed_over.values() if each.name and self.is_new]
        findings = [Finding("passed-over", each.message, Location(each.file, each.row), each.remedy) for each in unused]
        if findings:
            names = list(dict.fromkeys(str(each.name) for each in unused))
            ignore = f"add `ignore: {json.dumps(names, ensure_ascii=False)}` to the `source`"
            if not self.is_written:
                ignore = f"pass {shlex.join(word for name in names for word in ('--ignore', name))}, or {ignore}"
            remedy = f"{findings[-1].help}.\nTo build without {'it' if len(names) == 1 else 'them'}, {ignore}"
            if self.spec.layout or not self.is_written:
                remedy += f".\nTo change the mapping, {self._offer(self._mappings)}"
            raise InputError([*findings[:-1], replace(findings[-1], help=remedy)])

    def _refuse_unmet_ids(self, source: Source, absent_documents: Set[str]) -> None:
        if self.spec.limits and self.spec.limits.accept_loss:
            return
        if unmet := list(unmet_ids(source, absent_documents)):
            values = self._mappings
            for each in unmet:
                mend(values, each)
            accept = "accept the loss with --accept-loss, or `cut: {accept_loss: true}`"
            remedy = f"mend the files, or make the ids meet with templates in a `source`; or {accept}"
            if all(each.filters or each.first_number is not None for each in unmet):
                remedy = f"mend the files; or {accept}; or {self._offer(values)}"
            findings = [Finding("ids-do-not-meet", each.message, each.place, "see below") for each in unmet]
            raise InputError([*findings[:-1], replace(findings[-1], help=remedy)])

    @property
    def _mappings(self) -> dict[str, Any]:
        return self._preset.spelled_out() if self.spec.layout else plain_values(self.spec)

    @property
    def _settings(self) -> dict[str, Any]:
        return {key: value for key, value in plain_values(self.spec).items() if key not in ("files", "layout", "split")}

    def _offer(self, mappings: dict[str, Any]) -> str:
        rest = {key: value for key, value in self._settings.items() if key not in mappings}
        return f"{TO_PASTE}:\n{source_block(mappings | rest)}"
