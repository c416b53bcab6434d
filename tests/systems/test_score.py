import shutil

import pytest
from support import SAMPLE, cli, edit, rules_of, write

import nanospec
from nanospec.spec.config import config_for
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import load_stored_lists
from nanospec.tables.writer import write_trec_run

PERFECT = "q1 Q0 d1 1 3 x\nq2 Q0 d2 1 3 x\nq2 Q0 d4 2 2 x\n"
TASKS = ("en_household", "en_science", "th_everyday")


def score(tiny, text, name="mine.run"):
    return nanospec.score(tiny.task, write(tiny.specs.parent / name, text))


def dense_runs(folder, tasks=TASKS, ending=".run"):
    for task in tasks:
        write_trec_run(folder / f"{task}{ending}", load_stored_lists(SAMPLE / "data", "dense", task).lists, "x")
    return folder


def test_a_run_stands_beside_the_stored_reference(tiny):
    evaluation = score(tiny, PERFECT)
    (result,) = evaluation.results
    (reference,) = result.references
    assert result.scores == {"ndcg@10": 1, "hit@10": 1, "recall@100": 1}
    assert reference.tested
    assert reference.scores["recall@100"] == pytest.approx(2 / 3)
    assert reference.differences["hit@10"].value == 0
    assert "recall@100" not in reference.differences  # its lists of three bound that figure
    assert evaluation.findings == []
    assert evaluation.means == []
    assert evaluation.exit_code == 0


def test_a_missing_query_scores_zero_and_is_named(tiny):
    evaluation = score(tiny, "q1 Q0 d1 1 3 x\n")
    assert evaluation.results[0].scores == pytest.approx({"ndcg@10": 0.5, "hit@10": 0.5, "recall@100": 1 / 3})
    assert evaluation.results[0].missing_queries == ["q2"]
    assert rules_of(evaluation) == ["run-missing-query"]
    assert "`q2`" in evaluation.findings[0].message
    assert evaluation.ok


def test_recall_follows_the_tasks_definition(tiny):
    tiny.append(tiny.task, "recall: per_query\n")
    evaluation = score(tiny, "q1 Q0 d1 1 3 x\n")
    assert evaluation.results[0].scores["recall@100"] == 0.5
    assert evaluation.results[0].references[0].scores["recall@100"] == 0.75
    assert "set `recall: pooled`" in evaluation.findings[0].help
    assert evaluation.exit_code == 1


@pytest.mark.parametrize(
    ("line", "rule", "code", "first_query"),
    [
        ("q1 Q0 d2 2 NaN x", "run-nan-score", 1, 1),
        ("q1 Q0 d1 2 -5 x", "run-repeated-id", 1, 1),
        ("q1 Q0 d9 2 9 x", "run-unknown-id", 1, 0.6309),
        ("q9 Q0 d1 1 9 x", "run-unknown-id", 0, 1),
    ],
)
def test_a_faulty_row_is_reported_with_its_place(tiny, line, rule, code, first_query):
    evaluation = score(tiny, f"{PERFECT}{line}\n")
    (finding,) = evaluation.findings
    assert finding.rule == rule
    assert finding.location.file.name == "mine.run"
    assert finding.location.line == 4
    assert evaluation.exit_code == code
    assert evaluation.results[0].per_query["q1"]["ndcg@10"] == pytest.approx(first_query, abs=1e-4)


@pytest.mark.parametrize(("other", "tied"), [("3", True), ("2.999999999", True), ("2.99999", False)])
def test_a_tie_goes_to_the_greater_id_whatever_the_rank_column_says(tiny, other, tied):
    evaluation = score(tiny, f"{PERFECT}q1 Q0 d2 2 {other} x\n")
    assert evaluation.results[0].per_query["q1"]["ndcg@10"] == pytest.approx(0.6309 if tied else 1, abs=1e-4)
    assert rules_of(evaluation) == ["run-tied-scores"] * tied


@pytest.mark.parametrize("text", ["x1 Q0 d1 1 1 x\n", "q1 Q0 d1 1 nan x\n", "q1 Q0 d1 1 high x\n", "q1 0 d1 1\n", ""])
def test_a_file_that_is_no_run_of_the_task_gets_no_score(tiny, text):
    evaluation = score(tiny, text)
    assert evaluation.results[0].status == "not_scored"
    assert evaluation.results[0].scores == {}
    assert evaluation.exit_code == 1


def test_odd_ids_survive_a_run_file(tiny, tmp_path):
    write(tiny.task, "{spec_version: 2, name: t, counts: {queries: 2, documents: 5, positive_qrels: 3}}")
    shutil.rmtree(tiny.data / "bm25")
    tiny.texts("corpus", *((key, key) for key in ("a b", "a%20b", "007", "7", "x%20y")))
    tiny.texts("queries", ("#1", "first"), ("q 2", "second"))
    tiny.qrels(("#1", "a b", 1), ("q 2", "a%20b", 1), ("q 2", "007", 1))
    write_trec_run(tmp_path / "t.run", {"#1": ["a b", "a%20b", "x%20y"], "q 2": ["a%20b", "007", "7", "a b"]}, "x")
    write(tmp_path / "t.tsv", "qid\tdocid\tscore\n#1\ta b\t1\nq 2\ta%20b\t2\nq 2\t007\t1\n")
    write(tmp_path / "t.txt", "%231 Q0 a%20b 1 2 x\n%231 Q0 x%20y 2 1 x\nq%202 Q0 a%2520b 1 2 x\nq%202 Q0 007 2 1 x\n")
    for name in ("t.run", "t.tsv", "t.txt"):
        evaluation = nanospec.score(tiny.task, tmp_path / name)
        assert evaluation.findings == []
        assert evaluation.results[0].scores["ndcg@10"] == 1


@pytest.mark.parametrize(("exclude", "expected"), [("false", 0.6309), ("true", 1)])
def test_a_query_that_finds_itself_follows_the_declared_policy(tiny, exclude, expected):
    shutil.rmtree(tiny.data / "bm25")
    tiny.append(tiny.task, f"exclude_self_matches: {exclude}\n")
    tiny.texts("queries", ("d3", "apples"), ("q2", "a pears"))
    tiny.qrels(("d3", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1))
    (from_file,) = score(tiny, "d3 Q0 d3 1 2 x\nd3 Q0 d1 2 1 x\n").results
    (from_function,) = nanospec.evaluate(tiny.task, model=lambda query, documents: ["d3", "d1"]).results
    for result in (from_file, from_function):
        assert result.per_query["d3"]["ndcg@10"] == pytest.approx(expected, abs=1e-4)


def test_a_reference_with_no_list_is_declared_and_not_tested(tiny, tmp_path):
    shutil.rmtree(tiny.data / "bm25")
    (reference,) = score(tiny, PERFECT).results[0].references
    assert not reference.tested
    assert reference.differences == {}
    assert reference.scores["ndcg@10"] == 0.8066
    assert "declared, not tested" in cli("score", tiny.task, tmp_path / "mine.run").out


def test_data_that_is_not_the_declared_data_is_an_error(tiny):
    edit(tiny.task, "documents: 4", "documents: 5")
    assert rules_of(score(tiny, PERFECT)) == ["count-mismatch"]


def test_a_group_has_both_means_and_a_run_does_not_differ_from_itself(tmp_path):
    evaluation = nanospec.score(SAMPLE, dense_runs(tmp_path / "NanoSample").parent)
    values, queries = zip(*((each.scores["ndcg@10"], each.queries) for each in evaluation.results), strict=True)
    weighted, plain = evaluation.means
    total = sum(value * count for value, count in zip(values, queries, strict=True))
    assert weighted.scores["ndcg@10"] == pytest.approx(total / sum(queries))
    assert plain.scores["ndcg@10"] == pytest.approx(sum(values) / 3)
    assert weighted.weighting == "queries"
    assert plain.weighting == "plain"
    assert plain.left_out == []
    for table in (*evaluation.results, *evaluation.means):
        assert {(test.value, test.interval, test.p) for test in table.references[1].differences.values()} == {
            (0, (0, 0), 1)
        }
        tests = [test for each in table.references for test in each.differences.values()]
        least = min(tests, key=lambda test: test.p)
        assert least.p_holm == pytest.approx(min(1, len(tests) * least.p))
        assert all(
            low <= table.scores[metric] + 1e-12 <= high + 1e-9 for metric, (low, high) in table.intervals.items()
        )
    alone = nanospec.score(SAMPLE / "en_science.yaml", tmp_path / "NanoSample")
    assert alone.results == [evaluation.results[1]]


def test_a_mean_over_part_of_a_group_says_so_and_so_do_its_references(sample, tmp_path):
    runs = dense_runs(tmp_path / "runs", TASKS[:2])
    (sample / "data" / "bm25" / "en_science.jsonl").unlink()
    evaluation = nanospec.score(sample, runs)
    plain = evaluation.means[1]
    assert [result.status for result in evaluation.results] == ["scored", "scored", "not_scored"]
    assert plain.left_out == ["NanoSample/th_everyday"]
    assert [reference.tested for reference in plain.references] == [False, True, True]
    for index, reference in enumerate(plain.references):
        own = [result.references[index].scores["ndcg@10"] for result in evaluation.results[:2]]
        assert reference.scores["ndcg@10"] == pytest.approx(sum(own) / 2, abs=1e-4)
    ran = cli("score", sample, runs)
    assert ran.code == 0
    assert "mean of only 2 of 3 tasks" in ran.out
    assert cli("score", sample, runs, "--strict").code == 1


def test_with_no_data_nothing_is_scored(tiny):
    shutil.rmtree(tiny.data)
    evaluation = score(tiny, PERFECT)
    assert "no data at hand" in evaluation.results[0].reason
    assert evaluation.exit_code == 2


def test_the_folder_that_run_writes_scores_the_same(tiny, tmp_path):
    (task,) = load_specs(tiny.task).tasks
    config = config_for(task, "bm25", tmp_path).model_copy(update={"expected": None})
    ran = nanospec.run(
        write(tmp_path / "c.yaml", config.model_dump_json(exclude_none=True).replace('"0.03"', "0.03")),
        out=tmp_path / "runs" / "G",
    )
    (result,) = nanospec.score(tiny.specs, tmp_path / "runs").results
    assert result.run.endswith("G/t.bm25.run")
    assert result.scores.items() <= ran.results[0].measured.items()


def test_two_runs_for_a_task_are_an_error_until_the_files_are_named(tmp_path):
    dense_runs(dense_runs(tmp_path, ending=".a.run"), ending=".b.run")
    ran = cli("score", SAMPLE, tmp_path)
    assert ran.code == 2
    assert "en_household.a.run" in ran.err
    assert "en_household.b.run" in ran.err
    assert cli("score", SAMPLE, *tmp_path.glob("*.b.run"), "--format", "json").json["summary"]["scored"] == 3


def test_a_task_name_that_two_groups_share_needs_a_group_folder(tiny, tmp_path):
    edit(shutil.copytree(tiny.specs / "G", tiny.specs / "H") / "group.yaml", "name: G", "name: H")
    with pytest.raises(nanospec.NanospecError, match="may be the run of G/t, H/t"):
        nanospec.score(tiny.specs, write(tmp_path / "loose" / "t.run", PERFECT).parent)
    folder = write(tmp_path / "runs" / "H" / "t.run", PERFECT).parent
    for runs in (folder, folder.parent):
        assert [result.status for result in nanospec.score(tiny.specs, runs).results] == ["not_scored", "scored"]
        assert nanospec.score(tiny.specs / "G", runs).exit_code == 2


def test_a_run_belongs_to_the_longest_task_name_that_fits(tiny, tmp_path):
    write(tiny.task.with_name("t.v2.yaml"), tiny.task.read_text().replace("name: t", "name: t.v2"))
    folder = write(tmp_path / "runs" / "t.v2.run", PERFECT).parent
    assert "no run" in nanospec.score(tiny.task, folder).results[0].reason


def test_each_format_holds_the_scores_and_the_method(tiny, tmp_path):
    command = ("score", tiny.task, write(tmp_path / "a|b.run", "q1 Q0 d1 1 3 x\n"), "--seed", 5, "--per-query")
    text, markdown = cli(*command).out, cli(*command, "--format", "markdown").out
    report = cli(*command, "--format", "json").json
    assert "| q2 | 0.0000 | 0.0000 | 0.0000 | 0.6131 | missing |" in markdown
    assert "a&#124;b.run" in markdown
    for shown in (text, markdown):
        assert all(words in shown for words in ("0.5000 [0.0000, 1.0000]", "run-missing-query", "Holm", "seed 5"))
    assert report.keys() >= {"system", "statistics", "findings", "results", "means", "waived", "summary", "problem"}
    test = report["results"][0]["references"][0]["differences"]["hit@10"]
    assert set(test) == {"value", "interval", "p", "p_holm", "wins", "ties", "losses"}


def test_a_run_that_does_not_exist_still_gives_one_json_object(tiny):
    ran = cli("score", tiny.task, "absent.run", "--format", "json")
    assert ran.code == 2
    assert "absent.run does not exist" in ran.json["problem"]
