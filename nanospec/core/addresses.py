"""Finds logins and tokens in web addresses, so that none is committed, published or printed."""

from __future__ import annotations

import re
from urllib.parse import unquote

CREDENTIALS_VARIABLE = "NANOSPEC_CREDENTIALS"
KEEP_IT_SECRET = (
    f"leave the login or token out; to download with it, put the whole address in the variable {CREDENTIALS_VARIABLE}"
)

_ADDRESS = r"(?<=://)\S+"
# A password may contain `/`, so a colon that is not followed by a port also starts a login.
_LOGIN = r"^(?:[^/?#]*|[^/?#:\[]*:(?!\d*(?:[/?#]|$))[^@]*)(?=@)"
_PARAMETER = r"(?<=[?&;#])([^=?&;#]+)=([^?&;#]+)"
_ACCOUNT_SECRET = (
    r"(access|api|auth|oauth|private|refresh)?token|authorization|bearer|jwt"
    r"|.*(secret|passw(or)?d|(api|access|auth|secret|private|subscription)key)"
)
# These parameters may unlock a private file. Citations may have them, since public links to papers often do.
_FILE_SECRET = r".*(token|signature|credentials?|hmac|keyid)|key|sig|pwd|pass|auth|j?session(id)?|privatelink"
# Exceptions: a `key` that is a file name or a published Google sheet, and values too short to be a token.
_NO_SECRET = r"key=.*\.\w{2,8}|(key|sig|auth|session)=.{,7}"
_GOOGLE_SHEET = r"(docs|spreadsheets)\.google\.com/"
# The tokens of GitHub, GitLab, Google and Hugging Face, and JSON web tokens, under any name.
_KNOWN_TOKEN = (
    r"\b(?:(?:gh[pousr]|hf)_[A-Za-z0-9]{30,}|(?:github_pat_|glpat-|AIza)[\w-]{20,}|eyJ[\w-]{,999}\.eyJ[\w.-]+)"
)


def holds_secret(text: str, *, is_citation: bool = False) -> bool:
    return without_secrets(text, is_citation=is_citation) != text


def without_secrets(text: str, *, is_citation: bool = False) -> str:
    """Replaces each login and token in the text's addresses with `***`. A citation may keep a link's signature."""
    names = _ACCOUNT_SECRET if is_citation else f"{_ACCOUNT_SECRET}|{_FILE_SECRET}"
    return re.sub(_ADDRESS, lambda address: _masked(address[0], names), text) if "://" in text else text


def _masked(address: str, secret_names: str) -> str:
    def masked(parameter: re.Match[str]) -> str:
        name = re.sub("[^a-z]", "", unquote(parameter[1]).lower())
        is_public = re.fullmatch(_NO_SECRET, f"{name}={parameter[2]}") or (
            name == "key" and re.match(_GOOGLE_SHEET, address)
        )
        return f"{parameter[1]}=***" if re.fullmatch(secret_names, name) and not is_public else parameter[0]

    return re.sub(_KNOWN_TOKEN, "***", re.sub(_PARAMETER, masked, re.sub(_LOGIN, "***", address)))
