"""An element gives the same fields whether expat parses it or it is read as SGML."""

import pytest

from nanospec.tables.formats.markup import elements, fields_of
from nanospec.tables.opened import open_data


def fields(tmp_path, text):
    (path := tmp_path / "a.xml").write_text(text, encoding="utf-8")
    with open_data(path) as file:
        return [fields_of(element) for element in elements(file, "qa")]


@pytest.mark.parametrize("flaw", ["", "<br>"], ids=["XML", "SGML"])
def test_fields(tmp_path, flaw):
    answer = "<p>One <b>b</b>ee.</p><p>R&amp;D<script>a()</script></p><![CDATA[<p>]]>"
    text = f'<qa q="is 2 > 1?">own<dc:answer>{answer}</dc:answer> words<m><tag>a</tag><tag>b</tag></m>{flaw}</qa>'
    (found,) = fields(tmp_path, text)
    found.pop("br", None)
    assert found == {
        "q": "is 2 > 1?",
        "dc:answer": "One bee. R&D <p>",
        "p": ["One bee.", "R&D"],
        "b": "b",
        "script": "a()",
        "m": "a b",
        "tag": ["a", "b"],
        "_text": "own  words",
    }


def test_entities_of_html_and_windows_and_any_depth(tmp_path):
    texts = "it&#146;s", "caf&eacute; & tea", "<a>" * 3000 + "deep" + "</a>" * 3000
    found = fields(tmp_path, "".join(f"<qa><t>{text}</t></qa>" for text in texts))
    assert [each["t"] for each in found] == ["it\u2019s", "café & tea", "deep"]
