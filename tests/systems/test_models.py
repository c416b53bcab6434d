"""`evaluate` with real models."""

import runpy
from pathlib import Path

import pytest
from support import MINILM, SAMPLE, SHARED, cli, needs_shared

import nanospec

PEER = runpy.run_path(str(Path(__file__).with_name("peer_evaluators.py")))
E5, CROSS_ENCODER = PEER["RETRIEVER"], PEER["RERANKER"]


def on_statutes(catalogue, *options):
    task = catalogue / "NanoLaw" / "NanoAILAStatutes.yaml"
    ran = cli("evaluate", task, "--data", SHARED / "nano", "--format", "json", *options)
    assert ran.code == 0
    return ran.json["results"][0]["scores"]["ndcg@10"]


@needs_shared
def test_a_retriever_scores_as_in_sentence_transformers(catalogue):
    prompts = ("--query-prompt", "query: ", "--document-prompt", "passage: ")
    ours = on_statutes(catalogue, "--model", E5, *prompts, "--max-length", 64)
    assert ours == pytest.approx(PEER["retrieval_ndcg"](SHARED / "nano", max_length=64), abs=1e-9)


@needs_shared
def test_a_reranker_scores_as_in_sentence_transformers(catalogue):
    # A shorter length is slower: the tokenizer pairs up every piece that it cuts from the query and the document.
    ours = on_statutes(catalogue, "--model", CROSS_ENCODER, "--rerank", "bm25", "--depth", 3, "--max-length", 256)
    assert ours == pytest.approx(PEER["reranking_ndcg"](SHARED / "nano", 3, max_length=256), abs=1e-9)


def test_the_references_own_model_equals_it_and_shares_its_cache():
    task = SAMPLE / "en_science.yaml"
    assert nanospec.verify(task, subsets="dense").ok
    (result,) = nanospec.evaluate(task, model=MINILM, revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42").results
    assert result.cached
    assert result.per_query == result.references[1].per_query


def test_a_rerankers_scores_are_cached_by_content_and_settings(tiny):
    def cached(**settings):
        (result,) = nanospec.evaluate(tiny.task, model=CROSS_ENCODER, rerank="bm25", **settings).results
        assert result.per_query["q1"]["ndcg@10"] == 1
        return result.cached

    assert [cached(), cached(), cached(cache=False), cached(max_length=32)] == [False, True, False, False]
    tiny.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "blue plumb"), ("d4", "ripe quince"))
    assert not cached()


@pytest.mark.parametrize("layout", ["text", "markdown"])
@pytest.mark.parametrize(("flag", "words"), [((), "was not offered"), (("--safeguard",), "was offered")])
def test_a_report_says_whether_the_safeguard_was_offered(tiny, layout, flag, words):
    tiny.append(tiny.group, "    safeguard: true\n")
    ran = cli("evaluate", tiny.task, "--model", CROSS_ENCODER, "--rerank", "bm25", "--format", layout, *flag)
    assert words in " ".join(ran.out.split())
    assert "ceiling" in ran.out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--model", CROSS_ENCODER), "with --rerank SUBSET"),
        (("--model", "my model"), "cannot be loaded"),
        (("--model", E5, "--rerank", "bm25"), "not a cross-encoder"),
        (("--model", E5, "--query-prompt-name", "absent"), "no prompt named `absent`"),
        (("--model", CROSS_ENCODER, "--rerank", "bm25", "--query-prompt-name", "absent"), "no prompt named `absent`"),
    ],
)
def test_a_model_that_cannot_serve_is_refused(tiny, options, words):
    ran = cli("evaluate", tiny.task, *options)
    assert ran.code == 2
    assert words in ran.err


def test_a_local_folder_serves_and_its_prompts_are_chosen_by_name(tiny, tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(E5, prompts={"ask": "plums plums plums plums plums "})
    model.save(str(tmp_path / "mine"), create_model_card=False)
    monkeypatch.chdir(tmp_path)
    command = ("evaluate", tiny.task, "--model", "mine", "--format", "json")
    plain, named = cli(*command), cli(*command, "--query-prompt-name", "ask")
    assert "has prompts (ask), and none is used" in plain.json["notes"][0]
    assert named.json["results"][0]["scores"]["ndcg@10"] < plain.json["results"][0]["scores"]["ndcg@10"]
    loaded = nanospec.evaluate(tiny.task, model=model, query_prompt_name="ask")
    assert loaded.results[0].scores == named.json["results"][0]["scores"]


def test_an_empty_named_prompt_gets_a_note(tiny):
    assert "the prompt `query` of" in cli("evaluate", tiny.task, "--model", E5, "--query-prompt-name", "query").err
