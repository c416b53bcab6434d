"""Renders templates, escaping every value that is not marked as markup. A user's templates run in a sandbox."""

from __future__ import annotations

import re
import traceback
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from nanospec.core import markdown
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import command_line, counted
from nanospec.generator.labels import readable, shortened
from nanospec.generator.markdown_prose import as_paragraphs
from nanospec.generator.scoreboard import NEAR_CEILING, NEAR_FLOOR
from nanospec.prose import printing
from nanospec.prose.marks import MARKED_NUMBER
from nanospec.spec.figures import METRIC_LABELS

BUILT_IN = Path(__file__).with_name("templates")
ABSENT = "–"
_LOADER = FileSystemLoader(BUILT_IN)
_ESCAPES = markdown.markdown_text, markdown.svg_text

# A whole fenced block, or else a line.
_PIECE = re.compile(r"^ *(`{3,})(?s:.*?)\n *\1$|^.*$", re.MULTILINE)
# It ends the last section. A rule in an author's prose is written as `***`, so it is not mistaken for this one.
_FOOTER_RULE = "---"
_HEADING = re.compile(r"(#{1,6}) ")


class Renderer:
    """A template in `overrides` replaces the built-in one of its name, which it can extend as `builtin/<name>`."""

    def __init__(self, overrides: Path | None) -> None:
        self.overrides = overrides
        if overrides is None:
            self._markdown, self._svg = _built_in_environments()
            return
        names = _LOADER.list_templates()
        if not any((overrides / name).is_file() for name in names):
            raise NanospecError(f"{overrides} holds no template; give a folder with any of {', '.join(names)}")
        own = FileSystemLoader(overrides, encoding="utf-8-sig")
        loader = ChoiceLoader([own, _LOADER, PrefixLoader({"builtin": _LOADER})])
        self._markdown, self._svg = (_environment(ImmutableSandboxedEnvironment, loader, each) for each in _ESCAPES)

    def page(self, template: str, **values: object) -> str:
        return _highlighted(_tidied(self._render(self._markdown, template, values)))

    def chart(self, template: str, **values: object) -> str:
        return self._render(self._svg, template, values).strip() + "\n"

    def _render(self, environment: Environment, template: str, values: dict[str, object]) -> str:
        try:
            return environment.get_template(template).render(values)
        except Exception as error:  # a user's template can raise anything
            if self.overrides is None:
                raise
            message = f"{template} cannot be rendered: {type(error).__name__}: {error}"
            remedy = f"fix the template; the built-in ones are in {BUILT_IN}"
            raise InputError([Finding("invalid-template", message, _place(error, self.overrides), remedy)]) from error


@cache
def _built_in_environments() -> list[Environment]:
    """The environments for the built-in templates. These are trusted, so they skip the slow sandbox."""
    return [_environment(Environment, _LOADER, each) for each in _ESCAPES]


def _place(error: Exception, overrides: Path) -> Location:
    if isinstance(error, TemplateSyntaxError) and error.filename:
        return Location(Path(error.filename), error.lineno)
    frames = [Location(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    own = [
        frame
        for frame in frames
        if frame.file.suffix != ".py" and frame.file.resolve().is_relative_to(overrides.resolve())
    ]
    return own[-1] if own else Location(overrides)


def _or_absent(style: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda value: ABSENT if value is None else style(value)


def _environment(kind: type[Environment], loader: BaseLoader, escape: Callable[[object], str]) -> Environment:
    escaped = lru_cache(maxsize=4096)(escape)  # most values are labels and figures that recur

    def printed(value: object) -> str:
        return value if isinstance(value, Markup) else ABSENT if value is None else escaped(str(value))

    environment = kind(
        loader=loader,
        autoescape=True,
        finalize=printed,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    styles: dict[str, Callable[[Any], str]] = {
        "score": printing.score,
        "number": printing.count,
        "mean": printing.mean,
        "fine_mean": printing.fine_mean,
        "share": printing.share,
        "readable": readable,
    }
    environment.filters |= {name: _or_absent(style) for name, style in styles.items()} | {
        "counted": counted,
        "join": markdown.joined,
        "link": markdown.web_link,
        "metric": METRIC_LABELS.__getitem__,
        "paragraphs": as_paragraphs,
        "command": command_line,
        "code": markdown.code_block,
        "shortened": shortened,
    }
    environment.globals |= {"NEAR_CEILING": NEAR_CEILING, "NEAR_FLOOR": NEAR_FLOOR}
    return environment


def _highlighted(page: str) -> str:
    """Highlight each number that contradicts the spec, with its mark. Fenced code is left as it is."""

    def highlight(piece: re.Match[str]) -> str:
        return piece[0] if piece[1] else MARKED_NUMBER.sub(r"<mark>\g<0></mark>", piece[0])

    return _PIECE.sub(highlight, page) if "⚠" in page else page


def _tidied(page: str) -> str:
    """Drops empty sections and repeated blank lines. Fenced code is left as it is."""
    kept: list[str] = []
    following = 1  # the level of the next heading, or 7 if text comes next
    for piece in reversed([match[0] for match in _PIECE.finditer(page)]):
        if not piece.strip():
            kept += [""] if kept and kept[-1] else []
            continue
        heading = _HEADING.match(piece)
        level = len(heading[1]) if heading else 7
        if not heading or level == 1 or level < following:
            kept.append(piece.rstrip())
            following = 1 if piece == _FOOTER_RULE else level
    return "\n".join(reversed(kept)).strip() + "\n"
