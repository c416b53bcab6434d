"""A system's settings in words."""

from __future__ import annotations

from nanospec.systems.standings import Settings

_KINDS = {"SparseEncoder": "sparse retriever", "MultiVectorEncoder": "multi-vector retriever"}
_COMMIT_LENGTH = 40
_WORDS = {
    "similarity": "{} similarity",
    "query_length": "queries cut at {} tokens",
    "document_length": "documents cut at {} tokens",
    "pair_length": "pairs cut at {} tokens",
    "truncate_dim": "the first {} dimensions",
    "quantize": "{} codes",
    "rescore": "the first {} rescored",
    "precision": "{}",
    "depth": "depth {}",
}


def in_words(settings: Settings) -> str:
    """A system's settings as a sentence. It is empty for a run that came with no settings."""
    if "model" not in settings:
        return f"the recipe of the subset {settings['recipe']}." if "recipe" in settings else ""
    first_stage = settings.get("subset") or settings.get("first_stage")
    job = f"reranker of {first_stage}" if first_stage else _KINDS.get(str(settings.get("class")), "retriever")
    parts = [f"{settings['model']}{_weights(settings)}, a {job}"]
    parts += prompts_in_words(settings)
    parts += (words.format(settings[key]) for key, words in _WORDS.items() if settings.get(key))
    offered = "offered, which no reference has" if settings.get("safeguard") else "not offered"
    return "; ".join(parts) + "." + (f" The safeguard id was {offered}." if settings.get("subset") else "")


def prompts_in_words(settings: Settings) -> list[str]:
    return [_prompt(settings, side) for side in ("query", "document") if f"{side}_prompt" in settings]


def _weights(settings: Settings) -> str:
    weights = str(settings.get("weights") or "")
    if len(commit := weights or str(settings.get("revision"))) == _COMMIT_LENGTH:
        return f" at commit {commit}"
    return f" with weights {weights.removeprefix('sha256:')[:12]}" if weights else ""


def _prompt(settings: Settings, side: str) -> str:
    """Where no task was run, the model's own prompt is not known."""
    text, name = settings[f"{side}_prompt"], settings.get(f"{side}_prompt_name")
    if text or name:
        return " ".join(filter(None, [f"{side} prompt", text and repr(text), name and f"(named {name})"]))  # type: ignore[list-item]
    return f"no {side} prompt" if text == "" or settings.get("weights") else f"its own {side} prompt"
