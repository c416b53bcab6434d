"""ir_datasets, and MTEB where it is installed, scoring with their own code."""

import ir_measures
import pytest
from support import SAMPLE, edit

import nanospec

GRADED = ("q1", "d1", 1), ("q1", "d3", 0), ("q2", "d2", 1), ("q2", "d4", 3)


def test_ir_datasets_gives_the_declared_figure_unless_asked_for_grades(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path))
    import ir_datasets

    tiny.qrels(*GRADED)

    def ndcg(**options):
        assert nanospec.register_ir_datasets(tiny.specs, **options) == ["nanospec/G/t"]
        dataset = ir_datasets.load("nanospec/G/t/bm25")
        return round((ir_measures.nDCG @ 10).calc_aggregate(dataset.qrels, dataset.scoreddocs), 4)

    assert (ndcg(), ndcg(graded=True)) == (0.8066, 0.6377)
    dataset = ir_datasets.load("nanospec/G/t")
    assert [each.doc_id for each in dataset.docs[1:3]] == ["d2", "d3"]
    assert (dataset.docs.lookup("d4").text, dataset.queries.lookup("q1").text) == ("ripe quince", "apples")
    assert (len(dataset.docs), len(dataset.qrels), dataset.docs_lang()) == (4, 4, "en")
    tiny.qrels(*GRADED[:3], ("q2", "d4", 0.5))
    assert ndcg() == 0.8066
    with pytest.raises(nanospec.NanospecError, match=r"t\.jsonl:4: the grade 0\.5 is not whole"):
        ndcg(graded=True)


@pytest.fixture(scope="module")
def mteb():
    return pytest.importorskip("mteb", reason="MTEB is not installed; benchmarks/other_tools.py runs these")


@pytest.fixture(scope="module")
def model(mteb):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


def test_mteb_scores_a_group(mteb, model):
    results = mteb.evaluate(model, nanospec.mteb_tasks(SAMPLE / "en_household.yaml"), cache=None)
    ours = nanospec.evaluate(SAMPLE / "en_household.yaml", model=model).results[0].scores["ndcg@10"]
    assert results[0].get_score() == pytest.approx(ours, abs=5e-6)  # MTEB rounds to five decimals
    assert len(results.to_dataframe()) == 1
    assert [task.metadata.eval_langs for task in nanospec.mteb_tasks(SAMPLE)][1:] == [["eng-Latn"], ["tha-Thai"]]


def test_mtebs_cache_does_not_give_the_figure_of_other_labels(mteb, model, tiny, tmp_path):
    def figure(**options):
        cache = mteb.ResultCache(tmp_path / "results")
        return mteb.evaluate(model, nanospec.mteb_tasks(tiny.task, **options), cache=cache)[0].get_score()

    tiny.qrels(*GRADED)
    scores = nanospec.evaluate(tiny.task, model=model, metrics=["ndcg@10", "nDCG@10"]).results[0].scores
    assert [figure(), figure(graded=True)] == pytest.approx(list(scores.values()), abs=5e-6)
    assert figure() != figure(graded=True)


def test_mteb_leaves_out_a_querys_own_document(mteb, model, tiny):
    tiny.texts("queries", ("d3", "blue plums"), ("q2", "a pears"))
    tiny.qrels(("d3", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1))
    edit(tiny.task, "mean_chars: {query: 6.5, document: 10.5}", "exclude_self_matches: true")
    ours = nanospec.evaluate(tiny.task, model=model).results[0].scores["ndcg@10"]
    assert mteb.evaluate(model, nanospec.mteb_tasks(tiny.task), cache=None)[0].get_score() == pytest.approx(
        ours, abs=5e-6
    )


def test_mteb_reranks_and_counts_a_query_with_no_candidates(mteb, tiny):
    from sentence_transformers import CrossEncoder

    tiny.append(tiny.group, "  few: {depth: 2, short_lists: true}\n")
    tiny.lists("few", ("q1", ["d3", "d1"]), ("q2", []))
    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
    assert mteb.evaluate(model, nanospec.mteb_tasks(tiny.task, rerank="few"), cache=None)[0].get_score() == 0.5
