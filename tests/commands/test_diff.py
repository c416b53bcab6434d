"""`diff`, on two folders and on git revisions. The texts here are model-written."""

import shutil

import pytest
from support import REPO, Tiny, cli, commit, edit, write

import nanospec
from nanospec.tables.writer import write_texts


@pytest.fixture
def old(tmp_path):
    return Tiny(tmp_path / "old")


def kinds(old, new, **options):
    return {change.kind: change.breaking for change in nanospec.diff(old.specs, new.specs, **options).changes}


def test_reformatting_another_file_format_and_prose_are_no_change(old, tiny):
    (tiny.data / "queries/t.jsonl").unlink()
    write_texts(tiny.data / "queries/t.parquet", {"q2": "a pears", "q1": "apples"})
    edit(tiny.task, "hit@10: 1.0000", "hit@10: 1")
    edit(tiny.group, "variant: lucene", "variant: lucene, k1: 1.50")
    tiny.append(tiny.task, "description: Fruit.  # a note\n")
    assert cli("diff", old.specs, tiny.specs, "--check", "--format", "json").json["changes"] == []


def test_rows_are_told_with_examples(old, tiny):
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green peas"), ("d4", "ripe quince"), ("d5", "figs"))
    tiny.qrels(("q1", "d1", 2), ("q2", "d2", 1), ("q2", "d5", 0))
    ran = cli("diff", old.specs, tiny.specs, "--format", "json")
    assert (ran.code, ran.json["breaking"]) == (0, True)
    assert [change["message"] for change in ran.json["changes"][:6]] == [
        "1 document of 4 removed: `d3` 'blue plums'",
        "1 document added: `d5` 'figs'",
        "1 document of 4 changed: `d2` 'green pears' → 'green peas'",
        "1 label of 3 removed: `q2`–`d4` 1",
        "1 label added: `q2`–`d5` 0",
        "1 label of 3 changed: `q1`–`d1` 1 → 2",
    ]


@pytest.mark.parametrize(
    ("file", "before", "after", "expected"),
    [
        ("group", "language: en", "language: en\nrecall: per_query", {"recall-changed": True, "scores-changed": False}),
        ("task", "name: t", "name: t\nexclude_self_matches: true", {"exclude-self-matches-changed": True}),
        ("group", "variant: lucene", "variant: lucene, b: 0.4", {"recipe-changed": False}),
        ("group", "variant: lucene", "variant: lucene, tolerance: 0.04", {"tolerance-changed": False}),
        (
            "group",
            "language: en",
            "language: en\nwaivers: [{rule: empty-text, reason: known}]",
            {"waiver-added": False},
        ),
        ("group", "{path: data}", "{path: data, hub: a/b}", {"source-changed": False}),
        ("group", "subsets:", "subsets:\n  more: {}", {"subset-added": False}),
        ("task", "0.8066", "0.9000", {"scores-changed": False}),
    ],
)
def test_a_change_of_settings(old, tiny, file, before, after, expected):
    edit(getattr(tiny, file), before, after)
    assert kinds(old, tiny) == expected


def test_other_stored_candidates_break_and_other_row_order_does_not(old, tiny):
    tiny.texts("corpus", ("d2", "green pears"), ("d1", "red apples"), ("d3", "blue plums"), ("d4", "ripe quince"))
    assert kinds(old, tiny) == {"documents-reordered": False}
    tiny.lists("bm25", ("q1", ["d1", "d2", "d3"]), ("q2", ["d2", "d4", "d3"]))
    assert kinds(old, tiny) == {"documents-reordered": False, "candidates-changed": True, "scores-changed": False}


def test_verification_gained_and_lost(old, tiny):
    assert nanospec.verify(tiny.specs, record=True).ok
    assert kinds(old, tiny) == {"verification-gained": False}
    assert kinds(tiny, old) == {"verification-lost": False}


def test_with_no_data_figures_and_hashes_tell(old, tiny, tmp_path):
    assert nanospec.sync(old.specs, build=False, complete=True).ok
    tiny.texts("queries", ("q1", "applez"), ("q2", "a pears"))
    assert nanospec.sync(tiny.specs, build=False, complete=True).ok
    shutil.copytree(tiny.data, tmp_path / "data/G")
    for side in (old, tiny):
        shutil.rmtree(side.data)
    edit(tiny.task, "documents: 4", "documents: 5")
    for data in (None, tmp_path / "data"):  # those tables fit one side's hashes alone
        report = nanospec.diff(old.specs, tiny.specs, data=data)
        assert [(each.kind, each.breaking) for each in report.changes] == [("queries-changed", True)]
        assert "there is no data" in report.changes[0].message
        assert report.without_data == ["G/t"]


def test_a_breaking_change_needs_a_higher_version_and_a_removal_needs_retired(old, tiny):
    def code():
        return cli("diff", old.specs, tiny.specs, "--check").code

    edit(old.task, "name: t", "name: t\nversion: 2")
    edit(tiny.task, "name: t", "name: t\nversion: 2\nrecall: per_query")
    assert code() == 1
    edit(tiny.task, "version: 2\nrecall: per_query", "version: 1")
    assert code() == 1
    edit(tiny.task, "version: 1\ncounts", "version: 3\nrecall: per_query\ncounts")
    assert code() == 0
    edit(tiny.task.rename(tiny.task.with_stem("u")), "name: t", "name: u")
    assert (code(), kinds(old, tiny)) == (1, {"task-added": False, "task-renamed": True})
    tiny.append(tiny.group, "retired: [t]\n")
    assert code() == 0


def test_revisions_are_read_without_touching_the_checkout(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny.data = tiny.data.rename(tmp_path / "tables")
    edit(tiny.group, "path: data", "path: ../../tables")
    first = commit(tmp_path)
    tiny.texts("queries", ("q1", "plums"), ("q2", "a pears"))
    index = (tmp_path / ".git/index").read_bytes()
    assert "'apples' → 'plums'" in cli("diff", "HEAD").out
    assert (tmp_path / ".git/index").read_bytes() == index
    commit(tmp_path)
    assert [change.kind for change in nanospec.diff(first, "HEAD").changes] == ["queries-changed"]
    ran = cli("diff", "absent")
    assert ran.code == 2
    assert "neither a folder nor a revision" in ran.err


def test_a_spec_with_errors_is_not_taken_for_a_removal(old, tiny):
    tiny.append(tiny.task, "counts: [\n")
    ran = cli("diff", old.specs, tiny.specs)
    assert ran.code == 1
    assert "yaml-syntax" in ran.out
    assert kinds(tiny, old) == {"task-mended": False}


def test_markdown_stays_short_and_texts_stay_text(tmp_path, old, tiny):
    specs = shutil.copytree(REPO / "specs", tmp_path / "many")
    for task in specs.glob("*/*.yaml"):
        write(task, task.read_text().replace("documents: ", "documents: 1"))
    printed = cli("diff", REPO / "specs", specs, "--format", "markdown").out
    assert len(printed.splitlines()) < 120
    assert "more tasks: " in printed
    tiny.texts("queries", ("q1", "<b>[a](b)\n::error::"), ("q2", "a pears"))
    printed = cli("diff", old.specs, tiny.specs, "--format", "markdown").out
    assert not any(markup in printed for markup in ("<b>", "[a](b)", "\n::"))


@pytest.mark.parametrize(("to", "file"), [("beir", "t/VERSION"), ("trec", "t/VERSION"), ("hub", "README.md")])
def test_exports_show_a_version_above_one(tiny, tmp_path, to, file):
    edit(tiny.task, "name: t", "name: t\nversion: 2")
    nanospec.export(tiny.specs, to=to, out=tmp_path / "out")
    assert "version 2" in (tmp_path / "out/G" / file).read_text()


def test_an_edit_that_its_pins_do_not_show_is_breaking(old, tiny):
    for side in (old, tiny):
        nanospec.sync(side.specs, build=False, complete=True)
    tiny.texts("queries", ("q1", "plums"), ("q2", "a pears"))
    assert kinds(old, tiny) == {"tables-edited": True}
