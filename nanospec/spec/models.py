"""The models of group.yaml, <task>.yaml and collection.yaml."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, Final, Literal

from pydantic import Field

from nanospec.spec.base import HUB_PATTERN, Count, Language, Mean, Model, Name, Score, Text
from nanospec.spec.figures import CEILING
from nanospec.spec.narrative import Citation, Claim, Example, GroupProse, Provenance, TaskProse, Training
from nanospec.spec.recipes import Recipe
from nanospec.spec.source import SourceSpec
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.values import leaves

SPEC_VERSION: Final = 2

Recall = Literal["pooled", "per_query"]
ProseFormat = Annotated[
    Literal["text", "markdown"],
    Field(description="How `description` and `prose` are read. Raw HTML is shown as typed in both."),
]
Version = Annotated[
    int, Field(ge=1, le=1_000_000, description="Raise it with a change after which earlier results no longer compare.")
]
Depth = Annotated[int, Field(ge=1, le=1_000_000)]


class DataSource(Model):
    """Where a group's tables are. With both `path` and `hub`, the folder is used if it exists."""

    hub: Annotated[str, Field(pattern=HUB_PATTERN)] | None = Field(default=None, description="A data set for `fetch`.")
    revision: Text | None = Field(default=None, description="The data set's commit, tag or branch.")
    path: Text | None = Field(default=None, description="A folder, relative to this file.")


class SubsetSpec(Model):
    """A candidate subset. In a task, the keys given replace those of the group's subset of that name."""

    label: Text | None = Field(default=None, description="The subset's name on pages.")
    table: Name | None = Field(default=None, description="The table of its stored lists. Default: the subset's name.")
    depth: Depth | None = Field(
        default=None, description="Ids in each list. Without it, lists may have any length up to 500."
    )
    short_lists: bool | None = Field(
        default=None,
        description="Whether lists may be shorter than the depth. Default: only where the recipe does not pad.",
    )
    safeguard: bool | None = Field(default=None, description="Whether a list with no positive gets one at depth + 1.")
    safeguard_seed: Count | None = Field(
        default=None, description="Picks that positive when lists are built. Default: 0."
    )
    recipe: Recipe | None = Field(
        default=None, description="How the lists are made. A task's recipe replaces the group's."
    )


class Scores(Model):
    """Reference scores."""

    ndcg: Score | None = Field(default=None, alias="ndcg@10", description="nDCG@10 with binary gain.")
    hit: Score | None = Field(
        default=None, alias="hit@10", description="The share of queries with a positive in the top 10."
    )
    recall: Score | None = Field(
        default=None, alias="recall@100", description="Recall@100, as the `recall` key defines it."
    )

    def scores(self) -> dict[str, Decimal]:
        """The declared scores, by metric name."""
        named = {"ndcg@10": self.ndcg, "hit@10": self.hit, "recall@100": self.recall}
        return {metric: score for metric, score in named.items() if score is not None}


class Profile(Scores):
    """What a subset's lists score on a task."""

    ceiling: Score | None = Field(
        default=None,
        alias=CEILING,
        description="The nDCG@10 of a perfect reranker of the lists, without the safeguard id.",
    )
    safeguard_rows: Count | None = Field(default=None, description="Queries whose list has a safeguard id.")
    mean_candidates: Mean | None = Field(
        default=None, description="The mean length of the lists, safeguard ids included."
    )


class Counts(Model):
    """The size of a task."""

    queries: Count = Field(description="Rows of the queries table.")
    documents: Count = Field(description="Rows of the corpus table.")
    positive_qrels: Count = Field(description="Judgments with a grade above zero.")
    judgments: Count | None = Field(default=None, description="All judgments, whatever their grade.")


class PositivesPerQuery(Model):
    """How the positives are spread over the queries."""

    mean: Mean | None = Field(default=None, description="Positive qrels ÷ queries.")
    min: Count | None = Field(default=None, description="The fewest that a query has.")
    median: Mean | None = Field(default=None, description="Whole, or a half for an even number of queries.")
    max: Count | None = Field(default=None, description="The most that a query has.")
    multi_positive_queries: Count | None = Field(default=None, description="Queries with two or more.")


class MeanChars(Model):
    """Mean lengths, in code points of the stripped text. Empty texts count."""

    query: Mean | None = Field(default=None, description="For the queries.")
    document: Mean | None = Field(default=None, description="For the documents.")


class Lengths(Model):
    """Lengths of some texts, in code points of the stripped text."""

    min: Count | None = Field(default=None, description="The shortest.")
    median: Mean | None = Field(default=None, description="Whole, or a half for an even number of texts.")
    max: Count | None = Field(default=None, description="The longest.")


class LengthSpread(Model):
    """How the lengths are spread. Empty texts count."""

    query: Lengths | None = Field(default=None, description="For the queries.")
    document: Lengths | None = Field(default=None, description="For the documents.")


class Totals(Model):
    """Sums over a group's tasks."""

    tasks: Count | None = Field(default=None, description="Task files in the group.")
    queries: Count | None = Field(default=None, description="The sum of the tasks' queries.")
    documents: Count | None = Field(
        default=None, description="The sum of the tasks' documents; shared ones count each time."
    )
    positive_qrels: Count | None = Field(default=None, description="The sum of the tasks' positive qrels.")


class Waiver(Model):
    """Accepts a known finding. A waiver that no longer applies is an error."""

    rule: Text = Field(description="The rule's name.")
    reason: Annotated[str, Field(pattern=r"\S")] = Field(description="Why the finding is accepted.")
    subset: Name | None = Field(default=None, description="Waive it for this subset alone.")
    figure: Text | None = Field(
        default=None, description="Waive it for this figure alone: its key, as in `recall@100` or `counts.documents`."
    )

    def names(self, keys: Sequence[str | int]) -> bool:
        """Whether the waiver covers the figure at this key path."""
        return self.figure is None or f".{'.'.join(map(str, keys))}".lower().endswith(f".{self.figure}".lower())


class Spec(Model):
    """The keys that every spec has."""

    spec_version: Annotated[int, Field(ge=1, le=SPEC_VERSION)] = Field(description="The format's version.")
    name: Name = Field(description="The same as the name of the task's file, or of the folder.")
    description: Text | None = Field(default=None, description="A sentence or two, for lists and the top of the page.")
    claims: list[Claim] = Field(default_factory=list, description="Statements that the figures must support.")
    references: list[Citation] = Field(default_factory=list, description="Sources.")
    bibtex: Text | None = Field(default=None, description="The entries to cite.")
    licence: Text | None = Field(
        default=None, description="The licence of the texts and relevance labels. A task without one has its group's."
    )
    training: Training | None = Field(default=None, description="Training and leakage metadata.")
    provenance: Provenance | None = Field(default=None, description="Where the data and figures come from.")
    waivers: list[Waiver] = Field(
        default_factory=list, description="Accepted findings. A group's waivers cover its tasks too."
    )
    extra: dict[str, Any] = Field(default_factory=dict, description="Any other values. Nothing checks or shows them.")


class GroupSpec(Spec):
    """A group of tasks: group.yaml."""

    language: Language = Field(description="A BCP 47 tag, or `multilingual`.")
    collection: Name | None = Field(default=None, description="The collection that the group belongs to.")
    data: DataSource | None = Field(default=None, description="Where the tables are.")
    subsets: dict[Name, SubsetSpec] = Field(default_factory=dict, description="Candidate subsets, by name.")
    recall: Recall = Field(
        default="pooled", description="`pooled`: positives found ÷ all positives. `per_query`: the mean."
    )
    exclude_self_matches: bool = Field(default=False, description="Whether a query's own id is left out of its lists.")
    retired: list[Name] = Field(default_factory=list, description="Tasks that were removed or renamed on purpose.")
    totals: Totals | None = Field(default=None, description="Checked against the tasks.")
    profiles: dict[Name, Scores] = Field(
        default_factory=dict, description="Query-weighted scores, checked against the tasks."
    )
    prose: GroupProse | None = Field(default=None, description="Paragraphs for the group's page.")
    prose_format: ProseFormat = "text"


class CollectionSpec(Spec):
    """Groups that are reported together: collection.yaml, in a folder beside theirs."""

    version: Version = 1
    groups: list[Name] = Field(min_length=1, description="The members, by name.")
    exclude: list[Text] = Field(
        default_factory=list, description="Tasks that it leaves out: `group/task`, or a task's name for every group."
    )
    prose: GroupProse | None = Field(default=None, description="Paragraphs for the collection's page.")
    prose_format: ProseFormat = "text"


class TaskSpec(Spec):
    """A task: <task>.yaml."""

    language: Language | None = Field(default=None, description="The queries' language. Overrides the group's.")
    document_language: Language | None = Field(
        default=None, description="The documents' language, where it is not the queries'."
    )
    source: SourceSpec | None = Field(default=None, description="Where the data comes from, for `build`.")
    version: Version = 1
    family: Text | None = Field(default=None, description="The kind of retrieval, such as `Legal retrieval`.")
    subsets: dict[Name, SubsetSpec] = Field(default_factory=dict, description="Candidate subsets, by name.")
    recall: Recall | None = Field(default=None, description="Overrides the group's.")
    exclude_self_matches: bool | None = Field(default=None, description="Overrides the group's.")
    counts: Counts = Field(description="The size of the task.")
    positives_per_query: PositivesPerQuery | None = Field(default=None, description="How the positives are spread.")
    mean_chars: MeanChars | None = Field(default=None, description="Mean text lengths.")
    length_spread: LengthSpread | None = Field(default=None, description="The shortest, median and longest texts.")
    profiles: dict[Name, Profile] = Field(default_factory=dict, description="Reference scores, by subset name.")
    examples: list[Example] = Field(default_factory=list, description="Positive pairs to show on the card.")
    prose: TaskProse | None = Field(default=None, description="Paragraphs for the task's card.")
    dismissed_suspects: dict[Text, list[Text]] = Field(
        default_factory=dict,
        description="By query id, the ids of unjudged documents that a review found not relevant. `assess --apply` "
        "writes them, and `assess` no longer lists them. They change no table and no score.",
    )


def figures_in(spec: Spec) -> dict[KeyPath, Decimal | int]:
    """Every figure that a spec declares, by its keys."""
    sections = {"counts", "positives_per_query", "mean_chars", "length_spread", "profiles", "totals"}
    return dict(leaves(spec.model_dump(include=sections, by_alias=True, exclude_none=True)))
