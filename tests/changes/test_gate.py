"""`check --since`: careless changes fail, and declared ones pass."""

import shutil
import subprocess
import sys

import pytest
from repository import PAIRS, RECIPE, Repository, errors_of
from support import cli, commit, edit, write

import nanospec

WRONG_COUNT = "waivers: [{rule: count-mismatch, figure: counts.documents, reason: As published.}]\n"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NANOSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        return [Repository.synced(tmp_path_factory.mktemp("original"), cached) for cached in (False, True)]


@pytest.fixture
def local(originals, tmp_path):
    return originals[0].copy_to(tmp_path / "local")


@pytest.fixture
def cached(originals, tmp_path):
    return originals[1].copy_to(tmp_path / "cached")


def checks_of(report):
    return {result.check for result in report.results}


def test_an_edit_of_prose_reruns_nothing(local):
    local.append(local.task, "description: Questions about bees.\n")
    report = local.gate()
    assert report.ok
    assert checks_of(report) == {"data", "lists"}


def test_a_breaking_change_passes_once_the_version_says_so(cached):
    cached.append(cached.raw, "do ants fly,Some ants fly in summer.\n")
    assert "set `version: 2`" in nanospec.sync(cached.specs).undeclared["G/t"]
    assert errors_of(cached.gate()) == {"undeclared-change"}
    cached.append(cached.task, "version: 2\n")
    cached.save()
    report = nanospec.check(cached.specs, since="HEAD~2", strict=True)
    assert report.ok
    assert {"source", "rerun", "pyserini"} <= checks_of(report)


def test_a_source_that_is_edited_and_not_synced_fails(cached):
    edit(cached.raw, "closed jar", "sealed jar")
    assert "source-hash-mismatch" in errors_of(cached.gate())


def test_a_source_that_is_not_there_fails(local):
    edit(local.task, "raw/t.csv", "raw/tt.csv")
    assert errors_of(local.gate()) >= {"source-not-found"}


def test_a_changed_task_whose_download_fails_is_not_passed(local):
    local.substitute(local.task, r"path: \S+,", "url: 'http://127.0.0.1:9/t.csv',")
    assert "nothing-to-check" in errors_of(local.gate())


def test_a_new_task_with_no_data_fails_unless_that_is_waived(local):
    write(local.specs / "N/group.yaml", "spec_version: 2\nname: N\nlanguage: en\nsubsets: {bm25: {}}\n")
    figures = "counts: {queries: 200, documents: 900, positive_qrels: 200}\nprofiles: {bm25: {ndcg@10: 0.9123}}\n"
    task = write(local.specs / "N/t.yaml", f"spec_version: 2\nname: t\n{figures}")
    assert errors_of(local.gate()) == {"nothing-to-check"}
    local.append(task, "waivers: [{rule: nothing-to-check, reason: The data is private.}]\n")
    local.save()
    assert nanospec.check(local.specs, since="HEAD~2").ok


@pytest.mark.parametrize(
    "remove",
    [
        lambda repository: repository.lock.unlink(),
        lambda repository: repository.substitute(repository.task, r"profiles:\n.*\n", ""),
        lambda repository: repository.substitute(repository.task, r" hit@10: [\d.]+,", ""),
        lambda repository: (repository.substitute(repository.task, r", sha256: \w+", ""), repository.lock.unlink()),
    ],
)
def test_removing_a_lock_a_score_or_a_pin_needs_a_higher_version(cached, remove):
    remove(cached)
    assert "proof-removed" in errors_of(cached.gate())
    cached.append(cached.task, "version: 2\n")
    assert "proof-removed" not in errors_of(nanospec.check(cached.specs, since="HEAD~1"))


def test_a_score_cannot_bring_its_own_tolerance(cached):
    cached.substitute(cached.task, r"ndcg@10: ([\d.]+)", lambda found: f"ndcg@10: {float(found[1]) - 0.04:.4f}")
    edit(cached.group, "ties: corpus", "ties: corpus, tolerance: 0.05")
    assert "score-mismatch" in errors_of(nanospec.check(cached.specs))  # the locked lists give no such score
    cached.forge_lock(lambda lock: [lock["subsets"]["bm25"].pop(key) for key in ("hash", "record")])
    assert errors_of(cached.gate()) == {"self-excusing-change"}


def test_a_figure_cannot_bring_its_own_waiver(local):
    edit(local.task, "documents: 6", "documents: 7")
    local.append(local.task, WRONG_COUNT)
    assert nanospec.sync(local.specs).ok
    assert nanospec.check(local.specs).ok
    assert errors_of(local.gate()) == {"self-excusing-change"}


def test_a_waiver_excuses_one_value_and_diff_shows_another(local):
    edit(local.task, "documents: 6", "documents: 7")
    local.append(local.task, WRONG_COUNT)
    nanospec.sync(local.specs)
    local.save()
    edit(local.task, "documents: 7", "documents: 7000")
    (error,) = nanospec.validate(local.specs).errors
    assert (error.rule, "excuses 7 and no other" in error.help) == ("count-mismatch", True)
    assert "`counts.documents` 7 → 7000" in nanospec.diff("HEAD", local.specs).changes[0].message
    edit(local.task, "As published.", "Another reason.")
    assert "self-excusing-change" in errors_of(local.gate())


def test_a_waiver_for_a_figure_that_stays_passes_and_so_do_a_new_tasks(local):
    edit(local.task, "documents: 6", "documents: 7")
    local.lock.unlink()
    local.save()
    local.append(local.task, WRONG_COUNT)
    local.add_task("u")
    assert nanospec.sync(local.specs / "G/u.yaml").ok
    edit(other := local.specs / "G/u.yaml", "documents: 6", "documents: 8")
    local.append(other, WRONG_COUNT)
    assert nanospec.sync(other).ok
    report = local.gate()
    assert (report.exit_code, len(report.waived)) == (0, 2)


def test_a_record_that_cannot_be_rerun_here_needs_a_waiver(local, monkeypatch):
    local.forge_lock(lambda lock: lock["subsets"]["bm25"].pop("record"))
    local.save()
    nanospec.sync(local.specs)
    monkeypatch.setitem(sys.modules, "bm25s", None)  # as on a runner without that extra
    assert errors_of(local.gate()) == {"unconfirmed-record"}
    assert nanospec.check(local.specs).ok
    local.append(local.task, "waivers: [{rule: unconfirmed-record, reason: Run by a maintainer.}]\n")
    local.save()
    assert nanospec.check(local.specs, since="HEAD~2").ok


@pytest.mark.parametrize(
    ("old", "new"), [(f", recipe: {RECIPE}", ""), ("ties: corpus", "ties: corpus, tolerance: 0.5")]
)
def test_switching_a_check_off_fails(local, old, new):
    edit(local.group, old, new)
    nanospec.sync(local.specs)
    assert "check-switched-off" in errors_of(local.gate())


def test_a_lower_depth_is_breaking_though_no_score_moves(tmp_path):
    repository = Repository.synced(tmp_path, cached=True, recipe="{engine: bm25s, tokenizer: unicode}")
    repository.add_task("t", "question,answer\n" + "".join(f"word w{at},word w{at} {'x ' * at}\n" for at in range(120)))
    edit(repository.group, "depth: 100", "depth: 500")
    nanospec.build(repository.specs)
    repository.save()
    edit(repository.group, "depth: 500", "depth: 100")
    assert nanospec.sync(repository.specs).ok
    kinds = {change.kind: change.breaking for change in nanospec.diff("HEAD", repository.specs).changes}
    assert (kinds["candidates-changed"], "scores-changed" in kinds) == (True, False)


def test_other_pins_and_scores_are_breaking_even_with_no_hashes(cached):
    cached.lock.unlink()
    cached.save()
    swapped = PAIRS.replace("why do bees dance", "?").replace("do bees sleep", "why do bees dance")
    cached.add_task("t", swapped.replace("?", "do bees sleep"))
    nanospec.build(cached.specs)
    cached.lock.unlink()
    report = nanospec.diff("HEAD", cached.specs, check=True)
    assert (report.exit_code, report.changes[0].kind) == (1, "data-changed")


def test_a_collection_that_loses_a_task_needs_a_higher_version(local):
    local.add_task("u")
    collection = write(local.specs / "All/collection.yaml", "spec_version: 2\nname: All\ngroups: [G]\n")
    nanospec.build(local.specs)
    local.save()
    local.append(collection, "exclude: [G/u]\n")
    assert errors_of(local.gate()) == {"undeclared-change"}
    local.append(collection, "version: 2\n")
    local.save()
    assert nanospec.check(local.specs, since="HEAD~2").ok


def test_the_starters_sample_may_simply_go(tmp_path):
    nanospec.init(tmp_path)
    commit(tmp_path)
    shutil.rmtree(tmp_path / "specs/NanoSample")
    repository = Repository(tmp_path)
    write(repository.group, "spec_version: 2\nname: G\nlanguage: en\n")
    repository.add_task("t")
    assert nanospec.sync(repository.specs).undeclared == {}
    assert repository.gate().ok


def test_a_respelled_source_is_no_change(local):
    edit(local.task, "    f: {path", "    faq: {format: csv, path")
    edit(local.task, "document: answer}\n", "document: answer, from: faq}\n  cut: {max_queries: 200, seed: 0}\n")
    assert nanospec.diff("HEAD", local.specs).changes == []
    assert nanospec.check(local.specs, strict=True).ok
    assert nanospec.sync(local.specs).written == []


def test_recording_one_profile_renews_no_other(local):
    local.append(local.group, "  other: {depth: 8, recipe: {engine: bm25s, tokenizer: whitespace, b: 0.1}}\n")
    assert all("other" in change.message for change in nanospec.sync(local.specs).changes)


def test_after_a_force_push_the_base_is_fetched_or_said_to_be_lost(local, tmp_path):
    base = local.git("rev-parse", "HEAD").strip()
    local.append(local.raw, "do ants fly,Some ants fly in summer.\n")
    nanospec.sync(local.specs)
    local.git("commit", "-qa", "--amend", "-m", "Another history")
    subprocess.run(["git", "clone", "-q", "--no-local", local.folder, tmp_path / "ci"], check=True)
    assert errors_of(nanospec.check(tmp_path / "ci/specs", since=base)) == {"undeclared-change"}
    ran = cli("check", tmp_path / "ci/specs", "--since", "1" * 40)
    assert (ran.code, "no breaking change is seen" in ran.out, "G/t  passed" in ran.out) == (0, True, True)
    assert cli("check", tmp_path / "ci/specs", "--since", "1" * 40, "--strict").code == 1


def test_deleting_a_committed_model_switches_its_check_off(cached):
    write(cached.folder / "model/config.json", "{}")
    cached.append(cached.group, "  dense: {depth: 100, recipe: {engine: dense, model: ../../model}}\n")
    edit(cached.task, "profiles:\n", "profiles:\n  dense: {hit@10: 1}\n")
    cached.save()
    shutil.rmtree(cached.folder / "model")
    assert errors_of(cached.gate()) == {"check-switched-off"}
    cached.append(cached.task, "description: The model was never in this revision.\n")
    assert cached.gate().ok


def test_a_source_cannot_simply_be_dropped(local):
    local.substitute(local.task, r"source:\n(  .*\n)+", "")
    assert nanospec.sync(local.specs).ok
    assert errors_of(local.gate()) == {"proof-removed"}


def test_a_waiver_that_is_still_needed_cannot_be_removed(cached):
    edit(cached.task, "documents: 6", "documents: 7")
    cached.append(cached.task, WRONG_COUNT)
    nanospec.sync(cached.specs)
    cached.save()
    shutil.rmtree(nanospec.core.files.cache_home())
    edit(cached.task, WRONG_COUNT, "")
    assert errors_of(cached.gate()) == {"count-mismatch"}
