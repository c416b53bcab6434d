"""Grades, and columns that may change a task, are used, ignored by name, or refused."""

import pytest
from source_files import EACH_ITS_OWN, TEXTS, graded, new, read, save
from support import edit, labelled, rules_of

import nanospec
from nanospec.core.errors import InputError


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(
    ("name", "yes", "no", "condition"),
    [
        ("label", 0, 2, "label | int == 0"),
        ("score", 0.9, 0.1, "score | float > 0.5"),
        ("Urteil", "ja", "nein", "Urteil == 'ja'"),
        ("answers", ["x"], [], "answers | texts"),
    ],
)
def test_a_column_that_may_be_a_label_is_an_error_until_it_is_used(declared, form, name, yes, no, condition):
    rows = [{"query": text, "passage": f"{text} daily", name: yes} for text in TEXTS]
    ran = new(declared, [*rows, {"query": "moths", "passage": "no", name: no}], form=form)
    assert (ran.code, f"`{name}`, which may be a label" in ran.out) == (1, True)
    declared.paste(ran.out)
    assert rules_of(nanospec.build(declared.specs)) == ["passed-over"]
    edit(declared.task, "{query: query", f'{{where: "{condition}", query: query')
    made = declared.read().data
    assert (labelled(made), made.passed_over) == (EACH_ITS_OWN, [])


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"passage": ["a", "b"], "scores": [0.9, 0.2]}, "`scores`"),
        ({"passage": ["a", "b"], "y": [1, 0]}, "`y`"),
        ({"passage": [{"text": "a", "is_selected": 1}, {"text": "b", "is_selected": 0}]}, "`passage.is_selected`"),
        ({"passage": {"text": ["a", "b"], "is_selected": [1, 0]}}, "`passage.is_selected`"),
    ],
)
def test_labels_beside_or_inside_a_list_are_an_error(tmp_path, fields, name):
    with pytest.raises(InputError, match=f"{name}, which may be a label"):
        read(save(tmp_path, [{"query": "why"} | fields], "jsonl"))


def test_ignore_settles_a_false_alarm_and_is_written_into_the_spec(declared):
    rows = [{"question": text, "answer": f"{text} daily", "region": "NS"[at % 2]} for at, text in enumerate(TEXTS)]
    assert "--ignore region" in new(declared, rows).out
    assert new(declared, rows, "--ignore", "region").code == 0
    assert "ignore: [region]" in (declared.specs / "H/t.yaml").read_text()
    assert nanospec.build(declared.specs / "H").findings == []


def test_grades_must_be_as_many_as_their_documents(tmp_path):
    with pytest.raises(InputError, match="3 grades for 2 documents"):
        read(save(tmp_path, [{"query": "why", "docs": ["a", "b"], "labels": [1, 0, 0]}], "jsonl"))


def test_the_advice_on_a_list_of_labels_works(declared):
    rows = [{"query": "why", "passages": {"is_selected": [0, 1], "passage_text": ["rain", "nectar"]}}]
    printed = new(declared, rows, "--document-column", "passages.passage_text").out
    assert ("`grade: passages.is_selected`" in printed, "where" in printed) == (True, False)
    declared.paste(printed.replace("{query: query", "{grade: passages.is_selected, query: query"))
    assert graded(declared.read().data) == {"why": {"rain": 0, "nectar": 1}}


@pytest.mark.parametrize(
    ("name", "effect"),
    [("excluded_ids", "are ranked too"), ("top_ranked", "does not rerank"), ("negative_ids", "neither barred")],
)
def test_an_unused_list_of_ids_is_told_with_its_effect(tmp_path, name, effect):
    rows = [{"context": "Bees.", "question": "why", "answers": ["x"], name: ["d1"]}]
    with pytest.raises(InputError, match=f"`{name}`, which changes a task, is ignored in 1 row") as raised:
        read(save(tmp_path, rows, "jsonl"))
    assert effect in raised.value.findings[0].help


def test_a_grade_whose_comma_may_mark_thousands_is_refused(declared):
    save(declared.folder, [{"q": "why", "d": "a", "votes": "1,234"}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d, grade: votes}")
    assert "decimals or thousands" in nanospec.sync(declared.specs).errors[0].message


@pytest.mark.parametrize(("grade", "warns"), [("votes", True), ("\"{{ votes | replace(',', '.') }}\"", False)])
def test_a_task_that_has_figures_keeps_its_grades_with_a_decimal_comma(declared, grade, warns):
    save(declared.folder, [{"q": "why", "d": "a", "votes": "1,234"}], "csv")
    declared.source("files: {f: {path: ../../a.csv}}", f"pairs: {{query: q, document: d, grade: {grade}}}")
    declared.task.write_text(declared.task.read_text() + "counts: {queries: 1, documents: 1, positive_qrels: 1}\n")
    report = nanospec.sync(declared.specs)
    assert (report.ok, any("may mark thousands" in each.message for each in report.findings)) == (True, warns)
    assert [each.grade for each in declared.loaded().data.judgment_rows] == [1.234]
