"""Finds and loads sentence-transformers models, from the Hub or from a folder."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from nanospec.baselines.prepacking import gains_from_prepacking, prepack
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.extras import import_extra, require_extra
from nanospec.core.wording import choose_from
from nanospec.spec.config import is_folder_name
from nanospec.tables.hashes import folder_hash

MODEL_PACKAGES = ("sentence-transformers", "transformers", "torch")

_HUB_SECONDS = 10
_HUB_ANSWER_LIFETIME_SECONDS = 300
_log = logging.getLogger("nanospec")


@dataclass(frozen=True)
class FoundModel:
    """`identity` changes whenever the weights may have: a Hub commit, or a hash of a folder's files.

    `listed` are the files that the Hub says the model has.
    """

    name: str
    identity: str
    local: bool
    offline: bool = False
    listed: frozenset[str] = frozenset()


def find_model(name: str, revision: str | None, folder: Path) -> FoundModel:
    """Quick, and imports no torch. A relative folder starts at `folder`."""
    require_extra("sentence_transformers", "dense")
    if not is_folder_name(name):
        found = _find_on_hub(name, revision, time.monotonic() // _HUB_ANSWER_LIFETIME_SECONDS)
        if isinstance(found, str):
            raise UnavailableError(found)
        return found
    path = (folder / name).resolve()
    if not path.is_dir():
        raise UnavailableError(f"the model folder {name} does not exist (looked in {path}); correct the path")
    return FoundModel(str(path), folder_hash(path), local=True)


@lru_cache(maxsize=32)
def _find_on_hub(name: str, revision: str | None, period: float) -> FoundModel | str:
    """A failure is returned, not raised, so that it is remembered: many tasks name one model."""
    import huggingface_hub as hub

    try:
        info = hub.model_info(name, revision=revision, timeout=_HUB_SECONDS)
        return FoundModel(name, info.sha, local=False, listed=frozenset(file.rfilename for file in info.siblings or ()))
    except Exception as error:  # refusals, network faults and offline mode share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the Hub answered {status}" if status else first_line(error)
    with contextlib.suppress(ValueError):  # a name that no Hub model can have
        for file in ("modules.json", "config.json"):
            if isinstance(cached := hub.try_to_load_from_cache(name, file, revision=revision), str):
                return FoundModel(name, Path(cached).parent.name, local=False, offline=True)
    return (
        f"the model {name} cannot be loaded: {cause}. Check its name and revision, the network, and your access "
        f"(`hf auth login`); a local folder is written ./{Path(name).name}"
    )


@lru_cache(maxsize=2)
def load_model(found: FoundModel, kind: str, precision: str, max_length: int | None, trust_remote_code: bool) -> Any:
    """As the library's class `kind`. Loaded once a process, onto a GPU where there is one."""
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "true")
    with progress.step(f"Loading {found.name}"):
        library = import_extra("sentence_transformers", "dense")
        import_extra("transformers.utils.logging", "dense").disable_progress_bar()
        logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
        try:
            if not trust_remote_code:
                _refuse_foreign_modules(found, kind)
            model = getattr(library, kind)(
                found.name,
                revision=None if found.local else found.identity,
                local_files_only=found.offline,
                trust_remote_code=trust_remote_code,
                model_kwargs={"dtype": getattr(import_extra("torch", "dense"), precision)},
            )
        except Exception as error:  # each layer of the model stack has errors of its own
            if "trust_remote_code" in str(error):
                remedy = "it brings code of its own; read that, then pass --trust-remote-code"
                raise UnavailableError(f"the model {found.name} was not loaded: {remedy}") from error
            cause = f"{first_line(error)}. Check that it is a whole sentence-transformers model"
            raise UnavailableError(f"the model {found.name} cannot be loaded: {cause}") from error
    if max_length:
        _limit_length(model, found.name, max_length)
    if gains_from_prepacking(model):
        prepack(model)
    return model


def _limit_length(model: Any, name: str, max_length: int) -> None:
    """A saved `query_length` or `document_length` would win over `max_seq_length`, so they are replaced too."""
    readers = [each for each in model.modules() if hasattr(each, "tokenizer") and not hasattr(each, "sub_modules")]
    limited = [each for each in readers if each is not model and isinstance(getattr(each, "max_seq_length", None), int)]
    if not limited:
        raise NanospecError(f"{name} is a static model, which reads texts of any length; leave out `max_length`")
    for reader in limited:
        reader.max_seq_length = max_length
        if getattr(reader, "document_length", None):
            reader.document_length = max_length
        if getattr(reader, "query_length", None):  # a query is never shorter than its expansion
            reader.query_length = max(max_length, (reader.query_expansion or {}).get("length", 0))


def model_versions(found: FoundModel, precision: str) -> dict[str, str]:
    """All that a model's output depends on besides its settings. In half precision, that includes the device."""
    versions = installed_versions(MODEL_PACKAGES) | {"model": found.identity}
    if precision != "float32":
        torch, device = (
            import_extra("torch", "dense"),
            import_extra("sentence_transformers.util", "dense").get_device_name(),
        )
        details = (
            torch.cuda.get_device_name(device) if device.startswith("cuda") else torch.backends.cpu.get_cpu_capability()
        )
        versions["device"] = f"{device.partition(':')[0]} {details}"
    return versions


def named_prompt(prompts: Mapping[str, str | None], model_name: str, name: str) -> str:
    """The library gives every model empty `query` and `document` prompts, which are easy to take for real ones."""
    if name not in prompts:
        real = [key for key, text in prompts.items() if text]
        remedy = choose_from(name, real) if real else "it has none, so give the prompt as text"
        raise UnavailableError(f"{model_name} has no prompt named `{name}`; {remedy}")
    if not prompts[name]:
        _log.warning("the prompt `%s` of %s is empty; if the model needs a prefix, give it as text", name, model_name)
    return str(prompts[name] or "")


def _refuse_foreign_modules(found: FoundModel, kind: str) -> None:
    """Some releases of sentence-transformers run a local folder's code unasked, and a spec can name a folder."""
    folder = Path(found.name)
    if not found.local:
        return
    types = []
    for file in folder.rglob("modules.json"):
        types += [module["type"] for module in json.loads(file.read_bytes())]
    for file in folder.rglob("router_config.json"):
        types += json.loads(file.read_bytes()).get("types", {}).values()
    replaced = {"pylate.models.Dense.Dense"} if kind == "MultiVectorEncoder" else set()  # by the library's own
    if not all(name.startswith("sentence_transformers.") for name in {*types} - replaced):
        raise ValueError("its modules need trust_remote_code")
