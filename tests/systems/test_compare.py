"""`compare`, metrics by ir-measures' names, and what a result turns into. The texts here are model-written."""

import csv
import io
import random
import shutil
import subprocess

import ir_measures
import pytest
from support import SAMPLE, cli, write, write_jsonl

import nanospec
from nanospec.scoring.statistics import holm

METRICS = ["nDCG@10", "RR@10", "AP", "R@10"]
PERFECT = {"q1": ["d1"], "q2": ["d2", "d4"]}
ASTRAY = {"q1": ["d3", "d2", "d4", "d1"], "q2": ["d2", "d4"]}
ODD_NAMES = [r"a_b & 50% \input{x} #1 $y^2~", '=HYPERLINK("x"), "b"', "[*c*]|<b>--`d`\ne"]


def run_file(path, run):
    rows = ((query, sorted(own.items(), key=lambda each: -each[1])) for query, own in run.items())
    lines = (f"{query} Q0 {key} {rank} {score} x\n" for query, own in rows for rank, (key, score) in enumerate(own, 1))
    return write(path, "".join(lines))


@pytest.fixture
def graded(tmp_path):
    """A task with grades from 0 to 3, its qrels, and a way to draw runs, with ties and a missing query."""
    draw, documents = random.Random(1), [f"d{number}" for number in range(40)]
    qrels = {
        f"q{number}": dict(zip(draw.sample(documents, 7), [3, 2, 1, 0, *draw.choices(range(4), k=3)], strict=True))
        for number in range(25)
    }
    for table, ids in (("corpus", documents), ("queries", qrels)):
        write_jsonl(tmp_path / "raw" / table / "t.jsonl", [{"_id": key, "text": f"bees {key}"} for key in ids])
    rows = [{"query-id": q, "corpus-id": key, "score": grade} for q, own in qrels.items() for key, grade in own.items()]
    write_jsonl(tmp_path / "raw/qrels/t.jsonl", rows)
    nanospec.new("G", "en", {"t": tmp_path / "raw"}, specs=tmp_path / "specs", cut=False)

    def run(levels):
        return {
            query: {key: float(draw.randrange(levels)) for key in draw.sample(documents, 30)} for query in [*qrels][1:]
        }

    return tmp_path / "specs/G/t.yaml", qrels, run


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_figures_equal_ir_measures_on_graded_qrels(graded, tmp_path):
    task, qrels, draw = graded
    runs = {"tied": draw(5), "untied": draw(10**6)}
    options = [f"--system={name}={run_file(tmp_path / name, run)}" for name, run in runs.items()]
    ran = cli("compare", task, *options, *(f"--metric={metric}" for metric in METRICS), "--format", "json")
    assert (ran.code, ran.json["notes"]) == (0, [])
    runs["bm25"] = {
        query: {key: -float(rank) for rank, key in enumerate(ids)}
        for query, ids in nanospec.load(task).candidates("bm25").items()
    }
    assert [(each["task"], each["system"]) for each in ran.json["results"]] == [("G/t", name) for name in runs]
    for result in ran.json["results"]:
        theirs = ir_measures.calc_aggregate(map(ir_measures.parse_measure, METRICS), qrels, runs[result["system"]])
        assert result["scores"] == pytest.approx({str(name): value for name, value in theirs.items()}, abs=1e-12)
    tests = [test for each in ran.json["results"] for test in each["differences"].values()]
    assert len(tests) == 2 * (len(METRICS) - 1)  # 30 documents a query are too few for AP
    assert [test["p_holm"] for test in tests] == pytest.approx(holm([test["p"] for test in tests]))


def test_flattened_grades_get_a_note(tiny, tmp_path):
    run = run_file(tmp_path / "mine.run", {"q1": {"d1": 1}, "q2": {"d2": 2, "d4": 1}})
    assert nanospec.score(tiny.task, run).notes == []
    tiny.qrels(("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 3))
    for command in (("score", tiny.task, run), ("compare", tiny.task, "--system", f"mine={run}")):
        assert "flattened" in cli(*command).out
        assert "flattened" in cli(*command, "--format", "json").json["notes"][0]
    weighed = nanospec.score(tiny.task, run, metrics="nDCG@10")
    assert (weighed.notes, weighed.results[0].per_query["q2"]) == ([], {"nDCG@10": pytest.approx(0.79671, abs=1e-5)})


@pytest.mark.parametrize("metric", ["nDGC@10", "P", "P@0", "NumRet", "__import__('os')", ""])
def test_a_metric_that_cannot_be_used_is_refused(tiny, metric):
    ran = cli("compare", tiny.task, "--metric", metric)
    assert ran.code == 2
    assert "write it as ir-measures does" in " ".join(ran.err.split())


def test_wins_ties_and_losses_are_against_the_chosen_baseline(tiny):
    metric = "nDCG@3"  # the depth of the reference

    def tallies(**options):
        results = nanospec.compare(tiny.task, {"perfect": PERFECT, "astray": ASTRAY}, metrics=metric, **options).results
        tests = {each.system: each.differences.get(metric) for each in results}
        return {name: test and (test.wins, test.ties, test.losses) for name, test in tests.items()}

    assert tallies() == {"perfect": None, "astray": (0, 1, 1), "bm25": (0, 1, 1)}
    assert tallies(baseline="bm25") == {"perfect": (1, 1, 0), "astray": (1, 0, 1), "bm25": None}
    with pytest.raises(nanospec.NanospecError, match="did you mean `bm25`"):
        tallies(baseline="bm26")


def test_a_system_may_have_a_references_name(tiny):
    results = nanospec.compare(tiny.task, {"bm25": PERFECT}).results
    assert [(each.system, round(each.scores["ndcg@10"], 4)) for each in results] == [
        ("bm25", 1),
        ("bm25 (reference)", 0.8066),
    ]
    frame = nanospec.evaluate(tiny.task, model=lambda _, documents: [*documents], name="bm25").to_dataframe(True)
    assert list(frame["reference"]) == [False, False, True, True]


def test_a_metric_may_be_one_of_ir_measures_objects(tiny):
    assert nanospec.score(tiny.task, ASTRAY, metrics=ir_measures.RR @ 10).results[0].scores == {"RR@10": 0.625}


def test_a_shallow_reference_is_marked_without_its_lists(tiny):
    shutil.rmtree(tiny.data / "bm25")
    comparison = nanospec.compare(tiny.task, {"perfect": PERFECT})
    reference = comparison.results[1]
    assert (reference.status, reference.depth, "recall@100" in reference.shallow) == ("declared", 3, True)
    assert "declared, not tested: no stored list at hand, depth 3" in comparison.to_markdown()


def test_one_groups_mean_does_not_stand_for_two_groups(tiny):
    runs = {name: nanospec.load(SAMPLE / f"{name}.yaml").candidates("dense") for name in ("en_science", "th_everyday")}
    shutil.copytree(SAMPLE, tiny.specs / SAMPLE.name)
    assert "ndcg@10" in repr(nanospec.score(tiny.specs, runs))
    both = nanospec.score(tiny.specs, runs | {"t": PERFECT})
    overall = next(mean for mean in both.means if mean.group is None)
    assert f"ndcg@10 {overall.scores['ndcg@10']:.4f}" in repr(both)


def test_means_span_groups_and_only_the_tasks_that_every_system_has(tiny):
    shutil.copytree(SAMPLE, tiny.specs / SAMPLE.name)
    science = nanospec.load(SAMPLE / "en_science.yaml").candidates("dense")
    thai = nanospec.load(SAMPLE / "th_everyday.yaml").candidates("dense")
    runs = {"G/t": PERFECT, "en_science": science}
    comparison = nanospec.compare(tiny.specs, {"some": runs, "more": runs | {"th_everyday": thai}})
    dense = next(each for each in comparison.results if (each.task, each.system) == ("NanoSample/en_science", "dense"))
    overall = {(mean.system, mean.weighting): mean for mean in comparison.means if mean.group is None}
    assert overall["more", "plain"].tasks == ["G/t", "NanoSample/en_science"]
    assert overall["more", "plain"].scores["ndcg@10"] == pytest.approx((1 + dense.scores["ndcg@10"]) / 2)
    weighted = (2 + dense.queries * dense.scores["ndcg@10"]) / (2 + dense.queries)
    assert overall["more", "queries"].scores["ndcg@10"] == pytest.approx(weighted)
    assert overall["dense", "plain"].scores == {}
    assert (comparison.summary()["scored"], comparison.exit_code) == (2, 0)
    assert "All groups: plain mean of only 2 of 4 tasks" in comparison.to_markdown()


def test_losses_show_the_query_the_positive_and_what_came_first(tiny, tmp_path):
    (loss,) = nanospec.compare(tiny.task, {"astray": ASTRAY}, losses=5).losses
    assert (loss.text, loss.positive.text, loss.first.text) == ("apples", "red apples", "blue plums")
    assert (loss.baseline, loss.positive.rank, loss.positive.baseline_rank) == ("bm25", 4, 1)
    run = run_file(tmp_path / "r", {"q1": {"d3": 2, "d1": 1}, "q2": {"d3": 1}})
    shown = cli("score", tiny.task, run, "--losses", 1).out
    assert ("a pears" in shown, "green pears" in shown, "red apples" in shown) == (True, True, False)


def test_odd_names_stay_text(tiny, tmp_path):
    run = run_file(tmp_path / "a=b.run", {"q1": {"d1": 1}, "q2": {"d2": 1}})
    comparison = nanospec.compare(tiny.task, dict.fromkeys(ODD_NAMES, run))
    rows = list(csv.DictReader(io.StringIO(comparison.to_csv())))
    assert [row["system"] for row in rows] == [ODD_NAMES[0], f"'{ODD_NAMES[1]}", ODD_NAMES[2], "bm25"]
    assert float(rows[0]["ndcg@10"]) == comparison.results[0].scores["ndcg@10"]
    latex = comparison.to_latex()
    assert r"a\_b \& 50\% \textbackslash{}input\{x\} \#1 \$y\textasciicircum{}2\textasciitilde{}" in latex
    assert r"{[}*c*{]}\textbar{}\textless{}b\textgreater{}-{}-\textasciigrave{}d\textasciigrave{} e" in latex
    assert "<b>" not in comparison.to_markdown()
    for layout in ("csv", "latex"):
        options = [f"--system={name}={run}" for name in ODD_NAMES]
        assert cli("compare", tiny.task, *options, "--format", layout).out == getattr(comparison, f"to_{layout}")()


def test_a_carriage_return_in_a_name_starts_no_row(tiny):
    table = nanospec.compare(tiny.task, {"a\r=1+1": PERFECT}).to_csv()
    assert [row["system"] for row in csv.DictReader(io.StringIO(table, newline=""))] == ["a\r=1+1", "bm25"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tiny, tmp_path):
    table = nanospec.compare(tiny.task, dict.fromkeys(ODD_NAMES, PERFECT)).to_latex()
    write(tmp_path / "t.tex", f"\\documentclass{{article}}\\begin{{document}}\n{table}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout


def test_runs_in_memory_score_as_their_file_does(tiny, tmp_path):
    import numpy as np
    import pandas as pd

    scores = {query: {key: np.float32(-rank) for rank, key in enumerate(ids)} for query, ids in ASTRAY.items()}
    rows = [(query, 7, key, score) for query, own in scores.items() for key, score in own.items()]
    frame = pd.DataFrame(rows, columns=["qid", "docid", "docno", "score"])
    expected = nanospec.score(tiny.task, run_file(tmp_path / "r", scores)).results[0].per_query
    for run in (ASTRAY, scores, frame, {"G/t": scores}, {"t": frame}):
        assert nanospec.score(tiny.task, run).results[0].per_query == expected


@pytest.mark.parametrize(
    ("run", "words"),
    [({"q1": 3}, "no ranking"), ({"G/u": PERFECT}, "which is no task"), (3, "is no run")],
)
def test_what_is_no_run_is_refused(tiny, run, words):
    with pytest.raises(nanospec.NanospecError, match=words):
        raise nanospec.NanospecError(nanospec.score(tiny.task, run).problem)


def test_a_result_is_brief_and_turns_into_tables():
    evaluation = nanospec.evaluate(SAMPLE, model=lambda query, documents: sorted(documents), name="by id")
    comparison = nanospec.compare(SAMPLE, {"by id": evaluation})
    assert max(len(repr(each)) for each in (evaluation, comparison, evaluation.results[0])) < 160
    for result in (evaluation, comparison):
        frame = result.to_dataframe().query("system == 'by id'").dropna(subset="task")
        assert list(frame["ndcg@10"]) == [each.scores["ndcg@10"] for each in evaluation.results]
        assert len(result.to_dataframe(per_query=True)) == 4 * sum(each.queries for each in evaluation.results)
        assert "| by id |" in result.to_markdown()


def test_two_systems_given_to_score_lead_to_compare(tiny, tmp_path):
    folders = [run_file(tmp_path / name / "t.run", {"q1": {"d1": 1}}).parent for name in "ab"]
    ran = cli("score", tiny.specs, *folders)
    assert (ran.code, "nanospec compare" in " ".join(ran.err.split())) == (2, True)
    assert cli("compare", tiny.specs, *(f"--system={each.name}={each}" for each in folders)).code == 0
