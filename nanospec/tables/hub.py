"""Downloads a data set from the Hugging Face Hub, and finds it again without the network.

The files lie in the Hub client's own cache. That cache shows a snapshot as soon as its first file arrives, so a
receipt in nanospec's cache, written after the last one, says which snapshots are whole.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from nanospec.core.errors import NanospecError, UnavailableError, first_line
from nanospec.core.files import cache_home, write_atomically
from nanospec.core.wording import some_of

_DEFAULT_REVISION = "main"


def fetched_root(repo: str, revision: str | None) -> Path | None:
    """The data root of a completely fetched copy, if all its files are still there."""
    try:
        receipt = json.loads(_receipt_path(repo, revision).read_bytes())
        root = Path(receipt["root"])
        return root if root.is_dir() and not _incomplete_files(root, receipt["sizes"]) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def fetch_dataset(repo: str, revision: str | None) -> Path:
    """Download what is not yet in the cache, and return the data root."""
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE and (root := fetched_root(repo, revision)):
        return root
    try:
        root, sizes = _download(repo, revision, offline=constants.HF_HUB_OFFLINE)
    except Exception as error:  # the client's HTTP library, and with it the exceptions, differ by release
        name = f"{repo} at {revision}" if revision else repo
        raise NanospecError(f"cannot fetch {name}: {_cause_and_remedy(error)}") from error
    receipt = json.dumps({"repo": repo, "root": str(root), "sizes": sizes}, indent=1, sort_keys=True)
    for known_as in (root.name, revision):  # a spec may later pin the commit
        write_atomically(_receipt_path(repo, known_as), receipt)
    return root


def fetch_files(repo: str, revision: str | None, path: str) -> Path:
    """Download a file, a folder or a glob of a data set, and return its snapshot, which is named for the commit."""
    import huggingface_hub as client

    try:
        patterns = [path, f"{path.rstrip('/')}/*", path.replace("**/", "")] if path.strip("./") else None
        return Path(client.snapshot_download(repo, repo_type="dataset", revision=revision, allow_patterns=patterns))
    except Exception as error:
        cause = _cause_and_remedy(error).replace("`data.", "`").replace(" in the group's spec", "")
        raise UnavailableError(f"cannot fetch {path} of {repo}: {cause}") from error


def _download(repo: str, revision: str | None, *, offline: bool) -> tuple[Path, dict[str, int]]:
    import huggingface_hub as client

    root = Path(client.snapshot_download(repo, repo_type="dataset", revision=revision)).absolute()
    # When the Hub is out of reach the client returns whatever it has cached, so check that against the listing.
    if offline:
        listing = client.get_cached_repo_tree(repo, repo_type="dataset", revision=root.name)
    else:
        listing = client.list_repo_tree(repo, repo_type="dataset", revision=root.name, recursive=True)
    sizes = {entry.path: entry.size for entry in listing if hasattr(entry, "size")}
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
    status = getattr(getattr(error, "response", None), "status_code", None)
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
