"""Examples, and `generate --with-texts`. The texts here are model-written."""

import shlex
import shutil

import pytest
import yaml
from markdown_it import MarkdownIt
from support import REPO, cli, edit, rules_of, write, write_jsonl

import nanospec
from nanospec.core.markdown import quotation
from nanospec.spec.loader import load_specs
from nanospec.tables.stable_ids import stable_id

CODE = "def steep(tea):\n    if tea.green:\n\n        return '```'  # <b>two</b> *minutes*\n    return 4"


def read(folder, path="G/t.md"):
    return (folder / path).read_text(encoding="utf-8")


def fences(page):
    return [token.content for token in MarkdownIt().parse(page) if token.type == "fence"]


def test_an_example_of_two_ids_gets_its_texts_in_a_folder_of_their_own(tiny, tmp_path):
    tiny.append(tiny.task, "examples: [{query_id: q2, document_id: d4}]\n")
    tiny.append(tiny.group, "licence: CC BY 4.0\nprovenance: {credit: The orchard's keepers.}\n")
    assert nanospec.validate(tiny.specs).findings == []
    ran = cli("generate", tiny.specs, "--with-texts")
    assert (ran.code, "do not commit" in ran.out, (tmp_path / "docs_out").exists()) == (0, True, False)
    page = read(tmp_path / "docs_texts")
    assert '<blockquote class="text" lang="en" dir="ltr"><p>ripe quince</p></blockquote>' in page
    assert "Credit: The orchard's keepers. Licence: CC BY 4.0." in page
    assert "apples" not in page
    nanospec.generate(tiny.specs)
    assert "Query q2, with the positive d4" in read(tmp_path / "docs_out")
    assert "quince" not in read(tmp_path / "docs_out")
    edit(tiny.task, "document_id: d4", "document_id: d1")
    assert rules_of(nanospec.validate(tiny.specs)) == ["example-not-positive"]


def test_a_task_with_no_data_keeps_its_card_and_is_not_run(tiny, tmp_path):
    shutil.move(tiny.data, write(tmp_path / "elsewhere/.keep", "").with_name("G"))
    report = nanospec.generate(tiny.specs, with_texts=True)
    assert [(each.task, each.status) for each in report.results] == [("G/t", "not_run")]
    assert "apples" not in read(tmp_path / "docs_texts")
    assert nanospec.generate(tiny.specs, with_texts=True, data=tmp_path / "elsewhere").results == []
    assert "red apples" in read(tmp_path / "docs_texts")
    assert "Licence: not stated" in read(tmp_path / "docs_texts")
    ran = cli("generate", tiny.specs, "--data", tmp_path / "elsewhere")
    assert (ran.code, "--with-texts" in ran.err) == (2, True)


def test_the_ids_of_a_built_task_find_their_texts_in_a_copy_with_other_ids(tiny, tmp_path):
    ids = {"query_id": stable_id("q", "a pears"), "document_id": stable_id("d", "ripe quince")}
    tiny.append(tiny.task, yaml.safe_dump({"examples": [ids]}))
    nanospec.generate(tiny.specs, with_texts=True)
    assert "ripe quince" in read(tmp_path / "docs_texts")
    assert "apples" not in read(tmp_path / "docs_texts")


def test_every_shipped_task_with_a_source_has_three_examples_and_none_of_their_text():
    tasks = [task for task in load_specs(REPO / "specs").tasks if task.spec.source]
    assert len(tasks) >= 12
    for task in tasks:
        assert [(each.query, each.document) for each in task.spec.examples] == [(None, None)] * 3
        assert "<blockquote" not in read(REPO / "docs_out", f"{task.id}.md")


def test_code_keeps_its_lines_from_new_to_the_card_and_from_the_data(tmp_path):
    pytest.importorskip("bm25s")
    body = "    for leaf in pot:\n        leaf.dry()"
    pairs = [{"query": "steep some tea", "document": CODE}, {"query": "dry each leaf", "document": body}]
    nanospec.new("G", "en", {"t": write_jsonl(tmp_path / "raw.jsonl", pairs)}, specs=tmp_path / "specs")
    nanospec.generate(tmp_path / "specs")
    assert {f"{CODE}\n", f"{body}\n"} <= set(fences(read(tmp_path / "docs_out")))
    task = tmp_path / "specs/G/t.yaml"
    write(task, yaml.safe_dump(yaml.safe_load(task.read_text()) | {"examples": []}))
    nanospec.generate(tmp_path / "specs", with_texts=True)
    assert {f"{CODE}\n", f"{body}\n"} <= set(fences(read(tmp_path / "docs_texts")))


@pytest.mark.parametrize(
    ("language", "text", "direction"),
    [
        ("ar", "BM25 يرتب", "rtl"),
        ("fas", "2024 سال", "rtl"),
        ("az-Arab", "a", "rtl"),
        ("en", "שלום means peace", "ltr"),
    ],
)
def test_a_texts_direction_is_its_languages_whatever_its_first_letter(language, text, direction):
    assert f'lang="{language}" dir="{direction}"><p>{text}</p>' in quotation(text, language)


def test_each_side_of_a_cross_lingual_example_has_its_own_language(project):
    example = {"query_id": "q", "document_id": "d", "query": "چای", "document": "1. Boil.\n2. Pour."}
    project.spec("G/t", language="fa", document_language="en", examples=[example])
    assert 'lang="fa" dir="rtl"><p>چای</p>' in project.page("G/t.md")
    assert 'lang="en" dir="ltr"><p>1. Boil.<br/>2. Pour.</p>' in project.page("G/t.md")


def test_the_commands_of_a_card_and_of_a_finding_run_as_printed(tiny, tmp_path, monkeypatch):
    pytest.importorskip("bm25s")
    monkeypatch.chdir(tmp_path)
    tiny.task.rename(tiny.task.with_suffix(".yml"))
    task = (tiny.specs / "G").rename(tiny.specs / "my fruit's") / "t.yml"
    nanospec.generate()
    block, snippet, exports = fences(read(tmp_path / "docs_out"))
    names = {}
    exec(snippet.partition("\nevaluator")[0], names)
    assert len(names["task"].corpus) == 4
    assert [cli(*shlex.split(line)[1:]).code for line in block.splitlines()] == [0, 0]
    assert [cli(*shlex.split(line, comments=True)[1:]).code for line in exports.splitlines()] == [0, 0]
    edit(task, "documents: 4", "documents: 5")
    (finding,) = (each for each in nanospec.validate().findings if each.rule == "count-mismatch")
    (printed,) = [part for part in finding.help.split("`") if part.startswith("nanospec sync")]
    assert cli(*shlex.split(printed)[1:]).code == 0
    assert nanospec.validate().ok


def test_the_hub_card_has_the_ceiling_and_shows_text_as_typed(tiny, tmp_path):
    typed = ["# Pears ~~now~~ __ripe__ <b>", "---"]
    tiny.append(tiny.group, yaml.safe_dump({"description": typed[0], "provenance": {"credit": typed[1]}}))
    edit(tiny.task, "recall@100: 0.6667", "recall@100: 0.6667, ceiling_ndcg@10: 0.8066")
    assert cli("export", tiny.specs, "--to", "hub", "--out", tmp_path / "hub").code == 0
    body = read(tmp_path / "hub", "G/README.md").split("---\n", 2)[2]
    assert "| 0.8066 | 1.0000 | 0.6667 | 0.8066 |" in body
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(body)
    plain = [each.children[0].content for each in tokens if len(each.children or ()) == 1]
    assert set(typed) <= set(plain)
