"""What a task's card says. Templates see a Card as `task`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from nanospec.core.files import base_name
from nanospec.core.wording import command_line, counted, listed
from nanospec.generator.authored import Authored
from nanospec.generator.citations import upstream_link
from nanospec.generator.cut import CutAccount
from nanospec.generator.fitness import Fitness
from nanospec.generator.labels import language_label
from nanospec.generator.measurements import Measurements
from nanospec.generator.scoreboard import Scoreboard
from nanospec.generator.subsets import STATUS_MEANINGS, CardSubset, has_single_positives
from nanospec.generator.texts import Texts
from nanospec.generator.waived import count_mark, waived_scores_of
from nanospec.prose import printing
from nanospec.prose.standings import score_table
from nanospec.spec.digests import fitting_record
from nanospec.spec.figures import RECALL_CUTOFF, TOP_CUTOFF
from nanospec.spec.licences import is_licensed, licence_of
from nanospec.spec.models import MeanChars, PositivesPerQuery
from nanospec.spec.narrative import Provenance, Training
from nanospec.spec.tasks import Task, waivers_of
from nanospec.tables.dataset import TaskData

PAGES_FOLDER = "docs_out"
PAGES_WITH_TEXTS = "docs_texts"


@dataclass(frozen=True)
class Edition:
    """The options of one run of `generate`. `folder` is where the pages go, relative to the repository's root."""

    folder: str = PAGES_FOLDER
    licensed_only: bool = False

    def withholds_texts(self, task: Task) -> bool:
        return self.licensed_only and not is_licensed(task)


class Card(Authored):
    def __init__(
        self, task: Task, shared_training: Training, data: TaskData | None = None, edition: Edition | None = None
    ) -> None:
        super().__init__(task)
        self._edition = edition or Edition()
        group = task.group.spec
        self.task, self.spec, self.group = task, task.spec, group
        self.counts = task.spec.counts
        self.spread = task.spec.positives_per_query or PositivesPerQuery()
        self.lengths = task.spec.mean_chars or MeanChars()
        self.languages = [language_label(tag) for tag in task.languages]
        self.language = " → ".join(self.languages)
        self.single_positives = has_single_positives(task)
        self.mean_positives = printing.ratio(self.counts.positive_qrels, self.counts.queries)
        self.multi_positive_share = printing.ratio(self.spread.multi_positive_queries or 0, self.counts.queries)
        self.subsets = [CardSubset(task, subset, fitting_record(task, name)) for name, subset in task.subsets.items()]
        self.profiles = [each for each in self.subsets if task.scores(each.name)]
        self.scores = Scoreboard(
            score_table(task),
            {each.name: each.label for each in self.subsets},
            self.counts.queries,
            waived_scores_of(task),
        )
        self.measurements = Measurements(self.profiles)
        self.texts = Texts(task, data, self.measurements, withheld=self._edition.withholds_texts(task))
        self.collections = [group.collection] if group.collection else []
        self.waivers = waivers_of(task)
        self.licence = licence_of(task)
        shared = group.provenance or Provenance()
        self.model_written = "model-written" in (self.provenance.texts, shared.texts)
        self.machine_translated = (self.provenance.texts or shared.texts) == "machine-translated"
        self.credits = list(dict.fromkeys(filter(None, (self.provenance.credit, shared.credit))))
        inherited = {key: value for key, value in shared_training if not getattr(self.training, key)}
        # An audit describes one task's content. So a task does not inherit its group's audits, and an audit of earlier
        # content is not shown.
        audits = [audit for audit in self.training.audits if audit.fits(task.lock.hashes)]
        own = {"audits": audits, "outside_audit": self.training.outside_audit}
        self.training = self.training.model_copy(update=inherited | own)
        # If the tables on the Hub differ from those built from the source, the recorded cut may not describe them.
        tables, built = task.lock.tables, task.lock.built
        is_as_built = tables and built and tables.hashes == built.hashes
        self.cut = None if task.group.on_hub and task.spec.source and not is_as_built else task.lock.cut
        self.cutting = CutAccount(task, self.cut)
        self.fitness = Fitness.recorded(task, self.measurements, self.cut)
        self.recall_in_doubt = any(waiver.rule == "recall-not-whole" for waiver in self.waivers)

    def mark(self, count: str) -> str:
        return count_mark(self.task, count)

    def status(self, profile: str) -> str:
        return next(each.status for each in self.subsets if each.name == profile)

    @property
    def bases(self) -> dict[str, str]:
        return {each.name: each.basis for each in self.profiles if each.basis}

    @property
    def statuses(self) -> dict[str, str]:
        """The meaning of each status that the card shows."""
        shown = {each.status for each in self.profiles}
        return {status: meaning for status, meaning in STATUS_MEANINGS.items() if status in shown}

    @property
    def rebuilt(self) -> list[str]:
        """The profiles that were verified on a copy built from the source, rather than on the Hub's tables."""
        return [each.label for each in self.profiles if each.record and each.record.rebuilt]

    @property
    def source_files(self) -> list[tuple[str, str | None, str | None]]:
        """The name, address and SHA-256 of each source file."""
        files = self.spec.source.files.values() if self.spec.source else ()
        named = [
            (
                " in ".join(filter(None, (each.member, each.path or base_name(str(each.url)), each.hub))),
                each.url,
                each.sha256,
            )
            for each in files
        ]
        return list(dict.fromkeys(named))

    @property
    def upstream(self) -> tuple[str, str | None] | None:
        return upstream_link(self.task)

    @property
    def text_credit(self) -> str:
        """The credit and the licence that go below quoted texts."""
        source = self.spec.source.credit if self.spec.source else None
        credit = source or " ".join(self.credits) or ("The sources below." if self.references else "")
        licence = self.licence or ("" if source else "not stated; see the sources.")
        parts = {"Credit": credit, "Licence": "" if f"({licence})" in credit else licence}
        return " ".join(f"{name}: {words.rstrip('.')}." for name, words in parts.items() if words)

    @cached_property
    def spec_path(self) -> str:
        """The spec's path, relative to the repository's root."""
        return f"specs/{self.task.group.folder.resolve().name}/{self.task.document.path.name}"

    @property
    def commands(self) -> str:
        """The commands that reproduce the scores, when run in the repository's root."""
        first = ["build"] if self.spec.source else ["fetch"] if self.task.group.on_hub else []
        lines: list[tuple[str, ...]] = [(command, self.spec_path) for command in (*first, "verify")]
        folder = self._edition.folder
        runs = [("run", f"{folder}/{self.group.name}/{each.config}") for each in self.subsets if each.subset.recipe]
        if runs and folder == PAGES_WITH_TEXTS:  # docs_texts is never committed, so the reader must generate it
            lines.append(("generate", self.spec_path, "--with-texts"))
        lines += runs
        return "\n".join(command_line(*line) for line in lines)

    @property
    def direction(self) -> str:
        if len(self.languages) < 2:
            return ""
        sides = (name.replace("Several", "several") for name in self.languages)
        opening = "The" if "multilingual" in self.task.languages else "The task is cross-lingual: the"
        return "{} queries are in {}, and the documents in {}.".format(opening, *sides)

    @property
    def size(self) -> str:
        """The task's size in a sentence. Only users' templates use it, since the built-in card has a table."""
        counts = self.counts
        sizes = counted(counts.queries, "query"), counted(counts.documents, "document")
        words = f"The task has {listed([*sizes, counted(counts.positive_qrels, 'positive qrel')])}."
        return f"{words} {self.direction}".rstrip()

    def data_profile(self) -> list[str]:
        means = {"queries": self.lengths.query, "documents": self.lengths.document}
        lengths = [
            f"{kind} average {printing.mean(mean)} characters" for kind, mean in means.items() if mean is not None
        ]
        return [self._positives(), *([f"{listed(lengths).capitalize()}."] if lengths else [])]

    def _positives(self) -> str:
        spread = self.spread
        if self.single_positives:
            return "Every query has exactly one positive."
        if spread.min is not None and spread.min == spread.max:
            return f"Every query has exactly {counted(spread.min, 'positive')}."
        known = {"minimum": spread.min, "median": spread.median, "maximum": spread.max}
        details = ", ".join(f"{name} {printing.count(value)}" for name, value in known.items() if value is not None)
        words = f"A query has {printing.fine_mean(self.mean_positives)} positives on average"
        words += f" ({details})" if details else ""
        if multi := spread.multi_positive_queries:
            share = printing.share(self.multi_positive_share)
            words += f", and {counted(multi, 'query')} ({share}) {'has' if multi == 1 else 'have'} more than one"
        return f"{words}."

    def metric_notes(self) -> list[str]:
        """Sentences on how the task's labels and size affect each metric."""
        if not self.profiles:
            return []
        if self.single_positives:
            notes = [
                "With one positive a query, nDCG@10 depends on that document's rank alone; hit@10 and recall@100 "
                "are the shares of queries that have it in the top 10 and the top 100."
            ]
        else:
            notes = [
                "One positive in the top 10 satisfies hit@10, while nDCG@10 (binary gain) rewards each of them.",
                "Recall@100 is pooled: positives found ÷ all positive qrels, so queries with many positives weigh more."
                if self.task.recall == "pooled"
                else "Recall@100 is the mean of each query's recall.",
            ]
            if self.recall_in_doubt:
                notes[-1] = "Recall@100 is declared as pooled, but its figures cannot be; see the waiver above."
        if (self.spread.max or 0) > RECALL_CUTOFF:
            notes.append("At least one query has more than 100 positives, so recall@100 cannot reach 1.")
        elif (self.spread.median or 0) > TOP_CUTOFF:
            notes.append("The median query has more positives than a top 10 can hold.")
        if self.counts.queries:
            step = printing.score(printing.ratio(1, self.counts.queries))
            notes.append(f"One query can move nDCG@10 or hit@10 by up to {step}.")
        return notes
