"""A checkout of HAKARI-Bench, or its folder of metadata alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from nanospec.core.wording import counted, some_of
from nanospec.interop.hakari.configs import Configs, DatasetConfig, TaskConfig, read_configs
from nanospec.interop.hakari.languages import publishers_tokens
from nanospec.interop.hakari.ledger import Ledger
from nanospec.interop.hakari.metadata import SourceTask, read_metadata
from nanospec.interop.hakari.pages import GROUP_HEADINGS, TASK_HEADINGS, PublishedPage, read_page
from nanospec.spec.tokenization import UNKNOWN_TOKENIZER
from nanospec.spec.yaml.document import KeyPath

_METADATA, _PAGES = Path("task_docs", "metadata"), Path("task_docs", "docs")


class Checkout:
    """`tasks` has the metadata by group and then by file. Texts of the data are copied only with `examples`."""

    def __init__(self, folder: Path, examples: bool, ledger: Ledger) -> None:
        self.examples, self.ledger, self._folder = examples, ledger, folder
        self.is_whole = (folder / _METADATA).is_dir()
        self.tasks = read_metadata(folder / _METADATA if self.is_whole else folder, ledger)
        self.configs = read_configs(folder / "config") if self.is_whole else Configs()
        self._pages: dict[Path, PublishedPage] = {}

    def dataset(self, group: str) -> DatasetConfig:
        return self.configs.datasets.get(group) or DatasetConfig(name=group)

    def config(self, task: SourceTask) -> TaskConfig:
        return self.dataset(task.backing_dataset).task_metadata.get(task.task_name) or TaskConfig()

    def task_page(self, metadata: Path) -> PublishedPage:
        return self._page(self._page_name(metadata), TASK_HEADINGS)

    def index_page(self, name: str) -> PublishedPage:
        """The page of a group or a collection."""
        return self._page(Path(name, "index.md"), GROUP_HEADINGS)

    def families(self, name: str) -> dict[str, str]:
        """The family of each task, from a group's or a collection's page. The page itself is not counted as
        imported."""
        return read_page(self._folder / _PAGES / name / "index.md", GROUP_HEADINGS, False, Ledger()).families

    def count_the_unused(self) -> None:
        """Counts the configs and pages that were left out because no metadata belongs to them."""
        imported = {task.id for tasks in self.tasks.values() for task in tasks.values()}
        for name, dataset in self.configs.datasets.items():
            for task in dict.fromkeys([*dataset.splits, *dataset.task_metadata]):
                if f"{name}/{task}" not in imported:
                    self.ledger.leave_out(f"configs: {name}/{task}", "the task has no metadata")
        for file in (self._folder / _PAGES).rglob("*.md"):
            if (page := file.relative_to(self._folder / _PAGES)) not in self._pages:
                self.ledger.leave_out(f"pages: {page.as_posix()}", "no task or group has this page")

    def caveats(self, by_file: Mapping[Path, SourceTask]) -> Iterator[str]:
        """Notes on what the checkout does not say about these tasks, and on settings that have no effect in
        nanospec."""
        tasks, pages = by_file.values(), self._folder / _PAGES
        if not self.is_whole:
            yield (
                "This is metadata alone. Without a checkout's configs and pages there is no prose, description, BibTeX "
                "or upstream revision, and a BM25 recipe follows the metadata's language and category, which are not "
                "always those that the publisher used. Name the checkout's own folder to get them."
            )
        elif bare := [
            task.id for task in tasks if task.task_name not in self.dataset(task.backing_dataset).task_metadata
        ]:
            yield f"No config describes {counted(len(bare), 'task')}, so only the metadata was used: {some_of(bare)}."
        if self.is_whole and (
            unwritten := [task.id for file, task in by_file.items() if not (pages / self._page_name(file)).is_file()]
        ):
            yield f"{pages} has no page, and so no prose, for {counted(len(unwritten), 'task')}: {some_of(unwritten)}."
        if optional := [task.id for task in tasks if self.config(task).is_excluded_by_default]:
            yield (
                f"The publisher leaves out {counted(len(optional), 'task')} by default: {some_of(optional)}. That is "
                "kept under `extra`, and a group's mean here has every task; a collection's `exclude` leaves some out."
            )
        if unknown := [task.id for task in tasks if publishers_tokens(task, self.config(task))[0] == UNKNOWN_TOKENIZER]:
            yield (
                f"The tokenizer is unknown for {counted(len(unknown), 'task')}: {some_of(unknown)}. "
                "BM25 is not rerun there until `nanospec fetch` brings the data set's own record of it."
            )

    def _page_name(self, metadata: Path) -> Path:
        return metadata.relative_to(self._folder / _METADATA if self.is_whole else self._folder).with_suffix(".md")

    def _page(self, name: Path, places: Mapping[str, KeyPath]) -> PublishedPage:
        if name not in self._pages:
            self._pages[name] = read_page(self._folder / _PAGES / name, places, self.examples, self.ledger)
        return self._pages[name]
