"""A small checkout. Its texts are model-written."""

import json

import pytest
import yaml
from support import cli, edit, rules_of, write, write_jsonl

import nanospec
from nanospec.spec.loader import load_specs

PAGE = """\
# G / t

Questions on *bees*, from [a guide](https://example.org/bees). {{ not a placeholder }}

### BM25 Evaluation Profile

It reaches nDCG@10 of 0.8155 on 2 queries. An earlier cut gave 0.7123.

### Hive Notes

- one
- two
"""


class Checkout:
    """One task, whose second query finds its positive only by the German stem."""

    def __init__(self, folder):
        self.folder, self.specs, self.data = folder / "checkout", folder / "specs", folder / "data"
        self.metadata()
        self.config(language="multilingual")
        write(self.folder / "task_docs/docs/G/t.md", PAGE)

    def metadata(self, group="G", task="t", ndcg=0.8154648768, **changes):
        values = {"nano_set": group, "backing_dataset": group, "dataset_id": f"owner/{group}", "task_name": task}
        values |= {"language": "multilingual", "counts": {"queries": 2, "documents": 5, "positive_qrels": 2}}
        scores = {"ndcg_at_10": ndcg, "hit_at_10": 1.0, "recall_at_100": 1.0}
        values["candidate_subsets"] = {"bm25": {"config": "bm25", "top_k": 500} | scores}
        file = self.folder / f"task_docs/metadata/{group}/{task}.json"
        return write(file, json.dumps({"task_metadata": values | changes}))

    def config(self, **task):
        config = {"name": "G", "task_metadata": {"t": task}}
        return write(self.folder / "config/datasets/g.yaml", yaml.safe_dump(config))

    def tables(self, **recorded):
        texts = {"queries": ["Honig", "Bienen"], "corpus": ["Honig", "Biene", "Wachs", "Blüte", "Wiese"]}
        for table, own in texts.items():
            write_jsonl(self.data / f"G/{table}/t.jsonl", [{"_id": str(at), "text": t} for at, t in enumerate(own)])
        write_jsonl(self.data / "G/qrels/t.jsonl", [{"query-id": each, "corpus-id": each} for each in "01"])
        if recorded:
            entry = {f"resolved_{key}": value for key, value in recorded.items()}
            write(self.data / "G/reranking_hybrid_metadata.json", json.dumps({"splits": {"t": {"bm25": entry}}}))

    def run(self, **options):
        self.report = nanospec.import_hakari(self.folder, self.specs, **options)
        return load_specs(self.specs).tasks[0]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def detected(queries, documents=None):
    return {"language_detection": {"query": {"languages": queries}, "document": {"languages": documents or queries}}}


@pytest.mark.parametrize(
    ("config", "tokens", "languages"),
    [
        ({"language": "en", "category": "code"}, ("regex", None), ("en", None)),
        ({"language": "multilingual", "languages": ["de"]}, ("regex", "german"), ("de", None)),
        ({"language": "multilingual"} | detected({"th": 99}, {"en": 100}), ("newmm", None), ("th", "en")),
        ({"language": "multilingual"} | detected({"de": 40, "fr": 35}), ("unknown", None), ("multilingual", None)),
    ],
)
def test_the_config_decides_the_tokens_and_the_languages(checkout, config, tokens, languages):
    checkout.config(**config)
    task = checkout.run()
    assert (task.subsets["bm25"].recipe.tokenizer, task.subsets["bm25"].recipe.stemmer) == tokens
    assert (task.language, task.spec.document_language) == languages


@pytest.mark.parametrize(("language", "tokenizer"), [("ko", "kiwi"), ("multilingual", "unknown")])
def test_metadata_alone_says_what_it_cannot_know(checkout, language, tokenizer):
    checkout.folder = checkout.metadata(language=language).parent
    assert checkout.run().subsets["bm25"].recipe.tokenizer == tokenizer
    assert "This is metadata alone" in checkout.report.notes[0]


def test_an_unknown_tokenizer_is_not_run_until_the_data_sets_record_settles_it(checkout):
    checkout.metadata(ndcg=1.0)
    (checkout.folder / "task_docs/docs/G/t.md").unlink()
    checkout.run()

    def rerun():
        results = nanospec.verify(checkout.specs, data=checkout.data).results
        return next(each for each in results if each.check == "rerun")

    checkout.tables()
    assert (rerun().status, "its tokenizer is unknown" in rerun().reason) == ("not_run", True)
    checkout.tables(tokenizer="stemmer", stemmer_algorithm="german")
    assert (rerun().status, rerun().basis) == ("match", "exact")


@pytest.mark.parametrize(
    ("recorded", "severities"),
    [
        ({"tokenizer": "stemmer", "stemmer_algorithm": "german"}, []),
        ({"tokenizer": "regex", "stemmer_algorithm": "german"}, ["error"]),
        ({"tokenizer": "wordseg", "tokenizer_name": "ja"}, ["error"]),
        ({"tokenizer": "something new"}, ["warning"]),
    ],
)
def test_the_data_sets_record_of_its_tokens_is_held_against_the_recipe(checkout, recorded, severities):
    checkout.config(language="de")
    checkout.run()
    checkout.tables(**recorded)
    findings = nanospec.validate(checkout.specs, data=checkout.data).findings
    assert [each.severity for each in findings if each.rule == "tokens-not-as-recorded"] == severities


def test_a_page_becomes_prose_with_placeholders_and_a_contradiction_is_left_for_validate(checkout):
    prose = checkout.run().spec.prose
    assert prose.overview.endswith('[a guide](https://example.org/bees). {{ "{{" }} not a placeholder }}')
    assert prose.profiles["bm25"] == (
        "It reaches nDCG@10 of {{ profiles.bm25.ndcg }} on {{ counts.queries }} queries. An earlier cut gave 0.7123."
    )
    assert prose.sections == {"Hive Notes": "- one\n- two"}
    (error,) = nanospec.validate(checkout.specs).errors
    assert (error.rule, error.message[:6]) == ("unmatched-figure", "0.7123")


def test_defined_links_and_tables_that_no_card_computes_stay_in_the_prose(checkout):
    table, sources = "| Hive | Bees |\n|---|---|\n| a | b |", "| Label | URL |\n|---|---|\n| a | b |\n| c (d) |"
    page = f"See [the guide][g].\n\n## Example Data\n\n{table}\n\n## Public Sources\n\n{sources}"
    write(checkout.folder / "task_docs/docs/G/t.md", page + "\n\n[g]: https://example.org")
    prose = checkout.run().spec.prose
    assert prose.overview == "See [the guide][g].\n\n[g]: https://example.org"
    assert prose.sections == {"Example Data": table, "Notes on the Sources": sources}


def test_an_outside_audit_reaches_the_card_and_unknown_keys_are_kept(checkout, tmp_path):
    audit = {"source_dataset": "owner/train", "source_train_rows_scanned": 4321, "nano_query_rows": 2}
    audit |= {"normalized_exact_query_matches": 2, "risk": "every query leaks"}
    checkout.metadata(source_task="Kettle", learning={"train_eval_overlap_audit": "audited", "leakage_audit": audit})
    checkout.config(language="de", source_dataset_revision="abc123", evaluation_scope={"include_by_default": False})
    (checkout.folder / "task_docs/docs/G/t.md").unlink()
    spec = checkout.run().spec
    assert (spec.provenance.upstream.task, spec.provenance.upstream.revision) == ("Kettle", "abc123")
    assert str(spec.extra["config"]["evaluation_scope"]["include_by_default"]).lower() == "false"
    assert "leaves out 1 task by default: G/t" in " ".join(checkout.report.notes)
    assert "no prose, for 1 task: G/t" in " ".join(checkout.report.notes)
    assert nanospec.generate(checkout.specs).ok
    card = (tmp_path / "docs_out/G/t.md").read_text()
    assert all(each in card for each in ("owner/train", "4,321", "every query leaks", "abc123"))
    assert "Not audited" not in card


def test_one_group_is_imported_without_warnings_of_the_others_or_a_dead_schema_link(checkout):
    checkout.metadata("H", novel=1)
    task = checkout.run(groups=["G"])
    assert checkout.report.findings == []
    assert "$schema" not in task.document.text


@pytest.mark.parametrize(
    ("group", "task", "recall", "waived"),
    [
        ("NanoBEIR-fr", "NanoNFCorpus", "per_query", []),
        ("NanoBEIR-en", "NanoNFCorpus", "pooled", []),
        ("NanoBEIR-en", "NanoSCIDOCS", "pooled", ["empty-text"]),
    ],
)
def test_corrections_are_applied_to_their_tasks_alone_and_reported(checkout, group, task, recall, waived):
    checkout.metadata(group, task)
    imported = checkout.run(groups=[group])
    assert (imported.recall, [waiver.rule for waiver in imported.spec.waivers]) == (recall, waived)
    assert any(note.startswith("Set `") for note in checkout.report.notes) == (recall != "pooled" or bool(waived))


def test_update_rewrites_the_figures_and_nothing_else(checkout):
    file = edit(checkout.run().document.path, "name: t", "name: t  # mine")
    before = file.read_text()
    checkout.metadata(ndcg=0.75)
    checkout.metadata(task="u")
    write(checkout.folder / "task_docs/docs/G/t.md", "Other words.")
    ran = cli("import", "hakari", checkout.folder, "--specs", checkout.specs, "--update")
    assert ran.code == 0
    assert "No spec exists for 1 published task: G/u" in ran.out + ran.err
    assert file.read_text() == before.replace("0.8154648768", "0.7500000000")
    assert not file.with_name("u.yaml").exists()


def test_a_group_has_a_recipe_only_if_a_task_uses_it(checkout):
    task = checkout.run()
    assert (task.group.subsets["bm25"].recipe, task.subsets["bm25"].recipe.tokenizer) == (None, "unknown")
    checkout.metadata(task="u", language="sw")
    assert checkout.run(overwrite=True).subsets == task.subsets
    other = load_specs(checkout.specs).tasks[1]
    assert (other.spec.subsets, other.group.subsets["bm25"].recipe.tokenizer) == ({}, "regex")


def test_a_collection_comes_with_its_members_and_is_held_to_them(checkout):
    checkout.metadata("H", language="de")
    write(checkout.folder / "config/dataset_collections/c.yaml", "name: C\ndatasets: [G, {name: H}]\n")
    (checkout.folder / "task_docs/docs/G/t.md").unlink()
    checkout.run(groups=["G"])
    assert [each.reason for each in checkout.report.left_out if each.what == "configs: C"] == [
        "the collection needs H too"
    ]
    checkout.run()
    file = checkout.specs / "C/collection.yaml"
    write(file, file.read_text() + "exclude: [H/t]\n")
    assert [task.id for task in load_specs(checkout.specs).collections[0].tasks] == ["G/t"]
    assert nanospec.validate(checkout.specs).findings == []
    edit(file, "H/t", "H/u")
    assert rules_of(nanospec.validate(checkout.specs)) == ["unknown-member"]
    edit(file, "name: C", "name: g")
    assert "duplicate-name" in rules_of(nanospec.validate(checkout.specs))
