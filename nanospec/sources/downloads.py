"""Downloads a file into the cache, where it lies under its hash."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from nanospec.core import progress
from nanospec.core.errors import UnavailableError, first_line
from nanospec.core.files import base_name, cache_home, cannot_write, scratch_beside
from nanospec.tables.hashes import file_hash

MAX_DOWNLOAD_BYTES = 100_000_000_000

_CHUNK_BYTES = 1 << 20
_SILENT_SECONDS = 30


def cached_file(digest: str, name: str) -> Path:
    return cache_home() / "sources" / digest / name


def download(url: str, pin: str | None) -> tuple[Path | None, str]:
    """The file and its hash. A file that differs from the pin is not kept."""
    import requests

    name = base_name(url)
    with scratch_beside(cache_home() / "sources" / "download") as scratch:
        try:
            with requests.get(url, stream=True, timeout=_SILENT_SECONDS) as response:
                response.raise_for_status()
                scratch.mkdir(parents=True)
                _save(response, scratch / name)
            digest = file_hash(scratch / name)
            if pin not in (None, digest):
                return None, digest
            cached_file(digest, name).parent.mkdir(exist_ok=True)
            return (scratch / name).replace(cached_file(digest, name)), digest
        except (requests.RequestException, ValueError) as error:
            cause = re.sub(r".*(?:\[Errno -?\d+\] |Caused by )([^\"')]+).*", r"\1", first_line(error))
            raise UnavailableError(f"cannot download {url} ({cause})") from error
        except OSError as error:
            raise cannot_write(scratch.parent, error) from error


def _save(response: Any, path: Path) -> None:
    stated = response.headers.get("Content-Length", "")
    total = int(stated) if stated.isdigit() else None
    with path.open("wb") as file, progress.step(f"Downloading {path.name}", total) as advance:
        for chunk in response.iter_content(_CHUNK_BYTES):
            if max(total or 0, file.tell()) > MAX_DOWNLOAD_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
            advance(file.write(chunk))
