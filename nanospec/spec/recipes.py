"""Recipes: how a subset's candidate lists are made from the corpus."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from nanospec.spec.base import Count, Model, Name, Score, Text
from nanospec.spec.tokenization import UNKNOWN_TOKENIZER

VARIANT_KEYS = ("truncate_dim", "quantize", "rescore")
MULTI_VECTOR_SIMILARITIES = ("maxsim", "meanmaxsim")

Similarity = Literal["cosine", "dot", "euclidean", "manhattan", "maxsim", "meanmaxsim"]
Saturation = Annotated[float, Field(ge=0, le=1000, description="BM25's term-frequency saturation.")]
LengthWeight = Annotated[float, Field(ge=0, le=1, description="BM25's length normalisation.")]
Stemmer = Annotated[Text | None, Field(description="A Snowball stemmer for the tokens, such as `german`.")]
Normalize = Annotated[
    bool, Field(description="Whether Unicode forms, width and letter case are folded, and punctuation is dropped.")
]


class BaseRecipe(Model):
    engine: str
    versions: dict[str, Text] = Field(
        default_factory=dict, description="Package versions that made the figures; a mismatch names them."
    )
    tolerance: Score | None = Field(
        default=None, description="How far a rerun may lie from the declared scores. Without it: the written precision."
    )


class Bm25sRecipe(BaseRecipe):
    """BM25 through bm25s, as in the published sets."""

    engine: Literal["bm25s"]
    variant: Literal["robertson", "lucene", "atire", "bm25l", "bm25+"] = Field(
        default="robertson", description="bm25s' scoring method."
    )
    k1: Saturation = 1.5
    b: LengthWeight = 0.75
    tokenizer: Text = Field(description="The tokenizer's name, or `unknown`, in which case BM25 is not rerun.")
    stemmer: Stemmer = None
    normalize: Normalize = True
    padded: bool = Field(default=True, description="Whether zero-score documents fill each list up to the depth.")
    ties: Literal["bm25s", "corpus"] = Field(
        default="bm25s",
        description="The order of equal scores. `bm25s`: the library's own, as published, which varies with the "
        "processor. `corpus`: row order, the same on every machine.",
    )
    pyserini_tolerance: Score = Field(
        default=Decimal("0.03"),
        description="How far Lucene's nDCG@10 on the same tokens may lie from the declared one. "
        "The default holds only for `bm25l` and `bm25+`; the other variants get none.",
    )

    @property
    def has_unknown_tokens(self) -> bool:
        return self.tokenizer == UNKNOWN_TOKENIZER

    @property
    def has_floor(self) -> bool:
        """Whether a term's score has a lower bound, which Lucene cannot add."""
        return self.variant in ("bm25l", "bm25+")


class PyseriniRecipe(BaseRecipe):
    """Lucene's BM25 through Pyserini. Lists hold only documents that match."""

    engine: Literal["pyserini"]
    analyzer: Text | None = Field(
        default=None, description="The language of Lucene's analyzer. Default: the task's language."
    )
    tokenizer: Text | None = Field(
        default=None, description="Index this tokenizer's tokens, in place of an analyzer's."
    )
    stemmer: Stemmer = None
    normalize: Normalize = True
    k1: Saturation = 0.9
    b: LengthWeight = 0.4


class DenseRecipe(BaseRecipe):
    """Exact search over the embeddings of a sentence-transformers model: dense, sparse or multi-vector."""

    engine: Literal["dense"]
    model: Text = Field(
        description="A Hub model id, or a folder: ./name, ../name (from this file) or an absolute path."
    )
    revision: Text | None = Field(default=None, description="The model's commit, tag or branch.")
    query_prompt_name: Text | None = Field(default=None, description="One of the model's own prompts, for queries.")
    query_prompt: str | None = Field(
        default=None, description="Text put before each query; empty for none. Default: the model's own."
    )
    document_prompt_name: Text | None = Field(
        default=None, description="One of the model's own prompts, for documents."
    )
    document_prompt: str | None = Field(
        default=None, description="Text put before each document; empty for none. Default: the model's own."
    )
    max_length: Annotated[Count, Field(ge=4)] | None = Field(
        default=None, description="Tokens kept of each text, special ones included. Default: the model's own limit."
    )
    similarity: Similarity | None = Field(
        default=None, description="How embeddings are compared. Default: the model's own."
    )
    precision: Literal["float32", "float16", "bfloat16"] = Field(
        default="float32", description="The number format in which the model runs."
    )
    truncate_dim: Annotated[Count, Field(ge=1)] | None = Field(
        default=None, description="Keep only the first dimensions of each embedding."
    )
    quantize: Literal["int8", "binary"] | None = Field(
        default=None,
        description="Rank by the dot product of 8-bit codes, or by the Hamming distance of one bit per dimension.",
    )
    rescore: Annotated[Count, Field(ge=1)] | None = Field(
        default=None, description="After `quantize`, reorder this many documents with the float embeddings."
    )

    def leaves_prompt_open(self, side: str) -> bool:
        """Whether the model's own prompt applies to `query` or `document` texts. An empty prompt means none."""
        return getattr(self, f"{side}_prompt") is None and not getattr(self, f"{side}_prompt_name")


class RrfRecipe(BaseRecipe):
    """Reciprocal rank fusion of other subsets of the task."""

    engine: Literal["rrf"]
    of: list[Name] = Field(min_length=2, description="The subsets to fuse.")
    k: Count = Field(default=100, description="The constant added to each rank.")


Recipe = Annotated[Bm25sRecipe | PyseriniRecipe | DenseRecipe | RrfRecipe, Field(discriminator="engine")]
