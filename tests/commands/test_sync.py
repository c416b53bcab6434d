import shutil
import subprocess
import sys

import pytest
from hub_server import HubServer
from support import SHARED, cli, edit, needs_shared, rules_of, write

import nanospec
from nanospec.spec.lock import load_lock
from nanospec.tables.hub import fetched_root

SKELETON = "# Mine.\nspec_version: 2\nname: t  # the name\n\n# Say more here.\nprose: {overview: Fruit.}\n"
FUSION = """\
  hybrid: {depth: 2, safeguard: true, recipe: {engine: rrf, of: [bm25, other]}}
  other: {depth: 3, recipe: {engine: bm25s, tokenizer: unicode}}
"""


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def lengthen_a_document(tiny):
    tiny.texts("corpus", ("d1", "red apples!"), ("d2", "green pears"), ("d3", "blue plums"), ("d4", "ripe quince"))


def test_a_right_spec_changes_by_no_byte(tiny, sample):
    before, lock = files_in(tiny.specs), tiny.task.with_suffix(".lock")
    ran = cli("sync", tiny.specs)
    assert ran.code == 0
    assert (after := files_in(tiny.specs)) == before | {lock: after[lock]}
    assert "Measured 4 of 4 tasks; changed 0 specs." in ran.out
    assert cli("sync", tiny.specs).code == 0
    assert files_in(tiny.specs) == after


@needs_shared
def test_the_published_figures_are_left_alone(catalogue, tmp_path):
    names = [folder.name for folder in (SHARED / "nano").iterdir()]
    groups = [shutil.copytree(catalogue / name, tmp_path / name) for name in names]
    report = nanospec.sync(groups, data=SHARED / "nano", build=False)
    assert len(report.synced) == 4
    assert report.edits == []
    assert report.exit_code == 0


def test_only_the_figures_that_moved_change(tiny):
    before = tiny.task.read_text()
    lengthen_a_document(tiny)
    ran = cli("sync", tiny.specs, "--no-build")
    assert tiny.task.read_text() == before.replace("document: 10.5", "document: 10.75")
    assert "-mean_chars: {query: 6.5, document: 10.5}\n+mean_chars: {query: 6.5, document: 10.75}" in ran.out
    assert nanospec.validate(tiny.specs, require_data=True).ok


def test_changed_figures_keep_their_precision(tiny):
    edit(tiny.task, "0.8066", "0.806574")
    tiny.qrels(("q1", "d2", 1), ("q2", "d2", 1))
    assert nanospec.sync(tiny.task, build=False).ok
    assert tiny.task.read_text().splitlines()[2:] == [
        "counts: {queries: 2, documents: 4, positive_qrels: 2}",
        "positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}",
        "mean_chars: {query: 6.5, document: 10.5}",
        "profiles:",
        "  bm25: {ndcg@10: 0.815465, hit@10: 1.0000, recall@100: 1.0000}",
    ]


def test_a_locked_hash_and_a_quoted_example_follow_their_table(sample):
    before = load_lock(lock := sample / "en_household.lock").hashes
    edit(sample / "data" / "corpus" / "en_household.jsonl", "Rinse rice", "Rinse RICE")
    [change] = nanospec.sync(sample, build=False).edits
    assert change.new == change.old.replace("Rinse rice", "Rinse RICE")
    after = load_lock(lock).hashes
    assert [table for table in before if after[table] != before[table]] == ["corpus"]
    assert nanospec.validate(sample).ok


def test_a_skeleton_gets_everything_and_keeps_its_comments(tiny):
    write(tiny.task, SKELETON)
    assert nanospec.sync(tiny.specs).ok
    text = tiny.task.read_text()
    assert text.startswith("# Mine.\nspec_version: 2\nname: t  # the name\ncounts: {queries: 2, documents: 4, pos")
    assert text.endswith("\n\n# Say more here.\nprose: {overview: Fruit.}\n")
    assert load_lock(tiny.task.with_suffix(".lock")).hashes.keys() == {"corpus", "queries", "qrels", "bm25"}
    assert nanospec.validate(tiny.specs, require_data=True).ok
    assert nanospec.sync(tiny.specs, complete=True).edits == []


def test_omitted_figures_are_added_only_on_request(tiny):
    edit(tiny.task, ", recall@100: 0.6667", "")
    assert nanospec.sync(tiny.specs, build=False).edits == []
    assert cli("sync", tiny.specs, "--no-build", "--complete").code == 0
    assert "hit@10: 1.0000, recall@100: 0.6667" in tiny.task.read_text()
    assert "corpus" in load_lock(tiny.task.with_suffix(".lock")).hashes


def test_build_makes_the_missing_lists_and_fuses_the_stored_ones(tiny):
    tiny.append(tiny.group, FUSION)
    stored = (tiny.data / "bm25" / "t.jsonl").read_bytes()
    assert [left.subset for left in nanospec.sync(tiny.specs, build=False).not_synced] == ["other", "hybrid"]
    report = nanospec.sync(tiny.specs)
    assert report.built == [tiny.data / "other" / "t.jsonl", tiny.data / "hybrid" / "t.jsonl"]
    assert (tiny.data / "bm25" / "t.jsonl").read_bytes() == stored
    assert "safeguard_rows: 0" in tiny.task.read_text()
    assert nanospec.validate(tiny.specs, require_data=True).ok


def test_a_dry_run_shows_what_a_real_one_does(tiny):
    tiny.append(tiny.group, FUSION + "totals: {queries: 9}\n")
    write(tiny.task, SKELETON)
    before = files_in(tiny.specs)
    dry = cli("sync", tiny.specs, "--dry-run", "--format", "json").json
    assert files_in(tiny.specs) == before
    assert len(dry["edits"]) == len(dry["built"]) == 2
    real = cli("sync", tiny.specs, "--format", "json").json
    assert [change["kind"] for change in real["changes"]] == ["task-added"]  # told from the files, once written
    assert real == dry | {"changes": real["changes"]}


@pytest.mark.parametrize(("was_built", "code"), [(False, 0), (True, 2)])
def test_a_subset_that_cannot_be_built_spares_the_task_and_fails_the_job_only_if_outdated(tiny, was_built, code):
    tiny.append(tiny.group, "  dense: {recipe: {engine: bm25s, tokenizer: regex}}\n")
    if was_built:
        assert nanospec.sync(tiny.specs).ok
    edit(tiny.group, "engine: bm25s, tokenizer: regex", "engine: dense, model: ./absent")
    lengthen_a_document(tiny)
    report = nanospec.sync(tiny.specs)
    assert report.exit_code == code
    assert report.synced == ["G/t"]
    assert [left.subset for left in report.not_synced] == ["dense"]
    assert "10.75" in tiny.task.read_text()


def test_nothing_is_built_into_a_fetched_copy(tiny, tmp_path):
    shutil.rmtree(tiny.data / "bm25")
    edit(tiny.group, "{path: data}", "{hub: team/G}")
    with HubServer() as hub:
        hub.publish_folder("team/G", tiny.data)
        command = [sys.executable, "-m", "nanospec", "fetch", tiny.specs]
        subprocess.run(command, env=hub.environment(tmp_path / "hf"), check=True, capture_output=True)
    fetched, lock = fetched_root("team/G", None), tiny.task.with_suffix(".lock")
    before = files_in(tmp_path) | files_in(fetched)
    ran = cli("sync", tiny.specs)
    assert ran.code == 0
    assert (after := files_in(tmp_path) | files_in(fetched)) == before | {lock: after[lock]}
    assert "pass --data DIR" in ran.out


def test_group_figures_follow_the_tasks(tiny):
    tiny.append(tiny.group, "totals: {tasks: 1, queries: 5}  # sums\nprofiles:\n  bm25: {ndcg@10: 0.5, hit@10: 1}\n")
    assert nanospec.sync(tiny.task, build=False).ok
    assert tiny.group.read_text().endswith("queries: 2}  # sums\nprofiles:\n  bm25: {ndcg@10: 0.8066, hit@10: 1}\n")


def test_group_figures_wait_for_every_tasks_counts(tiny):
    tiny.append(tiny.group, "totals: {queries: 5}\n")
    write(tiny.task.with_name("u.yaml"), "spec_version: 2\nname: u\n")
    report = nanospec.sync(tiny.specs, build=False)
    assert report.exit_code == 0
    assert report.edits == []
    assert [left.name for left in report.not_synced] == ["G/u", "G"]


@pytest.mark.parametrize(
    ("spoil", "rule"),
    [
        (lambda tiny: tiny.qrels(("q1", "d1", 1), ("q2", "d9", 1)), "dangling-id"),
        (lambda tiny: tiny.lists("bm25", ("q1", ["d1", "d2", "d3"])), "list-queries"),
        (lambda tiny: write(tiny.data / "bm25" / "t.jsonl", '{"query-id": "q1", "corp'), "unreadable-file"),
    ],
)
def test_unsound_data_is_refused_while_other_tasks_go_on(tiny, sample, spoil, rule):
    spoil(tiny)
    before = tiny.task.read_bytes()
    edit(sample / "en_science.yaml", "queries: 24", "queries: 42")
    report = nanospec.sync(tiny.specs)
    assert report.exit_code == 1
    assert rules_of(report) == [rule]
    assert tiny.task.read_bytes() == before
    assert "queries: 24" in (sample / "en_science.yaml").read_text()


def test_waived_faults_do_not_stop_it_and_waived_figures_stay(tiny):
    tiny.qrels(("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d9", 1))
    edit(tiny.task, "documents: 4", "documents: 5")
    edit(tiny.task, "0.8066", "0.8000")
    tiny.append(tiny.task, "waivers: [{rule: dangling-id, reason: known}, {rule: score-mismatch, reason: printed}]\n")
    assert nanospec.sync(tiny.specs).ok
    assert "documents: 4" in tiny.task.read_text()
    assert "0.8000" in tiny.task.read_text()


def test_no_data_is_never_shown_as_synced(tiny):
    shutil.rmtree(tiny.data)
    ran = cli("sync", tiny.specs)
    assert ran.code == 2
    assert "not synced: no data at hand" in ran.out
    assert "Measured 0 of 1 task" in ran.out
