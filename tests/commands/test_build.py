"""`build`, and how other commands treat what it made. The small texts here are model-written."""

import shutil

import pyarrow.parquet as pq
import pytest
from support import MINILM, REPO, SHARED, Declared, cli, edit, labelled, needs_shared, rules_of, write

import nanospec
from nanospec.spec.digests import fitting_record
from nanospec.spec.loader import load_specs
from nanospec.spec.yaml.writer import dump_yaml
from nanospec.tables.dataset import load_task_data
from nanospec.tables.writer import write_judgments, write_texts

PUBLISHED = "subsets:\n  bm25: {depth: 500, recipe: {engine: bm25s, tokenizer: regex}}\n"
ON_HUB = "data: {hub: owner/G}\n"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def bases(report):
    return {result.check: (result.status, result.basis) for result in report.results if result.subset}


def change_a_label(root):
    """As a person would: the file keeps its metadata."""
    table = pq.read_table(path := root / "qrels/t.parquet")
    pq.write_table(table.set_column(1, "corpus-id", table["corpus-id"].take([1, 1])), path)


def test_a_few_lines_of_yaml_become_a_task_that_passes(declared):
    assert "nanospec sync" in nanospec.validate(declared.specs).findings[0].help
    ran = cli("build", declared.specs, "--format", "json")
    assert ran.json["built"] == [{"task": "G/t", "root": declared.data.as_posix(), "dropped": {}}]
    assert declared.loaded().task.lock.hashes.keys() == {"corpus", "queries", "qrels", "bm25"}
    assert nanospec.generate(declared.specs).ok
    assert nanospec.check(declared.specs, strict=True).findings == []
    before = snapshot(declared.folder)
    assert nanospec.build(declared.specs).written == []
    shutil.rmtree(declared.data)
    assert nanospec.build(declared.specs).ok
    assert snapshot(declared.folder) == before


def test_tasks_with_no_source_are_passed_over(tiny):
    before = snapshot(tiny.specs)
    assert cli("build", tiny.specs).code == 0
    assert snapshot(tiny.specs) == before


def test_tables_in_the_cache_are_found_by_every_command_and_locked_with_their_lists(tmp_path, cache_folder):
    declared = Declared(tmp_path, "")
    (built,) = nanospec.build(declared.specs).built
    assert built.root.is_relative_to(cache_folder)
    assert nanospec.sync(declared.specs, complete=True).edits == []
    assert declared.loaded().task.lock.hashes.keys() == {"corpus", "queries", "qrels", "bm25"}
    assert nanospec.generate(declared.specs).ok
    assert nanospec.run(tmp_path / "docs_out/G/configs/t.bm25.yaml", out=tmp_path / "runs").ok
    assert nanospec.export(declared.specs, to="beir", out=tmp_path / "beir").ok
    edit(declared.task, "  pairs:", "  cut: {max_queries: 1}\n  pairs:")
    assert "its source has changed; run `nanospec sync`" in nanospec.validate(declared.specs).results[0].reason


def test_a_declared_figure_is_never_rewritten_but_sync_can_measure_the_new_tables(declared):
    nanospec.build(declared.specs)
    before = edit(declared.task, "  pairs:", "  cut: {max_queries: 1}\n  pairs:").read_text()
    report = nanospec.build(declared.specs)
    assert report.exit_code == 1
    assert "nanospec sync" in report.errors[0].help
    assert declared.task.read_text() == before
    assert nanospec.sync(declared.specs).ok
    assert nanospec.validate(declared.specs, require_data=True).findings == []
    assert declared.loaded().task.lock.cut.max_queries == 1


def test_a_changed_recipe_stops_build_and_sync_rebuilds_the_lists(declared):
    declared.raw("faq.csv", declared.PAIRS.replace("Honey keeps.", "Honey keeps for bees."))
    nanospec.build(declared.specs)
    edit(declared.group, "depth: 500", "depth: 1")
    before = snapshot(declared.folder)
    report = nanospec.build(declared.specs)
    assert (report.exit_code, rules_of(report)) == (1, ["lists-of-another-recipe"])
    assert snapshot(declared.folder) == before
    assert nanospec.sync(declared.specs).built == [declared.data / "bm25/t.parquet"]


def test_a_label_changed_by_hand_fails_the_check_and_needs_overwrite(declared):
    assert rules_of(nanospec.build(declared.specs, check=True)) == ["differs-from-source"]
    nanospec.build(declared.specs)
    assert cli("build", declared.specs, "--check").code == 0
    change_a_label(declared.data)
    before = snapshot(declared.folder)
    checked = cli("build", declared.specs, "--check")
    assert checked.code == 1
    assert "lacks 1 label" in checked.out
    assert "--overwrite" in nanospec.build(declared.specs).problem
    assert snapshot(declared.folder) == before
    assert nanospec.build(declared.specs, overwrite=True).ok


def put_into_format_1(declared):
    """With the earliest record of a cut, which has no hashes of its own."""
    task = declared.loaded().task
    moved = {"hashes": task.lock.hashes, "provenance": {"cut": task.lock.cut.model_dump(exclude={"seed"})}}
    write(declared.task, declared.task.read_text() + dump_yaml(moved))
    task.lock_path.unlink()
    for spec in (declared.group, declared.task):
        edit(spec, "spec_version: 2", "spec_version: 1")


@pytest.mark.parametrize("is_older", [False, True], ids=["today's record", "an older record"])
def test_the_record_of_the_cut_is_flagged_after_an_edit(declared, is_older):
    nanospec.build(declared.specs)
    if is_older:
        put_into_format_1(declared)
    change_a_label(declared.data)
    assert nanospec.sync(declared.specs, build=False).ok
    of_lists = [] if is_older else ["lists-older-than-texts"]  # only a lock tells what lists were built from
    assert sorted(rules_of(nanospec.validate(declared.specs))) == ["edited-after-cut", *of_lists]
    nanospec.generate(declared.specs)
    assert "| Edited after the cut | qrels" in (declared.folder / "docs_out/G/t.md").read_text()


def test_the_source_is_never_replaced_by_its_own_tables(declared):
    source = declared.raw("specs/G/data/corpus/t.csv", declared.PAIRS)
    edit(declared.task, "../../faq.csv", "data/corpus/t.csv")
    assert "is the source" in nanospec.build(declared.specs, overwrite=True).problem
    assert source.read_text() == declared.PAIRS


def test_a_hub_group_pins_no_table_and_its_record_fits_the_hubs_copy_too(tmp_path):
    declared = Declared(tmp_path, ON_HUB + PUBLISHED)
    examples = "examples: [{query_id: a0, document_id: b0, document: Bees, document_truncated: true}]\n"
    write(declared.task, declared.task.read_text() + examples)
    assert nanospec.build(declared.specs).findings == []
    task = declared.loaded().task
    assert (task.lock.hashes, task.spec.provenance) == ({}, None)
    assert nanospec.verify(declared.specs, record=True).ok
    nanospec.generate(declared.specs)
    assert "BM25 held on a copy that was rebuilt" in (tmp_path / "docs_out/G/t.md").read_text()

    pairs, hub = list(labelled(declared.loaded().data).items()), tmp_path / "hub/G"
    write_texts(hub / "queries/t.parquet", {f"a{at}": query for at, (query, _) in enumerate(pairs)})
    write_texts(hub / "corpus/t.parquet", {f"b{at}": min(own) for at, (_, own) in enumerate(pairs)})
    write_judgments(hub / "qrels/t.parquet", {f"a{at}": {f"b{at}": 1} for at in range(2)})
    assert nanospec.sync(declared.specs, data=hub.parent, build=False, complete=True).ok
    assert declared.loaded().task.lock.hashes == load_task_data(hub, "t").hashes
    for data in (hub.parent, None):
        assert nanospec.validate(declared.specs, data=data).findings == []
        assert nanospec.build(declared.specs, check=True, data=data).ok
    edit(declared.task, "document: Bees", "document: Wasps")
    assert rules_of(nanospec.validate(declared.specs)) == ["example-not-positive"]


@pytest.fixture
def tied(tmp_path):
    """Twelve documents tie for the query, so its positive may be at any of their ranks."""
    declared = Declared(tmp_path, PUBLISHED)
    rows = [f"bees,bees {n}" for n in range(12)] + [f"x,wasps {n}" for n in range(20)]
    declared.raw("faq.csv", "\n".join(["question,answer", *rows]))
    edit(declared.task, "  pairs:", "  cut: {max_queries: 1, select: first, repeated_queries: drop}\n  pairs:")
    return declared


def test_built_lists_are_judged_on_the_range_of_ties_and_confirm_no_order(tied):
    nanospec.build(tied.specs)
    spec = tied.task.read_text()
    profile = next(line for line in spec.splitlines() if "ndcg@10" in line)
    other = "0.5000" if "0.5000" not in profile else "0.4307"
    before = write(tied.task, spec.replace(profile, f"  bm25: {{ndcg@10: {other}, ceiling_ndcg@10: 1.0}}")).read_text()
    assert bases(nanospec.validate(tied.specs)) == {"lists": ("agrees", "ties")}
    assert nanospec.sync(tied.specs).edits == []
    report = nanospec.verify(tied.specs, record=True)
    assert set(bases(report).values()) == {("agrees", "ties")}
    assert rules_of(report) == ["wide-tie-range"]
    locked = tied.loaded().task.lock.subset("bm25")
    assert (locked.hash, locked.record.checks.keys()) == (None, {"rerun", "pyserini"})
    write(tied.task, before.replace("ceiling_ndcg@10: 1.0", "recall@100: 0.0"))
    assert "score-mismatch" in rules_of(nanospec.build(tied.specs))


def test_a_hybrid_of_built_lists_with_open_ties_is_never_called_wrong_or_right(tied):
    more = (
        "  same: {recipe: {engine: bm25s, tokenizer: whitespace}}\n  mix: {recipe: {engine: rrf, of: [bm25, same]}}\n"
    )
    write(tied.group, tied.group.read_text() + more)
    write(tied.task, tied.task.read_text() + "profiles: {mix: {ndcg@10: 0.3001}}\n")
    report = nanospec.build(tied.specs, subsets="mix")
    (mix,) = [result for result in report.results if result.subset == "mix"]
    assert (report.errors, mix.status) == ([], "not_run")


def test_near_ties_of_a_dense_model_may_fall_either_way(tmp_path):
    """The model reads four tokens, so the two documents on bees have one embedding."""
    dense = f"{{engine: dense, model: {MINILM}, max_length: 4}}"
    declared = Declared(tmp_path, f"subsets:\n  dense: {{recipe: {dense}}}\n")
    declared.raw("faq.csv", "question,answer\nthe sun,the sun shines\nrain falls,the sun sets\n")
    edit(declared.task, "  pairs:", "  cut: {max_queries: 1, select: first}\n  pairs:")
    write(declared.task, declared.task.read_text() + "profiles: {dense: {ndcg@10: 0.6309}}\n")
    assert bases(nanospec.build(declared.specs)) == {"lists": ("agrees", "ties")}
    assert set(bases(nanospec.verify(declared.specs)).values()) == {("agrees", "ties")}
    edit(declared.task, "0.6309", "0.5000")
    assert {status for status, _ in bases(nanospec.verify(declared.specs)).values()} == {"mismatch"}


def test_a_list_that_cannot_be_built_costs_no_other(declared):
    write(
        declared.group, declared.group.read_text() + PUBLISHED + "  dense: {recipe: {engine: dense, model: ./absent}}\n"
    )
    assert nanospec.build(declared.specs, subsets="bm25").ok
    report = nanospec.build(declared.specs)
    assert report.exit_code == 2
    assert list(declared.loaded().task.spec.profiles) == ["bm25"]


@pytest.mark.parametrize(
    ("tokens", "stemmer", "findings"),
    [
        ("unicode, stemmer: english", "german", []),
        ("english", "german", []),
        ("whitespace", None, ["tokens-of-another-language"]),
    ],
)
def test_a_task_gets_the_tokens_of_its_language_or_a_finding(tmp_path, tokens, stemmer, findings):
    declared = Declared(tmp_path, PUBLISHED.replace("regex", tokens))
    edit(declared.task, "name: t", "name: t\nlanguage: de")
    assert rules_of(nanospec.build(declared.specs)) == findings
    assert declared.loaded().task.subsets["bm25"].recipe.stemmer == stemmer


def test_a_task_with_scores_keeps_its_tokens_and_one_without_gets_its_own_from_sync(tiny):
    edit(tiny.task, "name: t", "name: t\nlanguage: de")
    assert rules_of(nanospec.validate(tiny.specs)) == ["tokens-of-another-language"]
    shutil.rmtree(tiny.data / "bm25")
    assert nanospec.sync(tiny.specs).ok
    assert "stemmer" not in tiny.task.read_text()
    shutil.rmtree(tiny.data / "bm25")
    write(tiny.task, "spec_version: 2\nname: t\nlanguage: de\n")
    assert nanospec.sync(tiny.specs).ok
    assert "stemmer: german" in tiny.task.read_text()


@pytest.mark.parametrize("tag", ["es-en", "de-fr", "es-EN", "deu-eng", "de_en"])
def test_a_pair_of_languages_is_refused(tmp_path, tag):
    ran = cli("new", "G", "--language", tag, "--specs", tmp_path)
    assert ran.code == 2
    assert f"--document-language {tag[-len(tag) // 2 + 1 :].lower()}" in ran.err


@pytest.mark.parametrize("tag", ["pt-BR", "pt-br", "fr-ca", "de-de", "en-DE", "zh-Hant", "es-419"])
def test_a_region_is_no_second_language(tmp_path, tag):
    assert nanospec.new("G", tag, specs=tmp_path).ok


def test_a_cross_lingual_task_says_so_on_its_card(declared):
    nanospec.new("H", "de", {"t": declared.folder / "faq.csv"}, specs=declared.specs, document_language="en")
    nanospec.generate(declared.specs / "H")
    assert "| Language | German (de) → English (en) |" in (declared.folder / "docs_out/H/t.md").read_text()
    edit(declared.specs / "H/group.yaml", "language: de", "language: de-en")
    assert rules_of(nanospec.validate(declared.specs / "H")) == ["language-is-a-pair"]


@pytest.fixture
def shipped(tmp_path):
    return shutil.copytree(REPO / "specs", tmp_path / "specs")


@needs_shared
def test_aila_statutes_builds_from_yaml_alone(shipped):
    shutil.copytree(SHARED / "sources/aila", shipped.parent / "aila")
    task = shipped / "NanoLaw/NanoAILAStatutes.yaml"
    source = """\
source:
  files:
    situations: {path: ../../aila/Query_doc.txt, format: lines, separator: "||", columns: [id, text]}
    statutes: {path: ../../aila/Object_statutes, format: text}
    labels: {path: ../../aila/relevance_judgments_statutes.txt, format: lines, columns: [query, q0, document, grade]}
  queries: {from: situations, id: id, text: text}
  corpus: {from: statutes, id: stem, text: text}
  qrels: {from: labels, query: query, document: document, grade: grade, where: "document != 'S58'"}
  cut: {fill: false, order: positives_first}
"""
    write(task, task.read_text() + source)
    report = nanospec.build(task, subsets="bm25")
    assert report.findings == []
    assert [result.status for result in report.results] == ["match", "match"]
    assert nanospec.build(task, check=True, data=SHARED / "nano").ok


def built_and_verified(shipped, *paths):
    before = snapshot(shipped)
    assert cli("build", *paths, "--sources", SHARED, "--subset", "bm25").code == 0
    report = nanospec.verify(paths, subsets="bm25")
    assert report.ok
    assert snapshot(shipped) == before
    held = [
        {result.task for result in report.results if result.check == check and result.holds}
        for check in ("rerun", "pyserini")
    ]
    return {task for task in held[0] & held[1] if not task.startswith("NanoSample")}


@needs_shared
def test_shipped_tasks_are_reproduced_from_their_sources(shipped):
    assert len(built_and_verified(shipped, shipped / "NanoRTEB", shipped / "NanoXQuAD/de_en.yaml")) == 3


@pytest.mark.slow
@needs_shared
def test_every_shipped_source_gives_its_figures(shipped):
    assert len(built_and_verified(shipped, shipped)) == 12


def test_shipped_sources_are_pinned_credited_and_recorded():
    tasks = [task for task in load_specs(REPO / "specs").tasks if task.spec.source]
    assert len(tasks) == 12
    for task in tasks:
        assert all(file.sha256 for file in task.spec.source.files.values())
        assert task.spec.source.credit
        assert [(example.query, example.document) for example in task.spec.examples] == [(None, None)] * 3
        assert fitting_record(task, "bm25").checks.keys() == {"rerun", "pyserini"}


def test_tables_of_an_earlier_source_do_not_pass(declared):
    nanospec.build(declared.specs)
    edit(declared.task, "  pairs:", "  cut: {max_queries: 9}\n  pairs:")
    assert rules_of(nanospec.validate(declared.specs)) == ["source-changed"]
    assert rules_of(nanospec.build(declared.specs)) == ["source-changed"]
    assert nanospec.sync(declared.specs).ok
    assert nanospec.validate(declared.specs).findings == []


def test_new_does_not_hide_a_task_that_was_built_into_the_cache(tmp_path):
    declared = Declared(tmp_path, "")
    nanospec.build(declared.specs)
    nanospec.new("G", tasks={"u": tmp_path / "faq.csv"}, specs=declared.specs)
    assert nanospec.validate(declared.specs, require_data=True).ok


def test_a_language_that_is_corrected_later_shows_the_old_stemmer(declared):
    nanospec.build(declared.specs)
    edit(declared.group, "language: en", "language: de")
    assert rules_of(nanospec.validate(declared.specs)) == ["tokens-of-another-language"]
