"""Workbooks as people keep them. The texts here are model-written."""

import openpyxl
import pytest
from support import edit, labelled, rules_of

import nanospec
from nanospec.core.errors import InputError
from nanospec.tables.reader import read_judgments, read_texts

HEADER = ["question", "answer"]
ROWS = [["why do bees dance", "Bees dance near flowers."], ["how long does honey keep", "Honey keeps."]]
PAIRS = {question: {answer} for question, answer in ROWS}


def workbook(path, *sheets, merged=()):
    """`merged` are ranges of the last sheet."""
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path)
    return path


def built(declared, *sheets, merged=(), **options):
    path = workbook(declared.folder / "a.xlsx", *sheets, merged=merged)
    report = nanospec.new("G", tasks={"t": path}, specs=declared.specs, overwrite=True, **options)
    return labelled(declared.loaded().data), rules_of(report)


def test_an_answer_that_is_merged_over_questions_answers_each(declared):
    rows = [[None, *row] for row in ([], ["Our FAQ"], HEADER, ROWS[0], ["bee dances"], ROWS[1], [])]
    pairs, rules = built(declared, rows, merged=["B2:C2", "C4:C5", "B6:B7", "C6:C900"])
    assert (pairs, rules) == (PAIRS | {"bee dances": {ROWS[0][1]}}, [])


def test_a_header_of_two_rows_is_no_pair(declared):
    rows = [["FAQ", None, None, "2024"], [*HEADER, "origin"], [None, None, "page", "line"], *ROWS]
    workbook(declared.folder / "a.xlsx", rows, merged=["A2:A3", "B2:B3", "C2:D2"])
    declared.source("files: {f: {path: ../../a.xlsx}}", "pairs: {query: question, document: answer}")
    assert "right of the last named column" in declared.refusal().message
    rows[1].append("part")
    workbook(declared.folder / "a.xlsx", rows, merged=["A2:A3", "B2:B3"])
    assert labelled(declared.read().data) == PAIRS


def test_a_merged_id_counts_in_a_stored_table(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["qid", "docid"], ["q1", "d1"], [None, "d2"]], merged=["A2:A3"])
    assert [row[:2] for row in read_judgments(path)] == [("q1", "d1"), ("q1", "d2")]


def test_a_merged_text_of_a_stored_table_keeps_its_hash(tmp_path):
    rows = [["_id", "title", "text"], ["d1", "Bees", "a"], ["d2", None, "b"]]
    assert [row.text for row in read_texts(workbook(tmp_path / "t.xlsx", rows, merged=["B2:B3"]))] == ["Bees\n\na", "b"]


@pytest.mark.parametrize("path", ["raw/a.xlsx", "raw", "raw/a*", "raw, format: auto", "raw, format: csv"])
def test_a_task_of_format_1_with_figures_keeps_the_rows_that_it_had(declared, path):
    (declared.folder / "raw").mkdir()
    workbook(declared.folder / "raw/a.xlsx", [HEADER, ROWS[0], ["bee dances"], ROWS[1]], merged=["B2:B3"])
    declared.source(f"files: {{f: {{path: ../../{path}}}}}", "pairs: {query: question, document: answer}")
    edit(declared.task, "spec_version: 2", "spec_version: 1")
    assert len(declared.read().data.queries) == 3
    edit(declared.task, "name: t", "name: t\ncounts: {queries: 2, documents: 2, positive_qrels: 2}")
    assert nanospec.build(declared.specs).errors == []
    nanospec.sync(declared.specs)
    assert "plain_cells: true" in declared.task.read_text()
    assert labelled(declared.read().data) == PAIRS


def test_a_layout_of_format_1_keeps_the_texts_that_it_had_until_the_key_is_removed(declared):
    declared.raw("raw/queries.tsv", "_id\ttext\nq1\tdance\n")
    declared.raw("raw/qrels/test.tsv", "query-id\tcorpus-id\nq1\td1\n")
    rows = [["_id", "title", "text"], ["d1", "Bees", "dance"], ["d2", None, "fly"]]
    workbook(declared.folder / "raw/corpus.xlsx", rows, merged=["B2:B3"])
    declared.source("files: {f: {path: ../../raw}}", "layout: beir")
    edit(declared.task, "spec_version: 2", "spec_version: 1\ncounts: {queries: 1, documents: 2, positive_qrels: 1}")
    assert nanospec.sync(declared.specs).ok
    assert declared.loaded().data.corpus["d2"] == "fly"
    edit(declared.task, ", plain_cells: true", "")
    assert nanospec.sync(declared.specs).ok
    assert declared.loaded().data.corpus["d2"] == "Bees\n\nfly"


@pytest.mark.parametrize("above", [[["# Exported: today"], [], ["#by the help desk"]], [["# Source:", "help desk"]]])
def test_comments_above_the_header(declared, above):
    rows = [*above, ["#", *HEADER], *([f"# {number}", *row] for number, row in enumerate(ROWS))]
    assert built(declared, rows)[0] == PAIRS


def test_a_hash_below_the_header_is_data(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["# note"], ["_id", "text"], ["# 7"], ["#8", "a"]])
    assert [row[:2] for row in read_texts(path)] == [("# 7", ""), ("#8", "a")]


@pytest.mark.parametrize("notes", [[["Kept by the help desk."]], [["question", "As asked"], ["answer", "As given"]]])
def test_a_sheet_of_notes_is_left_out_with_a_warning(declared, notes):
    assert built(declared, notes, [HEADER, *ROWS]) == (PAIRS, ["passed-over"])


def test_two_tables_need_a_choice(declared):
    sheets = [HEADER, ROWS[0]], [HEADER, ["do wasps sting", "Wasps sting."]], [HEADER, *ROWS]
    with pytest.raises(InputError, match="several sheets: 'S1'"):
        built(declared, *sheets)
    assert built(declared, *sheets, sheet="S3") == (PAIRS, [])
    assert "sheet: S3" in declared.task.read_text()
    with pytest.raises(InputError, match="no workbook"):
        nanospec.new("G", tasks={"u": declared.folder / "faq.csv"}, specs=declared.specs, sheet="S3")
