"""SQuAD 1.1 and 2.0: each paragraph is a document, and the positive of the questions that it answers."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from nanospec.sources.layouts.base import Source, SourceLayout, Wanted
from nanospec.spec.yaml.parsing import dotted
from nanospec.tables.cells import as_id, has_half_character
from nanospec.tables.faults import GET_A_WHOLE_COPY, ambiguous, missing_column, shown, unreadable
from nanospec.tables.formats.jsonl import RepeatedKeyError, without_repeats
from nanospec.tables.opened import is_remark, open_data
from nanospec.tables.rows import Judgment, TextRow

_SHAPE = (
    'SQuAD JSON is {"data": [{"paragraphs": [{"context": …, "qas": [{"id": …, "question": …}]}]}]}; '
    "for any other layout, name the folder that holds corpus, queries and qrels"
)


class _Question(BaseModel):
    id: Any
    question: str
    answers: list[Any] | None = None
    is_impossible: bool | None = None


class _Paragraph(BaseModel):
    context: str
    qas: list[_Question]


class _Article(BaseModel):
    paragraphs: list[_Paragraph]


class _Squad(BaseModel):
    data: list[_Article]


def read(wanted: Wanted) -> Source | None:
    path = wanted.path
    if path.is_dir():
        return None
    with open_data(path) as file:
        text = "".join("\n" if _is_comment(line) else line.rstrip("\r\n") + "\n" for _, line in file.lines())
    paragraphs = [paragraph for article in _parse(text, path).data for paragraph in article.paragraphs]
    # A blind test set has no answers at all, yet each of its questions belongs to its paragraph.
    has_answers = any(asked.answers for paragraph in paragraphs for asked in paragraph.qas)
    context_lines, question_lines = _lines_of("context", text), _lines_of("question", text)
    documents: dict[str, TextRow] = {}
    queries, judgments, unanswerable = [], [], 0
    for paragraph in paragraphs:
        # Paragraphs have no ids. The hash of the text is what MTEB and the published sets use.
        document = hashlib.sha256(paragraph.context.encode()).hexdigest()
        documents.setdefault(document, TextRow(document, paragraph.context, path, next(context_lines, 1)))
        for asked in paragraph.qas:
            line = next(question_lines, 1)
            if asked.is_impossible or (asked.is_impossible is None and has_answers and asked.answers == []):
                unanswerable += 1
                continue
            query = as_id(asked.id, "id", path, line)
            queries.append(TextRow(query, asked.question, path, line))
            judgments.append(Judgment(query, document, 1.0, path, line))
    dropped = {"unanswerable_questions": unanswerable, "repeated_documents": len(paragraphs) - len(documents)}
    files = dict.fromkeys(("corpus", "queries", "qrels"), (path,))
    return Source(dict(files), queries, judgments, lambda: iter(documents.values()), dropped=dropped)


def _is_comment(line: str) -> bool:
    return is_remark(line) or line.lstrip().startswith("//")


def _parse(text: str, path: Path) -> _Squad:
    try:
        values = json.loads(text, strict=False, object_pairs_hook=without_repeats)
    except RepeatedKeyError as error:
        message = f"the key {shown(error.args[0])} occurs twice in one object"
        raise ambiguous(path, None, message, "keep one of them") from error
    except json.JSONDecodeError as error:
        message = f"the file is not one whole JSON object: {error.msg.removesuffix(' at')} at column {error.colno:,}"
        raise unreadable(path, error.lineno, message, f"if it is cut off, {GET_A_WHOLE_COPY}. {_SHAPE}") from error
    except (ValueError, RecursionError) as error:
        raise unreadable(path, None, "the JSON is nested too deeply or has a huge number", _SHAPE) from error
    if has_half_character(text, values):
        message = "a text has half of a surrogate pair (\\ud800 to \\udfff), which is no character"
        raise unreadable(path, None, message, "remove it; it is left when a text is cut in the middle of an emoji")
    try:
        return _Squad.model_validate({"data": values} if isinstance(values, list) else values)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = f"`{dotted(first['loc'])}`" if first["loc"] else "the file"
        if first["type"] == "missing":
            raise missing_column(path, None, f"{place} is missing", _SHAPE) from invalid
        raise unreadable(path, None, f"{place} cannot be {shown(first['input'])}", _SHAPE) from invalid


def _lines_of(key: str, text: str) -> Iterator[int]:
    """The line of each use of a key, since the JSON parser keeps no places."""
    line, position = 1, 0
    for match in re.finditer(rf'"{key}"\s*:', text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        yield line


LAYOUT = SourceLayout("squad", "a SQuAD JSON file", read)
