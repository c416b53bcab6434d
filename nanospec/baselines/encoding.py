"""Embeds texts in batches of a set number of tokens."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from nanospec.core import progress
from nanospec.core.errors import UnavailableError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BUDGET_VARIABLE = "NANOSPEC_BATCH_TOKENS"

# On a processor, a batch is fastest while its activations fit the cache.
_CPU_TOKENS = 2048
_GPU_TOKENS = 32_768
_COUNTED_AT_ONCE = 64


def token_budget(device: str) -> int:
    given = os.environ.get(BUDGET_VARIABLE) or str(_CPU_TOKENS if device == "cpu" else _GPU_TOKENS)
    if not given.isdecimal() or not int(given):
        raise UnavailableError(f"{BUDGET_VARIABLE} is {given!r}; give a whole number of tokens, such as 8192")
    return int(given)


def batches_within(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Positions, longest first. A batch is padded to its longest text; one above the budget goes alone."""
    order, start = sorted(range(len(lengths)), key=lambda at: -lengths[at]), 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def encode(model: Any, side: str, texts: Sequence[str], prompt: str) -> NDArray[np.float32]:
    import numpy as np

    embed = model.encode_query if side == "query" else model.encode_document
    batches, parts = list(batches_within(_lengths(model, side, texts, prompt), token_budget(model.device.type))), []
    with progress.step(f"Embedding {side} texts", len(texts)) as advance:
        for batch in batches:
            parts.append(
                embed([texts[at] for at in batch], prompt=prompt, batch_size=len(batch), show_progress_bar=False)
            )
            advance(len(batch))
    return np.concatenate(parts, dtype=np.float32)[np.argsort(np.concatenate(batches))]


def _lengths(model: Any, side: str, texts: Sequence[str], prompt: str) -> list[int]:
    """In tokens. A model that pads nothing, such as a static one, has no mask; characters bound its tokens."""
    lengths: list[int] = []
    for start in range(0, len(texts), _COUNTED_AT_ONCE):
        some = list(texts[start : start + _COUNTED_AT_ONCE])
        mask = model.preprocess(some, prompt=prompt, task=side).get("attention_mask")
        lengths += map(len, some) if mask is None else mask.sum(dim=1).tolist()
    return lengths


def count_cut_off(model: Any, documents: Sequence[str], prompt: str) -> list[int]:
    """The documents that are longer than the model's limit, and that limit. Nothing for a model with none."""
    limit, tokenizer = model.max_seq_length, getattr(model, "tokenizer", None)
    if not (isinstance(limit, int) and callable(tokenizer)):
        return []
    longer = 0
    for start in range(0, len(documents), _COUNTED_AT_ONCE):
        some = [prompt + text for text in documents[start : start + _COUNTED_AT_ONCE]]
        longer += sum(len(ids) > limit for ids in tokenizer(some, truncation=True, max_length=limit + 1)["input_ids"])
    return [longer, limit]
