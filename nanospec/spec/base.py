"""The base model and the value types that specs and evaluation configs share."""

from __future__ import annotations

import hashlib
import json
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

from nanospec.core.addresses import holds_secret

# Names become file names, so they hold no separator and cannot start with a dot.
NAME_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9._+-]*$"
LANGUAGE_PATTERN = r"^(multilingual|[a-z]{2,3}(-[A-Za-z0-9]{1,8})*)$"
HASH_PATTERN = r"^sha256:[0-9a-f]{64}$"
FILE_HASH_PATTERN = r"^(sha256:)?[0-9a-fA-F]{64}$"
URL_PATTERN = r"^[hH][tT][tT][pP][sS]?://[^\s/]+(/.*)?$"
HUB_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]*(/[A-Za-z0-9][A-Za-z0-9._-]*)?$"

PATTERN_MEANINGS = {
    NAME_PATTERN: "a name of ASCII letters, digits and . _ + -, that starts with a letter, digit or _",
    LANGUAGE_PATTERN: "a BCP 47 language tag, such as th or pt-BR, or `multilingual`",
    HASH_PATTERN: "`sha256:` and 64 hexadecimal digits",
    FILE_HASH_PATTERN: "64 hexadecimal digits",
    URL_PATTERN: "an http or https address; a local file goes under `path`",
    HUB_PATTERN: "a Hugging Face data set id, such as owner/name",
}

LARGEST_FIGURE = 10**12


def _no_secret(*, is_citation: bool = False) -> AfterValidator:
    def checked(text: str) -> str:
        if holds_secret(text, is_citation=is_citation):
            raise PydanticCustomError("secret_in_address", "the address holds a login or a token")
        return text

    return AfterValidator(checked)


Name = Annotated[str, Field(pattern=NAME_PATTERN, max_length=100)]
Language = Annotated[str, Field(pattern=LANGUAGE_PATTERN)]
ContentHash = Annotated[str, Field(pattern=HASH_PATTERN)]
Text = Annotated[str, Field(min_length=1)]
PublicText = Annotated[Text, _no_secret(is_citation=True)]
"""Text that is published in pages, configs and locks, so its addresses must have no login or token."""
PublicPath = Annotated[Text, _no_secret()]
Address = Annotated[str, Field(pattern=URL_PATTERN), _no_secret()]
Count = Annotated[int, Field(ge=0, le=LARGEST_FIGURE)]
Score = Annotated[Decimal, Field(ge=0, le=1)]
Mean = Annotated[Decimal, Field(ge=0, le=LARGEST_FIGURE)]


class Model(BaseModel):
    """Models describe only structure, so that the JSON Schema is complete. Rules check the relations between values."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        frozen=True,
        defer_build=True,
    )


def digest_of(values: object) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()
