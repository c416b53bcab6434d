"""Where a starter repository installs nanospec from. It is not on PyPI, where its name could be anyone's."""

from __future__ import annotations

import json
import re
from importlib import metadata
from urllib.parse import urlsplit

from nanospec.core.errors import NanospecError

# Nothing in it is special inside double quotes, to YAML or to a shell.
_URL = r"[a-z]+://[\w.:/@%+=&#~?-]+"
_INSTALLABLE = re.compile(rf"git\+{_URL}|{_URL}\.(whl|tar\.gz|zip)(#[\w=&]+)?", re.ASCII)


def install_source(given: str | None) -> str | None:
    """`given`, checked; or else the remote git URL and commit that this installation came from, if any."""
    if given is None:
        try:
            return git_source(metadata.distribution("nanospec").read_text("direct_url.json"))
        except metadata.PackageNotFoundError:
            return None
    if not _INSTALLABLE.fullmatch(given):
        raise NanospecError(
            "--install-from takes a git URL, such as git+https://HOST/OWNER/nanospec@REVISION, or the URL of a wheel"
        )
    if _without_login(given) != given:
        raise NanospecError("the URL of --install-from holds a login, which would be committed; remove it")
    return given


def git_source(direct_url: str | None) -> str | None:
    """The requirement URL for an installer's record of origin (PEP 610), unless only this machine can reach it."""
    try:
        origin = json.loads(direct_url or "{}")
        if origin["vcs_info"]["vcs"] != "git" or urlsplit(origin["url"]).scheme == "file":
            return None
        source = f"git+{_without_login(origin['url'])}@{origin['vcs_info']['commit_id']}"
    except (ValueError, KeyError, TypeError):
        return None
    source += f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return source if _INSTALLABLE.fullmatch(source) else None


def _without_login(url: str) -> str:
    """Over SSH, a user name with no password is part of the address."""
    return url if re.match(r"(git\+)?ssh://[^:/@]+@", url) else re.sub(r"://[^/]*@", "://", url, count=1)
