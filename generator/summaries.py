"""Sums and comparisons over many tasks, and what a group's page says."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property

from nanospec.core.wording import counted, listed
from nanospec.generator.authored import Authored
from nanospec.generator.cards import Card, Edition
from nanospec.generator.citations import distinct, identities
from nanospec.generator.labels import language_label
from nanospec.generator.scoreboard import Scoreboard
from nanospec.generator.subsets import STATUS_MEANINGS, CardSubset
from nanospec.prose import printing
from nanospec.prose.standings import weighted_table
from nanospec.spec.narrative import Citation
from nanospec.spec.tasks import Group, Task
from nanospec.tables.dataset import TaskData

_MOST_NAMED = 8


class Summary:
    def __init__(self, cards: list[Card]) -> None:
        self.tasks = cards
        self.queries = sum(card.counts.queries for card in cards)
        self.documents = sum(card.counts.documents for card in cards)
        self.positive_qrels = sum(card.counts.positive_qrels for card in cards)
        self._tags = {tag for card in cards for tag in card.task.languages}
        self.languages = sorted(map(language_label, self._tags - {"multilingual"}))
        self.model_written = [card for card in cards if card.model_written]
        self.credits = list(dict.fromkeys(credit for card in cards for credit in card.credits))
        self.profiles: dict[str, list[CardSubset]] = {}
        for card in cards:
            for each in card.profiles:
                self.profiles.setdefault(each.name, []).append(each)

    @cached_property
    def scores(self) -> Scoreboard:
        labels = {name: each[0].label for name, each in self.profiles.items()}
        waived = frozenset().union(*(card.scores.waived for card in self.tasks))
        return Scoreboard(weighted_table([card.task for card in self.tasks]), labels, self.queries, waived)

    def languages_in_words(self, most: int | None = None) -> str:
        """Lists the languages, or counts them if there are more than `most`. `multilingual` is not counted."""
        is_long = most is not None and len(self.languages) > most
        named = counted(len(self.languages), "language") if is_long else ", ".join(self.languages)
        if "multilingual" not in self._tags:
            return named
        return f"{named}, and mixed texts" if named else language_label("multilingual")

    def mark(self, count: str) -> str:
        return max((card.mark(count) for card in self.tasks), default="")

    def status(self, profile: str | None = None) -> str:
        """The status of one profile or of all, as in "Rerun" or "2 rerun, 3 declared"."""
        chosen = [self.profiles[profile]] if profile else self.profiles.values()
        tally = Counter(each.status for profiles in chosen for each in profiles)
        loose = sum(each.basis_of("rerun") == "tolerance" for profiles in chosen for each in profiles)
        counts = ", ".join(f"{tally[status]:,} {status.lower()}" for status in STATUS_MEANINGS if status in tally)
        return (next(iter(tally)) if len(tally) == 1 else counts) + (
            f" ({loose:,} within a tolerance)" if loose else ""
        )

    @staticmethod
    def status_of(card: Card) -> str:
        return Summary([card]).status()

    @property
    def statuses(self) -> dict[str, str]:
        shown = {status for card in self.tasks for status in card.statuses}
        return {status: meaning for status, meaning in STATUS_MEANINGS.items() if status in shown}

    @property
    def reproduced(self) -> str:
        """A sentence on how many profiles a rerun has reproduced."""
        statuses = [[each.status for each in card.profiles] for card in self.tasks]
        tally = Counter(status for own in statuses for status in own)
        if not tally:
            return ""
        tasks = sum("Rerun" in own for own in statuses)
        share = printing.share(printing.ratio(tally["Rerun"], tally.total()))
        words = f"{tally['Rerun']:,} of {counted(tally.total(), 'reference profile')} ({share})"
        rest = [
            f"{tally[status]:,} {status.lower()}" for status in STATUS_MEANINGS if status in tally.keys() - {"Rerun"}
        ]
        return f"{words}, in {tasks:,} of {counted(len(statuses), 'task')}." + f" The others: {listed(rest)}." * bool(
            rest
        )

    @property
    def families(self) -> dict[str, list[Card]]:
        """The cards of each family. It is empty if no task names its family."""
        families: dict[str, list[Card]] = {}
        for card in sorted(self.tasks, key=lambda card: (not card.spec.family, card.spec.family)):
            families.setdefault(card.spec.family or "No family given", []).append(card)
        return families if any(card.spec.family for card in self.tasks) else {}

    @property
    def size(self) -> str:
        sizes = counted(self.queries, "query"), counted(self.documents, "document")
        return listed([*sizes, counted(self.positive_qrels, "positive qrel")])

    def shape(self) -> list[str]:
        notes = [
            self._range("Corpus size", "documents", lambda card: card.counts.documents, printing.count),
            self._range("Mean query length", "characters", lambda card: card.lengths.query, printing.mean),
            self._range("Mean document length", "characters", lambda card: card.lengths.document, printing.mean),
        ]
        if single := [card.name for card in self.tasks if card.single_positives]:
            notes.append(f"Every query has exactly one positive in {self._some(single)}.")
        several = [card for card in self.tasks if card.mean_positives > 1]
        if means := [f"{card.name} ({printing.fine_mean(card.mean_positives)})" for card in several]:
            notes.append(f"Queries have more than one positive on average in {self._some(means, named=True)}.")
        if len(self.tasks) > 1:
            notes.append("Each task has its own corpus, so a document that two tasks share counts twice in the total.")
        return [note for note in notes if note]

    def behaviour(self, profile: str) -> list[str]:
        """Where a profile leads, and where it does best and worst."""
        notes = []
        if standing := self.scores.standing(profile):
            notes.append(f"Weighted by queries, {standing}")
        compared = [card for card in self.tasks if card.scores.leaders() and profile in card.scores.table]
        alone = [card.name for card in compared if card.scores.leaders() == [profile]]
        tied = [card.name for card in compared if profile in card.scores.leaders() and card.name not in alone]
        if compared:
            notes.append(f"Task by task, it leads in {self._some(alone)}." if alone else "It leads no task outright.")
        if tied:
            notes.append(f"It ties for the lead in {self._some(tied)}.")
        if finds := [card.name for card in compared if profile in card.scores.leaders("recall@100")]:
            notes.append(f"Its recall@100 is the best, alone or tied, in {self._some(finds)}.")
        notes.append(self._range("Its nDCG@10", "", lambda card: card.scores.score(profile, "ndcg@10"), printing.score))
        rows = [each.profile.safeguard_rows for each in self.profiles[profile] if each.subset.safeguard]
        if rows and None not in rows:
            notes.append(f"The safeguard adds a positive for {counted(sum(filter(None, rows)), 'query')} in all.")
        return [note for note in notes if note]

    def interpretation(self) -> list[str]:
        notes = []
        tally = Counter(card.scores.leader for card in self.tasks if card.scores.leader)
        if len(tally) > 1:
            split = [f"{'a tie' if label == 'Tie' else label} in {number:,}" for label, number in tally.most_common()]
            notes.append(f"The leader on nDCG@10 depends on the task ({listed(split)}), which the mean hides.")
        if easy := [card.name for card in self.tasks if card.fitness.near == "ceiling"]:
            notes.append(f"The best profile is near the ceiling in {self._some(easy)}.")
        if hard := [card.name for card in self.tasks if card.fitness.near == "floor"]:
            notes.append(f"Every profile is near the floor in {self._some(hard)}.")
        gaps = {card.name: gap for card in self.tasks if (gap := card.scores.spread) is not None}
        if len(gaps) > 1 and any(gaps.values()):
            widest = max(gaps, key=gaps.__getitem__)
            notes.append(f"The profiles lie furthest apart in {widest}, by {gaps[widest]} nDCG@10.")
        return notes

    @property
    def audit_note(self) -> str:
        unaudited = [card.name for card in self.tasks if not (card.training.audits or card.training.outside_audit)]
        unknown = f"Overlap with training data is unknown for {self._some(unaudited)}: no audit is recorded."
        audited = "Where a card lists an audit, it speaks only of the data that it names."
        return " ".join([unknown] * bool(unaudited) + [audited] * (len(unaudited) < len(self.tasks)))

    def _some(self, names: list[str], *, named: bool = False) -> str:
        if len(names) == len(self.tasks) > 1 and not (named and len(names) <= _MOST_NAMED):
            return "both tasks" if len(names) == 2 else f"all {len(names):,} tasks"
        return listed(names) if len(names) <= _MOST_NAMED else f"{len(names):,} of the {len(self.tasks):,} tasks"

    def _range(
        self, subject: str, unit: str, figure: Callable[[Card], Decimal | int | None], style: Callable[[Decimal], str]
    ) -> str:
        values = {card.name: Decimal(value) for card in self.tasks if (value := figure(card)) is not None}
        if len(set(values.values())) < 2:
            return ""

        def end(value: Decimal, unit: str) -> str:
            names = [name for name in values if values[name] == value]
            return f"{style(value)} {unit}".rstrip() + f" ({self._some(names)})"

        return f"{subject} runs from {end(min(values.values()), unit)} to {end(max(values.values()), '')}."


class GroupPage(Authored, Summary):
    """A group's page, which templates see as `group`."""

    def __init__(
        self, group: Group, data_of: Callable[[Task], TaskData | None] = lambda _: None, edition: Edition | None = None
    ) -> None:
        Authored.__init__(self, group)
        Summary.__init__(self, [Card(task, self.training, data_of(task), edition) for task in group.tasks])
        self.group, self.spec = group, group.spec
        self.collections = [group.spec.collection] if group.spec.collection else []

    def without(self, cards: list[Card]) -> GroupPage:
        """A copy of the group without the cards that a collection excludes."""
        if not any(card in cards for card in self.tasks):
            return self
        part = copy.copy(self)
        vars(part).pop("scores", None)
        Summary.__init__(part, [card for card in self.tasks if card not in cards])
        return part

    @property
    def failed_claims(self) -> list[str]:
        """Includes its tasks' failed claims, because a group's prose repeats their results."""
        of_tasks = [f"in {card.name}, {reason}" for card in self.tasks for reason in card.failed_claims]
        return super().failed_claims + (of_tasks if self.spec.prose else [])

    @property
    def sources(self) -> list[tuple[Citation, list[str]]]:
        """Each reference once, with the tasks that cite it."""
        cited = {card.name: set[str]().union(*map(identities, card.references)) for card in self.tasks}
        sources = distinct([*self.references, *(each for card in self.tasks for each in card.references)])
        citing = ([name for name, own in cited.items() if own & names] for names in map(identities, sources))
        return [
            (each, ["All"] if len(names) == len(self.tasks) > 1 else names)
            for each, names in zip(sources, citing, strict=True)
        ]
