"""A task's `source`: its files, how their rows become tables, and the cut."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from nanospec.spec.base import Model, Name, PublicText, Text
from nanospec.spec.cut import Correction, CutOptions
from nanospec.spec.source_file import SourceFile

LayoutName = Literal["beir", "squad", "trec", "tables"]
Value = Annotated[str, Field(min_length=1, max_length=2000)]


# The tags of the unions below are in brackets, which keeps them out of an error's path.


class RowChoice(Model):
    """The keys that every mapping has."""

    file: Name | None = Field(default=None, alias="from", description="A key of `files`; optional where there is one.")
    rows: Value | None = Field(default=None, description="A path into each row, as in `data[].paragraphs[]`.")
    where: Value | None = Field(default=None, description="Keeps the rows for which this expression holds.")


class TextsMapping(RowChoice):
    """The queries or the corpus. A value is a field's name, or a template if it holds `{{`."""

    id: Value = Field(description="The id.")
    text: Value = Field(description="The text.")


class QrelsMapping(RowChoice):
    """The labels."""

    query: Value = Field(description="The query's id.")
    document: Value = Field(description="The document's id, or a list of ids.")
    grade: Value | None = Field(default=None, description="A number, or a list with one for each id. Default: 1.")


class PairsMapping(RowChoice):
    """Rows that each hold a query and its document."""

    query: Value = Field(description="The query's text.")
    document: Value = Field(description="The text of its positive, or a list of texts.")
    negatives: (
        Annotated[
            Annotated[list[Value], Tag("[list]")] | Annotated[Value, Tag("[plain]")],
            Discriminator(lambda value: "[list]" if isinstance(value, list) else "[plain]"),
        ]
        | None
    ) = Field(default=None, description="One value or several, each a text or a list of texts: hard negatives.")
    grade: Value | None = Field(default=None, description="A number, or a list with one for each document. Default: 1.")

    @property
    def negative_values(self) -> list[str]:
        return [self.negatives] if isinstance(self.negatives, str) else self.negatives or []


class SourceSpec(Model):
    """Where a task's data comes from: `files`, and `pairs`; or `queries`, `corpus` and `qrels`; or a `layout`."""

    files: dict[Name, SourceFile] = Field(
        min_length=1, description="The source's files, each under a name of your choice."
    )
    pairs: PairsMapping | None = Field(default=None, description="Queries with their documents.")
    queries: TextsMapping | None = Field(default=None, description="The queries.")
    corpus: TextsMapping | None = Field(default=None, description="The documents.")
    qrels: QrelsMapping | None = Field(default=None, description="The labels.")
    layout: LayoutName | None = Field(default=None, description="Reads the one file or folder as `new` does.")
    split: Text | None = Field(default=None, description="The split that a layout reads. Default: test, then dev.")
    ignore: list[Text] = Field(
        default_factory=list, description="Columns and tables to leave out, although they look relevant to the task."
    )
    cut: (
        Annotated[
            Annotated[CutOptions, Tag("[keys]")] | Annotated[Literal[False], Tag("[plain]")],
            Discriminator(lambda value: "[keys]" if isinstance(value, dict | Model) else "[plain]"),
        ]
        | None
    ) = Field(default=None, description="Options of the cut, or `false` to keep every row and grade.")
    corrections: list[Correction] = Field(
        default_factory=list, description="Labels to add or remove, and queries or documents to drop, after the cut."
    )
    credit: PublicText | None = Field(default=None, description="Whose files these are. Cards show it.")

    @property
    def mappings(self) -> dict[str, RowChoice]:
        given = {"pairs": self.pairs, "queries": self.queries, "corpus": self.corpus, "qrels": self.qrels}
        return {name: mapping for name, mapping in given.items() if mapping}

    @property
    def limits(self) -> CutOptions | None:
        return None if self.cut is False else self.cut or CutOptions()
