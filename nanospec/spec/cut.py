"""How much of a source a task keeps, and the corrections that follow the cut."""

from __future__ import annotations

from typing import Annotated, Final, Literal

from pydantic import Field

from nanospec.spec.base import Model, Name, Text

MAX_QUERIES: Final = 200
MAX_DOCUMENTS: Final = 10_000

Size = Annotated[int, Field(ge=1, lt=2**32)]


class CutOptions(Model):
    """How much of a source is kept."""

    max_queries: Size = Field(default=MAX_QUERIES, description="The most queries to keep.")
    max_documents: Size = Field(default=MAX_DOCUMENTS, description="The most documents to keep.")
    select: Literal["first", "sample"] = Field(default="sample", description="Which queries are taken.")
    seed: Annotated[int, Field(ge=0, lt=2**32)] = Field(default=0, description="Seeds every sample.")
    fill: Literal["pool", "first", "sample"] | Literal[False] = Field(
        default="pool",
        description="Which documents follow the positives and hard negatives: those that the subsets in `pool` rank "
        "highest, the first, or a sample. With `false`, the corpus holds only the positives.",
    )
    pool: list[Name] | None = Field(
        default=None,
        description="Subsets that choose the pool. The first build writes the BM25 and dense ones.",
    )
    repeated_queries: Literal["drop", "merge"] = Field(
        default="merge", description="For queries with the same text: keep the first, or merge their positives."
    )
    negatives: Literal["drop", "keep"] = Field(
        default="keep", description="Whether grades of 0 or less stay in the qrels, for the documents that are kept."
    )
    order: Literal["source", "positives_first"] = Field(
        default="source", description="The corpus' order, which decides ties. Published tasks have the positives first."
    )
    accept_loss: bool = Field(
        default=False, description="Whether labels with unmatched ids are dropped with a warning."
    )

    @property
    def samples(self) -> bool:
        """Whether `seed` can affect the cut. A pool counts, because any room that it leaves is filled by a sample."""
        return self.select == "sample" or self.fill in ("sample", "pool")


class Correction(Model):
    """A change to what the cut gives: `query`, `document` and `grade`; or `drop_query`; or `drop_document`."""

    query: Text | None = Field(default=None, description="The id of the query whose label changes.")
    document: Text | None = Field(default=None, description="The id of the document whose label changes.")
    grade: Annotated[float, Field(ge=0, le=1_000_000)] | None = Field(
        default=None, description="The pair's new grade. 0 removes a positive, and is an error for any other pair."
    )
    drop_query: Text | None = Field(default=None, description="The id of a query to remove, with its labels.")
    drop_document: Text | None = Field(default=None, description="The id of a document to remove, with its labels.")
    reason: Text = Field(description="Why. The card shows it.")

    @property
    def change(self) -> dict[str, object]:
        """The keys that are set, except `reason`."""
        return self.model_dump(exclude={"reason"}, exclude_none=True)

    @property
    def in_words(self) -> str:
        if self.drop_query or self.drop_document:
            return f"{'query' if self.drop_query else 'document'} {self.drop_query or self.drop_document} is dropped"
        if self.grade:
            return f"document {self.document} is a positive of query {self.query}, with grade {self.grade:g}"
        return f"document {self.document} is no longer a positive of query {self.query}"
