"""What a spec says in words: prose, claims, sources, examples, training notes and provenance."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from nanospec.spec.base import ContentHash, Count, Model, Name, PublicText, Text
from nanospec.spec.figures import Metric

_PAPER_ADDRESS = re.compile(r"https?://(www\.)?(arxiv\.org|aclanthology\.org|openreview\.net)/.")


class TaskProse(Model):
    """An author's paragraphs for a task card. Name figures by placeholder."""

    overview: Text | None = Field(default=None, description="Opens the card.")
    original_data: Text | None = Field(default=None, description="What the original data measures.")
    data_profile: Text | None = Field(default=None, description="What the queries and documents look like.")
    profiles: dict[Name, Text] = Field(
        default_factory=dict, description="A paragraph for each profile, by subset name."
    )
    metrics: Text | None = Field(default=None, description="How to read the metrics.")
    relevance: Text | None = Field(default=None, description="Query and relevance types.")
    failure_modes: Text | None = Field(default=None, description="How retrievers go wrong here.")
    training_data: Text | None = Field(default=None, description="Training data that may help.")
    improvements: Text | None = Field(default=None, description="Model improvement notes.")
    sections: dict[Text, Text] = Field(default_factory=dict, description="Further sections, by their headings.")


class GroupProse(Model):
    """An author's paragraphs for the page of a group or a collection. Name figures by placeholder."""

    overview: Text | None = Field(default=None, description="Opens the page.")
    measures: Text | None = Field(default=None, description="What the group measures.")
    families: Text | None = Field(default=None, description="The kinds of task in it.")
    shape: Text | None = Field(default=None, description="The shape of the data.")
    behaviour: Text | None = Field(default=None, description="Opens the sections on the profiles.")
    profiles: dict[Name, Text] = Field(
        default_factory=dict, description="A paragraph for each profile, by subset name."
    )
    interpretation: Text | None = Field(default=None, description="Interpretation notes.")
    training: Text | None = Field(default=None, description="Training and leakage notes.")
    sections: dict[Text, Text] = Field(default_factory=dict, description="Further sections, by their headings.")


class Claim(Model):
    """A statement about the profiles, which `validate` checks against the scores."""

    profile: Name = Field(description="The profile that the claim is about.")
    leads: Metric = Field(description="The metric on which it scores higher than the others.")
    over: list[Name] = Field(default_factory=list, description="The profiles that it beats. Default: all the others.")
    ties: bool = Field(default=False, description="Whether an equal score still supports the claim.")


class Citation(Model):
    """A paper, data set or page that the data comes from."""

    title: Text = Field(description="As the source gives it.")
    authors: list[Text] = Field(default_factory=list, description="In the source's order.")
    url: PublicText | None = Field(default=None, description="Pages link only http and https addresses.")
    year: Count | None = Field(default=None, description="The year of publication.")
    doi: Text | None = Field(default=None, description="Without the resolver's address.")
    paper: bool | None = Field(
        default=None, description="Whether it is a paper. By default, one at arXiv, the ACL Anthology or OpenReview is."
    )

    @property
    def is_paper(self) -> bool:
        return bool(_PAPER_ADDRESS.match(self.url or "")) if self.paper is None else self.paper


class Example(Model):
    """A query with one of its positives. `validate` checks both against the data. The two ids are enough."""

    query_id: Text = Field(description="The query's id.")
    document_id: Text = Field(description="The id of one of its positives.")
    query: str | None = Field(default=None, description="The query's text.")
    document: str | None = Field(default=None, description="The document's text.")
    query_truncated: bool = Field(default=False, description="Whether `query` is only the start of the text.")
    document_truncated: bool = Field(default=False, description="Whether `document` is only the start of the text.")


class AuditedFile(Model):
    """A training file that an audit read."""

    name: Text = Field(description="The file's name.")
    hash: ContentHash = Field(description="The hash of its bytes.")
    rows: Count = Field(description="How many rows were read.")


class Audit(Model):
    """The outcome of `nanospec audit`. It covers only the named files."""

    files: list[AuditedFile] = Field(min_length=1, description="What was audited.")
    queries_found: Count = Field(description="The task's queries that occur in those files.")
    positives_found: Count = Field(description="The task's positive documents that occur in those files.")
    hashes: dict[Name, ContentHash] = Field(default_factory=dict, description="The task's tables, as they were then.")

    def fits(self, hashes: Mapping[str, str]) -> bool:
        """Whether the audit was made on tables with these hashes. A table without a hash is assumed to match."""
        return all(hashes.get(table, audited) == audited for table, audited in self.hashes.items())


class OutsideAudit(Model):
    """An overlap audit that others made, as they report it. nanospec cannot check it."""

    verdict: Text | None = Field(default=None, description="What they concluded.")
    dataset: Text | None = Field(default=None, description="The training data that they scanned.")
    rows_scanned: Count | None = Field(default=None, description="How many of its rows they read.")
    queries: Count | None = Field(default=None, description="How many of the task's queries they sought.")
    exact_queries: Count | None = Field(default=None, description="Matches of a query's normalised text.")
    exact_positives: Count | None = Field(default=None, description="Matches of a positive's normalised text.")
    near_queries: Count | None = Field(default=None, description="Near matches of a query.")
    near_positives: Count | None = Field(default=None, description="Near matches of a positive.")
    risk: Text | None = Field(default=None, description="The risk, in their words.")


class LeakageRisk(Model):
    """Training data that is known to hold, or may hold, the task's texts."""

    risk: Text | None = Field(default=None, description="What may leak.")
    dataset: Text | None = Field(default=None, description="The data set that may hold it.")
    remedy: Text | None = Field(default=None, description="What to filter out.")


class Training(Model):
    """Training and leakage metadata."""

    original_train_split: Text | None = Field(default=None, description="Whether the source has a training split.")
    evaluation_split: Text | None = Field(default=None, description="The source's split that the task was cut from.")
    multi_positive_training: Text | None = Field(
        default=None, description="The training objective that suits the labels."
    )
    leakage_note: Text | None = Field(default=None, description="What to keep out of training data.")
    useful_data: list[Text] = Field(default_factory=list, description="Kinds of training data that may help.")
    audits: list[Audit] = Field(default_factory=list, description="What `nanospec audit` found.")
    outside_audit: OutsideAudit | None = Field(default=None, description="An audit that others made.")
    leakage_risk: LeakageRisk | None = Field(default=None, description="A known risk that was not measured.")
    synthetic_data: dict[Text, Text] = Field(
        default_factory=dict, description="Advice on generating training data, by topic."
    )


class Upstream(Model):
    """The data set that a task was cut from, where it has no `source`."""

    dataset: Text | None = Field(default=None, description="Its name, or its id on the Hub.")
    revision: Text | None = Field(default=None, description="Its commit.")
    subset: Text | None = Field(default=None, description="Its subset or config.")
    split: Text | None = Field(default=None, description="Its split.")
    task: Text | None = Field(default=None, description="The task's name there.")


class Provenance(Model):
    """Where the data and the figures come from."""

    texts: Literal["published", "machine-translated", "model-written"] | None = Field(
        default=None,
        description="`model-written`: a model wrote the texts and the relevance labels. `machine-translated`: a "
        "machine translated the texts. Both put a notice on the pages.",
    )
    credit: Text | None = Field(default=None, description="Who made the data and the figures.")
    upstream: Upstream | None = Field(default=None, description="What the publisher cut the task from.")
