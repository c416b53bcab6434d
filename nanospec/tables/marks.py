"""The mark that nanospec leaves in a table that it made. It tells that from an edited or a published one.

Parquet holds it in its metadata, and JSONL as a further key of its first row.
"""

from __future__ import annotations

from typing import Annotated

from pydantic import ConfigDict, Field, ValidationError

from nanospec.spec.base import Model
from nanospec.spec.narrative import Cut

MARK_KEY = "nanospec"


class Mark(Model):
    """`content` is the table's hash as it was written, and `cut` how it came from the `source`. The rest is for lists.

    `recipe` has the settings that made them, and `inputs` covers the tables. `range` is what other orders of equal
    scores give each figure, and `undecided` marks a hybrid that those orders move by an unknown amount.
    """

    model_config = ConfigDict(extra="ignore")

    content: str
    cut: Cut | None = None
    source: str | None = None
    recipe: dict[str, str] = Field(default={})
    inputs: str | None = None
    range: dict[str, Annotated[list[float], Field(min_length=2, max_length=2)]] = Field(default={})
    undecided: bool = False

    @property
    def metadata(self) -> dict[str, str]:
        return {MARK_KEY: self.model_dump_json(exclude_defaults=True)}

    def changes_to(self, settings: dict[str, str]) -> list[str]:
        """How a recipe differs from the one that made the lists. An unpinned model may be any revision."""
        both = {key: (was, settings.get(key, was)) for key, was in self.recipe.items()}
        return [
            f"`{key}` was {was} and is {now}"
            for key, (was, now) in both.items()
            if was != now and not (key.endswith("revision") and "unset" in (was, now))
        ]


def parsed_mark(written: object) -> Mark | None:
    try:
        return Mark.model_validate_json(written) if isinstance(written, str | bytes) else None
    except ValidationError:
        return None
