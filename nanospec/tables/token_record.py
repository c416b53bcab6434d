"""A published data set's own record of the tokens behind its BM25 lists."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from nanospec.core.errors import first_line
from nanospec.spec.tokenization import SEGMENTERS, STEMMERS, TOKENIZERS

RECORD_FILE_OF_TOKENS = "reranking_hybrid_metadata.json"
RECORDED_TABLE = "bm25"


@dataclass(frozen=True)
class RecordedTokens:
    """`tokenizer` is None where the record, `written`, names none that nanospec has."""

    tokenizer: str | None
    stemmer: str | None
    written: str


def recorded_tokens(root: Path, task: str) -> RecordedTokens | None:
    """None where there is no record of the task."""
    try:
        entry = json.loads((root / RECORD_FILE_OF_TOKENS).read_bytes())["splits"][task][RECORDED_TABLE]
        kind = str(entry["resolved_tokenizer"] or "").lower()
    except (FileNotFoundError, NotADirectoryError, KeyError):
        return None
    except (OSError, ValueError, TypeError, RecursionError) as error:
        return RecordedTokens(None, None, f"nothing that can be read ({first_line(error)})")
    name, algorithm = (
        str(entry.get(f"resolved_{key}") or "").lower() for key in ("tokenizer_name", "stemmer_algorithm")
    )
    written = ", ".join(filter(None, (kind, name, algorithm)))
    # The record may name a stemmer that its kind of tokenizer does not use.
    if kind == "stemmer":
        return RecordedTokens("regex" if algorithm in STEMMERS else None, algorithm, written)
    known = {"wordseg": SEGMENTERS.get(name, name), "english_porter_stop": "english"}.get(kind, kind)
    return RecordedTokens(known if known in TOKENIZERS else None, None, written) if kind else None
