"""What the pages over many groups say: a collection's, and the index."""

from __future__ import annotations

from functools import cached_property

from nanospec.generator.authored import Authored
from nanospec.generator.cards import Card
from nanospec.generator.citations import how_to_cite, sources_of
from nanospec.generator.summaries import GroupPage, Summary
from nanospec.spec.tasks import Collection


class GroupsSummary(Summary):
    """Sums and comparisons over several groups."""

    def __init__(self, name: str, groups: list[GroupPage]) -> None:
        # Sorted first, or the order of the columns would depend on which groups a command was given.
        self.groups = sorted(groups, key=lambda group: group.name.lower())
        super().__init__([card for group in self.groups for card in group.tasks])
        self.name = name


class CollectionPage(GroupsSummary):
    """A collection's page, which templates see as `collection`.

    `declared` is None if the collection has no spec, and is only named by its groups. `authored` is None unless all its
    groups are loaded, because its prose describes them all.
    """

    def __init__(self, name: str, groups: list[GroupPage], declared: Collection | None = None) -> None:
        self.declared = declared
        self.authored = Authored(declared) if declared and declared.whole else None
        self.references = sources_of(declared) if declared else []
        self.citations = how_to_cite(declared) if declared else {}
        self.excluded = [
            card for group in groups for card in group.tasks if declared and card.task not in declared.tasks
        ]
        super().__init__(name, [group.without(self.excluded) for group in groups])
        if declared and declared.spec.provenance and (credit := declared.spec.provenance.credit):
            self.credits = list(dict.fromkeys([credit, *self.credits]))
        self.absent = (
            [each for each in declared.spec.groups if each not in {g.name for g in groups}] if declared else []
        )

    @cached_property
    def columns(self) -> list[str]:
        """The column heading of each group: its language, or its name if the language does not identify it."""
        tags = [group.spec.language for group in self.groups]
        is_unique = [tags.count(tag) == 1 and tag != "multilingual" for tag in tags]
        return [tag if own else group.name for group, tag, own in zip(self.groups, tags, is_unique, strict=True)]

    @cached_property
    def grid(self) -> dict[str, list[Card | None]]:
        """For each task name, the task's card in each group, or None where the group lacks it."""
        cards = [{card.name: card for card in group.tasks} for group in self.groups]
        return {name: [own.get(name) for own in cards] for name in sorted(set().union(*cards), key=str.lower)}


class IndexPage(GroupsSummary):
    """The index, which templates see as `catalogue`. Creating it sets `collections` on each group and card."""

    def __init__(self, groups: list[GroupPage], declared: list[Collection]) -> None:
        super().__init__("", groups)
        by_name = {each.name: each.among(page.group for page in groups) for each in declared}
        for group in self.groups:
            group.collections += [
                name for name, own in by_name.items() if group.group in own.groups and name not in group.collections
            ]
            for card in group.tasks:
                card.collections = [
                    name
                    for name in group.collections
                    if name not in by_name or by_name[name].takes(group.name, card.name)
                ]
        self.collections = [
            CollectionPage(name, [group for group in self.groups if name in group.collections], by_name.get(name))
            for name in sorted({name for group in self.groups for name in group.collections})
        ]
