"""Every file that the specs give, with its path in the pages' folder."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nanospec.core.findings import Finding, Location
from nanospec.core.manifest import stamp
from nanospec.generator.cards import Card
from nanospec.generator.index_pages import IndexPage
from nanospec.generator.measurements import BANDS
from nanospec.generator.rendering import Renderer
from nanospec.generator.summaries import GroupPage
from nanospec.spec.config import EvaluationConfig, config_for
from nanospec.spec.recipes import Bm25sRecipe
from nanospec.spec.tasks import Owner
from nanospec.spec.yaml.writer import dump_yaml, plain_values


@dataclass(frozen=True)
class Page:
    """A generated file. `owner` and `key` locate the name that its path comes from, for reporting collisions."""

    path: str
    body: str
    owner: Owner | None = None
    key: str = "name"

    @property
    def content(self) -> bytes:
        return f"{stamp(self.path)}\n{self.body}".encode()


def group_pages(page: GroupPage, renderer: Renderer, out: Path) -> Iterator[Page]:
    name, group = page.name, page.group
    yield Page(f"{name}/index.md", renderer.page("group.md.j2", group=page), group)
    # These charts cannot collide with a task's, because no task can be named `index` or `group`.
    if page.scores.table:
        yield Page(
            f"{name}/charts/index.svg", renderer.chart("profiles.svg.j2", scores=page.scores, intervals={}), group
        )
    if len(page.tasks) > 1 and page.profiles:
        chart = renderer.chart("spread.svg.j2", rows=page.tasks, labels=page.scores.labels)
        yield Page(f"{name}/charts/group.svg", chart, group)
    for card in page.tasks:
        yield from _task_pages(card, renderer, out)


def _task_pages(card: Card, renderer: Renderer, out: Path) -> Iterator[Page]:
    task, folder = card.task, card.group.name
    yield Page(f"{folder}/{card.name}.md", renderer.page("task.md.j2", task=card), task)
    if card.profiles:
        chart = renderer.chart("profiles.svg.j2", scores=card.scores, intervals=card.measurements.intervals)
        yield Page(f"{folder}/charts/{card.name}.svg", chart, task)
    if measured := list(card.measurements.profiles.values()):
        # A task's name cannot contain a tilde, so this cannot collide with another task's chart.
        yield Page(
            f"{folder}/charts/{card.name}~ranks.svg", renderer.chart("ranks.svg.j2", rows=measured, bands=BANDS), task
        )
    for subset in card.subsets:
        path = f"{folder}/{subset.config}"
        config = config_for(task, subset.name, (out / path).parent)
        yield Page(path, _config_text(config), task)


def _config_text(config: EvaluationConfig) -> str:
    values = plain_values(config, defaults=True)
    for name, subset in config.subsets.items():
        # This default is left out, because a tolerance that is written in a config loosens the check.
        if isinstance(subset.recipe, Bm25sRecipe) and "pyserini_tolerance" not in subset.recipe.model_fields_set:
            del values["subsets"][name]["recipe"]["pyserini_tolerance"]
    return dump_yaml(values)


def catalogue_pages(catalogue: IndexPage, renderer: Renderer) -> Iterator[Page]:
    yield Page("index.md", renderer.page("index.md.j2", catalogue=catalogue))
    for collection in catalogue.collections:
        name, owner = collection.name, collection.declared or collection.groups[0].group
        key = "name" if collection.declared else "collection"
        yield Page(f"{name}/index.md", renderer.page("collection.md.j2", collection=collection), owner, key)
        if any(group.scores.table for group in collection.groups):
            chart = renderer.chart("spread.svg.j2", rows=collection.groups, labels=collection.scores.labels)
            yield Page(f"{name}/charts/group.svg", chart, owner, key)


def collisions(pages: list[Page], out: Path) -> list[Finding]:
    """Finds the specs whose pages would have the same path as another file or folder, ignoring case."""
    taken: dict[str, Page] = {}
    found: dict[Location, Finding] = {}
    folders = {str(PurePosixPath(page.path.lower()).parent): page for page in pages}
    for page in pages:
        earlier, later = taken.setdefault(page.path.lower(), page), page
        if earlier is page:
            if page.path.lower() not in folders:
                continue
            later = folders[page.path.lower()]
        place = later.owner.document.locate(later.key) if later.owner else Location(out)
        other = earlier.owner.document.path if earlier.owner else "the index"
        message = f"{page.path} would be written for this spec, and also for {other}"
        found.setdefault(place, Finding("page-collision", message, place, "rename one of them"))
    return list(found.values())
