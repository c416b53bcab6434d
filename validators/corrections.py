"""Checks a source's `corrections`, as far as that is possible without its files."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import listed, quoted
from nanospec.spec.tasks import Group, Task
from nanospec.validators.registry import Problem, setting_rules

_FORMS = {"query", "document", "grade"}, {"drop_query"}, {"drop_document"}


@setting_rules("invalid-correction", waivable=False)
def invalid_correction(owner: Task | Group) -> Iterator[Problem]:
    """A correction is incomplete, or another one repeats or undoes it. The rule also covers a correction whose query or
    document is not in the cut, that changes nothing, or that leaves a query with no positive."""
    if not isinstance(owner, Task):
        return
    dropped = {"query": owner.dropped_queries, "document": owner.dropped_documents}
    first: dict[object, int] = {}
    for index, each in enumerate(owner.corrections):
        message, remedy = None, "keep one of them"
        earlier = first.setdefault((each.query, each.document, each.drop_query, each.drop_document), index)
        if each.change.keys() not in _FORMS:
            message = f"the correction has {listed(f'`{key}`' for key in each.change) or 'only a `reason`'}"
            remedy = "give `query`, `document` and `grade`; or `drop_query`; or `drop_document`"
        elif not each.reason.strip():
            message, remedy = "the correction has an empty `reason`", "say why; the card shows it"
        elif earlier != index:
            message = f"correction {earlier + 1} has the same ids"
        elif keys := [key for key, ids in dropped.items() if each.query and getattr(each, key) in ids]:
            message = f"this labels the {keys[0]} {quoted(getattr(each, keys[0]))}, which another correction drops"
        if message:
            yield Problem(message, owner.document.locate("source", "corrections", index), remedy)
