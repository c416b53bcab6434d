import json
import os
import re
import shutil
import subprocess
import sys
from decimal import Decimal
from importlib.metadata import version

import pyarrow.parquet as pq
import pytest
from support import REPO, SAMPLE, SHARED, cli, edit, needs_shared, rules_of, spawn, write

import nanospec
from nanospec.baselines import versions
from nanospec.spec.digests import fitting_record
from nanospec.spec.loader import load_specs

CORPUS = [("d1", "red apples"), ("d2", "green pears"), ("d3", "blue plums"), ("d4", "ripe quince")]


def by_check(report):
    return {result.check: result for result in report.results}


def statuses(report):
    return {result.check: result.status for result in report.results}


def test_a_group_added_by_hand_validates_gets_cards_and_verifies(tiny):
    assert cli("generate", tiny.specs).code == 0
    assert (tiny.specs.parent / "docs_out/G/t.md").is_file()
    ran = spawn("check", tiny.specs, "--strict", "--format", "json")
    assert ran.code == 0
    assert ran.json["findings"] == []
    assert [(result["check"], result["status"], result["engine"]) for result in ran.json["results"][-3:]] == [
        ("rescore", "match", None),
        ("rerun", "match", "bm25s"),
        ("pyserini", "agrees", "pyserini"),
    ]


def test_the_repository_checks_and_names_what_it_could_not(monkeypatch):
    monkeypatch.chdir(REPO)
    ran = cli("check", "--no-cache", "--format", "json")
    reruns = [result for result in ran.json["results"] if result["check"] == "rerun"]
    sample = [
        (result["engine"], result["status"], result["cached"]) for result in reruns if "NanoSample" in result["task"]
    ]
    assert ran.code == 0
    assert ran.json["findings"] == []
    assert sample == [("pyserini", "match", False), ("dense", "match", False), ("rrf", "match", False)] * 3
    assert len({result["task"] for result in reruns if "nanospec fetch" in (result["reason"] or "")}) == 61


def test_the_sample_is_neither_trivial_nor_without_safeguard_rows():
    tasks = load_specs(SAMPLE).tasks
    assert all(0.3 < task.scores("bm25")["ndcg@10"] != task.scores("dense")["ndcg@10"] < 0.9 for task in tasks)
    assert any(task.spec.profiles["reranking_hybrid"].safeguard_rows for task in tasks)
    assert all(fitting_record(task, subset) for task in tasks for subset in task.subsets)


@needs_shared
def test_the_published_bm25_figures_are_reproduced_to_ten_decimals(catalogue, tmp_path):
    report = nanospec.verify(catalogue, data=SHARED / "nano", subsets="bm25")
    ran = [result for result in report.results if result.status != "not_run"]
    assert [(result.check, result.status) for result in ran] == [
        ("rescore", "match"),
        ("rerun", "match"),
        ("pyserini", "agrees"),
    ] * 4
    assert all(abs(each.measured[key] - value) < 5e-11 for each in ran for key, value in each.declared.items())
    assert {result.basis for result in ran} == {"exact"}
    assert report.exit_code == 0
    for result in (result for result in ran if result.check == "pyserini"):
        group, name = result.task.split("/")
        moved = shutil.copytree(catalogue / group, tmp_path / group) / f"{name}.yaml"
        figure = load_specs(moved).tasks[0].scores("bm25")["ndcg@10"]
        edit(moved, f"{figure}", f"{figure + Decimal('0.0002'):.4f}")
        assert statuses(nanospec.verify(moved, data=SHARED / "nano", subsets="bm25"))["pyserini"] == "mismatch"


@pytest.mark.parametrize(("figure", "gap"), [("0.8068", "-0.0002"), ("0.8064", "+0.0002")])
def test_too_high_fails_as_too_low_does(tiny, figure, gap):
    edit(tiny.task, "0.8066", figure)
    report = nanospec.verify(tiny.specs)
    assert statuses(report) == {"rescore": "mismatch", "rerun": "mismatch", "pyserini": "mismatch"}
    assert report.exit_code == 1
    rerun = by_check(report)["rerun"]
    assert rerun.reason == f"nDCG@10 is declared {figure}, measured 0.8066 ({gap})"
    assert rerun.location.line == 7
    assert "the declared figure" in rerun.causes[0]


def test_a_tolerance_loosens_the_rerun_alone(tiny):
    edit(tiny.task, "0.8066", "0.8100")
    edit(tiny.group, "unicode}", "unicode, tolerance: 0.005, pyserini_tolerance: 0.001}")
    assert statuses(nanospec.verify(tiny.specs)) == {"rescore": "mismatch", "rerun": "match", "pyserini": "mismatch"}


def test_a_mismatch_names_the_queries_that_moved_and_the_versions_that_differ(tiny):
    edit(tiny.group, "unicode}", "unicode, versions: {bm25s: 0.1.0, regex: " + version("regex") + "}}")
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "apples"), CORPUS[3])
    rerun = by_check(nanospec.verify(tiny.specs))["rerun"]
    (cause,) = rerun.causes
    assert cause.startswith(f"the figures were made with bm25s 0.1.0, but this run has {version('bm25s')}")
    assert [(move.query, move.stored, round(move.measured, 4)) for move in rerun.moved_queries] == [("q1", 1, 0.6309)]
    assert "moved: query q1, nDCG@10 1.0000 stored, 0.6309 now" in cli("verify", tiny.specs).out


def test_a_mismatch_says_when_the_other_recall_fits(tiny):
    edit(tiny.task, "0.6667", "0.7500")
    assert "set `recall: per_query`" in by_check(nanospec.verify(tiny.specs))["rerun"].causes[0]


def test_a_mismatch_says_when_only_ties_differ(tiny):
    tiny.lists("bm25", ("q1", ["d1", "d2", "d3"]), ("q2", ["d2", "d4", "d1"]))
    edit(tiny.task, "0.8066, hit@10: 1.0000, recall@100: 0.6667", "1")
    assert "order of tied documents" in by_check(nanospec.verify(tiny.specs))["rerun"].causes[0]


def test_a_tokenizer_unfit_for_the_language_gives_a_finding(sample):
    edit(sample / "group.yaml", "engine: pyserini, k1: 0.9, b: 0.4", "engine: bm25s, tokenizer: whitespace")
    finding = nanospec.verify(sample / "th_everyday.yaml", subsets="bm25").findings[0]
    assert finding.rule == "query-without-hits"
    assert finding.severity == "warning"
    assert finding.count > 15


def test_a_model_that_cannot_be_loaded_is_not_run_and_the_other_checks_go_on(sample):
    edit(sample / "group.yaml", "paraphrase-multilingual-MiniLM-L12-v2", "no-such-model")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    ran = spawn("verify", sample / "en_science.yaml", "--format", "json", env=offline)
    reruns = {result["subset"]: result for result in ran.json["results"] if result["check"] == "rerun"}
    assert ran.code == 0
    assert [result["status"] for result in reruns.values()] == ["match", "not_run", "not_run"]
    assert all("no-such-model cannot be loaded" in reruns[name]["reason"] for name in ("dense", "reranking_hybrid"))
    assert spawn("verify", sample / "en_science.yaml", "--subset", "dense", "--strict", env=offline).code == 1
    fused = nanospec.verify(sample, subsets="reranking_hybrid", fuse_stored=True)
    assert [result.status for result in fused.results] == ["match"] * 6
    assert [result.fused_stored for result in fused.results] == [False, True] * 3


def test_a_verify_that_could_run_nothing_exits_2(tiny):
    assert cli("verify", tiny.specs, "--subset", "bm52").err.endswith("did you mean `bm25`?\n")
    shutil.rmtree(tiny.data)
    ran = cli("verify", tiny.specs, "--format", "json")
    assert ran.code == 2
    assert [result["status"] for result in ran.json["results"]] == (["not_run"] * 3)


def test_faulty_data_does_not_verify_in_silence(tiny):
    tiny.texts("corpus", *CORPUS, ("d4", "again"))
    report = nanospec.verify(tiny.specs)
    assert rules_of(report) == ["duplicate-id"]
    assert report.exit_code == 1


def test_scores_that_hold_on_other_data_are_not_recorded(tiny):
    tiny.texts("corpus", *CORPUS, ("d5", "one more"))
    report = nanospec.verify(tiny.specs, record=True)
    assert rules_of(report) == ["count-mismatch", "length-mismatch"]
    assert statuses(report)["rerun"] == "match"
    assert recorded(tiny) is None


def rerun_of(tiny, **options):
    return by_check(nanospec.verify(tiny.specs, **options))["rerun"]


def test_results_say_when_they_came_from_the_cache(tiny, cache_folder):
    assert not rerun_of(tiny, cache=False).cached
    assert list(cache_folder.iterdir()) == []
    assert [rerun_of(tiny).cached, rerun_of(tiny).cached, rerun_of(tiny, cache=False).cached] == [False, True, False]
    assert "(cached)" in cli("verify", tiny.specs).out


@pytest.mark.parametrize("change", ["document", "id", "order", "recipe", "depth", "version"])
def test_a_change_never_gets_a_stale_result(tiny, monkeypatch, change):
    rerun_of(tiny)
    real = versions.installed_version
    {
        "document": lambda: tiny.texts("corpus", *CORPUS[:3], ("d4", "ripe pears")),
        "id": lambda: tiny.texts("corpus", *CORPUS[:2], ("d5", "blue plums"), CORPUS[3]),
        "order": lambda: tiny.texts("corpus", *reversed(CORPUS)),
        "recipe": lambda: edit(tiny.group, "unicode}", "unicode, k1: 1.2}"),
        "depth": lambda: edit(tiny.group, "depth: 3", "depth: 4"),
        "version": lambda: monkeypatch.setattr(versions, "installed_version", lambda name: f"{real(name)}.1"),
    }[change]()
    after = rerun_of(tiny)
    assert not after.cached
    assert after.measured == rerun_of(tiny, cache=False).measured


@pytest.mark.parametrize("damage", [lambda raw: b"", lambda raw: raw[:-5], lambda raw: raw.replace(b'"d1"', b'"d3"')])
def test_a_damaged_cache_entry_is_rebuilt(tiny, cache_folder, damage):
    rerun_of(tiny)
    for entry in cache_folder.glob("*/*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert [(result.status, result.cached) for result in (rerun_of(tiny), rerun_of(tiny))] == [
        ("match", False),
        ("match", True),
    ]


def recorded(tiny):
    (task,) = load_specs(tiny.specs).tasks
    record = fitting_record(task, "bm25")
    return record and {check: held.basis for check, held in record.checks.items()}


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("task", "0.8066", "0.8067"), ("task", "documents: 4", "documents: 5"), ("group", "unicode", "regex")],
)
def test_a_record_fits_only_its_figures_and_recipe(tiny, file, old, new):
    assert cli("verify", tiny.specs, "--record").code == 0
    tiny.append(tiny.task, "description: Words change no figure.\n")
    assert recorded(tiny) == {"rescore": "exact", "rerun": "exact", "pyserini": "exact"}
    edit(getattr(tiny, file), old, new)
    assert recorded(tiny) is None


def test_a_record_of_other_data_fails_validate_and_a_mismatch_removes_it(tiny):
    nanospec.verify(tiny.specs, record=True)
    tiny.texts("corpus", *CORPUS[:2], ("d3", "apples...."), CORPUS[3])
    assert rules_of(nanospec.validate(tiny.specs)) == ["hash-mismatch"]
    assert not nanospec.verify(tiny.specs, record=True).ok
    assert recorded(tiny) is None


def test_a_broken_record_is_a_finding(tiny):
    write(tiny.task.with_suffix(".lock"), "<<<<<<< ours")
    assert rules_of(nanospec.validate(tiny.specs)) == ["damaged-lock"]


def test_a_broken_record_of_format_1_is_a_finding(tiny):
    for spec in (tiny.group, tiny.task):
        edit(spec, "spec_version: 2", "spec_version: 1")
    write(tiny.group.with_name("verified.json"), "<<<<<<< ours")
    assert rules_of(nanospec.validate(tiny.specs)) == ["unreadable-file"]


@pytest.mark.parametrize("is_pinned", [True, False], ids=["another machine's hash", "no hash"])
def test_lists_that_format_1_built_need_only_agree_within_their_ties(tmp_path, is_pinned):
    repository = shutil.copytree(REPO / "tests/compatibility/format-1/repository", tmp_path / "repository")
    task = repository / "specs/Local/ties.yaml"
    mark = json.loads(pq.read_schema(task.parent / "data/bm25/ties.parquet").metadata[b"nanospec"])
    edit(task, f"  bm25: {mark['content']}\n", f"  bm25: sha256:{'0' * 64}\n" * is_pinned)
    text, (least, greatest) = task.read_text(), mark["range"]["ndcg@10"]
    for score, status in ((least * 0.9 + greatest * 0.1, "agrees"), (least - 0.01, "mismatch")):
        write(task, re.sub(r"(bm25: \{ndcg@10: )[\d.]+", rf"\g<1>{score:.4f}", text))
        assert statuses(nanospec.validate(task))["lists"] == status


@pytest.mark.parametrize("subset", ["bm25", "reranking_hybrid"])
def test_run_writes_what_the_ir_measures_command_scores_the_same(tmp_path, monkeypatch, subset):
    monkeypatch.chdir(tmp_path)
    ran = cli("run", REPO / f"docs_out/NanoSample/configs/th_everyday.{subset}.yaml", "--format", "json")
    files = ran.json["files"]
    arguments = [sys.executable, "-m", "ir_measures", files["qrels"], files["run"], "nDCG@10", "--places", "10"]
    scored = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout.split()
    scores = json.loads((tmp_path / files["scores"]).read_text())
    assert ran.code == 0
    assert scores["status"] == "match"
    assert len(scores["per_query"]) == 25
    assert float(scored[1]) == pytest.approx(scores["measured"]["ndcg@10"], abs=1e-10)


def test_run_copes_with_ids_that_hold_spaces_and_with_a_config_that_was_moved(tiny, tmp_path):
    for file in tiny.data.glob("*/t.jsonl"):
        write(file, file.read_text().replace('"d1"', '"d 1"'))
    nanospec.generate(tiny.specs)
    config = shutil.move(tmp_path / "docs_out/G/configs/t.bm25.yaml", tmp_path / "moved.yaml")
    shutil.move(tiny.data, tmp_path / "G")
    shutil.rmtree(tiny.specs)
    assert cli("run", config, "--out", tmp_path / "out").code == 2
    report = nanospec.run(config, data=tmp_path, out=tmp_path / "out")
    assert report.ok
    assert report.files["run"].read_text().split()[:3] == ["q1", "Q0", "d%201"]


def test_run_holds_a_config_to_its_schema_and_its_figures(tiny, tmp_path):
    nanospec.generate(tiny.specs)
    config = edit(tmp_path / "docs_out/G/configs/t.bm25.yaml", "0.8066", "0.9066")
    assert cli("run", config, "--out", tmp_path / "out").code == 1
    edit(config, "depth: 3", "depth: deep")
    ran = cli("run", config, "--format", "json")
    assert ran.code == 1
    assert [found["rule"] for found in ran.json["findings"]] == ["invalid-value", "schema-violation"]
    assert "is a spec, not a config" in cli("run", tiny.task).err


def test_a_wrong_figure_that_no_score_rests_on_does_not_cost_the_record(tiny):
    edit(tiny.task, "query: 6.5", "query: 6.6")
    assert rules_of(nanospec.verify(tiny.specs, record=True)) == ["length-mismatch"]
    assert recorded(tiny)["rerun"] == "exact"
