"""Faults that a check must not pass over: stale lists and records, wide waivers, skipped files, typed counts."""

import re
import shutil

import pytest
from support import MINILM, cli, edit, rules_of, write

import nanospec


@pytest.fixture
def built(tiny):
    """With lists that nanospec made. Only a stemmer lets the first query match `d4`, and so changes them."""
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "blue plums"), ("d4", "ripe apple"))
    assert nanospec.sync(tiny.specs, overwrite=True).ok
    return tiny


def test_lists_remember_their_recipe_and_are_rebuilt(built):
    edit(built.group, "tokenizer: unicode", "tokenizer: unicode, tolerance: 0.01, k1: 1.50")
    assert nanospec.validate(built.specs).findings == []
    edit(built.group, "k1: 1.50", "stemmer: english")
    (finding,) = nanospec.validate(built.specs).findings
    assert (finding.rule, finding.subset, finding.location.file) == ("lists-of-another-recipe", "bm25", built.group)
    assert nanospec.sync(built.specs, build=False).exit_code == 1
    assert nanospec.sync(built.specs).built == [built.data / "bm25/t.jsonl"]
    assert nanospec.validate(built.specs).findings == []


def test_changed_tables_rebuild_the_lists_that_nanospec_made(built):
    built.texts("queries", ("q1", "apples"))
    built.qrels(("q1", "d1", 1))
    assert nanospec.sync(built.specs).ok
    assert nanospec.validate(built.specs, require_data=True).ok


def test_lists_of_others_are_replaced_only_with_overwrite(tiny):
    before = tiny.lists("bm25", ("q1", ["d1", "d3", "d2"]), ("q2", ["d2", "d1", "d3"])).read_bytes()
    edit(tiny.group, "tokenizer: unicode", "tokenizer: unicode, k1: 0.5")
    assert nanospec.sync(tiny.specs).built == []
    assert (tiny.data / "bm25/t.jsonl").read_bytes() == before
    assert nanospec.sync(tiny.specs, overwrite=True).built == [tiny.data / "bm25/t.jsonl"]


def test_sync_pins_the_model_that_built_the_lists(tiny):
    tiny.append(tiny.group, f"  dense: {{recipe: {{engine: dense, model: {MINILM}}}}}\n")
    assert nanospec.sync(tiny.specs).ok
    assert re.search(r"revision: \w{40}", tiny.group.read_text())
    assert nanospec.validate(tiny.specs, require_data=True).findings == []


def test_a_record_covers_the_order_of_the_corpus(tiny):
    assert nanospec.verify(tiny.specs, record=True).ok
    corpus = tiny.data / "corpus/t.jsonl"
    write(corpus, "".join(reversed(corpus.read_text().splitlines(True))))
    assert rules_of(nanospec.validate(tiny.specs)) == ["stale-record"]


def test_a_waiver_that_names_its_figure_excuses_no_other(tiny, tmp_path):
    edit(tiny.task, "recall@100: 0.6667", "recall@100: 1.0")
    (finding,) = nanospec.validate(tiny.specs).findings
    offered = finding.help.partition("`waivers`: ")[2].replace("…", "As published.")
    assert "figure: recall@100" in offered
    tiny.append(tiny.task, f"waivers: [{offered}]\n")
    ran = cli("validate", tiny.specs)
    assert ran.code == 0
    assert "recall@100 is declared 1.0, measured 0.6667" in ran.out

    nanospec.generate(tiny.specs)
    nanospec.export(tiny.specs, to="hub", out=tmp_path / "hub")
    for page in ("docs_out/G/t.md", "docs_out/G/index.md", "hub/G/README.md"):
        assert "0.8066 | 1.0000 | 1.0000† |" in (tmp_path / page).read_text()
    assert "As published." in (tmp_path / "docs_out/index.md").read_text()

    edit(tiny.task, "0.8066", "0.7000")
    assert rules_of(nanospec.validate(tiny.specs)) == ["score-mismatch"]
    nanospec.sync(tiny.specs, build=False)
    assert "{ndcg@10: 0.8066, hit@10: 1.0000, recall@100: 1.0}" in tiny.task.read_text()


def test_a_wide_waiver_marks_every_figure_that_it_could_excuse(tiny, tmp_path):
    tiny.append(tiny.task, "waivers: [{rule: score-mismatch, reason: a}, {rule: count-mismatch, reason: b}]\n")
    nanospec.generate(tiny.specs)
    assert "| 2† | 4† | – | 0.8066† |" in (tmp_path / "docs_out/index.md").read_text()


def test_no_text_of_a_spec_becomes_a_command_of_the_runner(tiny):
    edit(tiny.task, "query: 6.5", "query: 6.6")
    tiny.append(
        tiny.task,
        f'waivers: [{{rule: length-mismatch, reason: "::error::a {"b" * 101} ::stop-commands::c ##[error]d"}}]\n',
    )
    lines = cli("validate", tiny.specs, "--format", "github").out.splitlines()
    assert [line[:8] for line in lines if line.lstrip().startswith("::")] == ["::notice"]
    assert not any("##[" in line for line in lines[1:])


@pytest.mark.parametrize(
    "name", ["G/u.yaml.txt", "G/u.ymal", "G/u", "G/tasks/new/u.yaml", "old/2025/H/group.yaml", "u.txt"]
)
def test_a_file_that_looks_like_a_spec_is_not_skipped_in_silence(tiny, name):
    write(tiny.specs / "G/notes.txt", "Each file begins with its spec_version.\n")
    write(tiny.specs / name, "# A task\nspec_version: 2\nname: u\n")
    (finding,) = cli("validate", tiny.specs, "--format", "json").json["findings"]
    assert (finding["rule"], finding["file"]) == ("misplaced-spec", (tiny.specs / name).as_posix())


def test_a_data_folder_with_none_of_the_groups_is_a_finding(tiny, tmp_path):
    shutil.copytree(tiny.data, tmp_path / "other/H")
    report = nanospec.validate(tiny.specs, data=tmp_path / "other")
    assert (report.ok, rules_of(report)) == (True, ["unused-data-folder"])
    assert not nanospec.validate(tiny.specs, data=tmp_path / "other", require_data=True).ok


def test_an_absent_local_folder_is_a_finding(tiny):
    nanospec.sync(tiny.specs, build=False, complete=True)
    shutil.rmtree(tiny.data / "bm25")
    checked = nanospec.check(tiny.specs)
    assert (checked.exit_code, rules_of(checked)) == (1, ["absent-data"])
    shutil.rmtree(tiny.data)
    report = nanospec.validate(tiny.specs)
    assert (report.ok, rules_of(report)) == (True, ["absent-data"])


@pytest.mark.parametrize(
    ("prose", "findings"),
    [
        ("There are 200 queries and 5000 documents. BM25 answers 95% of them.", 3),
        ("It has 4 short English queries, 7 positives and 100 documents, or 1 000 passages.", 4),
        ("It has 2 queries, 4 documents and 3 positives, of which BM25 finds 67%, or 2 positives.", 0),
        ("In 2019 queries were written. Read the top 20 documents, with a 95% confidence interval.", 0),
        ("Of this task's positives per query the maximum is 4.", 1),
        ("Of this task's positives per query the maximum is 2, and 1 of 2 queries have more than one.", 0),
        ("The source has 12,500 questions.", 0),
    ],
)
@pytest.mark.parametrize("key", ["description:", "prose:\n  overview:"])
def test_a_plain_count_in_prose_must_be_the_tasks(tiny, key, prose, findings):
    nanospec.sync(tiny.specs, build=False, complete=True)
    tiny.append(tiny.task, f"{key} {prose}\n")
    assert rules_of(nanospec.validate(tiny.specs)) == ["unmatched-figure"] * findings
