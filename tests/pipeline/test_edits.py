"""A routine edit is one `sync` that exits 0, after which `check --strict` passes."""

import functools
import http.server
import json
import shutil
import subprocess
import sys
import threading

import pytest
from repository import PAIRS, Repository, errors_of
from support import cli, edit, rules_of, write
from tiny_models import random_texts, save_tiny_model

import nanospec
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import load_stored_lists
from nanospec.tables.writer import write_lists


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NANOSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        return [Repository.synced(tmp_path_factory.mktemp("original"), cached) for cached in (False, True)]


@pytest.fixture(params=[False, True], ids=["local", "cached"])
def repository(request, originals, tmp_path):
    return originals[request.param].copy_to(tmp_path / "repository")


@pytest.fixture
def local(originals, tmp_path):
    return originals[0].copy_to(tmp_path / "repository")


def add_a_dense_subset(repository):
    save_tiny_model(repository.folder / "model")
    repository.append(repository.group, "  dense: {depth: 100, recipe: {engine: dense, model: ../../model}}\n")
    repository.append(
        repository.group, "  hybrid: {depth: 3, safeguard: true, recipe: {engine: rrf, of: [bm25, dense]}}\n"
    )


EDITS = {
    "add a row": lambda repository: repository.append(repository.raw, "do ants fly,Some ants fly in summer.\n"),
    "remove an example's row": lambda repository: repository.substitute(repository.raw, r"why do.*\n", ""),
    "change a tokenizer": lambda repository: edit(repository.group, "unicode", "english"),
    "change a figure": lambda repository: edit(repository.task, "documents: 6", "documents: 60"),
    "move a source": lambda repository: (
        repository.raw.rename(repository.raw.with_stem("bees")),
        edit(repository.task, "t.csv", "bees.csv"),
    ),
    "damage a lock": lambda repository: edit(repository.lock, '"order"', '<<<<<<< ours\n"order"'),
    "add a dense subset": add_a_dense_subset,
    "add a task": lambda repository: repository.add_task("u"),
    "rename a task": lambda repository: repository.rename("bees"),
}


@pytest.mark.parametrize("name", EDITS)
def test_one_edit_takes_one_sync(repository, name):
    EDITS[name](repository)
    if name != "add a dense subset":  # a profile that is not declared yet is only not run
        assert not nanospec.check(repository.specs).ok
    assert cli("sync", repository.specs).code == 0
    assert cli("check", repository.specs, "--strict").code == 0
    again = nanospec.sync(repository.specs)
    assert (again.exit_code, again.edits, again.built, again.written) == (0, [], [], [])
    assert all(task.lock.records.keys() == task.subsets.keys() for task in load_specs(repository.specs).tasks)


def test_a_rename_moves_the_files_and_builds_nothing(local):
    before = (local.data / "bm25/t.parquet").read_bytes()
    local.rename("bees")
    assert "orphaned-file" in errors_of(nanospec.validate(local.specs))
    report = nanospec.sync(local.specs)
    assert (report.built, "`retired`" in report.undeclared["G/t"]) == ([], True)
    assert {path.stem for path in (local.specs / "G").rglob("*.*")} == {"bees", "group"}
    assert (local.data / "bm25/bees.parquet").read_bytes() == before


def test_finished_tables_follow_a_rename_too(tiny):
    assert nanospec.sync(tiny.specs).ok
    edit(tiny.task.rename(tiny.task.with_stem("u")), "name: t", "name: u")
    assert nanospec.sync(tiny.specs).ok
    assert nanospec.check(tiny.specs, strict=True).findings == []


def test_only_what_was_built_for_a_retired_task_is_removed(local):
    local.add_task("u", PAIRS.replace("bees", "ants"))
    nanospec.build(local.specs)
    local.task.unlink()
    assert errors_of(nanospec.sync(local.specs)) == {"orphaned-file"}
    local.append(local.group, "retired: [t]\n")
    mine = write(local.data / "qrels_nonrelevant/t.tsv", "query-id\tcorpus-id\tscore\nq\td\t0\n")
    assert errors_of(nanospec.sync(local.specs)) == {"orphaned-file"}
    mine.unlink()
    assert nanospec.sync(local.specs).ok
    assert {path.stem for path in (local.specs / "G").rglob("*.*")} == {"u", "group"}


def test_a_removed_subset_takes_its_lists_along(local):
    local.substitute(local.group, r"(?s)subsets:.*", "subsets: {lucene: {recipe: {engine: pyserini}}}\n")
    local.substitute(local.task, r"profiles:\n.*\n", "")
    assert nanospec.sync(local.specs).removed[0] == local.data / "bm25/t.parquet"
    assert nanospec.check(local.specs, strict=True).ok


def test_two_branches_that_add_a_task_conflict_only_in_pages(local):
    base = local.git("rev-parse", "HEAD").strip()
    for name in "uv":
        local.git("checkout", "-qb", name, base)
        local.add_task(name)
        assert nanospec.sync(local.specs).ok
        local.save()
    with pytest.raises(subprocess.CalledProcessError):
        local.git("merge", "u")
    assert {path.partition("/")[0] for path in local.git("diff", "--name-only", "--diff-filter=U").split()} == {
        "docs_out"
    }
    assert nanospec.sync(local.specs).ok
    assert nanospec.check(local.specs, strict=True).ok


def test_new_and_a_typed_source_give_the_same_task(tmp_path):
    typed, made = Repository(tmp_path / "typed"), Repository(tmp_path / "made")
    write(typed.group, "spec_version: 2\nname: G\nlanguage: en\ndata: {path: data}\n")
    typed.add_task("t")
    assert nanospec.build(typed.specs).ok
    assert nanospec.new("G", "en", {"t": write(made.raw, PAIRS)}, specs=made.specs).ok
    one, other = (load_specs(each.specs).tasks[0] for each in (typed, made))
    assert one.spec.model_copy(update={"source": None}) == other.spec.model_copy(update={"source": None})
    assert (one.lock, one.subsets, len(one.spec.examples)) == (other.lock, other.subsets, 3)
    assert (one.spec.subsets, [*one.group.spec.subsets]) == ({}, ["bm25"])


def test_a_recipe_that_every_task_overrides_is_a_warning_unless_only_for_language(local):
    local.append(local.task, "subsets: {bm25: {recipe: {engine: bm25s, tokenizer: whitespace}}}\n")
    assert rules_of(nanospec.sync(local.specs)) == ["unused-recipe"]
    local.add_task("t")
    local.append(local.task, "language: de\n")
    assert rules_of(nanospec.sync(local.specs)) == []
    assert "stemmer: german" in local.task.read_text()


def test_build_says_once_that_a_change_needs_sync_and_writes_nothing(local):
    edit(local.task, "document: answer}\n", "document: answer}\n  cut: {max_queries: 3}\n")
    local.save()
    report = nanospec.build(local.specs)
    assert ([finding.rule for finding in report.findings], local.git("status", "--porcelain")) == (
        ["source-changed"],
        "",
    )


def test_sync_keeps_tables_that_were_edited_by_hand(local):
    (local.data / "queries/t.parquet").unlink()
    mine = write(local.data / "queries/t.jsonl", '{"_id": "q", "text": "mine"}\n')
    ran = cli("sync", local.specs)
    assert (ran.code, "--overwrite" in ran.err, mine.exists()) == (2, True, True)
    assert cli("sync", local.specs, "--overwrite").code == 0
    assert local.git("status", "--porcelain") == ""


def test_a_subset_that_cannot_be_built_here_is_left_as_it_is(repository):
    add_a_dense_subset(repository)
    assert nanospec.sync(repository.specs).ok
    shutil.rmtree(repository.folder / "model")
    shutil.rmtree(nanospec.core.files.cache_home())
    repository.save()
    assert nanospec.sync(repository.specs).ok
    assert repository.git("status", "--porcelain") == ""
    repository.append(repository.raw, "do ants fly,Some ants fly in summer.\n")
    report = nanospec.sync(repository.specs)
    assert [left.subset for left in report.not_synced] == ["dense", "hybrid"]
    assert (report.ok, "queries: 7" in repository.task.read_text()) == (False, True)
    assert errors_of(nanospec.check(repository.specs))


def test_new_weights_in_a_models_folder_are_a_change(local):
    add_a_dense_subset(local)
    nanospec.sync(local.specs)
    local.save()
    local.append(local.folder / "model/config.json", "\n")
    assert errors_of(local.gate()) == {"stale-lock"}
    assert nanospec.sync(local.specs).ok
    assert nanospec.check(local.specs, strict=True).ok


@pytest.fixture
def address(tmp_path):
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_edited_address_is_pinned_anew_and_other_bytes_need_repin(local, address, tmp_path, cache_folder):
    served = write(tmp_path / "served/t.csv", PAIRS + "do ants fly,Some ants fly in summer.\n")
    local.substitute(local.task, r"path: \S+,", f"url: '{address}/t.csv',")
    assert nanospec.sync(local.specs).ok
    assert "queries: 7" in local.task.read_text()
    write(served, PAIRS)
    shutil.rmtree(cache_folder)
    assert [each.status for each in nanospec.check(local.specs).results if each.check == "source"] == ["not_run"]
    (error,) = nanospec.sync(local.specs, cache=False).errors
    assert (error.rule, "--repin" in error.help) == ("source-hash-mismatch", True)
    assert nanospec.sync(local.specs, repin=True).ok
    assert "queries: 6" in local.task.read_text()


def pool(repository):
    rows = zip(random_texts("q", 60).values(), random_texts("d", 60).values(), strict=True)
    write(repository.raw, "question,answer\n" + "".join(f"{query},{text}\n" for query, text in rows))
    edit(repository.task, "document: answer}\n", "document: answer}\n  cut: {max_queries: 4, max_documents: 15}\n")
    assert nanospec.sync(repository.specs).ok


def test_a_pooled_cut_is_rebuilt_from_its_lock(repository, cache_folder, monkeypatch):
    pool(repository)
    assert "pool: [bm25]" in repository.task.read_text()
    assert len(json.loads(repository.lock.read_text())["built"]["pooled"]) == 11
    assert "BM25 alone pooled the documents" in (repository.folder / "docs_out/G/t.md").read_text()
    shutil.rmtree(cache_folder)
    monkeypatch.setattr("nanospec.baselines.streaming.rank_by_bm25", lambda *_: pytest.fail("it pooled again"))
    assert nanospec.check(repository.specs, strict=True).ok


def test_jobs_give_what_one_process_does(local, tmp_path):
    for name in "uv":
        local.add_task(name)
    other = local.copy_to(tmp_path / "other")
    assert nanospec.build(local.specs, jobs=2).ok
    assert nanospec.build(other.specs).ok
    assert all(
        file.read_bytes() == (other.specs / file.relative_to(local.specs)).read_bytes()
        for file in local.specs.rglob("*.*")
    )


def test_a_sync_with_nothing_to_do_loads_no_engine(local):
    script = "import sys, nanospec\nassert nanospec.sync(sys.argv[1]).ok\nprint(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, local.specs], capture_output=True, text=True, check=True)
    assert {*modules.stdout.split()} & {"bm25s", "jnius", "torch", "scipy.stats", "nanospec.baselines.runner"} == set()


def merged_with_conflicts(repository, ours, theirs):
    """Each edit is synced on a branch. Of a spec that conflicts, ours is kept."""
    base = repository.git("rev-parse", "HEAD").strip()
    for name, change in (("theirs", theirs), ("ours", ours)):
        repository.git("checkout", "-qb", name, base)
        change()
        assert nanospec.sync(repository.specs).ok
        repository.save()
    with pytest.raises(subprocess.CalledProcessError):
        repository.git("merge", "theirs")
    repository.git("checkout", "--ours", repository.task, repository.group)
    assert "<<<<<<<" in repository.lock.read_text()


def test_sync_mends_a_merge_of_two_edits_of_one_source(local):
    merged_with_conflicts(
        local,
        lambda: local.append(local.raw, "do ants fly,Some ants fly in summer.\n"),
        lambda: edit(local.raw, "answer\n", "answer\nwhat is wax,Bees build with it.\n"),
    )
    assert nanospec.sync(local.specs).ok
    assert "queries: 8" in local.task.read_text()
    assert nanospec.check(local.specs, strict=True).ok


def test_a_damaged_lock_never_costs_a_task_its_pool(local):
    pool(local)
    corpus = load_specs(local.specs).tasks[0].lock.hashes["corpus"]
    local.save()
    merged_with_conflicts(
        local, lambda: edit(local.group, "ties:", "k1: 0.01, ties:"), lambda: edit(local.group, "ties:", "b: 0, ties:")
    )
    assert nanospec.sync(local.specs).ok
    assert load_specs(local.specs).tasks[0].lock.hashes["corpus"] == corpus
    local.append(local.lock, "junk")
    assert any("pooled" in error.help for error in nanospec.sync(local.specs).errors)
    assert local.lock.read_text().endswith("junk")


def test_tables_can_move_into_the_cache(local):
    edit(local.group, "data: {path: data}\n", "")
    shutil.rmtree(local.data)
    assert nanospec.sync(local.specs).ok
    assert nanospec.check(local.specs, strict=True).ok


def test_build_keeps_the_scores_that_were_typed_into_a_new_task(repository):
    repository.add_task("u")
    repository.append(typed := repository.specs / "G/u.yaml", "profiles: {bm25: {ndcg@10: 0.1234}}\n")
    text = typed.read_text()
    assert errors_of(nanospec.build(typed)) == {"score-mismatch"}
    assert typed.read_text() == text


def test_sync_takes_edited_lists_only_when_it_is_told_to(local):
    lists = load_stored_lists(local.data, "bm25", "t").lists
    write_lists(local.data / "bm25/t.parquet", {query: ids[::-1] for query, ids in lists.items()})
    local.save()
    assert "--overwrite" in nanospec.sync(local.specs).problem
    assert local.git("status", "--porcelain") == ""
    assert nanospec.sync(local.specs, overwrite=True).ok
    assert nanospec.check(local.specs, strict=True).ok


def test_tasks_of_one_source_file_each_keep_their_own_lock_through_renames(local):
    other = write(
        local.specs / "G/u.yaml", local.task.read_text().partition("counts:")[0].replace("name: t", "name: u")
    )
    local.append(other, "  cut: {max_queries: 3}\n")
    nanospec.sync(local.specs)
    local.save()
    local.rename("v")
    edit(other.rename(other.with_stem("a")), "name: u", "name: a")
    report = nanospec.sync(local.specs)
    assert (report.exit_code, report.built) == (0, [])
    assert nanospec.diff("HEAD", local.specs).renamed == {"G/t": "G/v", "G/u": "G/a"}


def test_a_task_with_a_source_and_no_lock_is_not_shown_as_passed(repository):
    repository.lock.unlink()
    repository.save()
    assert [each.check for each in nanospec.check(repository.specs).results if not each.holds] == ["lock"]
