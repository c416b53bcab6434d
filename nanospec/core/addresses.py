"""Finds logins and tokens in web addresses, so that none is committed, published or printed."""

from __future__ import annotations

import re
from urllib.parse import unquote

CREDENTIALS_VARIABLE = "NANOSPEC_CREDENTIALS"
KEEP_IT_SECRET = (
    f"leave the login or token out; to download with it, put the whole address in the variable {CREDENTIALS_VARIABLE}"
)

_ADDRESS = r"(?<=://)\S+"
# A password may hold a `/`, so a colon that no port follows starts one too.
_LOGIN = r"^(?:[^/?#]*|[^/?#:\[]*:(?!\d*(?:[/?#]|$))[^@]*)(?=@)"
_PARAMETER = r"(?<=[?&;#])([^=?&;#]+)=([^?&;#]+)"
_SECRET_NAME = (
    r".*(token|secret|passw(or)?d|signature|credentials?|hmac|(api|access|auth|secret|private|subscription)key(id)?)"
    r"|key|sig|pwd|pass|auth|authorization|bearer|jwt|j?session(id)?|privatelink"
)
# The tokens of GitHub, GitLab and Hugging Face, and JSON web tokens, under any name.
_KNOWN_TOKEN = r"\b(?:(?:gh[pousr]|hf)_[A-Za-z0-9]{30,}|(?:github_pat_|glpat-)[\w-]{20,}|eyJ[\w-]{,999}\.eyJ[\w.-]+)"


def holds_secret(text: str) -> bool:
    return without_secrets(text) != text


def without_secrets(text: str) -> str:
    """The text with `***` for each login and token in its addresses."""
    return re.sub(_ADDRESS, _masked_address, text) if "://" in text else text


def _masked_address(address: re.Match[str]) -> str:
    return re.sub(_KNOWN_TOKEN, "***", re.sub(_PARAMETER, _masked_parameter, re.sub(_LOGIN, "***", address[0])))


def _masked_parameter(parameter: re.Match[str]) -> str:
    name = re.sub("[^a-z]", "", unquote(parameter[1]).lower())
    names_a_file = name == "key" and re.search(r"\.\w{2,8}$", parameter[2])  # as object stores use the word
    return f"{parameter[1]}=***" if re.fullmatch(_SECRET_NAME, name) and not names_a_file else parameter[0]
