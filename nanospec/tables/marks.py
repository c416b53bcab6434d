"""The mark that `build` leaves in a Parquet file. It tells a built table from an edited or a published one."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from nanospec.spec.base import Model
from nanospec.spec.narrative import Cut

_KEY = "nanospec"


class Mark(Model):
    """`content` is the table's hash as it was written, and `cut` how it came from its source. The rest is for lists.

    `inputs` covers the tables and recipes that gave them. `range` is what other orders of equal scores give each
    figure, and `undecided` marks a hybrid that those orders move by an unknown amount.
    """

    content: str
    cut: Cut | None = None
    inputs: str | None = None
    range: dict[str, Annotated[list[float], Field(min_length=2, max_length=2)]] = Field(default={})
    undecided: bool = False

    @property
    def metadata(self) -> dict[str, str]:
        return {_KEY: self.model_dump_json(exclude_defaults=True)}


def read_mark(files: Sequence[Path]) -> Mark | None:
    if len(files) != 1 or files[0].suffix != ".parquet":
        return None
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return Mark.model_validate_json((pq.read_schema(files[0]).metadata or {})[_KEY.encode()])
    except (KeyError, OSError, ValidationError, pa.ArrowException):
        return None
