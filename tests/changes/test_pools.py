"""A pooled task through its life: what the lock keeps, what runs an engine over the source, and what the gate sees."""

import math
import shutil
from pathlib import Path

import pytest
from file_server import FileServer
from repository import RECIPE, Repository, errors_of
from support import cli, commit, edit, lock_values, write, write_jsonl
from tiny_models import random_texts, save_tiny_model

import nanospec
from nanospec.pipeline import pooling
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.pools import whole_source_scores

CORPUS = random_texts("d", 120)
QUERIES = {f"q{number}": " ".join(CORPUS[f"d{number}"].split()[:3]) for number in range(8)}
WAIVER = "waivers: [{rule: unconfirmed-record, reason: A maintainer pooled it.}]\n"


def pooled_repository(folder, subsets="", cut="{max_documents: 30}"):
    """Its one commit has no task, so that the gate sees the task as new."""
    self = Repository(folder)
    write_jsonl(folder / "raw/corpus.jsonl", ({"_id": key, "text": text} for key, text in CORPUS.items()))
    write_jsonl(folder / "raw/queries.jsonl", ({"_id": key, "text": text} for key, text in QUERIES.items()))
    write(folder / "raw/qrels/test.tsv", "".join(f"{query}\td{query[1:]}\t1\n" for query in QUERIES))
    (folder / "docs_out").mkdir()
    commit(folder)
    write(self.group, f"spec_version: 2\nname: G\nlanguage: en\nsubsets:\n  bm25: {{recipe: {RECIPE}}}\n{subsets}")
    source = f"source:\n  files:\n    f: {{path: ../../raw}}\n  layout: beir\n  cut: {cut}\n"
    write(self.task, f"spec_version: 2\nname: t\n{source}")
    assert nanospec.sync(self.specs).ok
    return self


@pytest.fixture
def repository(tmp_path):
    return pooled_repository(tmp_path / "pooled")


def task_of(repository):
    return Catalogue(repository.specs).tasks[0]


def forbid_pooling(monkeypatch):
    monkeypatch.setattr(pooling.Pooler, "__call__", lambda *_: pytest.fail("an engine ran over the source"))


def swap_a_pooled_document(repository):
    """As someone would who then lets nanospec make the tables, figures and records fit."""
    with lock_values(repository.task) as lock:
        pooled = lock["built"]["pooled"]
        pooled[0] = next(key for key in reversed(CORPUS) if key not in pooled)
    assert nanospec.sync(repository.specs, cache=False).ok


def test_the_whole_sources_score_is_that_of_the_uncut_task(repository, tmp_path):
    uncut = task_of(pooled_repository(tmp_path / "uncut", cut="false"))
    assert whole_source_scores(task_of(repository)) == {"bm25": float(uncut.scores("bm25")["ndcg@10"])}
    assert task_of(repository).lock.whole_source.documents == 120
    assert uncut.lock.whole_source is None


def test_only_a_new_pool_is_chosen_again(repository, cache_folder, monkeypatch):
    report = repository.gate()
    assert report.ok
    assert [each.status for each in report.results if each.check == "pool"] == ["match"]
    forbid_pooling(monkeypatch)
    shutil.rmtree(cache_folder)
    assert nanospec.build(repository.specs).ok
    before = task_of(repository)
    first = next(
        own[0] for query, own in before.lock.whole_source.subsets["bm25"].top.items() if own[0][1:] != query[1:]
    )
    query = next(query for query, own in before.lock.whole_source.subsets["bm25"].top.items() if own[0] == first)
    added = f"  corrections: [{{query: {query}, document: {first}, grade: 1, reason: It answers too.}}]\n"
    edit(repository.task, "  layout:", f"{added}  layout:")
    edit(repository.task, "name: t\n", "name: t\nversion: 2\n")
    assert nanospec.sync(repository.specs).ok
    after = task_of(repository)
    assert after.lock.hashes["corpus"] == before.lock.hashes["corpus"]
    assert whole_source_scores(after)["bm25"] > whole_source_scores(before)["bm25"]
    assert repository.gate().ok


def test_the_gate_fails_an_edited_pool(repository):
    swap_a_pooled_document(repository)
    report = repository.gate()
    assert errors_of(report) == {"stale-lock"}
    assert "1 document that the pool does not choose" in report.errors[0].message


def test_an_edited_score_fails_check_and_edited_lists_fail_the_gate(repository):
    with lock_values(repository.task) as lock:
        lock["whole_source"]["subsets"]["bm25"]["ndcg"] = 1.0
    repository.save()
    assert errors_of(nanospec.check(repository.specs)) == {"stale-lock"}
    with lock_values(repository.task) as lock:
        lock["whole_source"]["subsets"]["bm25"]["top"] = {query: [f"d{query[1:]}"] for query in QUERIES}
    assert errors_of(repository.gate()) == {"stale-lock"}
    with lock_values(repository.task) as lock:
        del lock["whole_source"]
    assert errors_of(repository.gate()) == {"proof-removed"}


def test_a_lock_cannot_hide_that_a_pool_chose_the_documents(repository):
    with lock_values(repository.task) as lock:
        del lock["built"]["pooled"], lock["whole_source"]
    assert errors_of(repository.gate()) == {"stale-lock"}
    with lock_values(repository.task) as lock:
        del lock["built"]
    repository.save()
    assert "The lock does not say how they were chosen." in (repository.folder / "docs_out/G/t.md").read_text()


def test_each_config_of_a_task_that_two_subsets_pooled_runs_alone(tmp_path, cache_folder, monkeypatch):
    flat = RECIPE.replace("variant: lucene", "variant: lucene, b: 0")
    repository = pooled_repository(tmp_path / "r", f"  flat: {{recipe: {flat}}}\n")
    archive = Path(shutil.make_archive(tmp_path / "raw", "zip", repository.folder / "raw"))
    with FileServer({"/raw.zip": archive.read_bytes()}) as server:
        repository.substitute(repository.task, r"\{path: \.\./\.\./raw.*\}", f"{{url: '{server.url}/raw.zip'}}")
        edit(repository.task, "  layout:", "  corrections: [{drop_query: q1, reason: Unclear.}]\n  layout:")
        assert nanospec.sync(repository.specs).ok
        assert task_of(repository).spec.source.cut.pool == ["bm25", "flat"]
        shutil.rmtree(cache_folder)
        forbid_pooling(monkeypatch)
        for name in ("bm25", "flat"):
            config = shutil.copy(repository.folder / f"docs_out/G/configs/t.{name}.yaml", tmp_path)
            assert [each.status for each in nanospec.run(config, out=tmp_path / "runs").results] == ["match"]


def test_a_subset_that_is_named_twice_pools_once(tmp_path):
    pooled_repository(tmp_path, cut="{max_documents: 30, pool: [bm25, bm25]}").save()
    assert "source by BM25, before" in (tmp_path / "docs_out/G/t.md").read_text()


def test_an_edited_recipe_keeps_the_pool_and_loses_its_score(repository):
    pooled = task_of(repository).lock.built.pooled
    edit(repository.group, "variant: lucene", "variant: lucene, b: 0.1")
    assert nanospec.sync(repository.specs).ok
    assert (task_of(repository).lock.built.pooled, whole_source_scores(task_of(repository))) == (pooled, {})
    assert repository.gate().ok


def test_a_models_pool_is_confirmed_only_where_the_model_runs(tmp_path):
    save_tiny_model(tmp_path / "model")
    repository = pooled_repository(tmp_path / "r", "  dense: {recipe: {engine: dense, model: ../../../model}}\n")
    assert list(whole_source_scores(task_of(repository))) == ["bm25", "dense"]
    assert repository.gate().ok
    assert "favours" not in (repository.folder / "docs_out/G/t.md").read_text()
    swap_a_pooled_document(repository)
    repository.save()
    assert errors_of(nanospec.check(repository.specs, since="HEAD~2")) == {"unconfirmed-record"}
    shutil.rmtree(tmp_path / "model")
    report = nanospec.check(repository.specs, since="HEAD~2")
    assert [each.status for each in report.results if each.check == "pool"] == ["not_run"]
    assert any("the pool that comes with this change" in each.message for each in report.errors)


def test_the_card_says_how_the_task_was_cut_and_corrected(repository):
    added = "  corrections: [{drop_query: q1, reason: 'Two | <b>questions</b>.'}]\n"
    edit(repository.task, "  layout:", f"{added}  layout:")
    edit(repository.task, "name: t\n", "name: t\nversion: 2\n")
    assert nanospec.sync(repository.specs).ok
    repository.save()
    card, task = (repository.folder / "docs_out/G/t.md").read_text(), task_of(repository)
    assert "It kept 30 documents of 120: " in card
    assert f"| BM25 | {whole_source_scores(task)['bm25']:.4f} | {task.scores('bm25')['ndcg@10']} |" in card
    header, _, row = (repository.folder / "docs_out/index.md").read_text().partition("| Task |")[2].splitlines()[:3]
    assert header.endswith("| Whole source | Status |")
    assert row.endswith(f"| {whole_source_scores(task)['bm25']:.4f} <small>BM25</small> | Rerun |")
    assert "favours dense models" in card
    assert "| Query q1 is dropped | Two &#124; " in card
    assert "<b>" not in card


@pytest.mark.parametrize(
    ("cut", "words"),
    [
        ("{max_queries: 5, seed: 3}", "sampled 5 of the source's 8 queries, with seed 3. It kept every distinct"),
        ("{max_queries: 5, select: first}", "took the first 5 of the source's 8 queries"),
        ("{max_documents: 20, fill: first}", "the first of the rest. Such documents seldom compete"),
        ("{fill: false}", "It kept 8 documents: the positives alone"),
    ],
)
def test_a_card_claims_no_pool_where_none_chose(tmp_path, cut, words):
    pooled_repository(tmp_path, cut=cut).save()
    card = (tmp_path / "docs_out/G/t.md").read_text()
    assert words in card
    assert "Pooled by" not in card
    assert "favours" not in card


def test_a_subset_that_is_added_later_moves_no_document(repository):
    repository.lock.unlink()
    group = repository.group.read_text()
    write(repository.group, group.partition("subsets:")[0] + "subsets: {later: {}}\n")
    source = "{files: {f: {path: ../../raw}}, layout: beir, cut: {max_documents: 30}}"
    write(repository.task, f"spec_version: 2\nname: t\nsource: {source}\n")
    assert nanospec.sync(repository.specs).ok
    sampled = task_of(repository).lock.built.hashes
    write(repository.group, group)
    assert nanospec.sync(repository.specs, cache=False).ok
    assert (task_of(repository).spec.source.cut.pool, task_of(repository).lock.built.hashes) == ([], sampled)
    assert repository.gate().ok
    assert "a sample with seed 0" in (repository.folder / "docs_out/G/t.md").read_text()


def test_a_pool_from_files_outside_the_repository_is_told_but_needs_a_waiver(repository, tmp_path):
    other = Repository(tmp_path / "other")
    (other.folder / "docs_out").mkdir(parents=True)
    commit(other.folder)
    options = "--task", f"t={repository.folder}/raw", "--language", "en", "--specs", other.specs
    assert "did you mean `bm25`" in cli("new", "G", *options, "--pool", "bm52").err
    made = cli("new", "G", *options, "--max-documents", 30, "--pool", "bm25")
    assert (made.code, task_of(other).spec.source) == (0, None)
    assert errors_of(other.gate()) == {"unconfirmed-record"}
    other.append(other.task, WAIVER)
    other.save()
    report = nanospec.check(other.specs, since="HEAD~2")
    assert report.ok
    assert [each.status for each in report.results if each.check == "pool"] == ["not_run"]
    card = (other.folder / "docs_out/G/t.md").read_text()
    assert f"| BM25 | {whole_source_scores(task_of(other))['bm25']:.4f} |" in card
    assert "are not checked" in card
    with lock_values(other.task) as lock:
        lock["whole_source"]["subsets"]["bm25"]["ndcg"] = 1.0
    assert errors_of(other.gate()) == {"stale-lock"}


def test_a_pool_that_loses_its_source_needs_a_waiver_in_that_change_alone(repository):
    edit(repository.group, "language: en\n", "language: en\ndata: {path: data}\n")
    assert nanospec.sync(repository.specs).ok
    repository.save()
    repository.substitute(repository.task, r"source:\n(  .*\n)+", "version: 2\n")
    assert nanospec.sync(repository.specs).ok
    assert errors_of(repository.gate()) == {"unconfirmed-record"}
    edit(repository.task, "version: 2\ncounts", "version: 3\nrecall: per_query\ncounts")
    assert nanospec.sync(repository.specs).ok
    assert repository.gate().ok
    with lock_values(repository.task) as lock:
        lock["whole_source"]["documents"] += 1
    assert errors_of(repository.gate()) == {"unconfirmed-record"}


def test_the_record_of_the_cut_cannot_be_removed(repository):
    repository.save()
    with lock_values(repository.task) as lock:
        del lock["cut"]
    assert errors_of(repository.gate()) == {"proof-removed"}


def test_no_report_quotes_a_text_that_a_correction_drops(repository):
    repository.save()
    document = task_of(repository).lock.built.pooled[0]
    drops = f"[{{drop_document: {document}, reason: Personal data.}}, {{drop_query: q1, reason: Personal data.}}]"
    edit(repository.task, "  layout:", f"  corrections: {drops}\n  layout:")
    synced, gate = nanospec.sync(repository.specs), repository.gate()
    told = {change.kind: change.message for change in synced.changes}
    assert told["queries-removed"] == "1 query of 8 removed: `q1`"
    assert told["documents-removed"] == f"1 document of 30 removed: `{document}`"
    assert f"{told['queries-removed']}; {told['documents-removed']}; " in gate.errors[0].message


def test_a_dropped_text_that_an_example_quotes_is_not_printed(repository):
    edit(repository.group, "subsets:", "data: {path: data}\nsubsets:")
    assert nanospec.sync(repository.specs).ok
    example = task_of(repository).spec.examples[0]
    document, query = example.document_id, example.query_id
    drops = f"[{{drop_document: {document}, reason: Private.}}, {{drop_query: {query}, reason: Private.}}]"
    edit(repository.task, "  layout:", f"  corrections: {drops}\n  layout:")
    told = cli("build", repository.specs, "--check").out, cli("sync", repository.specs).out
    assert "adds 1 document (a text that a correction drops)" in told[0]
    assert "-  document: (dropped by a correction)" in told[1]
    assert example.document not in "".join(told) + repository.task.read_text()


def test_a_dropped_document_does_not_count_against_the_whole_source(repository):
    """Each query that ranks the dropped document above its positive gains a place."""
    top = task_of(repository).lock.whole_source.subsets["bm25"].top
    before = whole_source_scores(task_of(repository))["bm25"]
    dropped = next(own[0] for own in top.values() if own[0] not in [f"d{at}" for at in range(8)])
    edit(repository.task, "  layout:", f"  corrections: [{{drop_document: {dropped}, reason: Private.}}]\n  layout:")
    assert nanospec.sync(repository.specs).ok
    left = {query: [each for each in own if each != dropped] for query, own in top.items()}
    ranks = [own.index(f"d{query[1:]}") + 1 for query, own in left.items() if f"d{query[1:]}" in own]
    expected = sum(1 / math.log2(rank + 1) for rank in ranks) / len(QUERIES)
    assert before < whole_source_scores(task_of(repository))["bm25"] == round(expected, 4)
    (system,) = nanospec.assess(repository.specs, {"mine": top}).tasks[0].fidelity.systems
    assert (system.source, system.pooled) == (pytest.approx(expected, abs=1e-6), True)
    assert repository.gate().ok


def test_a_run_of_bm25_alone_neither_pools_with_a_model_nor_narrows_the_pool(tmp_path):
    save_tiny_model(tmp_path / "model")
    recipe = "{engine: dense, model: ../../../model, quantize: binary}"
    repository = pooled_repository(tmp_path / "r", f"  bits: {{recipe: {recipe}}}\n")
    # The float embeddings pooled, and their score is not that of the codes.
    assert list(whole_source_scores(task_of(repository))) == ["bm25"]
    assert "| bits | – |" in (repository.folder / "docs_out/G/t.md").read_text()
    assert nanospec.sync(repository.specs, bm25_only=True, cache=False).ok
    new = repository.task.with_name("u.yaml")
    text = "spec_version: 2\nname: u\nsource: {files: {f: {path: ../../raw}}, layout: beir, cut: {max_documents: 30}}\n"
    write(new, text)
    ran = cli("sync", new, "--bm25-only")
    assert (ran.code, new.read_text()) == (2, text)
    assert "only BM25 was asked for" in ran.err
    assert "pool: [bm25]" in ran.err


def test_the_index_is_the_same_whichever_group_was_synced(repository):
    shutil.copytree(repository.task.parent, other := repository.specs / "H", ignore=shutil.ignore_patterns("t.*"))
    edit(other / "group.yaml", "name: G", "name: H")
    edit(other / "group.yaml", "  bm25:", "  lexical:")
    write(other / "t.yaml", "spec_version: 2\nname: t\nsource: {files: {f: {path: ../../raw}}, layout: beir}\n")
    assert nanospec.sync(other).ok
    assert nanospec.generate(repository.specs, check=True).ok


@pytest.mark.parametrize("history", ["none", "before the edit", "with the edit"])
def test_sync_allows_for_a_version_that_was_raised_first(repository, history):
    repository.save()
    edit(repository.task, "  layout:", "  corrections: [{drop_query: q1, reason: Unclear.}]\n  layout:")
    edit(repository.task, "name: t\n", "name: t\nversion: 2\n")
    if history == "none":
        (repository.folder / ".git").rename(repository.folder / "history")
    elif history == "with the edit":
        commit(repository.folder)
    told = cli("sync", repository.specs).out
    is_known = history == "before the edit"
    assert ("  declared  " in told, "version: 3" in told) == (is_known, not is_known)
    assert is_known or "nothing is left to do if you raised `version` to 2 for this; otherwise" in told
