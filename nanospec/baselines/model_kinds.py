"""Which of sentence-transformers' classes a model was saved as, read without loading it.

The library loads a model as any class that it is asked for, with a random or a missing head, which ranks by noise.
"""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from nanospec.baselines.models import FoundModel
from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.wording import listed
from nanospec.spec.recipes import MULTI_VECTOR_SIMILARITIES, VARIANT_KEYS, DenseRecipe

Kind = Literal["SentenceTransformer", "SparseEncoder", "MultiVectorEncoder", "CrossEncoder"]

_WITHOUT_SCORING_HEAD = ("Model", "ForMaskedLM", "ForPreTraining")


def kind_for(found: FoundModel, name: str, *, reranks: bool) -> Kind:
    """The class to load it as. `name` is how the user wrote it."""
    return checked_kind(_saved_kind(found), name, reranks=reranks)


def checked_kind(kind: Kind | None, name: str, *, reranks: bool) -> Kind:
    if kind == "CrossEncoder" and not reranks:
        remedy = "name an embedding model, or evaluate it as a reranker with --rerank SUBSET"
        raise NanospecError(f"{name} is a cross-encoder, so it cannot retrieve; {remedy}")
    if kind not in (None, "CrossEncoder") and reranks:
        raise NanospecError(f"{name} is an embedding model, not a cross-encoder; leave out --rerank to retrieve")
    return kind or ("CrossEncoder" if reranks else "SentenceTransformer")


def check_model_takes(recipe: DenseRecipe, kind: Kind) -> None:
    if recipe.similarity and (kind == "MultiVectorEncoder") != (recipe.similarity in MULTI_VECTOR_SIMILARITIES):
        remedy = "leave `similarity` out, to take the model's own"
        raise NanospecError(f"{recipe.model} is a {kind}, which has no {recipe.similarity} similarity; {remedy}")
    if kind != "SentenceTransformer" and (keys := [f"`{key}`" for key in VARIANT_KEYS if getattr(recipe, key)]):
        raise NanospecError(f"{recipe.model} is a {kind}, and only a dense model takes {listed(keys)}; leave that out")


def kind_of_loaded(model: object) -> Kind | None:
    """None for anything else. The library is not imported for this."""
    names = {each.__name__ for each in type(model).__mro__ if each.__module__.startswith("sentence_transformers.")}
    return next((kind for kind in get_args(Kind) if kind in names), None)


def has_modules(found: FoundModel) -> bool:
    """A bare transformers model has none, so the library chooses its pooling."""
    return bool(_model_file(found, "modules.json", list))


def _saved_kind(found: FoundModel) -> Kind | None:
    """None for a bare model that can do either job, such as a causal language model."""
    saved = _model_file(found, "config_sentence_transformers.json", dict)
    kind: Kind = saved.get("model_type")
    if kind in get_args(Kind):
        return kind
    architecture = "".join(map(str, (_model_file(found, "config.json", dict).get("architectures") or [])[:1]))
    # PyLate's models, Stanford's ColBERT, and transformers' own late-interaction models.
    if "query_prefix" in saved or architecture.endswith(("HF_ColBERT", "ForRetrieval")):
        return "MultiVectorEncoder"
    if has_modules(found) or architecture.endswith(_WITHOUT_SCORING_HEAD):
        return "SentenceTransformer"
    return "CrossEncoder" if architecture.endswith("ForSequenceClassification") else None


@lru_cache(maxsize=32)
def _model_file(found: FoundModel, name: str, shape: type) -> Any:
    """Empty if the model has no such file. What else is wrong with it shows when it is loaded."""
    try:
        file = Path(found.name, name) if found.local else _from_hub(found, name)
        return shape(json.loads(file.read_bytes())) if file else shape()
    except (OSError, ValueError, TypeError):
        return shape()


def _from_hub(found: FoundModel, name: str) -> Path | None:
    """A file that is out of reach must not pass for an absent one, or the model would run as another kind."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(found.name, name, revision=found.identity, local_files_only=found.offline))
    except Exception as error:  # absence, refusals and network faults share no base class
        if name not in found.listed:
            return None
        cause = f"{first_line(error)}. Check the network, and your access (`hf auth login`)"
        raise UnavailableError(f"the model {found.name} cannot be loaded: {cause}") from error
