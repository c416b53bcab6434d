"""`check` is one job on each task, and ends in a short table."""

import json
import shutil
import subprocess
import sys

import pytest
from support import cli, edit, lock_values, rules_of, write

import nanospec
from nanospec.tables.writer import write_judgments

OPENED = """
import sys, collections, json, nanospec.cli
opened = collections.Counter()
sys.addaudithook(lambda event, arguments: opened.update([str(arguments[0])] if event == "open" else []))
try:
    nanospec.cli.main(sys.argv[1:])
finally:
    print(json.dumps({path: times for path, times in opened.items() if path.startswith(sys.argv[2])}), file=sys.stderr)
"""


@pytest.mark.parametrize("figure", ["0.8066", "0.8000"])
def test_each_spec_record_and_table_is_opened_once(tiny, figure):
    edit(tiny.group, "subsets:", "subsets:\n  again: {table: bm25, depth: 3}")
    write_judgments(tiny.data / "qrels/t.parquet", {"q1": {"d1": 1}, "q2": {"d2": 1, "d4": 1}})
    (tiny.data / "qrels/t.jsonl").unlink()
    write(tiny.data / "reranking_hybrid_metadata.json", "{}")
    assert nanospec.verify(tiny.specs, record=True).ok
    edit(tiny.task, "0.8066", figure)
    nanospec.generate(tiny.specs)
    ran = subprocess.run([sys.executable, "-c", OPENED, "check", tiny.specs], capture_output=True, text=True)
    files = [str(file) for file in tiny.specs.rglob("*") if file.is_file()]
    assert ran.returncode == (figure != "0.8066")
    assert len(files) == 8
    assert json.loads(ran.stderr) == dict.fromkeys(files, 1)


def test_one_wrong_score_is_one_mismatch(tiny):
    edit(tiny.task, "0.8066", "0.8000")
    nanospec.generate(tiny.specs)
    report = nanospec.check(tiny.specs)
    assert rules_of(report) == ["score-mismatch"]
    assert report.summary()["mismatch"] == 1
    assert {"lists", "rescore", "rerun"} <= {result.check for result in report.results if result.status == "mismatch"}
    assert "G/t  failed" in cli("check", tiny.specs).out


@pytest.mark.parametrize("table", ["corpus", "bm25"])
def test_verify_and_score_see_every_hash_that_validate_sees(tiny, table):
    nanospec.sync(tiny.specs, build=False)
    with lock_values(tiny.task) as values:
        holder, key = (values["subsets"][table], "hash") if table == "bm25" else (values["tables"]["hashes"], table)
        holder[key] = "sha256:" + "0" * 64
    run = write(tiny.specs.parent / "t.run", "q1 Q0 d1 1 1 mine\nq2 Q0 d2 1 1 mine\n")
    found = nanospec.validate(tiny.specs).findings
    assert [each.rule for each in found] == ["list-hash-mismatch" if table == "bm25" else "hash-mismatch"]
    assert nanospec.verify(tiny.specs).findings == found
    assert nanospec.score(tiny.specs, run, metrics=["P@1"]).findings == found


def test_the_table_has_a_line_for_each_checked_task_and_each_unchecked_group(tiny):
    write(tiny.specs / "H/group.yaml", "spec_version: 2\nname: H\nlanguage: en\ndata: {hub: owner/name}\n")
    for name in "ab":
        write(
            tiny.specs / f"H/{name}.yaml",
            tiny.task.read_text().replace("name: t", f"name: {name}").split("profiles")[0],
        )
    nanospec.generate(tiny.specs)
    assert cli("check", tiny.specs).out.splitlines() == [
        "G/t  passed       5 of 5 checks hold  nDCG@10 bm25 0.8066",
        "H    not checked  2 tasks             owner/name is not fetched; run `nanospec fetch`, or pass --data DIR",
        "3 tasks: 0 errors, 0 warnings. Checks: 5 passed, 0 failed, 4 not run.",
    ]
    detail = cli("check", tiny.specs, "--verbose").out
    assert "pyserini:" in detail
    assert "H/a, H/b" in detail
    assert len(cli("check", tiny.specs, "--format", "json").json["results"]) == 9


def test_a_task_with_a_check_left_out_is_not_shown_as_passed(tiny):
    shutil.rmtree(tiny.data / "bm25")
    nanospec.generate(tiny.specs)
    out = cli("check", tiny.specs).out
    assert "G/t  partly checked  3 of 5 checks hold" in out
    assert "`nanospec sync` makes them" in out


def test_a_task_with_an_error_is_never_shown_as_passed(tiny):
    nanospec.generate(tiny.specs)
    tiny.append(tiny.task, "waivers: [{rule: empty-text, reason: stale}]\n")
    assert "G/t  failed  5 of 5 checks hold" in cli("check", tiny.specs).out
    shutil.rmtree(tiny.data)
    edit(tiny.task, "hit@10: 1.0000", "hit@10: 0.9000")
    assert "G/t  failed  0 of 4 checks hold" in cli("check", tiny.specs).out


def test_a_baseline_that_crashes_does_not_cost_the_findings(tiny, monkeypatch):
    edit(tiny.task, "documents: 4", "documents: 5")
    nanospec.generate(tiny.specs)
    monkeypatch.setattr("bm25s.BM25.index", lambda *_, **__: 1 / 0)
    report = nanospec.check(tiny.specs)
    assert rules_of(report) == ["count-mismatch"]
    assert "ZeroDivisionError" in report.problem
