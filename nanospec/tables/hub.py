"""Downloads a data set from the Hugging Face Hub, and finds it again without the network.

The files lie in the Hub client's own cache. A receipt in nanospec's cache says which tasks of which snapshot are
whole, so that other commands find them without the client, and a failed update leaves the earlier copy in use.
"""

from __future__ import annotations

import fnmatch
import hashlib
import json
import logging
import re
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.files import cache_home, write_atomically
from nanospec.core.wording import some_of
from nanospec.tables.token_record import RECORD_FILE_OF_TOKENS

_DEFAULT_REVISION = "main"
_SECONDS_TO_ANSWER = 5
_TOO_MANY_REQUESTS, _ATTEMPTS, _LONGEST_WAIT = 429, 6, 300

# The tables to take, by task. None stands for the whole data set.
Wanted = Mapping[str, Sequence[str]] | None

_log = logging.getLogger("nanospec")


class _Receipt(NamedTuple):
    root: Path
    tasks: Wanted

    def covers(self, wanted: Wanted) -> bool:
        if self.tasks is None or wanted is None:
            return self.tasks is None
        return all(task in self.tasks and {*tables} <= {*self.tasks[task]} for task, tables in wanted.items())


def fetched_root(repo: str, revision: str | None, wanted: Wanted = MappingProxyType({})) -> Path | None:
    """The data root of a fetched copy that has what is `wanted`, if all its files are still there."""
    receipt = _receipt(repo, revision)
    return receipt.root if receipt and receipt.covers(wanted) else None


def _receipt(repo: str, revision: str | None) -> _Receipt | None:
    try:
        written = json.loads(_receipt_path(repo, revision).read_bytes())
        root = Path(written["root"])
        is_whole = root.is_dir() and not _incomplete_files(root, written["sizes"])
        return _Receipt(root, written.get("tasks")) if is_whole else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def fetch_dataset(repo: str, revision: str | None, wanted: Wanted = None) -> Path:
    """Download what is not yet in the cache, and return the data root. Tasks that were fetched before are kept."""
    from huggingface_hub import constants

    cached, name = fetched_root(repo, revision, wanted), f"{repo} at {revision}" if revision else repo
    if cached and (constants.HF_HUB_OFFLINE or cached.name == revision):
        return cached
    if cached and (cause := _outage(constants.ENDPOINT, time.monotonic() // 60)):
        _log.warning("%s cannot be reached (%s); the cached copy of %s is used", constants.ENDPOINT, cause, name)
        return cached
    if wanted is not None and (earlier := _receipt(repo, revision)):
        wanted = None if earlier.tasks is None else {**earlier.tasks, **wanted}
    try:
        root, sizes = _snapshot(repo, revision, _patterns(wanted))
    except Exception as error:  # the client's HTTP library, and with it the exceptions, differ by release
        if cached and _status(error) == _TOO_MANY_REQUESTS:
            _log.warning("the Hub still limits the rate of requests; the cached copy of %s is used", name)
            return cached
        raise NanospecError(f"cannot fetch {name}: {_cause_and_remedy(error)}") from error
    if absent := [task for task in wanted or () if not fnmatch.filter(sizes, f"*/{task}[.-]*")]:
        _log.warning("%s has no tables of %s; a task's name must be that of its split", repo, some_of(absent))
    receipt = json.dumps({"repo": repo, "root": str(root), "sizes": sizes, "tasks": wanted}, indent=1, sort_keys=True)
    for known_as in (root.name, revision):  # a spec may later pin the commit
        write_atomically(_receipt_path(repo, known_as), receipt)
    return root


@cache
def _outage(endpoint: str, minute: float) -> str | None:
    """Asked once a minute, and without the client's retries, so that many groups do not each wait."""
    import huggingface_hub as client

    try:
        status = client.get_session().head(f"{endpoint}/api/datasets", timeout=_SECONDS_TO_ANSWER).status_code
    except Exception as error:
        return first_line(error)
    return f"it answered {status}" if status >= 500 else None


def _patterns(wanted: Wanted) -> list[str]:
    stems = [f"{table}/{task}" for task, tables in (wanted or {}).items() for table in tables]
    patterns = [stem + ending for stem in stems for ending in (".*", f"-{'[0-9]' * 5}-of-*")]
    return ["*"] if wanted is None else [*patterns, "README.md", RECORD_FILE_OF_TOKENS]


def fetch_files(repo: str, revision: str | None, path: str, *, offline: bool = False) -> Path:
    """Download a file, a folder or a glob of a data set, and return its snapshot, which is named for the commit."""
    patterns = [path, f"{path.rstrip('/')}/*", path.replace("**/", "")] if path.strip("./") else ["*"]
    try:
        return _snapshot(repo, revision, patterns, offline)[0]
    except Exception as error:
        cause = _cause_and_remedy(error).replace("`data.", "`").replace(" in the group's spec", "")
        raise UnavailableError(f"cannot fetch {path} of {repo}: {cause}") from error


def _snapshot(
    repo: str, revision: str | None, patterns: list[str], offline: bool = False, attempt: int = 1
) -> tuple[Path, dict[str, int]]:
    """Its folder, and the sizes of the files that fit. The client sees that each is there, but not that it is whole."""
    import huggingface_hub as client

    where: dict[str, Any] = {"repo_id": repo, "repo_type": "dataset", "revision": revision}
    try:
        if not (offline or client.is_offline_mode() or re.fullmatch("[0-9a-f]{40}", revision or "")):
            client.dataset_info(repo, revision=revision, expand=["sha"])  # or the client would fall back on its cache
        root = Path(client.snapshot_download(**where, allow_patterns=patterns, local_files_only=offline))
    except Exception as error:  # the client waits out a rate limit on most requests, but not on its first
        if _status(error) != _TOO_MANY_REQUESTS or attempt == _ATTEMPTS:
            raise
        headers = _response(error).headers
        asked = re.search(r"^\d+$|(?<=t=)\d+", headers.get("Retry-After") or headers.get("RateLimit", ""))
        seconds = min(int(asked[0]) if asked else 2**attempt, _LONGEST_WAIT)
        _log.warning("the Hub limits the rate of requests; waiting %d s. With HF_TOKEN set, it allows more", seconds)
        time.sleep(seconds)
        return _snapshot(repo, revision, patterns, offline, attempt + 1)
    where["revision"] = root.name
    listed = {entry.path: entry.size for entry in client.get_cached_repo_tree(**where)}
    sizes = {name: listed[name] for pattern in patterns for name in fnmatch.filter(listed, pattern)}
    for name in _incomplete_files(root, sizes):  # the client checks the size of what it downloads
        client.hf_hub_download(**where, filename=name, force_download=True, local_files_only=offline)
    return root, sizes


def _response(error: BaseException | None) -> Any:
    """The client may wrap the refusal in another error."""
    return error and (getattr(error, "response", None) or _response(error.__cause__))


def _status(error: Exception) -> int | None:
    return getattr(_response(error), "status_code", None)


def _receipt_path(repo: str, revision: str | None) -> Path:
    key = json.dumps([repo, revision or _DEFAULT_REVISION])
    return cache_home() / "hub" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def _incomplete_files(root: Path, sizes: Mapping[str, int]) -> list[str]:
    return [name for name, size in sizes.items() if not (root / name).is_file() or (root / name).stat().st_size != size]


def _cause_and_remedy(error: Exception) -> str:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.HFValidationError):
        return "that is not the name of a Hub data set. Write `data.hub` as owner/name"
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set and the cache holds no whole copy. Unset it, and fetch again"
    if isinstance(error, errors.RevisionNotFoundError):
        return "the data set has no such revision. Correct `data.revision` in the group's spec"
    if isinstance(error, errors.GatedRepoError):
        return "the data set is gated. Accept its terms on the Hub, and set HF_TOKEN to your token"
    status = _status(error)
    if status == _TOO_MANY_REQUESTS:
        return "the Hub still limits the rate of requests. Set HF_TOKEN to your token, or fetch again later"
    if isinstance(error, errors.RepositoryNotFoundError) or status in (401, 403):
        return f"{constants.ENDPOINT} has no such data set, or it is private. Check `data.hub`, or set HF_TOKEN"
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return (
            f"the cache {constants.HF_HUB_CACHE} cannot be written: {error.strerror}. "
            "Check the free space and the permissions, or set HF_HUB_CACHE to another folder"
        )
    cause = first_line(error)
    return (
        f"the download from {constants.ENDPOINT} failed ({cause}). "
        "Check the network and HF_ENDPOINT, then fetch again: files that arrived whole are kept"
    )
