import shutil

import pytest
from support import REPO, SHARED, cli, edit, needs_shared, rules_of, write

import nanospec
from nanospec.tables import writer
from nanospec.tables.dataset import load_stored_lists, load_task_data

CORPUS = [("d1", "red apples"), ("d2", "green pears"), ("d3", "blue plums"), ("d4", "ripe quince")]
QRELS = [("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1)]


def only(tiny, rule):
    (found,) = [finding for finding in nanospec.validate(tiny.specs).findings if finding.rule == rule]
    return found


def test_right_data_passes(tiny):
    report = nanospec.validate(tiny.specs, require_data=True)
    assert report.findings == []
    assert report.exit_code == 0
    assert [(result.check, result.status) for result in report.results] == [("data", "match"), ("lists", "match")]


def test_absent_data_is_not_checked_and_fails_only_when_required(tiny):
    shutil.rmtree(tiny.data)
    (result,) = nanospec.validate(tiny.specs).results
    assert result.status == "not_run"
    assert "--data" in result.reason
    assert [cli("validate", tiny.specs, *flags).code for flags in ([], ["--require-data"])] == [0, 1]


def test_the_data_option_comes_before_the_specs_own_data(tiny, tmp_path):
    shutil.copytree(tiny.data, tmp_path / "elsewhere/G")
    tiny.texts("corpus", *CORPUS[:3])
    assert [nanospec.validate(tiny.specs, data=data).ok for data in (None, tmp_path / "elsewhere")] == [False, True]
    assert cli("validate", tiny.specs, "--data", tmp_path / "mistyped").code == 2


def test_part_of_the_tables_is_an_error_but_absent_lists_are_not_run(tiny):
    shutil.rmtree(tiny.data / "bm25")
    report = nanospec.validate(tiny.specs)
    assert report.ok
    assert [result.status for result in report.results] == ["match", "not_run"]
    shutil.rmtree(tiny.data / "qrels")
    assert "no qrels" in only(tiny, "incomplete-data").message


def test_every_unreadable_table_is_reported(tiny):
    for table in ("corpus", "qrels"):
        tiny.append(tiny.data / table / "t.jsonl", '{"_id": "cut')
    report = nanospec.validate(tiny.specs)
    assert [(found.rule, found.location.line) for found in report.findings] == [
        ("unreadable-file", 5),
        ("unreadable-file", 4),
    ]
    assert report.results[0].status == "not_run"


def test_an_empty_table_is_an_error(tiny):
    (tiny.data / "qrels/t.jsonl").unlink()
    write(tiny.data / "qrels/t.tsv", "query-id\tcorpus-id\n")
    assert "empty-table" in rules_of(nanospec.validate(tiny.specs))
    assert cli("verify", tiny.specs).code == 1


def test_dangling_ids_give_one_finding_with_count_share_and_examples(tiny):
    file = tiny.qrels(*QRELS, *[("q1", f"x{number}", 1) for number in range(5)])
    found = only(tiny, "dangling-id")
    assert found.location.file == file
    assert found.location.line == 4
    assert found.count == 5
    assert found.task == "G/t"
    assert "5 of 8 rows (62.5%): `x0` (row 4), `x1` (row 5), `x2` (row 6) and 2 more" in found.message


def test_repeats_never_collapse_across_tasks(tiny):
    tiny.qrels(*QRELS, ("q9", "d1", 1))
    for file in list(tiny.data.glob("*/t.jsonl")):
        shutil.copy(file, file.with_name("u.jsonl"))
    write(tiny.task.with_name("u.yaml"), tiny.task.read_text().replace("name: t", "name: u"))
    findings = nanospec.validate(tiny.specs).findings
    assert [(found.rule, found.task) for found in findings] == [("dangling-id", "G/t"), ("dangling-id", "G/u")]


def test_many_repeats_in_a_spec_are_counted(tiny):
    tiny.append(tiny.task, "".join(f"extra{number}: 1\n" for number in range(25)))
    findings = nanospec.validate(tiny.specs).findings
    assert len(findings) == 10
    assert sum(finding.count for finding in findings) == 25


def test_a_repeated_id_names_both_rows(tiny):
    tiny.texts("corpus", *CORPUS, ("d2", "sour pears"))
    assert "`d2` of row 2 again, with another text (row 5)" in only(tiny, "duplicate-id").message


@pytest.mark.parametrize(("grade", "rule", "ok"), [(1, "duplicate-judgment", True), (0, "conflicting-judgment", False)])
def test_a_repeated_judgment_is_an_error_when_it_conflicts(tiny, grade, rule, ok):
    tiny.qrels(*QRELS, ("q1", "d1", grade))
    report = nanospec.validate(tiny.specs)
    assert rules_of(report) == [rule]
    assert report.ok == ok
    assert all(row in report.findings[0].message for row in ("row 1", "row 4"))


def test_grade_zero_is_a_judgment_and_not_a_positive(tiny):
    tiny.qrels(*QRELS, ("q1", "d2", 0))
    edit(tiny.task, "positive_qrels: 3", "positive_qrels: 3, judgments: 4")
    assert nanospec.validate(tiny.specs).findings == []


def test_a_query_with_no_positive_is_an_error(tiny):
    tiny.qrels(("q1", "d1", 1), ("q2", "d2", 0))
    assert only(tiny, "query-without-positive").location.line == 2


@pytest.mark.parametrize(
    ("table", "row", "severity"), [("corpus", 0, "error"), ("corpus", 2, "warning"), ("queries", 0, "error")]
)
def test_empty_text_is_an_error_for_a_query_or_a_positive(tiny, table, row, severity):
    rows = list(CORPUS) if table == "corpus" else [("q1", "apples"), ("q2", "a pears")]
    rows[row] = (rows[row][0], " ")
    tiny.texts(table, *rows)
    assert only(tiny, "empty-text").severity == severity
    assert only(tiny, "empty-text").location.line == (row + 1)


def test_an_unjudged_twin_is_a_warning_and_a_judged_one_is_not(tiny):
    tiny.texts("corpus", *CORPUS[:2], ("d3", "red apples"), CORPUS[3])
    assert only(tiny, "unjudged-twin").severity == "warning"
    assert only(tiny, "unjudged-twin").location.line == 3
    tiny.qrels(*QRELS, ("q1", "d3", 0))
    assert nanospec.validate(tiny.specs).findings == []


def test_a_query_that_is_a_document_is_a_warning_by_text_and_not_by_id(tiny):
    tiny.texts("corpus", *CORPUS, ("q1", "something else"))
    assert "query-is-document" not in rules_of(nanospec.validate(tiny.specs))
    tiny.texts("corpus", *CORPUS, ("q1", "apples"))
    assert only(tiny, "query-is-document").severity == "warning"
    tiny.append(tiny.group, "exclude_self_matches: true\n")
    tiny.lists("bm25", ("q1", ["q1", "d1", "d2"]), ("q2", ["d2", "d1", "d3"]))
    found = rules_of(nanospec.validate(tiny.specs))
    assert "query-is-document" not in found
    assert "list-self-match" in found


@pytest.mark.parametrize(
    ("text", "flagged"),
    [("cafÃ© crÃ¨me", True), ("ไทย".encode().decode("latin-1"), True), ("café „Maß“ SÃO PAULO", False), ("ไทย", False)],
)
def test_double_encoded_text_is_a_warning_and_is_not_repaired(tiny, text, flagged):
    tiny.texts("corpus", *CORPUS[:2], ("d3", text), CORPUS[3])
    assert ("double-encoded-text" in rules_of(nanospec.validate(tiny.specs))) is flagged
    assert load_task_data(tiny.data, "t").corpus["d3"] == text


def test_a_pinned_hash_ignores_format_and_order_but_not_a_changed_id(tiny):
    assert nanospec.sync(tiny.specs, build=False).ok
    (tiny.data / "corpus/t.jsonl").unlink()
    writer.write_texts(tiny.data / "corpus/t.parquet", dict(reversed(CORPUS)))
    tiny.qrels(*[(query, document, 1.0) for query, document, _ in reversed(QRELS)])
    assert nanospec.validate(tiny.specs).findings == []
    writer.write_texts(tiny.data / "corpus/t.parquet", {key.replace("d3", "d9"): text for key, text in CORPUS})
    tiny.lists("bm25", ("q1", ["d1", "d2", "d9"]), ("q2", ["d2", "d1", "d9"]))
    assert rules_of(nanospec.validate(tiny.specs)) == ["hash-mismatch", "list-hash-mismatch"]


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("{query_id: q1, document_id: d1, query: ' apples', document: \"red\\n apples\"}", []),
        ("{query_id: q1, document_id: d1, document: red, document_truncated: true}", []),
        ("{query_id: q1, document_id: d1, document: red}", [("example-text-differs", "warning")]),
        ("{query_id: q1, document_id: d2}", [("example-not-positive", "error")]),
    ],
)
def test_examples_are_held_to_the_data(tiny, example, expected):
    tiny.append(tiny.task, f"examples: [{example}]\n")
    assert [(found.rule, found.severity) for found in nanospec.validate(tiny.specs).findings] == expected


@pytest.mark.parametrize(
    ("rows", "rule", "words"),
    [
        ([], "list-queries", "no list for 1 query of 2: `q2`"),
        ([("q2", ["d2", "d1", "d3"])] * 2, "list-queries", "`q2` of row 2 again (row 3)"),
        ([("q2", ["d2", "d1", "d3"]), ("q3", ["d2", "d1", "d3"])], "list-queries", "`q3` (row 3)"),
        ([("q2", ["d2", "d1", "d9"])], "list-unknown-id", "`d9` (row 2)"),
        ([("q2", ["d2", "d1", "d1"])], "list-repeated-id", "`d1` for query `q2`"),
        ([("q2", ["d2", "d1"])], "list-depth", "`q2` has 2 ids"),
        ([("q2", ["d2", "d1", "d3", "d4"])], "list-depth", "`q2` has 4 ids"),
    ],
)
def test_faults_in_stored_lists(tiny, rows, rule, words):
    tiny.lists("bm25", ("q1", ["d1", "d2", "d3"]), *rows)
    assert words in only(tiny, rule).message


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (["d2", "d3", "d1"], []),
        (["d2", "d3"], ["list-safeguard", "list-count-mismatch"]),
        (["d2", "d3", "d4"], ["list-safeguard"]),
        (["d2", "d1", "d3"], ["list-safeguard", "score-mismatch"]),
    ],
)
def test_a_safeguard_id_is_a_positive_below_none_and_counts_in_no_score(tiny, first, expected):
    edit(tiny.group, "depth: 3", "depth: 2\n    safeguard: true")
    edit(tiny.task, "ndcg@10: 0.8066, hit@10: 1.0000, recall@100: 0.6667", "hit@10: 0.5, safeguard_rows: 1")
    tiny.lists("bm25", ("q1", first), ("q2", ["d2", "d1"]))
    assert rules_of(nanospec.validate(tiny.specs)) == expected


def test_a_per_query_recall_declared_as_pooled_says_that_the_other_fits(tiny):
    edit(tiny.task, "0.6667", "0.7500")
    assert "recall: per_query" in only(tiny, "score-mismatch").help
    tiny.append(tiny.group, "recall: per_query\n")
    assert nanospec.validate(tiny.specs).findings == []


@needs_shared
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("documents: 960", "documents: 961", "961 documents are declared, but corpus/squad_kor_v1.parquet holds 960"),
        ("0.9618395415", "0.9620395415", "declared 0.9620395415, measured 0.9618395415 (-0.0002000000)"),
        ("0.9618395415", "0.9616", "declared 0.9616, measured 0.9618 (+0.0002)"),
    ],
)
def test_a_moved_figure_of_a_published_task_fails_with_its_place(tmp_path, old, new, words):
    task = shutil.copytree(REPO / "specs/NanoMTEB-Korean", tmp_path / "NanoMTEB-Korean") / "squad_kor_v1.yaml"
    assert cli("validate", task, "--data", SHARED / "nano").code == 0
    line = next(number for number, text in enumerate(task.read_text().splitlines(), 1) if old in text)
    edit(task, old, new)
    ran = cli("validate", task, "--data", SHARED / "nano")
    assert ran.code == 1
    assert words in ran.out
    assert f"{task}:{line}:" in ran.out


@needs_shared
@pytest.mark.parametrize("suffix", [".parquet", ".jsonl", ".tsv", ".csv"])
def test_the_real_tasks_pass_in_every_format(tmp_path, suffix):
    tasks = [(file.parts[-3], file.stem) for file in sorted(SHARED.glob("nano/*/corpus/*"))]
    nanospec.import_hakari(SHARED / "catalogue", tmp_path / "specs", groups=[group for group, _ in tasks])
    for group, name in tasks:
        source, target = SHARED / "nano" / group, tmp_path / "data" / group
        data = load_task_data(source, name)
        writer.write_texts(target / f"corpus/{name}{suffix}", data.corpus)
        writer.write_texts(target / f"queries/{name}{suffix}", data.queries)
        writer.write_judgments(target / f"qrels/{name}{suffix}", data.judgments)
        writer.write_lists(target / f"bm25/{name}{suffix}", load_stored_lists(source, "bm25", name).lists)
        assert load_task_data(target, name).hashes == data.hashes
    report = nanospec.validate(tmp_path / "specs", data=tmp_path / "data")
    assert report.errors == []
    assert report.summary()["passed"] == 8


@pytest.mark.parametrize("cells", [("True", "False"), ("1,0", "0,0"), ("", "0")])
def test_grades_under_an_unknown_name_never_all_become_positives(tiny, cells):
    (tiny.data / "qrels/t.jsonl").unlink()
    write(tiny.data / "qrels/t.tsv", "query-id\tcorpus-id\tok\nq1\td1\t{}\nq2\td2\t{}\n".format(*cells))
    assert rules_of(nanospec.validate(tiny.specs)) == ["ambiguous-file"]


def test_a_data_folder_without_the_group_is_passed_over_with_a_note(tiny):
    ran = cli("validate", tiny.specs, "--data", tiny.data)
    assert ran.code == 0
    assert ran.err == f"note: {tiny.data / 'G'} does not exist, so G is read from {tiny.data}\n"


def test_required_data_with_no_task_is_no_pass(tiny):
    tiny.task.unlink()
    assert cli("validate", tiny.specs, "--require-data").code == 2
