"""Rows in which some quotes are text and others enclose a field."""

from pathlib import Path

import pytest

from nanospec.tables.formats.fields import FieldSplitter


@pytest.mark.parametrize(
    ("text", "separator", "rows"),
    [
        ('"Hi" there\t"two\nlines"\na\tb\n', "\t", [['"Hi" there', "two\nlines"], ["a", "b"]]),
        ('"two\nlines"\t"Hi there\na\tb\n', "\t", [["two\nlines", '"Hi there'], ["a", "b"]]),
        (' "Hi there, "b, c"\na, "b"\n', ",", [[' "Hi there', "b, c"], ["a", "b"]]),
    ],
)
def test_a_stray_quote_is_text_beside_a_quoted_field(text, separator, rows):
    splitter = FieldSplitter(enumerate(text.splitlines(keepends=True), 1), Path("a"), separator, 2, separator == ",")
    assert [fields for *_, fields in splitter.rows()] == rows
