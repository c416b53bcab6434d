"""Logins and tokens for downloads. The environment ties each to its host, so no spec can send one elsewhere."""

from __future__ import annotations

import os
import re
from typing import Any
from urllib.parse import SplitResult, unquote, unquote_to_bytes, urlsplit

import requests
from requests.auth import HTTPBasicAuth

from nanospec.core.addresses import CREDENTIALS_VARIABLE
from nanospec.core.errors import NanospecError

_PORTS = {"http": 80, "https": 443}
_SHORTEST_TOKEN = 8  # a shorter value, such as `raw=1`, may occur in another address by chance


class AuthorizedSession(requests.Session):
    """For one address. It adds the login, token or parameters of the longest entry that the address lies under."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = str(requests.Request("GET", url).prepare().url)  # with the host that will really be asked
        wanted = urlsplit(self._url)
        entries = [entry for entry in _entries() if _covers(entry, wanted)]
        entry = max(entries, key=lambda each: len(each.path), default=urlsplit(""))
        self._parameters = [each for each in entry.query.split("&") if each and each not in wanted.query.split("&")]
        values = (entry.password or entry.username or "", *(each.split("=", 1)[-1] for each in self._parameters))
        self._secrets = [unquote(value) for value in values if len(value) >= _SHORTEST_TOKEN]
        if entry.password is not None:
            self.auth = HTTPBasicAuth(unquote_to_bytes(entry.username or ""), unquote_to_bytes(entry.password))
        elif entry.username:
            self.headers["Authorization"] = f"Bearer {entry.username}"
            self.auth = lambda request: request  # or a login in ~/.netrc would replace the header

    def ask(self, headers: dict[str, str], timeout: float) -> requests.Response:
        return self.get(self._url, params="&".join(self._parameters), headers=headers, stream=True, timeout=timeout)

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        """requests keeps the header from another host, but a server may also copy the parameters into its redirect."""
        if self.should_strip_auth(self._url, prepared_request.url):  # type: ignore[no-untyped-call]
            place, _, query = prepared_request.url.partition("?")
            if self._holds_secret(place):
                raise ValueError("a redirect would take its token to another host")
            kept = [each for each in query.split("&") if not (each in self._parameters or self._holds_secret(each))]
            prepared_request.url = f"{place}?{'&'.join(kept)}" if any(kept) else place
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]

    def masked(self, text: str) -> str:
        """An error message of a library or a server, without query parameters and secrets."""
        words = re.sub(r"\?\S+", "?***", text).split(" ")
        return " ".join("***" if self._holds_secret(word) else word for word in words)

    def _holds_secret(self, text: str) -> bool:
        spellings = text, unquote(text), unquote(unquote(text))  # twice for an address inside a parameter
        return any(secret in spelling for secret in self._secrets for spelling in spellings)


def _entries() -> list[SplitResult]:
    entries = []
    for number, written in enumerate(os.environ.get(CREDENTIALS_VARIABLE, "").split(), 1):
        try:
            _origin(entry := urlsplit(written))
        except (ValueError, KeyError):
            raise NanospecError(
                f"entry {number} of {CREDENTIALS_VARIABLE} is no http or https address. Write https://TOKEN@host, "
                "https://user:password@host or https://host?name=TOKEN, with any / ? # in a password as %2F %3F %23"
            ) from None
        entries.append(entry)
    return entries


def _origin(address: SplitResult) -> tuple[str, str | None, int]:
    usual_port = _PORTS[address.scheme]
    return address.scheme, address.hostname, address.port or usual_port


def _covers(entry: SplitResult, wanted: SplitResult) -> bool:
    folder = unquote(entry.path).rstrip("/") + "/"
    return _origin(entry) == _origin(wanted) and f"{unquote(wanted.path)}/".startswith(folder)
