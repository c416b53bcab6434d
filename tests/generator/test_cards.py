"""What the pages say."""

import re

import pytest
from support import REPO, SHARED, edit, lock_values, needs_shared, rules_of, write

import nanospec

NUMBER = re.compile(r"(?<![\w.@,])\d+(?:,\d{3})*(?:\.\d+)?%?(?![\w%])")
REFERENCES = {
    "task-squad_kor_v1": "NanoMTEB-Korean/squad_kor_v1.md",
    "task-miracl_th": "NanoMTEB-Thai/miracl_th.md",
    "task-ko-NanoArguAna": "NanoBEIR-ko/NanoArguAna.md",
    "task-ko-NanoHotpotQA": "NanoBEIR-ko/NanoHotpotQA.md",
    "group-NanoMTEB-Korean": "NanoMTEB-Korean/index.md",
}


def shipped(path):
    return (REPO / "docs_out" / path).read_text(encoding="utf-8")


def headings(page):
    return re.findall(r"^#{2,} (.*)", page, re.MULTILINE)


def ndcg(**scores):
    return {name: {"ndcg@10": score} for name, score in scores.items()}


@needs_shared
@pytest.mark.parametrize(("reference", "path"), REFERENCES.items())
def test_every_figure_and_section_of_a_published_page_is_on_ours(reference, path):
    theirs, ours = (SHARED.parent / "reference-cards" / f"{reference}.txt").read_text(encoding="utf-8"), shipped(path)
    figures = set(NUMBER.findall(theirs))
    assert len(figures) > 10
    assert figures - set(NUMBER.findall(ours)) == set()
    sections = [line for line in theirs.splitlines()[1:] if line[:1].isupper() and not line.endswith(".")]
    sections = [each for each in sections if each != "Task Metadata Summary"]  # its columns are in the Task Summary
    assert [heading for heading in headings(ours) if heading in sections] == sections


@pytest.mark.parametrize(
    ("path", "figures"),
    [
        ("NanoMTEB-Korean/squad_kor_v1.md", "35.78 546.20"),
        ("NanoMTEB-Thai/miracl_th.md", "1.715 43.0% 10,000 0.8800"),
        ("NanoBEIR-ko/NanoArguAna.md", "619.40"),
        ("NanoMTEB-Korean/index.md", "914 24,493 1,400 9,251 1.89 2.54 0.6525 0.7557 0.9114 0.9640"),
    ],
)
def test_each_kind_of_figure_has_its_format(path, figures):
    assert set(figures.split()) <= set(NUMBER.findall(shipped(path)))


def test_a_new_leader_changes_sentences_tables_and_charts_and_fails_the_claim(korean):
    assert "BM25 leads on nDCG@10 with 0.9618" in korean.page("NanoMTEB-Korean/squad_kor_v1.md")
    before = korean.files()
    edit(korean.specs / "NanoMTEB-Korean" / "squad_kor_v1.yaml", "0.9157974005", "0.9700")
    card = korean.page("NanoMTEB-Korean/squad_kor_v1.md")
    assert "Dense leads on nDCG@10 with 0.9700, 0.0082 ahead of BM25" in card
    assert "| BM25 | 0.9618 |" in card
    assert "| Dense | **0.9700** |" in card
    assert "may be out of date:** bm25 is claimed to lead" in card
    assert "| Dense | 0.9700 |" in korean.page("index.md")
    changed = {path.rpartition("/")[2] for path, content in korean.files().items() if content != before[path]}
    assert changed >= {"squad_kor_v1.svg", "group.svg", "index.svg", "squad_kor_v1.dense.yaml"}
    assert "unsupported-claim" in rules_of(nanospec.validate(korean.specs))


def test_the_smallest_specs_give_pages_without_empty_sections(project):
    project.spec("G/group")
    project.spec("Empty/group", collection="C")
    project.spec("G/zero", counts={"queries": 0, "documents": 0, "positive_qrels": 0})
    assert headings(project.page("G/t.md")) == [
        *("At a Glance", "Details", "Observed Data Profile", "Use It in Other Tools", "How to Cite"),
        *("Dataset Information", "Training and Leakage Metadata"),
    ]
    assert sorted(project.files()) == ["C/index.md", "Empty/index.md", "G/index.md", "G/t.md", "G/zero.md", "index.md"]
    assert not any(b"None" in content for content in project.files().values())


@pytest.mark.parametrize(
    ("profiles", "sentence"),
    [
        (ndcg(bm25=0.50001, dense=0.50004), "BM25 and Dense tie on nDCG@10 at 0.5000."),
        (ndcg(bm25=0.5, dense=0.5, reranking_hybrid=0.4), "tie on nDCG@10 at 0.5000, 0.1000 ahead of Hybrid."),
        (ndcg(bm25=0.5, dense=0.505), "0.0050 ahead of BM25, a gap that one query could close."),
        (ndcg(bm25=0.9), "The task is near its ceiling"),
        (ndcg(bm25=0, dense=0), "The task is near its floor"),
        (ndcg(bm25=0.05, dense=0.8), "nDCG@10 is near the floor for BM25."),
        ({"bm25": {"hit@10": 0.88}}, "holds a positive for 88 of 100 queries"),
        ({"bm25": {"ndcg@10": 0.5, "recall@100": 0.9}}, "of the top 100 would reach nDCG@10 0.9000, a gain of 0.4000"),
        ({"reranking_hybrid": {"ndcg@10": 0.5, "safeguard_rows": 3}}, "safeguard, would reach nDCG@10 0.9700"),
        ({"dense": {"ndcg@10": 0.5, "ceiling_ndcg@10": 0.75}}, "these lists would reach nDCG@10 0.7500"),
    ],
)
def test_a_card_without_prose_reads_the_figures(project, profiles, sentence):
    project.spec("G/t", profiles=profiles)
    assert sentence in project.page("G/t.md")


def test_with_several_positives_only_a_bound_on_reranking_is_given(project):
    counts = {"queries": 100, "documents": 1000, "positive_qrels": 300}
    scores = {"ndcg@10": 0.5, "recall@100": 0.7123}
    project.spec("G/t", counts=counts, profiles={"bm25": scores, "reranking_hybrid": scores | {"safeguard_rows": 4}})
    card = project.page("G/t.md")
    assert "no reranker of these lists can score above nDCG@10 0.9600" in card
    assert "perfect reranker" not in card
    assert "of 300 positives" not in card  # no whole number of them gives that recall


def test_a_groups_one_table_has_each_tasks_scores_sizes_and_lengths(project):
    counts = {"queries": 10, "documents": 2000, "positive_qrels": 25}
    project.spec("G/t", counts=counts, mean_chars={"query": 7.5, "document": 1200}, profiles=ndcg(bm25=0.2, dense=0.9))
    rows = re.findall(r"^\| \[t\].*", project.page("G/index.md"), re.MULTILINE)
    assert rows == ["| [t](t.md) | 0.2000 | **0.9000** | 10 | 2,000 | 25 | 2.50 | 7.50 | 1,200.00 |"]


def test_a_group_has_a_weighted_score_only_where_every_task_has_one(project):
    project.spec("G/t", profiles=ndcg(bm25=0.2, dense=0.9))
    project.spec("G/u", counts={"queries": 300, "documents": 9, "positive_qrels": 300}, profiles=ndcg(bm25=0.6))
    page = project.page("G/index.md")
    assert "| BM25 | 0.5000 | Declared |" in page
    assert "Weighted by queries, Dense" not in page


def statuses(sample):
    assert nanospec.generate(sample).ok
    card = (sample.parent.parent / "docs_out/NanoSample/en_science.md").read_text(encoding="utf-8")
    return re.findall(r"\| (Rerun|Rescored|Declared) \|", card)


def test_a_record_counts_only_for_what_it_checked_and_while_it_fits(sample):
    assert statuses(sample) == ["Rerun"] * 3
    with lock_values(sample / "en_science.yaml") as lock:
        del lock["subsets"]["dense"]["record"]["checks"]["rerun"]
    assert statuses(sample) == ["Rerun", "Rescored", "Rerun"]
    edit(sample / "group.yaml", "k1: 0.9", "k1: 1.2")
    assert statuses(sample) == ["Declared", "Rescored", "Declared"]
    write(sample / "en_science.lock", "{")
    assert rules_of(nanospec.generate(sample)) == ["damaged-lock"]


def test_an_audit_speaks_only_of_its_files_and_none_is_not_clean(project):
    assert "Not audited: overlap with training data is unknown" in project.page("G/t.md")
    file = {"name": "train.jsonl", "hash": "sha256:" + "0" * 64, "rows": 1200}
    project.spec("G/t", training={"audits": [{"files": [file], "queries_found": 0, "positives_found": 1}]})
    project.spec("G/u")
    card = project.page("G/t.md")
    assert "0 queries and 1 positive document were found in train.jsonl (1,200 rows" in card
    assert "says nothing about any other training data" in card
    assert "**Known leakage.** An audit found" in card
    assert "unknown for u:" in project.page("G/index.md")


@pytest.mark.parametrize(
    ("training", "warning"),
    [
        ({"outside_audit": {"exact_positives": 1, "near_queries": 2}}, "**Known leakage.**"),
        ({"outside_audit": {"exact_queries": 0, "near_positives": 2}}, "**Possible leakage.** An outside audit found"),
        ({"outside_audit": {"risk": "high"}}, "**Possible leakage.** An outside audit gives the risk as: High."),
        ({"leakage_risk": {"dataset": "o/posts"}}, "**Possible leakage.** o/posts may hold"),
        ({"outside_audit": {"exact_queries": 0, "near_queries": 0, "risk": "low_risk"}}, None),
    ],
)
def test_evidence_of_leakage_heads_the_page_of_the_spec_that_gives_it(project, training, warning):
    project.spec("G/t", training=training)
    project.spec("H/group", training=training)
    project.spec("C/collection", groups=["G"], training=training)
    for path in ("G/t.md", "H/index.md", "C/index.md"):
        top, _, details = project.page(path).partition("\n## Training and Leakage")
        assert warning in top if warning else "leakage.**" not in top
        assert "Audited by others" in details or "o/posts" in details


def test_multilingual_is_not_named_or_counted_as_a_language(project):
    project.spec("G/t", language="es", document_language="multilingual")
    assert "The queries are in Spanish (es), and the documents in several languages." in project.page("G/t.md")
    assert "| Spanish (es), and mixed texts | 1 |" in project.page("G/index.md")
    for language in ("de", "fr", "th"):
        project.spec(f"G/{language}", language=language)
    assert "| 4 languages, and mixed texts | 4 |" in project.page("index.md")
    assert "| Spanish (es) → Several languages |" in project.page("index.md")


def test_model_written_data_is_labelled_and_credited_on_every_page(project):
    project.spec("G/group", collection="C", provenance={"texts": "model-written", "credit": "Our thanks."})
    for path in ("index.md", "C/index.md", "G/index.md", "G/t.md"):
        assert "**Model-written data.**" in project.page(path)
        assert "Our thanks." in project.page(path)


def test_waivers_and_imported_constants_are_shown_in_words(project):
    project.spec("G/t", waivers=[{"rule": "recall-not-whole", "reason": "As published."}])
    for page in ("G/t.md", "G/index.md", "index.md"):
        assert "**Waived check (recall-not-whole):** As published." in project.page(page)
    assert "| Single positives: train on" in shipped("NanoMTEB-Korean/autorag.md")
