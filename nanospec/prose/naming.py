"""x"""

from __future__ import annotations

from nanospec.spec.tasks import Owner
from nanospec.spec.yaml.document import KeyPath


def with_placeholders(owner: Owner) -> dict[KeyPath, str]:
    return {}
