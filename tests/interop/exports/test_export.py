"""Exports, read by the real clients and by `new`. The texts here are model-written."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml
from generated import generated_tasks
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import SAMPLE, SHARED, cli, edit, needs_shared, write, write_jsonl

import nanospec
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.loader import load_specs
from nanospec.spec.tasks import CORE_TABLES
from nanospec.systems.runs import run_system

FORMATS = ("beir", "trec", "hub")
DOCUMENTS = {
    "a b": "tabs\tand\nlines\r\n",
    "a%20b": '"quoted", she said',
    "#1": " padded \u2028",
    "007": "ผึ้งเต้นรำ",
    'x,"y"\t\r\n': "lines again",
    "blank": "",
    "twin": "ผึ้งเต้นรำ",
}
QUERIES = {"q 1": "tabs\tand\nmore", "#2": '"quoted"', "010": "lines"}
QRELS = [("q 1", "a b", 2), ("q 1", "007", 0), ("#2", "#1", 3), ("#2", "a%20b", 1), ("010", 'x,"y"\t\r\n', 1)]


def make_group(folder, documents, queries, qrels, task="t"):
    for table, texts in (("corpus", documents), ("queries", queries)):
        write_jsonl(folder / "raw" / table / "t.jsonl", [{"_id": key, "text": text} for key, text in texts.items()])
    rows = [dict(zip(("query-id", "corpus-id", "score"), row, strict=True)) for row in qrels]
    write_jsonl(folder / "raw" / "qrels" / "t.jsonl", rows)
    nanospec.new("G", "en", {task: folder / "raw"}, specs=folder / "specs", cut=False)
    return folder / "specs" / "G"


def reimported(task, to, out):
    source = out / task.group.name / ("" if to == "hub" else task.name)
    report = nanospec.new(f"{to}-{task.name}", task.language, {task.name: source}, specs=out / "back", cut=False)
    (created,) = report.created
    (back,) = load_specs(out / "back" / f"{created}.yaml").tasks
    assert back.lock.hashes.keys() == {"corpus", "queries", "qrels", "bm25"}
    return back.lock.hashes


def scored(qrels, run):
    command = [sys.executable, "-m", "ir_measures", qrels, run, "nDCG@10", "Success@10", "--places", "8"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [float(line.split()[1]) for line in lines]


def declared(task, subset, metrics=("ndcg@10", "hit@10")):
    return pytest.approx([float(task.scores(subset)[metric]) for metric in metrics], abs=0.000055)


def load_dataset(folder, config, split):
    import datasets

    return datasets.load_dataset(str(folder), config, split=split, cache_dir=str(folder.parent / "cache"))


def load_beir(folder):
    from beir.datasets.data_loader import GenericDataLoader

    return GenericDataLoader(str(folder)).load("test")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """`datasets` would otherwise report each load to the Hub."""
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)


@pytest.fixture
def awkward(tmp_path):
    (task,) = load_specs(make_group(tmp_path, DOCUMENTS, QUERIES, QRELS)).tasks
    return task


def test_datasets_loads_every_table_of_every_task(tmp_path):
    from huggingface_hub import DatasetCard

    assert nanospec.export(SAMPLE, to="hub", out=tmp_path).ok
    folder = tmp_path / "NanoSample"
    for task in load_specs(SAMPLE).tasks:
        tables = {table: load_dataset(folder, table, task.name) for table in (*CORE_TABLES, "reranking_hybrid")}
        counts = task.spec.counts
        assert len(tables["corpus"]) == counts.documents
        assert len(tables["queries"]) == counts.queries
        assert sum(grade > 0 for grade in tables["qrels"]["score"]) == counts.positive_qrels
        safeguarded = sum(len(ids) == 21 for ids in tables["reranking_hybrid"]["corpus-ids"])
        assert safeguarded == task.spec.profiles["reranking_hybrid"].safeguard_rows
    card = DatasetCard.load(folder / "README.md")
    assert card.data.language == ["en", "th"]
    assert card.data.license == ["mit"]
    assert "model-written" in card.text
    assert f"| `{task.name}` | `bm25` | {task.scores('bm25')['ndcg@10']} |" in card.text
    assert nanospec.validate(SAMPLE, data=tmp_path, require_data=True).ok


def test_every_row_of_the_hubs_qrels_is_a_positive(tmp_path, tiny):
    tiny.qrels(("q1", "d1", 1), ("q1", "d3", 0), ("q2", "d2", 1), ("q2", "d4", 1), ("q2", "d1", -1))
    (note,) = nanospec.export(tiny.specs, to="hub", out=tmp_path / "out").notes
    assert "`qrels_nonrelevant` has the 2 judgments" in note
    kept, apart = (load_dataset(tmp_path / "out/G", table, "t") for table in ("qrels", "qrels_nonrelevant"))
    assert (list(kept["corpus-id"]), list(apart["score"])) == (["d1", "d2", "d4"], [0, -1])
    assert nanospec.load(tiny.task, data=tmp_path / "out").qrels == nanospec.load(tiny.task).qrels
    tiny.qrels(("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1))
    assert nanospec.export(tiny.specs, to="hub", out=tmp_path / "out", overwrite=True).notes == []
    assert nanospec.load(tiny.task, data=tmp_path / "out").qrels["q1"] == {"d1": 1}


def test_hakaris_config_leads_to_the_tables(tmp_path):
    group = make_group(tmp_path, {"d": "bees", "e": "a wasp"}, {"q": "bee"}, [("q", "d", 1)], "a-b")
    nanospec.export(group, to="hub", out=tmp_path / "out")
    config = yaml.safe_load((tmp_path / "out/G/hakari-bench.yaml").read_text("utf-8"))
    (split,) = config["splits"]
    tables = [load_dataset(tmp_path / "out" / config["dataset_id"], config[f"{t}_config"], split) for t in CORE_TABLES]
    assert sorted(map(len, tables)) == [1, 1, 2]
    lengths = {"count": 2, "min_chars": 4, "max_chars": 6, "mean_chars": 5, "median_chars": 5}
    assert config["task_metadata"][split]["document_text_stats"] == lengths


@needs_shared
def test_hakaris_config_says_what_the_published_one_does(tmp_path):
    nanospec.import_hakari(SHARED / "catalogue/NanoLaw", tmp_path / "specs")
    assert nanospec.export(
        tmp_path / "specs/NanoLaw/NanoAILAStatutes.yaml", to="hub", out=tmp_path, data=SHARED / "nano"
    ).ok
    files = tmp_path / "NanoLaw/hakari-bench.yaml", SHARED / "hakari/config/datasets/nanolaw.yaml"
    ours, theirs = (yaml.safe_load(file.read_text("utf-8")) for file in files)
    assert list(ours) == list(theirs)
    assert [key for key in ours if ours[key] != theirs[key]] == ["splits", "metadata", "task_metadata"]
    ours, theirs = (config["task_metadata"]["NanoAILAStatutes"] for config in (ours, theirs))
    assert [key for key in ours if ours[key] != theirs[key]] == ["short_description", "description"]


def test_the_pyserini_script_follows_each_recipe_or_says_why_it_cannot(tmp_path, tiny):
    """benchmarks/stock_pyserini.py runs such scripts."""
    edit(tiny.group, "subsets:\n", "subsets:\n  lucene: {depth: 7, recipe: {engine: pyserini, k1: 1.2, b: 0.3}}\n")
    notes = nanospec.export(tiny.specs, to="trec", out=tmp_path / "out").notes
    assert [note.split("`")[1] for note in notes if "stock Pyserini cannot" in note] == ["bm25"]
    script = tmp_path / "out/G/t/pyserini.sh"
    for told in (
        "cannot rerun bm25: it was made with bm25s",
        "pyserini.index.lucene",
        "--language en",
        "--k1 1.2 --b 0.3 --hits 7",
    ):
        assert told in script.read_text("utf-8")
    # A `python` with the standard library alone, and a record of another release: there is no Pyserini to start.
    write(tmp_path / "bin/python", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n').chmod(0o755)
    write(tmp_path / "lib/pyserini-2.5.0.dist-info/METADATA", "Name: pyserini\nVersion: 2.5.0\n")
    other = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}", "PYTHONPATH": str(tmp_path / "lib")}
    done = subprocess.run(["sh", script], env=other, capture_output=True, text=True, check=False)
    assert (done.returncode, "needs pyserini==2.3.0" in done.stderr) == (2, True)
    edit(tiny.group, ", recipe: {engine: pyserini, k1: 1.2, b: 0.3}", "")
    nanospec.export(tiny.specs, to="trec", out=tmp_path / "out", overwrite=True)
    done = subprocess.run(["sh", script], capture_output=True, text=True, check=False)
    assert (done.returncode, "No subset has a recipe" in done.stderr) == (2, True)


def test_splits_get_allowed_names_and_one_type_of_grade(tmp_path):
    make_group(tmp_path, {"d": "bees"}, {"q": "bee"}, [("q", "d", 1)], "a-b")
    group = make_group(tmp_path, {"d": "bees"}, {"q": "bee"}, [("q", "d", 0.5)], "a_b")
    (note,) = nanospec.export(group, to="hub", out=tmp_path / "out").notes
    assert "so it is `a_b_`" in note
    assert [load_dataset(tmp_path / "out" / "G", "qrels", split)["score"][0] for split in ("a_b_", "a_b")] == [1, 0.5]
    for to in ("beir", "trec"):
        ran = cli("export", group, "--to", to, "--out", tmp_path / to)
        assert ran.code == 2
        assert list((tmp_path / to).rglob("*")) == []
        assert "a_b.parquet:1: the grade 0.5 is not whole" in ran.err


def test_beir_gives_the_same_counts_and_scores(tmp_path):
    from beir.retrieval.evaluation import EvaluateRetrieval

    report = nanospec.export(SAMPLE, to="beir", out=tmp_path)
    for task in load_specs(SAMPLE).tasks:
        folder, counts = tmp_path / "NanoSample" / task.name, task.spec.counts
        corpus, queries, qrels = load_beir(folder)
        binary = {query: {key: 1 for key, grade in own.items() if grade > 0} for query, own in qrels.items()}
        assert len(corpus) == counts.documents
        assert len(queries) == counts.queries
        assert sum(map(len, binary.values())) == counts.positive_qrels
        graded = any(note.startswith(task.id) for note in report.notes)
        for subset in task.subsets:
            results = json.loads((folder / "results" / f"{subset}.json").read_text())
            ndcg = EvaluateRetrieval.evaluate(binary if graded else qrels, results, [10])[0]
            assert [ndcg["NDCG@10"]] == declared(task, subset, ["ndcg@10"])


def test_a_run_has_the_declared_scores_and_no_safeguard_id(tmp_path):
    (task,) = load_specs(SAMPLE / "th_everyday.yaml").tasks
    assert nanospec.export(task.document.path, to="trec", out=tmp_path).exported == [task.id]
    folder = tmp_path / "NanoSample" / task.name
    for subset in task.subsets:
        assert scored(folder / "qrels.txt", folder / "runs" / f"{subset}.run") == declared(task, subset)
    assert len((folder / "runs" / "reranking_hybrid.run").read_text().splitlines()) == 20 * task.spec.counts.queries


def test_awkward_ids_texts_and_grades_in_trec_files(tmp_path, awkward):
    ran = cli("export", awkward.group.folder, "--to", "trec", "--out", tmp_path / "out")
    folder = tmp_path / "out" / "G" / "t"
    assert scored(folder / "binary" / "qrels.txt", folder / "runs" / "bm25.run") == declared(awkward, "bm25")
    assert (folder / "topics.tsv").read_text() == 'q%201\ttabs and more\n%232\t"quoted"\n010\tlines\n'
    for told in ("6 ids had to be respelled", "topics.jsonl holds the exact", "binary/qrels.txt", "for numbers"):
        assert told in ran.out


def test_awkward_ids_join_up_in_beir(tmp_path, awkward):
    nanospec.export(awkward.group.folder, to="beir", out=tmp_path / "out")
    corpus, queries, qrels = load_beir(tmp_path / "out" / "G" / "t")
    loaded = [(queries[query], corpus[key]["text"], grade) for query in qrels for key, grade in qrels[query].items()]
    assert loaded == [(QUERIES[query], DOCUMENTS[key], grade) for query, key, grade in QRELS]


@pytest.mark.parametrize("to", FORMATS)
def test_an_export_gives_back_every_hash(tmp_path, awkward, to):
    nanospec.export(awkward.group.folder, to=to, out=tmp_path / "out")
    assert awkward.spec.counts.model_dump() == {"queries": 3, "documents": 7, "positive_qrels": 4, "judgments": 5}
    assert reimported(awkward, to, tmp_path / "out") == awkward.lock.hashes


_ODD = st.text(st.sampled_from('a07 \t\n\r"#%2,;|`<{[\\\0\x85\xa0\u2028\ufeffé'), min_size=1, max_size=5)


@settings(max_examples=25)
@example(documents={"0": "0"}, queries={"\0": "0"})
@given(
    documents=st.dictionaries(_ODD, _ODD, min_size=1, max_size=3),
    queries=st.dictionaries(_ODD, _ODD, min_size=1, max_size=2),
)
def test_any_ids_and_texts_come_back(documents, queries):
    documents, queries = ({key: f"{text}x{text}" for key, text in texts.items()} for texts in (documents, queries))
    with tempfile.TemporaryDirectory() as scratch:
        group = make_group(
            Path(scratch), documents, queries, [(query, key, 1) for query in queries for key in documents]
        )
        (task,) = load_specs(group).tasks
        for to in FORMATS:
            nanospec.export(group, to=to, out=Path(scratch, to))
            assert reimported(task, to, Path(scratch, to)) == task.lock.hashes
        assert_lists_come_back(task, "bm25", Path(scratch))


@settings(max_examples=15)
@given(generated_tasks())
def test_any_exported_lists_come_back_with_their_figures(generated):
    with tempfile.TemporaryDirectory() as scratch:
        generated.write_specs(specs := Path(scratch, "specs"), generated.figures())
        generated.write_data(specs)
        for to in FORMATS:
            nanospec.export(specs, to=to, out=Path(scratch, to))
        assert_lists_come_back(load_specs(specs).tasks[0], "s", Path(scratch))


def assert_lists_come_back(task, subset, exports):
    assert nanospec.validate(task.group.folder, data=exports / "hub", require_data=True).ok
    loaded = Catalogue(task.group.folder).load(task)
    for run in (exports / f"beir/G/t/results/{subset}.json", exports / f"trec/G/t/runs/{subset}.run"):
        lists = run_system("run", run, [task])(loaded).lists
        assert loaded.measure(subset, lists).scored == loaded.stored(subset).measured.scored


@needs_shared
def test_a_published_task_with_spaces_in_its_ids(tmp_path):
    from nanospec.tables.dataset import load_task_data

    nanospec.import_hakari(SHARED / "catalogue" / "NanoMTEB-Korean", tmp_path / "specs")
    (task,) = load_specs(tmp_path / "specs" / "NanoMTEB-Korean" / "squad_kor_v1.yaml").tasks
    assert nanospec.export(task.document.path, to="trec", out=tmp_path, data=SHARED / "nano").ok
    folder = tmp_path / task.id
    assert scored(folder / "qrels.txt", folder / "runs" / "bm25.run") == declared(task, "bm25")
    assert nanospec.new("Back", "en", {"t": folder}, specs=tmp_path / "specs", cut=False).ok
    (back,) = load_specs(tmp_path / "specs/Back").tasks
    assert load_task_data(SHARED / "nano" / "NanoMTEB-Korean", task.name).hashes.items() <= back.lock.hashes.items()


def test_an_earlier_export_is_replaced_and_other_files_are_spared(tmp_path, tiny, awkward_out):
    mine = write(awkward_out / "G" / "t" / "runs" / "mine.run", "kept")
    assert nanospec.export(tiny.specs, to="trec", out=awkward_out).ok
    (awkward_out / "G/.nanospec-export").unlink()
    left = {path.relative_to(mine.parent.parent).as_posix() for path in awkward_out.rglob("*") if path.is_file()}
    assert left == {
        "collection/docs.jsonl",
        "topics.tsv",
        "topics.jsonl",
        "qrels.txt",
        "pyserini.sh",
        "runs/bm25.run",
        "runs/mine.run",
    }


@pytest.fixture
def awkward_out(tmp_path):
    nanospec.export(make_group(tmp_path / "other", DOCUMENTS, QUERIES, QRELS), to="trec", out=tmp_path / "out")
    return tmp_path / "out"


def test_an_export_never_replaces_the_data_that_it_reads(tmp_path, tiny):
    nanospec.export(tiny.specs, to="hub", out=tmp_path / "out")
    ran = cli("export", tiny.specs, "--to", "hub", "--out", tmp_path / "out", "--data", tmp_path / "out", "--overwrite")
    assert ran.code == 2
    assert "own tables" in ran.err


def test_wrong_figures_are_not_exported(tmp_path, tiny):
    edit(tiny.task, "documents: 4", "documents: 5")
    ran = cli("export", tiny.specs, "--to", "hub", "--out", tmp_path / "out")
    assert ran.code == 1
    assert "count-mismatch" in ran.out
    assert not (tmp_path / "out").exists()


def test_what_is_not_at_hand_is_said(tmp_path, tiny):
    write(
        tiny.specs / "G" / "u.yaml", "spec_version: 2\nname: u\ncounts: {queries: 1, documents: 1, positive_qrels: 1}"
    )
    (tiny.data / "bm25" / "t.jsonl").unlink()
    ran = cli("export", tiny.specs, "--to", "beir", "--out", tmp_path / "out", "--format", "json")
    assert ran.code == 2
    assert ran.json["exported"] == ["G/t"]
    assert "G/u" in ran.json["problem"]
    assert [(result["task"], result["subset"]) for result in ran.json["results"]] == [("G/t", "bm25"), ("G/u", None)]


def test_an_unknown_format(tmp_path, tiny):
    ran = cli("export", tiny.specs, "--to", "bier", "--out", tmp_path)
    assert ran.code == 2
    assert "did you mean `beir`" in ran.err


@pytest.mark.parametrize("normalize", [True, False])
def test_the_pyserini_script_indexes_normalized_texts_if_the_recipe_does(tmp_path, tiny, normalize):
    subset = f"  lucene: {{depth: 7, recipe: {{engine: pyserini, normalize: {str(normalize).lower()}}}}}\n"
    edit(tiny.group, "subsets:\n", f"subsets:\n{subset}")
    nanospec.export(tiny.specs, to="trec", out=tmp_path / "out")
    folder = tmp_path / "out/G/t"
    collection, topics = re.findall(r"--(?:input|topics) (\S+)", (folder / "pyserini.sh").read_text("utf-8"))
    assert collection == ("pyserini/lucene/normalized" if normalize else "collection")
    assert (folder / collection / "docs.jsonl").is_file()
    assert (folder / topics).is_file()
