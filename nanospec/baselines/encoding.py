"""Embeds texts in batches of a set number of tokens."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from nanospec.baselines.prepacking import gains_from_prepacking
from nanospec.core import progress
from nanospec.core.errors import UnavailableError
from nanospec.core.extras import import_extra

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Side = Literal["query", "document"]
Embedding: TypeAlias = "NDArray[np.float32]"
"""One text's: one row if dense, a row for each token if multi-vector, and rows of (dimension, weight) if sparse."""

SIDES: tuple[Side, ...] = ("query", "document")
BUDGET_VARIABLE = "NANOSPEC_BATCH_TOKENS"

# On a processor, a batch is fastest while its activations fit the cache.
_CPU_TOKENS = 2048
_GPU_TOKENS = 32_768
_COUNTED_AT_ONCE = 64
_LONG_TOKEN_CHARS = 6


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


def encode(model: Any, side: Side, texts: Sequence[str], prompt: str) -> Iterator[dict[str, Embedding]]:
    """The embeddings by text, a batch at a time."""

    def embed(batch: list[int]) -> dict[str, Embedding]:
        some, embed_side = [texts[at] for at in batch], getattr(model, f"encode_{side}")
        embedded = embed_side(some, prompt=prompt, batch_size=len(some), show_progress_bar=False)
        return dict(zip(some, _as_arrays(embedded), strict=True))

    lengths, budget = _lengths(model, side, texts, prompt), token_budget(model.device.type)
    in_pairs = gains_from_prepacking(model) and 2 * max(lengths) <= budget
    batches = list(batches_within(lengths, budget // 2 if in_pairs else budget))
    with progress.step(f"Embedding {side} texts", len(texts)) as advance:
        for part in _in_pairs(embed, batches) if in_pairs else map(embed, batches):
            yield part
            advance(len(part))


def _as_arrays(embedded: Any) -> list[Embedding]:
    """Each class has its own form: a matrix, a sparse tensor, or a list of tensors."""
    import numpy as np

    if isinstance(embedded, np.ndarray):
        return list(embedded.astype(np.float32)[:, None])
    if isinstance(embedded, list):
        return [each.float().cpu().numpy() for each in embedded]
    entries = embedded.float().cpu().coalesce()
    rows, dimensions = entries.indices().numpy()
    pairs = np.stack([dimensions, entries.values().numpy()], axis=1).astype(np.float32)  # exact up to 2**24
    return np.split(pairs, np.searchsorted(rows, range(1, len(embedded))))


def _reader_of(model: Any, side: Side) -> Any:
    """The module that tokenizes a side's texts. A Router has one for each."""
    first = model[0]
    return first.sub_modules[first._resolve_route(side, "text")][0] if hasattr(first, "_resolve_route") else first


def limit_of(model: Any, side: Side) -> int | None:
    """The tokens that the model reads of a text. A static model reads all."""
    reader = _reader_of(model, side)
    expansion = side == "query" and getattr(reader, "query_expansion", None)
    if expansion and expansion["strategy"] == "fixed":
        return int(expansion["length"])
    limit = getattr(reader, f"{side}_length", None) or getattr(reader, "max_seq_length", None)
    return limit if isinstance(limit, int) else None


def _in_pairs(embed: Callable[[list[int]], Any], batches: list[list[int]]) -> Iterator[Any]:
    """Two batches at a time, each on half of the threads, which then wait less for each other."""
    torch = import_extra("torch", "dense")
    threads = torch.get_num_threads()
    yield embed(batches[0])  # alone, since it may change the tokenizer's settings
    pool = ThreadPoolExecutor(min(2, threads), "embed", torch.set_num_threads, (max(1, threads // 2),))
    try:
        yield from pool.map(embed, batches[1:])
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _lengths(model: Any, side: Side, texts: Sequence[str], prompt: str) -> list[int]:
    """In tokens, or more. A text that is all but sure to be cut off is not tokenized only to learn that."""
    limit = limit_of(model, side)
    lengths = [limit if limit and len(text) > _LONG_TOKEN_CHARS * limit else 0 for text in texts]
    unknown = [at for at, length in enumerate(lengths) if not length]
    for start in range(0, len(unknown), _COUNTED_AT_ONCE):
        some = {at: texts[at] for at in unknown[start : start + _COUNTED_AT_ONCE]}
        mask = model.preprocess(list(some.values()), prompt=prompt, task=side).get("attention_mask")
        # A model that pads nothing, such as a static one, has no mask; characters bound its tokens.
        counts = map(len, some.values()) if mask is None else mask.sum(dim=1).tolist()
        for at, count in zip(some, counts, strict=True):
            lengths[at] = count
    return lengths


def count_cut_off(model: Any, documents: Sequence[str], prompt: str) -> list[int]:
    """The documents that are longer than the model's limit, and that limit. Nothing for a model with none."""
    limit, tokenizer = limit_of(model, "document"), getattr(_reader_of(model, "document"), "tokenizer", None)
    if not (limit and callable(tokenizer)):
        return []
    longer = 0
    for start in range(0, len(documents), _COUNTED_AT_ONCE):
        some = [prompt + text for text in documents[start : start + _COUNTED_AT_ONCE]]
        longer += sum(len(ids) > limit for ids in tokenizer(some, truncation=True, max_length=limit + 1)["input_ids"])
    return [longer, limit]
