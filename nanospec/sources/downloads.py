"""Downloads a file into the cache, where it lies under its hash. A download that is cut off resumes."""

from __future__ import annotations

import contextlib
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import requests
import urllib3
from requests.adapters import HTTPAdapter

from nanospec.core import progress
from nanospec.core.addresses import CREDENTIALS_VARIABLE
from nanospec.core.errors import UnavailableError, first_line
from nanospec.core.files import base_name, cannot_write, locked, scratch_beside
from nanospec.sources.access import cached_file
from nanospec.sources.credentials import AuthorizedSession
from nanospec.spec.base import digest_of
from nanospec.tables.hashes import file_hash

MAX_DOWNLOAD_BYTES = 100_000_000_000

_CHUNK_BYTES = 1 << 16
_SILENT_SECONDS = 30
_ATTEMPTS = 6
_RETRY = urllib3.Retry(
    total=_ATTEMPTS - 1,
    connect=2,
    read=2,
    other=0,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=0.5,
    retry_after_max=300,
    raise_on_status=False,
)
_ANSWERS_TO_RANGE = 206, 416
_INNERMOST_CAUSE = re.compile(r".*(?:\[(?:Errno -?\d+|SSL: \w+)\] |Caused by )([^\"'()]+).*")
_GZIP_MAGIC = b"\x1f\x8b"


def download(url: str, pin: str | None) -> tuple[Path | None, str]:
    """The file and its hash. A file that differs from the pin is not kept."""
    name, folder = base_name(url), cached_file("unfinished", digest_of(url)[-32:])
    try:
        with _session(url) as session, locked(folder), scratch_beside(folder) as scratch:
            scratch.mkdir(parents=True)
            path, encoding = _received(session, name, folder, scratch)
            path = _as_stored(path.replace(scratch / "sent"), name, encoding, pin) if encoding else path
            if pin not in (None, digest := file_hash(path)):
                path.unlink()
                return None, digest
            cached_file(digest, name).parent.mkdir(exist_ok=True)
            return path.replace(cached_file(digest, name)), digest
    except ValueError as error:
        raise UnavailableError(f"cannot download {url} ({first_line(error)})") from None
    except OSError as error:
        raise cannot_write(folder.parent, error) from error


@contextlib.contextmanager
def _session(url: str) -> Iterator[AuthorizedSession]:
    """urllib3 names the whole address in its errors and its log, so both are masked."""

    def mask(record: logging.LogRecord) -> bool:
        record.msg, record.args, record.exc_info = session.masked(record.getMessage()), (), None
        return True

    with AuthorizedSession(url) as session, contextlib.ExitStack() as filters:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        for name in ("urllib3.connection", "urllib3.connectionpool", "urllib3.util.retry"):
            logging.getLogger(name).addFilter(mask)
            filters.callback(logging.getLogger(name).removeFilter, mask)
        try:
            yield session
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            cause = _INNERMOST_CAUSE.sub(r"\1", first_line(error)).strip()
            raise ValueError(session.masked(cause)) from None


def _received(session: AuthorizedSession, name: str, folder: Path, scratch: Path) -> tuple[Path, str]:
    """The bytes as they were sent, and their Content-Encoding.

    An unfinished file is named for its version, so that no other version is ever appended to it. It stays in `folder`
    for a later run if the server tells versions apart by more than their size.
    """
    failures = furthest = 0
    while failures < _ATTEMPTS:
        earlier = min([*folder.glob("*"), *scratch.glob("*")], default=None)
        start = earlier.stat().st_size if earlier else 0
        asked = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        with session.ask(asked, _SILENT_SECONDS) as response:
            _require_success(response, start)
            told = response.headers
            part = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", told.get("Content-Range", ""))
            first, total = (int(part[1]), int(part[2])) if part else (0, response.raw.length_remaining)
            tag, encoding = told.get("ETag") or told.get("Last-Modified"), told.get("Content-Encoding", "")
            path = (folder if tag else scratch) / digest_of([tag, total, encoding])[-32:]
            continues = (earlier, start) == (path, first)
            if earlier and not continues:
                earlier.unlink()
            if continues or response.status_code not in _ANSWERS_TO_RANGE:
                with contextlib.suppress(urllib3.exceptions.HTTPError):  # the connection broke, or fell silent
                    _append(response.raw.stream(_CHUNK_BYTES, decode_content=False), path, name, total)
                    if total in (None, path.stat().st_size):
                        return path, encoding
        size = path.stat().st_size if path.exists() else 0
        failures, furthest = 0 if size > furthest else failures + 1, max(size, furthest)
    raise ValueError(f"the connection keeps breaking, after {furthest:,} bytes")


def _require_success(response: requests.Response, start: int) -> None:
    if response.status_code >= 300 and not (start and response.status_code in _ANSWERS_TO_RANGE):
        may_be_private = response.status_code in (401, 403, 404)
        login = f"; if it needs a login or a token, set {CREDENTIALS_VARIABLE}" * may_be_private
        raise ValueError(f"the server answered {response.status_code} {response.reason}{login}")


def _append(chunks: Iterable[bytes], path: Path, name: str, total: int | None) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file, progress.step(f"Downloading {name}", total) as advance:
        advance(file.tell())
        for chunk in chunks:
            if max(total or 0, file.tell()) > MAX_DOWNLOAD_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
            advance(file.write(chunk))


def _as_stored(sent: Path, name: str, encoding: str, pin: str | None) -> Path:
    """A Content-Encoding is undone, unless it only says that a .gz file is one. A pin may be of either form."""
    if file_hash(sent) == pin:
        return sent
    with sent.open("rb") as body:
        decoder = urllib3.HTTPResponse(body, {"Content-Encoding": encoding}, preload_content=False)
        _append(decoder.stream(_CHUNK_BYTES), decoded := sent.with_name("decoded"), name, None)
    with decoded.open("rb") as inside:
        is_own_packing = name.lower().endswith((".gz", ".tgz")) and inside.read(2) != _GZIP_MAGIC
    return sent if is_own_packing and file_hash(decoded) != pin else decoded
