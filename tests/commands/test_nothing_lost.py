"""A command replaces only what nanospec wrote for the same purpose."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from support import SHARED, cli, command, full_after, needs_shared, spawn, write

import nanospec
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.locking import save_lock
from nanospec.pipeline.recording import with_records
from nanospec.pipeline.verification import verify_task
from nanospec.spec.digests import fitting_record


def keeps(file, *arguments):
    """The command refuses, and leaves the file; with --overwrite it replaces it."""
    write(file, "Mine.\n")
    ran = cli(*arguments)
    assert (ran.code, file.read_text()) == (2, "Mine.\n")
    assert "--overwrite" in ran.err
    assert cli(*arguments, "--overwrite").code == 0
    assert file.read_text() != "Mine.\n"
    assert cli(*arguments).code == 0


@pytest.mark.parametrize("name", ["t.qrels", "t.bm25.run", "t.bm25.json"])
def test_run(tiny, tmp_path, name):
    nanospec.generate(tiny.specs)
    arguments = "run", tmp_path / "docs_out/G/configs/t.bm25.yaml", "--out", tmp_path / "out"
    assert cli(*arguments).code == 0
    keeps(tmp_path / "out" / name, *arguments)


def test_run_never_replaces_a_table(tiny, tmp_path):
    nanospec.generate(tiny.specs)
    config = tmp_path / "docs_out/G/configs/t.bm25.yaml"
    assert "own tables" in cli("run", config, "--out", tiny.data / "qrels", "--overwrite").err


def test_generate(tiny, tmp_path):
    nanospec.generate(tiny.specs)
    keeps(tmp_path / "docs_out/G/t.md", "generate", tiny.specs)


def test_schema(tmp_path):
    keeps(tmp_path / "task.schema.json", "schema", "--out", tmp_path)


@pytest.mark.parametrize(("to", "name"), [("beir", "t/corpus.jsonl"), ("trec", "t/qrels.txt"), ("hub", "README.md")])
def test_export(tiny, tmp_path, to, name):
    arguments = "export", tiny.specs, "--to", to, "--out", tmp_path / "out"
    assert cli(*arguments).code == 0
    keeps(tmp_path / "out/G" / name, *arguments)


def test_site(tiny, tmp_path):
    pytest.importorskip("zensical")
    other = write(tiny.task.with_stem("u"), tiny.task.read_text().replace("name: t", "name: u"))
    nanospec.generate(tiny.specs)
    site = nanospec.build_site(tmp_path / "docs_out")
    mine = [write(site / name, "Mine.\n") for name in (".git/HEAD", "CNAME", "G/notes.html", "blog/charts/mine.svg")]
    other.unlink()
    nanospec.generate(tiny.specs)
    nanospec.build_site(tmp_path / "docs_out")
    assert {path.read_text() for path in mine} == {"Mine.\n"}
    assert list(site.rglob("u.*")) == []
    keeps(site / "index.html", "site", tmp_path / "docs_out")


def first(query, documents):
    return list(documents)


def second(query, documents):
    return list(documents)[::-1]


def test_evaluate(tiny, tmp_path):
    run = tmp_path / "runs/G/t.run"
    assert nanospec.evaluate(tiny.specs, model=first, out=tmp_path / "runs").ok
    tiny.texts("corpus", ("d2", "green pears"), ("d1", "red apples"), ("d3", "blue plums"), ("d4", "ripe quince"))
    assert nanospec.evaluate(tiny.specs, model=first, out=tmp_path / "runs").ok
    kept = run.read_text()
    for settings in ({"model": second}, {"model": first, "depth": 2}):
        evaluation = nanospec.evaluate(tiny.specs, out=tmp_path / "runs", **settings)
        assert (evaluation.exit_code, evaluation.results[0].status, run.read_text()) == (2, "scored", kept)
    assert nanospec.evaluate(tiny.specs, model=second, out=tmp_path / "runs", overwrite=True).ok


@pytest.fixture
def two(tiny):
    for file in [tiny.task, *tiny.data.glob("*/t.jsonl")]:
        write(file.with_stem("u"), file.read_text().replace("name: t", "name: u"))
    tiny.records = tiny.specs / "G/t.lock"
    return tiny


def test_recording_keeps_a_file_that_it_cannot_read(two):
    assert nanospec.verify(two.specs, record=True).ok
    conflicted = write(two.records, "<<<<<<< HEAD\n" + two.records.read_text()).read_text()
    assert cli("verify", two.task, "--record").code == 1
    assert two.records.read_text() == conflicted
    assert cli("verify", two.specs, "--record", "--overwrite").code == 0


def test_two_commands_that_record_keep_each_others_work(two):
    slow = Catalogue(two.task)
    outcome = verify_task(loaded := slow.load(slow.tasks[0]), record=True)
    assert nanospec.verify(two.task.with_stem("u"), record=True).ok
    save_lock(replace(loaded.task, lock=with_records(loaded, outcome.records)), loaded.task.lock)
    assert {task.name for task in Catalogue(two.specs).tasks if fitting_record(task, "bm25")} == {"t", "u"}


def test_two_commands_that_add_tasks_keep_each_others_work(tiny, declared):
    tiny.append(tiny.group, "totals: {tasks: 1}\n")
    arguments = [["new", "G", "--task", f"{name}={declared.folder}/faq.csv", "--specs", tiny.specs] for name in "ab"]
    started = [subprocess.Popen(command(*each), stdout=subprocess.DEVNULL) for each in arguments]
    assert [process.wait() for process in started] == [0, 0]
    assert "tasks: 3" in tiny.group.read_text()


@needs_shared
@pytest.mark.parametrize("exists", [False, True])
def test_a_failed_import_leaves_nothing(tmp_path, exists):
    for group in ("NanoLaw", "NanoRTEB"):
        shutil.copytree(SHARED / "catalogue" / group, tmp_path / "metadata" / group)
    (tmp_path / "out" / ("specs" if exists else "")).mkdir(parents=True)
    ran = spawn(
        *("import", "hakari", tmp_path / "metadata", "--examples", "--specs", tmp_path / "out/specs"),
        preexec_fn=full_after(2000),
    )
    assert ran.code == 2
    assert [path.name for path in (tmp_path / "out").rglob("*")] == ["specs"] * exists
