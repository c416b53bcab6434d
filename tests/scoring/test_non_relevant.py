"""Measures that need non-relevant judgments have the source's values, or are refused."""

import re
import shutil

import pytest
from support import cli, write, write_jsonl

import nanospec

JUDGED = "Bpref", "infAP", "Judged@2", "nDCG(judged_only=True)@10"


def scored(declared, cut, *metrics, grade=0):
    """The run puts each query's non-relevant document above its positive."""
    write_jsonl(declared.folder / "raw/corpus.jsonl", ({"_id": f"d{at}", "text": f"text {at}"} for at in range(4)))
    write_jsonl(declared.folder / "raw/queries.jsonl", ({"_id": f"q{at}", "text": f"query {at}"} for at in range(2)))
    declared.raw("raw/qrels/test.tsv", "".join(f"q{at}\td{at}\t1\nq{at}\td{at + 2}\t{grade}\n" for at in range(2)))
    declared.source("files: {f: {path: ../../raw}}", "layout: beir", f"cut: {cut}")
    assert nanospec.build(declared.specs).ok
    run = "".join(f"q{at} Q0 d{at + 2} 1 2 t\nq{at} Q0 d{at} 2 1 t\n" for at in range(2))
    options = (each for metric in metrics for each in ("--metric", metric))
    return cli("score", declared.task, write(declared.folder / "my.run", run), *options)


@pytest.mark.parametrize("cut", ["{}", "false"])
def test_kept_judgments_give_the_sources_values(declared, cut):
    ran = scored(declared, cut, "Bpref", "Judged@2", "nDCG(judged_only=True)@10")
    assert ran.code == 0
    assert re.findall(r"your system +([\d.]+) ", ran.out) == ["0.0000", "1.0000", "0.6309"]


@pytest.mark.parametrize("metric", JUDGED)
@pytest.mark.parametrize("cut", ["{negatives: drop}", "{fill: false}"])
def test_dropped_judgments_refuse_the_measure(declared, cut, metric):
    ran = scored(declared, cut, metric)
    assert ran.code != 0
    said = " ".join((ran.out + ran.err).split())
    assert "dropped the source's non-relevant judgments" in said
    assert ("`negatives: keep`" in said, "`fill`" in said) == ("drop" in cut, "fill" in cut)


def test_other_measures_and_a_source_with_no_such_judgments_are_scored(declared):
    assert scored(declared, "{negatives: drop}", "AP", "ndcg@10").code == 0
    declared.task.with_suffix(".lock").unlink()
    shutil.rmtree(declared.data)
    assert scored(declared, "{negatives: drop}", "Bpref", grade=1).code == 0
