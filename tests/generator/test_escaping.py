"""Text stays text, as real parsers read it."""

from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nanospec.core.markdown import markdown_text, one_line
from nanospec.generator.markdown_prose import MarkdownProse


@pytest.fixture(scope="module", params=["CommonMark", "Python-Markdown"])
def parsed(request):
    def python_markdown(text):
        return pytest.importorskip("markdown").markdown(text, extensions=["tables", "fenced_code"])

    common_mark = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    render = common_mark if request.param == "CommonMark" else python_markdown
    return lambda text: ElementTree.fromstring(f"<page>{render(text)}</page>")


@settings(max_examples=300)
@given(st.text("\\`*_{}[]()<>#+-.!|&~$:/=\"' \n\t1aก한ש\u202e\x02;", min_size=1).filter(one_line))
def test_any_text_comes_back_from_a_paragraph_a_list_and_a_cell(parsed, text):
    safe = markdown_text(text)
    page = parsed(f"{safe}\n\n- {safe}\n\nand\n\n| a | b |\n|---|---|\n| {safe} | z |\n")
    for element in (page.find("p"), page.find("ul/li"), page.find("table/tbody/tr/td")):
        assert element.text == one_line(text)
        assert len(element) == 0


def test_no_field_adds_markup_to_a_page(awkward, parsed):
    for path in ("index.md", "G/index.md", "G/t.md", "G/_u_.md"):
        page = parsed(awkward.page(path))
        assert not {"script", "b", "s", "ol"} & {element.tag for element in page.iter()}
        assert awkward.text in "".join(page.itertext())
        assert all(image.get("src").startswith("charts/") for image in page.iter("img"))
        outside = {link.get("href") for link in page.iter("a") if ":" in link.get("href")}
        assert outside <= {"https://example.org/a_%28b%29%7C%22%3Cc%3E?d=1&e=2", "https://doi.org/10.1/a%29%3Cb%3E"}
        assert len(list(page.iter("h1"))) == 1
    assert [*page.find("blockquote[@class='text']").itertext()] == ["{{ 7*7 }}", "|\ufffd"]


MARKDOWN = """\
Use **bold**, `a|b` and [a paper](https://example.org/a_(b)), on {{ counts.queries }} queries!

1. One, with [a sibling](u.md)
2. Two
   - inside

| Kind | Count |
|---|--:|
| a \\| b | 7 |

```python
if a:
    b("<i>")
```

# A heading

<script>window.ran=1</script> <b>raw</b> [run](javascript:alert(1)) [lost](gone.md) ![far](https://example.org/a.png)
"""


def test_markdown_prose_is_rendered_where_the_spec_asks_and_html_stays_text(project, parsed):
    project.spec("G/u")
    project.spec("G/group", prose_format="markdown", subsets={"bm25": {}})
    project.spec("G/t", prose={"sections": {"*Ours*": MARKDOWN}})
    page = parsed(project.page("G/t.md").partition("### \\*Ours\\*")[2].partition("## Reproduce")[0])
    texts = {tag: ["".join(each.itertext()) for each in page.iter(tag)] for tag in ("strong", "code", "td", "h4")}
    code = ["a|b", 'if a:\n    b("<i>")\n']
    assert texts == {"strong": ["bold"], "code": code, "td": ["a | b", "7"], "h4": ["A heading"]}
    assert len(page.findall("ol/li")) == 2
    assert page.findtext("ol/li/ul/li") == "inside"
    links = ["https://example.org/a_%28b%29", "u.md", "https://example.org/a.png"]
    assert [link.get("href") for link in page.iter("a")] == links
    assert not {"script", "b", "img", "h1"} & {element.tag for element in page.iter()}
    assert "<script>window.ran=1</script> <b>raw</b>" in "".join(page.itertext())
    assert "on 100 queries!" in "".join(page.itertext())


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ab1 \n_`*.-!#:>$한", "a", " ", "`a_b`", "\n\n", "\nb", "1. ", "://"])).map("".join))
def test_prose_that_skips_the_parser_reads_as_if_it_had_not(text):
    render, passage = MarkdownIt().render, MarkdownProse(f"A{text}a")
    assert render(passage.rewritten()).split() == render(passage.parsed()).split()


def test_prose_is_shown_as_typed_where_the_spec_does_not_ask(project, parsed):
    typed = "Use **bold**, `code` and [a link](https://example.org)."
    project.spec("G/t", prose={"overview": f"{typed}\n\nSteps:\n1. Boil.\n2. Pour."})
    paragraphs = [each.text for each in parsed(project.page("G/t.md")).findall("p")]
    assert paragraphs[paragraphs.index(typed) :][:4] == [typed, "Steps:", "1. Boil.", "2. Pour."]


def test_charts_and_configs_keep_text_as_text(awkward):
    for path in ("G/charts/t.svg", "G/charts/index.svg", "G/charts/group.svg"):
        chart = ElementTree.fromstring(awkward.page(path))
        assert "<b>&" in [element.text for element in chart.iter()]
        assert {element.tag.partition("}")[2] for element in chart} <= {"title", "style", "rect", "text", "path"}
    config = yaml.safe_load(awkward.page("G/configs/t.s.yaml"))
    assert config["subsets"]["s"]["recipe"]["query_prompt"] == awkward.text + "\n{{ 7*7 }}: #"


def test_right_to_left_text_is_isolated_and_overrides_are_dropped():
    assert one_line("\u202eabc") == "abc"
    assert one_line("שלום\u2069 1") == "\u2068שלום 1\u2069"
