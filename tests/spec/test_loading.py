import codecs
from decimal import Decimal

import pytest
from support import cli, edit, rules_of, write

import nanospec
from nanospec.spec.figures import fits, rounded
from nanospec.spec.loader import load_specs


def places(report):
    return [(finding.rule, finding.location.line, finding.location.column) for finding in report.findings]


def test_the_smallest_group_and_task_are_valid(tmp_path):
    write(tmp_path / "G/group.yaml", "{spec_version: 2, name: G, language: th}")
    write(tmp_path / "G/t.yaml", "{spec_version: 2, name: t, counts: {queries: 1, documents: 1, positive_qrels: 1}}")
    report = nanospec.validate(tmp_path)
    assert report.findings == []
    assert [result.status for result in report.results] == ["not_run"]


def test_scalars_are_typed_by_their_key_and_keep_their_digits(tiny):
    edit(tiny.group, "language: en", "language: no")
    edit(tiny.task, "name: t", "name: 010\nexamples: [{query_id: 007, document_id: 1e5}]")
    (task,) = load_specs(tiny.specs).tasks
    assert task.language == "no"
    assert task.name == "010"
    assert task.spec.examples[0].query_id == "007"
    assert task.spec.examples[0].document_id == "1e5"
    assert str(task.scores("bm25")["hit@10"]) == "1.0000"
    assert task.document.locate("profiles", "bm25", "hit@10").column == 35


@pytest.mark.parametrize(
    ("written", "measured", "expected"),
    [
        ("0.88", 0.88004, True),
        ("0.88", 0.88006, False),
        ("0.88", 0.87994, False),
        ("0.880000", 0.88004, False),
        ("0.123456789012345", 0.12345678904, True),
        ("0.123456789012345", 0.1234567891, False),
        ("1", 0.99996, True),
    ],
)
def test_a_score_is_as_precise_as_it_is_written(written, measured, expected):
    assert fits(Decimal(written), measured, 4) is expected


def test_printing_rounds_half_up_in_decimal():
    assert [str(rounded(value, 2)) for value in (35.775, 43.585, 0.125)] == ["35.78", "43.59", "0.13"]


def test_a_misspelt_key_gets_a_suggestion_and_is_not_also_missing(tiny):
    edit(tiny.task, "queries: 2", "qeuries: 2")
    report = nanospec.validate(tiny.specs)
    assert places(report) == [("unknown-key", 3, 10)]
    assert report.findings[0].help == "did you mean `queries`?"
    edit(tiny.group, "language: en", "language: EN")
    edit(tiny.task, "qeuries: 2", "qeuries: 3")
    report = nanospec.validate(tiny.specs)
    assert rules_of(report)[:3] == ["invalid-value", "unknown-key", "count-mismatch"]
    assert report.findings[0].help == "write `en`"


def test_a_repeated_key_names_both_lines(tiny):
    tiny.append(tiny.task, "counts: {queries: 9}\n")
    report = nanospec.validate(tiny.specs)
    assert places(report) == [("duplicate-key", 8, 1)]
    assert "line 3 and line 8" in report.findings[0].message


def test_one_run_reports_faults_of_structure_and_of_figures(tiny):
    edit(tiny.task, "documents: 4", "documents: 5")
    edit(tiny.task, "hit@10: 1.0000", "hit@10: high")
    tiny.append(tiny.task, "famly: x\n")
    write(tiny.specs / "G/u.yaml", "name: [")
    assert sorted(rules_of(nanospec.validate(tiny.specs))) == [
        "count-mismatch",
        "invalid-value",
        "unknown-key",
        "yaml-syntax",
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        ("documents: 4", "documents: 10,000", "unknown-key", "a comma has split a number"),
        ("documents: 4", "documents: '4'", "invalid-value", "without quotes"),
        ("documents: 4", "documents: 4.5", "invalid-value", "a whole number"),
        ("documents: 4", "documents: 010", "invalid-value", "leading zeros"),
        ("documents: 4", "documents:4", "unknown-key", "space after the colon"),
        ("0.8066", "80.66", "invalid-value", "less than or equal to 1"),
        ("0.8066", ".nan", "invalid-value", "a number"),
        ("spec_version: 2", "spec_version: 3", "invalid-value", "upgrade nanospec"),
        ("name: t", "name: ../../t", "invalid-value", "ASCII letters"),
        ("name: t", "name: !!python/object/apply:os.getcwd []", "yaml-syntax", "plain values"),
        ("name: t", "name:\xa0t", "yaml-syntax", "line 2 has a no-break"),
        ("  bm25:", "\tbm25:", "yaml-syntax", "not tabs"),
        ("profiles:", "---\nprofiles:", "yaml-syntax", "more than one"),
        ("name: t", "name: t\x00", "yaml-syntax", "remove the character"),
        ("name: t", "name: index", "reserved-name", "reserved"),
        ("  bm25:", "  bm52:", "unknown-subset", "did you mean `bm25`"),
        ("name: t", "", "missing-key", "`name` is required"),
    ],
)
def test_a_faulty_task_gets_a_place_and_a_remedy(tiny, old, new, rule, words):
    edit(tiny.task, old, new)
    found = next(finding for finding in nanospec.validate(tiny.specs).findings if finding.rule == rule)
    assert words in str(found)
    assert found.location.file == tiny.task
    assert bool(found.location.line)
    assert bool(found.help)


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("{engine: bm25s, tokenizer: nemm}", "did you mean `newmm`"),
        ("{engine: bm25s, tokenizer: regex, stemmer: germn}", "did you mean `german`"),
        ("{engine: pyserini, analyzer: vi}", "no analyzer for `vi`"),
        ("{engine: pyserini, analyzer: en, tokenizer: regex}", "exclude each other"),
        ("{engine: dense, model: m, query_prompt: a, query_prompt_name: b}", "exclude each other"),
        ("{engine: rrf, of: [bm25, bm25]}", "fused from itself"),
    ],
)
def test_a_recipe_that_cannot_run_is_found_without_running_it(tiny, recipe, words):
    edit(tiny.group, "{engine: bm25s, ties: corpus, variant: lucene, tokenizer: unicode}", recipe)
    report = nanospec.validate(tiny.specs)
    assert any(words in str(found) and found.location.line == 8 for found in report.findings)
    assert set(rules_of(report)) == {"invalid-recipe"}


def test_a_language_without_an_analyzer_is_never_english(tiny):
    edit(tiny.group, "{engine: bm25s, ties: corpus, variant: lucene, tokenizer: unicode}", "{engine: pyserini}")
    tiny.append(tiny.task, "language: vi\n")
    ran = cli("verify", tiny.specs)
    assert ran.code == 1
    assert "Lucene has no analyzer for `vi`" in ran.out


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 100_000,
        "a: " + "[" * 30 + "]" * 30,
        "a: &a [*a]",
        "a: &a {<<: *a}",
        "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
        + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12)),
        f"a: &a {'x' * 500_000}\nb: [{'*a, ' * 100}]",
        "# " + "x" * 1_000_000,
    ],
    ids=["unclosed nesting", "nesting", "cycle", "merge cycle", "alias expansion", "text expansion", "size"],
)
def test_a_spec_past_a_limit_is_refused(tiny, text):
    write(tiny.task, text)
    assert rules_of(nanospec.validate(tiny.specs)) == ["spec-too-large"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"---\n{text}...\n".encode(),
    ],
)
def test_a_spec_reads_the_same_however_it_is_saved(tiny, save):
    before = load_specs(tiny.specs).tasks[0].spec
    tiny.task.write_bytes(save(tiny.task.read_text()))
    assert load_specs(tiny.specs).tasks[0].spec == before


def test_a_spec_in_another_encoding_is_refused(tiny):
    tiny.task.write_bytes(tiny.task.read_bytes() + "family: café\n".encode("cp1252"))
    assert places(nanospec.validate(tiny.specs)) == [("unreadable-file", 8, None)]


def test_anchors_and_merges_work_and_keep_their_places(tiny):
    edit(tiny.group, "  bm25:\n", "  bm25: &first\n")
    tiny.append(tiny.group, "  short: {<<: *first, depth: 2}\n")
    (group,) = load_specs(tiny.specs).groups
    assert group.subsets["short"].depth == 2
    assert group.subsets["short"].recipe.tokenizer == "unicode"
    assert group.document.locate("subsets", "short", "recipe", "tokenizer").line == 8


def test_a_task_overrides_only_the_settings_that_it_gives(tiny):
    tiny.append(tiny.task, "subsets: {bm25: {recipe: {engine: pyserini}}}\n")
    subset = load_specs(tiny.specs).tasks[0].subsets["bm25"]
    assert subset.depth == 3
    assert subset.recipe.engine == "pyserini"
    assert not subset.fills_depth


def test_paths_select_folders_groups_and_tasks_once(tiny):
    write(tiny.specs / "G/u.yaml", tiny.task.read_text().replace("name: t", "name: u"))

    def selected(*paths):
        return [task.id for task in load_specs(paths).tasks]

    assert selected(tiny.specs) == selected(tiny.group) == selected(tiny.task, tiny.group.parent) == ["G/t", "G/u"]
    assert selected(tiny.task, tiny.task) == ["G/t"]


def test_names_that_would_collide_are_errors(tiny):
    write(tiny.specs / "G/u.yaml", tiny.task.read_text().replace("name: t", "name: T"))
    assert rules_of(nanospec.validate(tiny.specs)) == ["duplicate-name", "name-differs-from-file"]


def test_tasks_without_a_group_file_are_an_error(tiny):
    tiny.group.unlink()
    assert rules_of(nanospec.validate(tiny.specs)) == ["missing-group"]


def test_a_path_with_no_specs_is_wrong_usage(tmp_path):
    assert [cli("validate", path).code for path in (tmp_path, tmp_path / "absent")] == [2, 2]


@pytest.mark.parametrize("place", ["stray.yaml", "Collection/H/group.yaml", "G/tasks/u.yaml"])
def test_a_spec_in_the_wrong_place_is_not_passed_over(tiny, place):
    write(tiny.specs / "G/model/config.yaml", "layers: 2")
    file = write(tiny.specs / place, "spec_version: 2")
    findings = nanospec.validate(tiny.specs).findings
    assert [(finding.rule, finding.location.file) for finding in findings] == [("misplaced-spec", file)]


def test_many_unknown_keys_are_counted_but_not_each_placed(tiny):
    tiny.append(tiny.task, "".join(f"key{number}: 1\n" for number in range(20_000)))
    findings = nanospec.validate(tiny.specs).findings
    assert (len(findings), sum(finding.count for finding in findings)) == (10, 20_000)
