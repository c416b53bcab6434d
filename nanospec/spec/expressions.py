"""Evaluates a source's templates and conditions. Jinja only parses them, and just the forms below are allowed."""

from __future__ import annotations

import inspect
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from nanospec.core.wording import choose_from
from nanospec.spec.filters import FILTERS, joined
from nanospec.spec.scopes import MissingFieldError, Scope

Evaluate = Callable[[Scope], Any]

_DEEPEST = 40
_GROWTH = 4
_FREE_CHARACTERS = 4000
_ALLOWED = "use look-ups, comparisons, `and`, `or`, `not`, `if`, `+`, `-`, `~` and filters"
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "gt": operator.gt,
    "gteq": operator.ge,
    "lt": operator.lt,
    "lteq": operator.le,
    "in": lambda item, items: item in items,
    "notin": lambda item, items: item not in items,
}


class ExpressionError(Exception):
    """Its arguments are a message and a remedy."""


@dataclass(frozen=True)
class Expression:
    """`names` are the fields that it looks up, and `inner_names` those that it looks up inside them."""

    evaluate: Evaluate
    names: frozenset[str]
    inner_names: frozenset[str] = frozenset()


def value_of(text: str) -> Expression:
    """Compiles a field's name, or a template if it has `{{`. A template of one expression keeps its value's type."""
    if "{{" not in text:
        return Expression(operator.methodcaller("field", text), frozenset([text]), frozenset(text.split(".")))
    try:
        template = Environment(keep_trailing_newline=True).parse(text)
        if [type(node) for node in template.body] != [nodes.Output]:
            raise ExpressionError("a template takes only text and `{{ … }}`", _ALLOWED)
        parts = list(template.body[0].iter_child_nodes())
        evaluate = _Compiler().whole(parts[0] if len(parts) == 1 else nodes.Concat(parts))
        keys = (node.arg.value for node in template.find_all(nodes.Getitem) if isinstance(node.arg, nodes.Const))
        inner = frozenset([*map(str, keys), *(node.attr for node in template.find_all(nodes.Getattr))])
        return Expression(evaluate, frozenset(node.name for node in template.find_all(nodes.Name)), inner)
    except TemplateSyntaxError as error:
        raise ExpressionError(f"it cannot be read: {error.message}", _ALLOWED) from error
    except RecursionError as error:
        raise ExpressionError(f"it is nested more than {_DEEPEST} deep", "simplify it") from error


def condition_of(text: str) -> Expression:
    value = value_of(text if "{{" in text else f"{{{{ {text} }}}}")
    return Expression(lambda scope: _holds(value.evaluate(scope)), value.names, value.inner_names)


def as_expression(value: str) -> str:
    """Rewrites a field's name or a template as one expression, to which a filter can be appended."""
    if "{{" not in value:
        return value if value.isidentifier() and value.isascii() else f"_fields[{value!r}]"
    parts = enumerate(re.split(r"\{\{(.*?)\}\}", value, flags=re.DOTALL))
    return "(" + " ~ ".join(part.strip() if index % 2 else repr(part) for index, part in parts if part) + ")"


def steps_of(rows: str) -> list[str | None]:
    """The keys of a `rows` path, and None for each `[]`."""
    if not re.fullmatch(r"(?:[^.\[\]]++|\[\])(?:\[\]|\.[^.\[\]]++)*+", rows):
        raise ExpressionError(
            "it is not a path", "write keys with dots between them, and `[]` after a list: `data[].qas[]`"
        )
    steps = [key or None for key in re.findall(r"\[\]|([^.\[\]]+)", rows)]
    if len(steps) > _DEEPEST:
        raise ExpressionError(f"it has more than {_DEEPEST} steps", "shorten it")
    return steps


class _Compiler:
    """Compiles one template to a function.

    To limit memory, no intermediate text may be much longer than the fields that were looked up.
    """

    def __init__(self) -> None:
        self._allowed = 0

    def whole(self, node: nodes.Node) -> Evaluate:
        evaluate = self._compiled(node, 0)

        def anew(scope: Scope) -> object:
            self._allowed = _FREE_CHARACTERS
            return evaluate(scope)

        return anew

    def _compiled(self, node: nodes.Node, depth: int) -> Evaluate:
        def of(child: nodes.Node | None) -> Evaluate:
            return self._compiled(child, depth + 1) if child else lambda _: None

        if depth > _DEEPEST:
            raise RecursionError
        match node:
            case nodes.Name(name=name):
                return self._looked_up(operator.methodcaller("field", name))
            case nodes.Const(value=value) | nodes.TemplateData(data=value):
                if re.search("[\ud800-\udfff]", str(value)):
                    raise ExpressionError("it has half of a surrogate pair", "write the character itself")
                return lambda _: value
            case nodes.List(items=items) | nodes.Tuple(items=items):
                if all(isinstance(item, nodes.Const) for item in items):
                    constants = [of(item)(Scope(None)) for item in items]
                    return lambda _: constants
                return self._applied(lambda *values: list(values), *map(of, items))
            case nodes.Concat(nodes=parts):
                return self._applied(lambda *values: joined(values), *map(of, parts))
            case nodes.Getattr():
                return of(nodes.Getitem(node.node, nodes.Const(node.attr), "load"))
            case nodes.Getitem():
                owner, key = of(node.node), of(node.arg)
                item = self._applied(_item, owner, key, limited=False)
                has_filter = any(node.find_all(nodes.Filter))
                return item if has_filter or isinstance(node.arg, nodes.Slice) else self._looked_up(item)
            case nodes.Slice():
                return self._applied(slice, of(node.start), of(node.stop), of(node.step))
            case nodes.Add() | nodes.Sub():
                return self._applied(
                    _sum if isinstance(node, nodes.Add) else _difference, of(node.left), of(node.right)
                )
            case nodes.Neg():
                return self._applied(operator.neg, of(node.node))
            case nodes.Not():
                return self._applied(lambda value: not _holds(value), of(node.node))
            case nodes.And() | nodes.Or():
                left, right, goes_on = of(node.left), of(node.right), isinstance(node, nodes.And)
                return lambda scope: right(scope) if _holds(first := left(scope)) == goes_on else first
            case nodes.CondExpr():
                test, then, otherwise = of(node.test), of(node.expr1), of(node.expr2)
                return lambda scope: (then if _holds(test(scope)) else otherwise)(scope)
            case nodes.Compare(ops=[comparison]):
                left, right = of(node.expr), of(comparison.expr)
                return lambda scope: _compared(comparison.op, left(scope), right(scope))
            case nodes.Test(name="defined" | "none", args=[]):
                is_none = node.name == "none"
                return self._applied(lambda value: (value is None) == is_none, _or_null(of(node.node)))
            case nodes.Test(name="mapping", args=[]):
                return self._applied(lambda value: isinstance(value, dict), of(node.node))
            case nodes.Filter(name="default", args=[other], kwargs=[], dyn_args=None, dyn_kwargs=None):
                given, otherwise = _or_null(of(node.node)), of(other)
                return lambda scope: otherwise(scope) if (value := given(scope)) is None else value
            case nodes.Filter(kwargs=[], dyn_args=None, dyn_kwargs=None):
                subject = _or_null(of(node.node)) if node.name == "default" else of(node.node)
                return self._applied(_filter(node.name, len(node.args)), subject, *map(of, node.args))
        what = "a call" if isinstance(node, nodes.Call) else "this form of expression"
        raise ExpressionError(f"{what} is not allowed", f"{_ALLOWED}: {', '.join(FILTERS)}")

    def _looked_up(self, evaluate: Evaluate) -> Evaluate:
        def counted(scope: Scope) -> object:
            value = evaluate(scope)
            self._allowed += _GROWTH * len(
                value if isinstance(value, str) else str(value) if type(value) is list else ""
            )
            return value

        return counted

    def _applied(self, function: Callable[..., object], *arguments: Evaluate, limited: bool = True) -> Evaluate:
        only = arguments[0] if len(arguments) == 1 else None  # as with most filters, which run for every row

        def applied(scope: Scope) -> object:
            value = function(only(scope)) if only else function(*[argument(scope) for argument in arguments])
            if limited and isinstance(value, str) and len(value) > self._allowed:
                raise ValueError(
                    f"it grows past the limit of {_GROWTH} times its fields, and {_FREE_CHARACTERS:,} characters"
                )
            return value

        return applied


def _filter(name: str, arguments: int) -> Callable[..., object]:
    if name not in FILTERS:
        raise ExpressionError(f"no filter is named `{name}`", choose_from(name, FILTERS))
    try:
        (signature := inspect.signature(FILTERS[name])).bind(*range(arguments + 1))
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[1:]) or "none"
        raise ExpressionError(f"`{name}` has the wrong number of arguments", f"it takes: {takes}") from error
    return FILTERS[name]


def _or_null(evaluate: Evaluate) -> Evaluate:
    def lenient(scope: Scope) -> object:
        try:
            return evaluate(scope)
        except MissingFieldError:
            return None

    return lenient


def _item(owner: Any, key: Any) -> object:
    if isinstance(owner, Scope | Mapping):
        return (owner if isinstance(owner, Scope) else Scope(owner)).field(str(key))
    if isinstance(owner, list | str) and (
        isinstance(key, slice) or (type(key) is int and -len(owner) <= key < len(owner))
    ):
        return owner[key]
    raise MissingFieldError(str(key), [])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _mixed(left: object, right: object) -> TypeError:
    return TypeError(
        f"{left!r:.40} and {right!r:.40} are of different kinds; use `| int` for a number, or quotes for text"
    )


def _sum(left: Any, right: Any) -> object:
    if isinstance(left, str) and isinstance(right, str):
        return joined([left, right])
    if not (_is_number(left) and _is_number(right)):
        raise _mixed(left, right)
    return left + right


def _difference(left: Any, right: Any) -> object:
    if not (_is_number(left) and _is_number(right)):
        raise TypeError(f"{left!r:.40} - {right!r:.40} needs two numbers; `| int` makes one")
    return left - right


def _compared(name: str, left: Any, right: Any) -> bool:
    """Refuses to compare a text with a number. CSV cells are text, so `label != 0` would be true for every row."""
    if type(left) is type(right):
        return _COMPARISONS[name](left, right)
    others = right if name in ("in", "notin") and isinstance(right, list) else [right]
    kinds = {str if isinstance(value, str) else float if _is_number(value) else None for value in others}
    if kinds == {float if isinstance(left, str) else str if _is_number(left) else object}:
        raise _mixed(left, right)
    return _COMPARISONS[name](left, right)


def _holds(value: object) -> bool:
    if isinstance(value, str) and value.lower() in ("0", "false"):
        raise TypeError(f"the text {value!r} may be meant as false; compare it, as in `label == '1'`")
    return bool(value)
