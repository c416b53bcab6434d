"""Figures against each other, with no data. The task is miracl_th, as published."""

import shutil

import pytest
from support import edit, needs_shared, rules_of, write

import nanospec

GROUP = """\
spec_version: 2
name: G
language: th
subsets:
  bm25: {depth: 500}
  hybrid: {depth: 100, safeguard: true}
"""
TASK = """\
spec_version: 2
name: t
counts: {queries: 200, documents: 10000, positive_qrels: 343}
positives_per_query: {mean: 1.715, min: 1, median: 1, max: 7, multi_positive_queries: 86}
profiles:
  bm25: {ndcg@10: 0.5999, hit@10: 0.8800, recall@100: 0.9621}
  hybrid: {ndcg@10: 0.7250, hit@10: 0.9350, recall@100: 0.9971, safeguard_rows: 1, mean_candidates: 100.005}
"""


@pytest.fixture
def task(tmp_path):
    write(tmp_path / "G/group.yaml", GROUP)
    return write(tmp_path / "G/t.yaml", TASK)


def test_the_published_figures_hold(task):
    assert nanospec.validate(task).findings == []


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("qrels: 343", "qrels: 334", "positives-mean", 4, "343 positive qrels fit the mean"),
        ("qrels: 343", "qrels: 199", "impossible-counts", 3, "from 200 to"),
        ("queries: 200", "queries: 0", "impossible-counts", 3, "0 queries"),
        ("qrels: 343", "qrels: 343, judgments: 300", "impossible-counts", 3, "300 judgments"),
        ("min: 1", "min: 0", "positives-order", 4, "at least 1"),
        ("median: 1", "median: 8", "positives-order", 4, "above max"),
        ("median: 1", "median: 1.3", "positives-order", 4, "1 fits"),
        ("documents: 10000", "documents: 6", "positives-order", 4, "above documents"),
        ("max: 7", "max: 145", "positives-range", 3, "from 344 to"),
        ("max: 7", "max: 1", "multi-positive-queries", 4, "max 1"),
        ("queries: 86", "queries: 0", "multi-positive-queries", 4, "max 7"),
        ("queries: 86", "queries: 200", "multi-positive-queries", 4, "min 1"),
        ("queries: 86", "queries: 100", "multi-positive-queries", 4, "at most 99"),
        ("queries: 86", "queries: 23", "multi-positive-queries", 4, "to 338 positive qrels fit"),
        ("max: 7", "max: 60", "multi-positive-queries", 4, "from 344 to"),
        ("hit@10: 0.8800", "hit@10: 0.9512", "hit-not-whole", 6, "0.9500 (190/200) and 0.9550 (191/200)"),
        ("0.9621", "0.9623", "recall-not-whole", 6, "0.9621 (330/343)"),
        ("0.9621", "0.5102", "recall-range", 6, "0.5131 or more fits"),
        ("0.5999", "0.8801", "ndcg-range", 6, "0.8800 or less fits"),
        ("0.5999", "0.0690", "ndcg-range", 6, "too low"),
        ("0.9621}", "0.9621, ceiling_ndcg@10: 0.5}", "ceiling-range", 6, "too low"),
        ("rows: 1", "rows: 1, ceiling_ndcg@10: 1", "ceiling-range", 7, "0.9950 or less"),
        ("documents: 10000", "documents: 100", "whole-corpus-lists", 6, "all 100 documents"),
        ("rows: 1", "rows: 14", "safeguard-rows", 7, "at most 13"),
        ("rows: 1", "rows: 2", "safeguard-rows", 7, "0.9942 or less"),
        ("0.9971", "0.5773", "safeguard-rows", 7, "0.5802 or more"),
        ("0.9621}", "0.9621, safeguard_rows: 1}", "safeguard-rows", 6, "no safeguard"),
        ("100.005", "100.010", "mean-candidates", 7, "100.005 fits"),
    ],
)
def test_an_impossible_figure_is_caught(task, old, new, rule, line, words):
    edit(task, old, new)
    found = [finding for finding in nanospec.validate(task).errors if finding.rule == rule]
    assert found[0].location.line == line
    assert words in str(found[0])


def test_no_list_finds_more_positives_than_it_has_ids(task):
    edit(task.with_name("group.yaml"), "depth: 500", "depth: 1")
    assert rules_of(nanospec.validate(task)) == ["recall-range"]


def test_a_per_query_recall_need_not_be_whole(task):
    edit(task, "0.9621", "0.9623")
    edit(task, "name: t", "name: t\nrecall: per_query")
    edit(task, "0.9971", "0.9950")
    assert nanospec.validate(task).findings == []


def test_group_totals_and_scores_are_weighted_by_queries(task):
    other = "counts: {queries: 50, documents: 900, positive_qrels: 50}\nprofiles: {bm25: {ndcg@10: 0.1}}"
    write(task.with_name("u.yaml"), f"spec_version: 2\nname: u\n{other}")
    declared = "totals: {tasks: 2, queries: 250, documents: 10900}\nprofiles: {bm25: {ndcg@10: 0.4999}}"
    group = write(task.with_name("group.yaml"), GROUP + declared)
    assert nanospec.validate(group).findings == []
    edit(group, "0.4999}", "0.5001, hit@10: 0.5}")
    edit(group, "tasks: 2", "tasks: 0")
    assert [finding.message for finding in nanospec.validate(task).findings] == [
        "0 tasks are declared, but the tasks add up to 2",
        "bm25: nDCG@10 is declared 0.5001, but the query-weighted mean of the tasks is 0.4999",
        "bm25: hit@10 is declared 0.5, but it cannot be checked without that of u",
    ]


def test_a_group_without_tasks_is_a_warning(task):
    task.unlink()
    assert rules_of(nanospec.validate(task.parent)) == ["empty-group"]


@needs_shared
def test_the_catalogue_holds_but_for_the_nfcorpus_tasks_of_mnanobeir_as_pooled(catalogue, tmp_path):
    specs = shutil.copytree(catalogue, tmp_path / "specs")
    assert nanospec.validate(specs).findings == []
    for file in specs.glob("*/NanoNFCorpus.yaml"):
        write(file, file.read_text().replace("recall: per_query", "recall: pooled"))
    report = nanospec.validate(specs)
    languages = "ar de es fr it ja ko no pt sr sv th vi"
    assert {finding.task for finding in report.findings} == {
        f"NanoBEIR-{code}/NanoNFCorpus" for code in languages.split()
    }
    assert set(rules_of(report)) == {"recall-not-whole"}
    assert report.tasks == 487
