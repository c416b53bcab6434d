"""Fills the placeholders in a spec's description and prose: `{{ profiles.bm25.ndcg }}`."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial, reduce
from itertools import islice
from typing import TYPE_CHECKING, Any

from nanospec.core.findings import Finding, Location
from nanospec.prose.named_figures import Figure, Figures, figures_of, flattened
from nanospec.spec.tasks import Owner, Task
from nanospec.spec.yaml.document import KeyPath

if TYPE_CHECKING:
    from jinja2.sandbox import SandboxedEnvironment

# An unclosed `{{` also matches. The length limit keeps the search fast and the parser's recursion shallow.
PLACEHOLDER = re.compile(r"\{\{(?:(.{0,300}?)\}\})?", re.DOTALL)
_DOTTED_NAME = re.compile(r" *[a-z_]+(\.[A-Za-z_]\w*)+ *", re.ASCII)

MOST_REPORTED = 20
_SYNTAX_HELP = 'a placeholder only names a figure, as in {{ counts.queries }}; for the braces alone, write {{ "{{" }}'


def passages(owner: Owner) -> Iterator[tuple[KeyPath, str]]:
    """Each text that may hold placeholders, with its place in the spec."""
    if owner.spec.description:
        yield ("description",), owner.spec.description
    for key, value in owner.spec.prose or ():
        if isinstance(value, dict):
            yield from ((("prose", key, name), text) for name, text in value.items())
        elif value:
            yield ("prose", key), value
    if training := owner.spec.training:
        if training.leakage_note:
            yield ("training", "leakage_note"), training.leakage_note
        yield from ((("training", "useful_data", index), text) for index, text in enumerate(training.useful_data))


def as_literal(text: str) -> str:
    """Escapes `{{`, so that no part of the text is read as a placeholder."""
    return text.replace("{{", '{{ "{{" }}')


def filled(text: str, figures: Figures) -> str:
    """Fills the placeholders. One that names no figure stays as it is, and `placeholder_findings` reports it."""
    return PLACEHOLDER.sub(lambda match: str(_resolved(match[1], figures) or match[0]), text)


def placeholder_findings(owner: Owner) -> list[Finding]:
    used = [(path, match) for path, text in passages(owner) for match in PLACEHOLDER.finditer(text)]
    figures = figures_of(owner) if used else {}
    unknown = ((path, match) for path, match in used if _resolved(match[1], figures) is None)
    return [_finding(owner, path, match, figures) for path, match in islice(unknown, MOST_REPORTED)]


def locate_in_passage(owner: Owner, path: KeyPath, passage: str, start: int, end: int) -> Location:
    """Finds the line and column of `passage[start:end]` in the spec's file, or else those of the passage."""
    opening, written = owner.document.locate(*path), passage[start:end]
    offset, earlier = (opening.column or 1) - 1, passage.count(written, 0, start)
    for number, line in islice(enumerate(owner.document.text.split("\n"), 1), (opening.line or 1) - 1, None):
        for found in islice(re.finditer(re.escape(written), line[offset:]), earlier, None):
            return Location(opening.file, number, offset + found.start() + 1, len(written), line.rstrip("\r"))
        offset, earlier = 0, earlier - line.count(written, offset)
    return opening


def _finding(owner: Owner, path: KeyPath, match: re.Match[str], figures: Figures) -> Finding:
    name = " ".join((match[1] or "").split())
    message = "`{{` is never closed" if match[1] is None else f"the placeholder `{{{{ {name} }}}}` names no figure"
    close = difflib.get_close_matches(name, flattened(figures), 1)
    remedy = f"did you mean `{close[0]}`? A placeholder can name only what the spec declares" if close else _SYNTAX_HELP
    place = locate_in_passage(owner, path, match.string, *match.span())
    return Finding("unknown-placeholder", message, place, remedy, task=owner.id if isinstance(owner, Task) else None)


def _resolved(source: str | None, figures: Figures) -> Figure | str | None:
    expression = _compiled(source) if source else None
    value = expression(figures) if expression else None
    return value if isinstance(value, Figure | str) else None


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Callable[[Figures], object] | None:
    """Compiles a placeholder that has only look-ups and quoted text, so that it cannot run long or use much memory."""
    if _DOTTED_NAME.fullmatch(source):  # the usual case, which avoids importing Jinja
        return partial(reduce, _item, source.strip().split("."))
    from jinja2 import TemplateSyntaxError, nodes

    def allowed(node: nodes.Node) -> bool:
        is_text = isinstance(node, nodes.Const) and isinstance(node.value, str)
        return is_text or isinstance(node, nodes.Output | nodes.Name | nodes.Getattr | nodes.Getitem)

    try:
        if all(map(allowed, _sandbox().parse(f"{{{{ {source} }}}}").find_all(nodes.Node))):
            return _sandbox().compile_expression(source)
    except (TemplateSyntaxError, SyntaxError, RecursionError):
        pass
    return None


def _item(figures: Any, key: Any) -> Any:
    return figures.get(key) if isinstance(figures, dict) and isinstance(key, str) else None


@cache
def _sandbox() -> SandboxedEnvironment:
    from jinja2.sandbox import SandboxedEnvironment

    class FiguresOnly(SandboxedEnvironment):
        """Looks up only the keys of the figures, and never an object's attributes."""

        def getattr(self, obj: Any, attribute: Any) -> Any:
            return _item(obj, attribute)

        def getitem(self, obj: Any, argument: Any) -> Any:
            return _item(obj, argument)

    sandbox = FiguresOnly()
    sandbox.globals.clear()
    return sandbox
