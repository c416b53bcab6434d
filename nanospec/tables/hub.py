"""Downloads a data set from the Hugging Face Hub, and finds it again without the network.

The files lie in the Hub client's own cache. That cache shows a snapshot as soon as its first file arrives, so a
receipt in nanospec's cache, written after the last one, says which tasks of which snapshot are whole.
"""

from __future__ import annotations

import fnmatch
import hashlib
import json
import logging
import re
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.files import cache_home, write_atomically
from nanospec.core.wording import some_of
from nanospec.tables.token_record import RECORD_FILE_OF_TOKENS

_DEFAULT_REVISION = "main"
_SECONDS_TO_ANSWER = 5
_TOO_MANY_REQUESTS, _ATTEMPTS, _LONGEST_WAIT = 429, 6, 300

# The tables to take, by task. None stands for the whole data set.
Wanted = Mapping[str, Sequence[str]] | None
T = TypeVar("T")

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
        root, sizes = _with_patience(partial(_download, repo, revision, wanted, offline=constants.HF_HUB_OFFLINE))
    except Exception as error:  # the client's HTTP library, and with it the exceptions, differ by release
        if cached and _status(error) == _TOO_MANY_REQUESTS:
            _log.warning("the Hub still limits the rate of requests; the cached copy of %s is used", name)
            return cached
        raise NanospecError(f"cannot fetch {name}: {_cause_and_remedy(error)}") from error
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


def _with_patience(request: Callable[[], T]) -> T:
    """The client waits out a rate limit on listings and files, but not on its first request."""
    for attempt in range(_ATTEMPTS - 1):
        try:
            return request()
        except Exception as error:
            if _status(error) != _TOO_MANY_REQUESTS:
                raise
            headers = _response(error).headers
            asked = re.search(r"^\d+$|(?<=t=)\d+", headers.get("Retry-After") or headers.get("RateLimit", ""))
        seconds = min(int(asked[0]) if asked else 2**attempt, _LONGEST_WAIT)
        _log.warning("the Hub limits the rate of requests; waiting %d s. With HF_TOKEN set, it allows more", seconds)
        time.sleep(seconds)
    return request()


def _response(error: BaseException | None) -> Any:
    """The client may wrap the refusal in another error."""
    return error and (getattr(error, "response", None) or _response(error.__cause__))


def _status(error: Exception) -> int | None:
    return getattr(_response(error), "status_code", None)


def fetch_files(repo: str, revision: str | None, path: str, *, offline: bool = False) -> Path:
    """Download a file, a folder or a glob of a data set, and return its snapshot, which is named for the commit."""
    import huggingface_hub as client

    try:
        patterns = [path, f"{path.rstrip('/')}/*", path.replace("**/", "")] if path.strip("./") else None
        return Path(
            client.snapshot_download(
                repo, repo_type="dataset", revision=revision, allow_patterns=patterns, local_files_only=offline
            )
        )
    except Exception as error:
        cause = _cause_and_remedy(error).replace("`data.", "`").replace(" in the group's spec", "")
        raise UnavailableError(f"cannot fetch {path} of {repo}: {cause}") from error


def _download(repo: str, revision: str | None, wanted: Wanted, *, offline: bool) -> tuple[Path, dict[str, int]]:
    import huggingface_hub as client

    stems = [f"{table}/{task}" for task, tables in (wanted or {}).items() for table in tables]
    patterns = [stem + ending for stem in stems for ending in (".*", f"-{'[0-9]' * 5}-of-*")]
    patterns += ["*"] if wanted is None else ["README.md", RECORD_FILE_OF_TOKENS]
    if not offline:  # a refusal of its own first request would make the client fall back on its cache
        client.dataset_info(repo, revision=revision, expand=["sha"])
    root = Path(
        client.snapshot_download(repo, repo_type="dataset", revision=revision, allow_patterns=patterns)
    ).absolute()
    # When the Hub is out of reach the client returns whatever it has cached, so check that against the listing.
    if offline:
        listing = client.get_cached_repo_tree(repo, repo_type="dataset", revision=root.name)
    else:
        listing = client.list_repo_tree(repo, repo_type="dataset", revision=root.name, recursive=True)
    sizes = {entry.path: entry.size for entry in listing if hasattr(entry, "size")}
    sizes = {name: sizes[name] for pattern in patterns for name in fnmatch.filter(sizes, pattern)}
    if absent := [task for task in wanted or () if not any(fnmatch.filter(sizes, f"*/{task}[.-]*"))]:
        _log.warning("%s has no tables of %s; a task's name must be that of its split", repo, some_of(absent))
    for name in _incomplete_files(root, sizes):
        client.hf_hub_download(repo, name, repo_type="dataset", revision=root.name, force_download=True)
    if incomplete := _incomplete_files(root, sizes):
        raise OSError(f"these files did not arrive whole: {some_of(incomplete)}")
    return root, sizes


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
