"""Parses lists and objects that were saved in a table's cell, as JSON or as Python and NumPy print them."""

from __future__ import annotations

import ast
import contextlib
import json
import re
import warnings

_TEXT = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# NumPy leaves out the commas, and wraps what is nested in `array(…, dtype=…)`.
_TOKEN = re.compile(rf"(?:[\s,:)]|array\(|np\.\w+\(|dtype=[^)]*+)*+({_TEXT}|[-+\w.]++|.|\Z)", re.DOTALL)
_WORDS = {"None": None, "nan": None, "True": True, "False": False}
_OPENING = re.compile(r"""\s*(\[[\s\[]*(['"{]|np\.|\]\s*$)|\{\s*['"])""")


def opens_texts(cell: object) -> bool:
    """Whether a cell starts like an object, or like a list of texts or objects. `[1] See…` does not."""
    return isinstance(cell, str) and _OPENING.match(cell) is not None


def parsed(cell: str) -> object:
    """Parses a cell's list or object, or raises a ValueError that says what is wrong with it."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(cell)
    open_lists: list[list[object]] = [[]]
    with contextlib.suppress(ValueError, SyntaxError, IndexError, TypeError):
        for token in filter(None, _TOKEN.findall(cell)):
            if token in "[{":
                open_lists.append([])
            elif token in "]}":
                items = open_lists.pop()
                open_lists[-1].append(items if token == "]" else dict(zip(items[::2], items[1::2], strict=True)))
            else:
                open_lists[-1].append(_scalar(token))
        ((value,),) = open_lists
        return value
    is_shortened = re.search(r"\s\.\.\.", cell)
    raise ValueError("was shortened with `...` when it was saved" if is_shortened else "is cut off or malformed")


def unprinted(value: object) -> object:
    """The list or object that a cell holds. Any other value stays as it is."""
    if isinstance(value, str) and (cell := value.strip())[:1] + cell[-1:] in ("[]", "{}"):
        with contextlib.suppress(ValueError):
            return parsed(cell)
    return value


def _scalar(token: str) -> object:
    if token in _WORDS:
        return _WORDS[token]
    if token[0] not in "'\"" or len(token) == 1:
        return token if re.fullmatch("0[0-9]+", token) else int(token) if token.lstrip("-").isdigit() else float(token)
    if "\\" not in token:
        return token[1:-1]
    with warnings.catch_warnings(action="error"):
        return ast.literal_eval(token)
