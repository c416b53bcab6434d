"""The languages of a published task, and the tokenizer that the publisher chose for it."""

from __future__ import annotations

from decimal import Decimal

from nanospec.interop.hakari.configs import TaskConfig
from nanospec.interop.hakari.metadata import SourceTask
from nanospec.spec.tokenization import UNKNOWN_TOKENIZER, published_tokenizer

_MAJORITY = 50
# The publisher takes the most common language of ten sampled queries. A language that is three times as common as any
# other almost always wins.
_CLEAR_LEAD = 3
# Below this percentage, the publisher does not count a language among a task's.
_MAIN_LANGUAGE = 10


def is_code(task: SourceTask, config: TaskConfig) -> bool:
    return (config.category or task.category) == "code"


def publishers_tokens(task: SourceTask, config: TaskConfig) -> tuple[str, str | None]:
    """The publisher's tokenizer and stemmer, judged from the config, or from the metadata if there is no config."""
    declared = config.language or task.language
    if is_code(task, config) or declared != "multilingual":
        return published_tokenizer(declared, code=is_code(task, config))
    if len(config.languages) == 1:
        return published_tokenizer(config.languages[0])
    shares = config.language_detection.query.languages
    if leader := _majority(shares):
        tokens = published_tokenizer(leader)
        if all(
            share * _CLEAR_LEAD <= shares[leader] for tag, share in shares.items() if published_tokenizer(tag) != tokens
        ):
            return tokens
    return UNKNOWN_TOKENIZER, None


def languages_of(task: SourceTask, config: TaskConfig) -> tuple[str, str | None]:
    """The language of the queries, and that of the documents if it differs.

    A declared language is preferred to a detected one, because detection confuses related languages.
    """
    only = [tags[0] for tags in (config.languages, config.primary_languages) if len(tags) == 1]
    if declared := [tag for tag in (task.language, config.language, *only) if tag not in (None, "multilingual")]:
        return str(declared[0]), None
    queries, documents = config.language_detection.query.languages, config.language_detection.document.languages
    asked, answered = _majority(queries) or "multilingual", _majority(documents)
    if answered in (None, asked):
        return asked, None
    return asked, "multilingual" if documents.get(asked, 0) >= _MAIN_LANGUAGE else answered


def _majority(shares: dict[str, Decimal]) -> str | None:
    return next((tag for tag, share in shares.items() if share > _MAJORITY), None)
