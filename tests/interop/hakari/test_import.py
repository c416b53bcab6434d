import json

import pytest
from support import REPO, SHARED, cli, edit, needs_shared, rules_of, write

import nanospec
from nanospec.spec.loader import load_specs


def metadata(**changes):
    subset = {"config": "bm25", "top_k": 500, "ndcg_at_10": 0.5, "hit_at_10": 0.75, "recall_at_100": 1.0}
    example = {"query_id": "1", "document_id": "2", "query": {"text": "a"}, "positive_document": {"text": "b"}}
    return {
        "task_metadata": {
            "nano_set": "All",
            "backing_dataset": "G",
            "dataset_id": "owner/G",
            "task_name": "t",
            "language": "no",
            "counts": {"queries": 4, "documents": 9, "positive_qrels": 4},
            "candidate_subsets": {"bm25": subset},
            "examples": [example],
        }
        | changes
    }


@pytest.fixture
def source(tmp_path):
    write(tmp_path / "source/t.json", json.dumps(metadata()))
    return tmp_path / "source"


def test_groups_follow_the_backing_dataset_and_examples_come_only_when_asked(source, tmp_path):
    for flags, examples in (([], 0), (["--examples", "--overwrite"], 1)):
        assert cli("import", "hakari", source, "--specs", tmp_path / "specs", *flags).code == 0
        (task,) = load_specs(tmp_path / "specs").tasks
        assert task.id == "G/t"
        assert task.group.spec.collection == "All"
        assert task.language == "no"
        assert len(task.spec.examples) == examples


def test_a_spec_is_never_overwritten_unasked(source, tmp_path):
    nanospec.import_hakari(source, tmp_path / "specs")
    assert nanospec.import_hakari(source, tmp_path / "specs").written == []
    mine = edit(tmp_path / "specs/G/t.yaml", "name: t", "name: t  # mine")
    write(source / "u.json", json.dumps(metadata(task_name="u")))
    ran = cli("import", "hakari", source, "--specs", tmp_path / "specs")
    assert ran.code == 2
    assert "--overwrite" in ran.err
    assert "# mine" in mine.read_text()
    assert not mine.with_name("u.yaml").exists()


def test_unknown_keys_and_conflicting_figures_are_warnings(source, tmp_path):
    write(source / "t.json", json.dumps(metadata(novel=1, bm25={"ndcg_at_10": 0.51, "mrr": 1})))
    report = nanospec.import_hakari(source, tmp_path / "specs")
    assert report.ok
    assert rules_of(report) == ["source-conflict", "unknown-source-key"]
    assert "`bm25.ndcg_at_10` is 0.51" in report.findings[0].message
    assert "`bm25.mrr`, `novel`" in report.findings[1].message


@pytest.mark.parametrize(
    "text",
    [
        '{"task_metadata": ',
        "[]",
        json.dumps(metadata()),
        json.dumps(metadata(task_name="../../escape")),
        json.dumps(metadata(task_name="group")),
        json.dumps(metadata(task_name="u", counts={"queries": -1, "documents": 1, "positive_qrels": 1})),
    ],
)
def test_a_bad_source_file_is_an_error_and_the_others_are_imported(source, tmp_path, text):
    write(source / "u.json", text)
    report = nanospec.import_hakari(source, tmp_path / "specs")
    assert rules_of(report) == ["invalid-source"]
    assert report.findings[0].location.file.name == "u.json"
    assert sorted(file.name for file in tmp_path.rglob("*.yaml")) == ["group.yaml", "t.yaml"]


@needs_shared
def test_the_catalogue_imports_whole_with_the_published_recipes(catalogue):
    specs = load_specs(catalogue)
    tasks = {task.id: task for task in specs.tasks}
    assert len(tasks) == 487
    assert len(specs.groups) == 43
    assert specs.findings == []
    recipes = [tasks[name].subsets["bm25"].recipe for name in ("NanoMIRACL/hi", "NanoMTEB-Thai/mkqa_th", "NanoMLDR/en")]
    assert [(each.tokenizer, each.stemmer) for each in recipes] == [
        ("regex", "hindi"),
        ("unknown", None),
        ("english", None),
    ]


@needs_shared
def test_published_examples_are_positive_pairs_of_the_real_data(tmp_path):
    nanospec.import_hakari(SHARED / "catalogue", tmp_path, groups=["NanoMTEB-Thai", "NanoMedical"], examples=True)
    report = nanospec.validate(tmp_path, data=SHARED / "nano")
    assert report.errors == []
    assert report.summary()["passed"] == 4


@pytest.mark.parametrize(
    ("queries", "tolerance"), [(376, "0.01"), (200, "0.01"), (114, "0.02"), (50, "0.04"), (18, "0.05")]
)
def test_a_published_dense_recipe_allows_about_two_queries(source, tmp_path, queries, tolerance):
    values = metadata(counts={"queries": queries, "documents": 9, "positive_qrels": queries})
    subsets = values["task_metadata"]["candidate_subsets"]
    subsets["dense"] = subsets["bm25"] | {"config": "harrier_oss_v1_270m"}
    write(source / "t.json", json.dumps(values))
    nanospec.import_hakari(source, tmp_path / "specs")
    assert str(load_specs(tmp_path / "specs").tasks[0].subsets["dense"].recipe.tolerance) == tolerance


@pytest.mark.parametrize(
    ("language", "package", "release"), [("fi", "pystemmer", "3.0.0"), ("th", "pythainlp", "5.3.4")]
)
def test_a_published_recipe_names_the_release_that_a_checkout_installs(source, tmp_path, language, package, release):
    write(source / "t.json", json.dumps(metadata(language=language)))
    nanospec.import_hakari(source, tmp_path / "specs")
    assert load_specs(tmp_path / "specs").tasks[0].subsets["bm25"].recipe.versions == {package: release}
    assert f'"{package}=={release}"' in (REPO / "pyproject.toml").read_text()
