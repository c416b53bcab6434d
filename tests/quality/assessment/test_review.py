"""From suspects, through a sheet that people edit, to corrections."""

import shutil

import openpyxl
import pytest
from support import cli, edit, write

import nanospec
from nanospec.quality.assessment.sheet import as_csv, read_sheet, spellings

SUSPECTS = {("007", "MAR1"), ("7", "1e5"), ("TRUE", "'quoted"), ("q4", "+49")}


def applied(home, sheet=None):
    report = nanospec.assess(home.task, apply=sheet or home.sheet)
    assert report.ok
    return {(each["query"], each["document"]): each["grade"] for each in report.corrections.get("NanoHome/faq", ())}


def suspects(home):
    return {(each.query, each.document) for each in nanospec.assess(home.task).tasks[0].suspect_pairs}


def test_an_applied_review_reaches_the_labels_and_the_card(home):
    home.save([row | {"relevant": "no" if row["query_id"] == "q4" else "yes"} for row in home.answered("")])
    assert len(applied(home)) == 3
    assert nanospec.sync(home.folder / "specs").ok
    assert "positive_qrels: 8" in home.task.read_text()
    assert "# kept by every edit" in home.task.read_text()
    card = (home.folder / "docs_out/NanoHome/faq.md").read_text("utf-8")
    assert card.count("Marked as relevant in a review.") == 3
    assert suspects(home) == set()


def test_a_no_is_remembered_and_changes_no_result(home):
    rows = home.answered("no")
    home.save(rows[:1])
    assert (applied(home), len(suspects(home))) == ({}, 3)
    home.save(rows)
    assert "adds 0 corrections and dismisses 3 suspects" in cli("assess", home.task, "--apply", home.sheet).out
    assert suspects(home) == set()
    assert not nanospec.assess(home.task, apply=home.sheet).written
    assert cli("diff", "HEAD", home.task, "--format", "json").json["changes"] == []
    assert nanospec.check(home.folder / "specs", since="HEAD").ok
    home.save([rows[0] | {"relevant": "yes"}])
    assert len(applied(home)) == 1


def test_a_corrected_pair_is_no_suspect_before_sync(home):
    home.save(home.answered()[:1])
    corrected = applied(home)
    assert suspects(home) == SUSPECTS - corrected.keys()
    assert "run `nanospec sync`" in nanospec.assess(home.task).tasks[0].answers[0]


def test_a_sheet_has_the_texts_and_no_answers_and_changes_no_label(home):
    spec, rows = home.task.read_text(), home.answered("")
    assert {(row["query_id"].removeprefix("'"), row["document_id"].removeprefix("'")) for row in rows} == SUSPECTS
    (row,) = (row for row in home.rows() if row["query_id"] == "'007")
    assert row["document_text"] == '\'=SUM(A1:A2) spoons of citric acid, "heaped";\nthen soak.'
    assert (row["relevant"], row["evidence"]) == ("", "It is a positive of the near-copy query 7.")
    assert home.sheet.read_bytes().startswith(b"\xef\xbb\xbf")
    assert applied(home) == {}
    assert home.task.read_text() == spec


@pytest.mark.parametrize(
    ("cell", "guarded"),
    [(each, True) for each in ("=1+1", "+1", "-x", "@a", "\t=1", "'a", "007", "1e5", "1.10", "1-2", "12:30", "(5)")]
    + [(each, True) for each in ("123456789012", "SEPT2", "Dec-1", "true", "a ", "50%")]
    + [(each, False) for each in ("q17", "doc12", "4983", "0", "d0a1b2", "May I ask?", "น้ำ")],
)
def test_what_a_spreadsheet_would_change_is_kept_as_text(tmp_path, cell, guarded):
    (row,) = read_sheet(write(tmp_path / "a.csv", as_csv([["G/t", cell, "d", "a", "b", "", "", "c", "e"]])))
    assert row["query_id"] == "'" * guarded + cell
    assert spellings(row["query_id"])[0] == cell


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_sheet_as_people_save_it_gives_the_same_corrections(home, separator):
    rows = [
        {"Notes": "seen"} | {key.replace("_", " ").title(): cell.removeprefix("'") for key, cell in row.items()}
        for row in reversed(home.answered(" YES "))
    ]
    home.save([dict.fromkeys(rows[0], ""), *rows, rows[0]], delimiter=separator)
    write(home.sheet, "My review\n\n" + home.sheet.read_text("utf-8"))
    assert applied(home) == dict.fromkeys(SUSPECTS, 1)


def test_a_workbook_with_truth_values_and_numbers(home):
    book, rows = openpyxl.Workbook(), home.answered()
    book.active.append([*rows[0]])
    for row, answer in zip(rows, (True, 2.0, False, None), strict=True):
        book.active.append([*(row | {"relevant": answer, "reason": "Line one.\nLine: #two"}).values()])
    book.save(home.folder / "review.xlsx")
    assert [*applied(home, home.folder / "review.xlsx").values()] == [1, 2]
    assert home.task.read_text().count("Line one. Line: #two") == 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"relevant": "maybe"}, "`relevant` holds 'maybe'"),
        ({"relevant": "0.5"}, "`relevant` holds '0.5'"),
        ({"query_id": "7"}, "'7' has another text; the row's text is that of the query '007'"),
        ({"document_id": "01-Mar"}, "no document '01-Mar'; the row's text is that of the document 'MAR1'"),
        ({"task": "NanoHome/other"}, "`NanoHome/other` is not among the selected tasks"),
        ({"relevant": "no"}, "gives the same pair another answer"),
    ],
)
def test_one_faulty_row_is_named_and_nothing_is_applied(home, change, words):
    spec, rows = home.task.read_text(), home.answered()
    home.save([*rows, next(row for row in rows if row["query_id"] == "'007") | change])
    ran = cli("assess", home.task, "--apply", home.sheet, "--format", "json")
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["rule"], finding["line"]) == (1, "invalid-review", 8)
    assert words in finding["message"]
    assert home.task.read_text() == spec


@pytest.mark.parametrize("cached", [False, True])
def test_a_sheet_applied_again_adds_only_its_new_answers(home, cached):
    if cached:
        edit(home.task.with_name("group.yaml"), "data: {path: data}\n", "")
        shutil.rmtree(home.task.with_name("data"))
        assert nanospec.build(home.task).ok
    rows = home.answered()
    home.save(rows[:1])
    assert len(applied(home)) == 1
    home.save(rows)
    assert len(applied(home)) == 3
    assert applied(home) == {}
    home.save([rows[0] | {"relevant": "no"}])
    assert "says otherwise" in cli("assess", home.task, "--apply", home.sheet).out


def test_a_no_removes_a_known_positive_and_a_yes_leaves_it(home):
    write(home.sheet, "query_id,document_id,relevant\nq5,d5,no\nq5,judged,yes\n007,1e5,yes\n")
    assert applied(home) == {("q5", "d5"): 0, ("q5", "judged"): 1}


def test_answers_are_not_overwritten(home):
    home.answered()
    home.save(home.answered())
    filled = home.sheet.read_bytes()
    ran = cli("assess", home.task, "--review", home.sheet)
    assert (ran.code, home.sheet.read_bytes()) == (2, filled)
    assert "--overwrite" in ran.err
    assert cli("assess", home.task, "--review", home.sheet, "--overwrite").code == 0
    assert {row["relevant"] for row in home.rows()} == {""}


def test_a_sheet_with_no_suspects_can_be_applied(tiny, tmp_path):
    assert "Wrote 0 suspects" in cli("assess", tiny.specs, "--review", tmp_path / "a.csv").out
    assert "adds 0 corrections" in cli("assess", tiny.specs, "--apply", tmp_path / "a.csv").out


def test_a_task_with_no_source_takes_no_corrections(tiny, tmp_path):
    ran = cli("assess", tiny.specs, "--apply", write(tmp_path / "a.csv", "query_id,document_id,relevant\nq1,d2,yes\n"))
    assert ran.code == 2
    assert "it has no `source`" in ran.err
