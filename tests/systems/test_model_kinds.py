"""A model of each of sentence-transformers' classes runs as it was saved, and as that library's evaluator runs it."""

import json
import shutil

import pytest
from support import cli, edit
from tiny_models import save_tiny_model, save_tiny_reranker, tiny_bert, word_task

import nanospec


@pytest.fixture
def task(tmp_path):
    return word_task(tmp_path)


def model_of(kind, folder):
    import sentence_transformers as library
    from sentence_transformers.sentence_transformer.modules import Pooling, Router, StaticEmbedding, Transformer
    from tokenizers import Tokenizer

    base = tiny_bert(folder / "base")
    static = StaticEmbedding(Tokenizer.from_file(f"{base}/tokenizer.json"), embedding_dim=16)
    makers = {
        "prompt": lambda: library.SentenceTransformer(base, prompts={"query": "w1 w2 "}, default_prompt_name="query"),
        "dot": lambda: library.SentenceTransformer(base, similarity_fn_name="dot"),
        "truncated": lambda: library.SentenceTransformer(base, truncate_dim=5),
        "sided": lambda: library.SentenceTransformer(
            modules=[Transformer(base, query_length=40, document_length=8), Pooling(16)]
        ),
        "static": lambda: library.SentenceTransformer(modules=[static]),
        "router": lambda: library.SentenceTransformer(
            modules=[
                Router.for_query_document(
                    [Transformer(base), Pooling(16)], [Transformer(base, max_seq_length=9), Pooling(16, "max")]
                )
            ]
        ),
        "mapped": lambda: library.SentenceTransformer(
            modules=[
                Router(
                    {name: [Transformer(base, max_seq_length=n), Pooling(16)] for name, n in (("a", 5), ("b", 9))},
                    route_mappings={("query", None): "a", ("document", None): "b"},
                )
            ]
        ),
        "sparse": lambda: library.SparseEncoder(tiny_bert(folder / "masked", "BertForMaskedLM"), max_active_dims=20),
        "multi-vector": lambda: library.MultiVectorEncoder(base, prompts={"query": "w1 w2 "}),
    }
    (model := makers[kind]()).save(str(folder / kind), create_model_card=False)
    return model


def librarys_ndcg(model, task):
    from sentence_transformers.multi_vector_encoder.evaluation import MultiVectorInformationRetrievalEvaluator
    from sentence_transformers.sentence_transformer.evaluation import InformationRetrievalEvaluator
    from sentence_transformers.sparse_encoder.evaluation import SparseInformationRetrievalEvaluator

    evaluator = {
        "SentenceTransformer": InformationRetrievalEvaluator,
        "SparseEncoder": SparseInformationRetrievalEvaluator,
        "MultiVectorEncoder": MultiVectorInformationRetrievalEvaluator,
    }[type(model).__name__]
    tables = nanospec.load(task)
    scores = evaluator(tables.queries, tables.corpus, {query: set(own) for query, own in tables.qrels.items()})(model)
    return next(value for key, value in scores.items() if key.endswith("ndcg@10"))


def ndcg(task, model, **settings):
    evaluation = nanospec.evaluate(task, model=model, metrics="ndcg@10", **settings)
    assert evaluation.ok, evaluation
    return evaluation.results[0].scores["ndcg@10"]


@pytest.mark.parametrize("kind", ["prompt", "dot", "truncated", "sided", "static", "router", "sparse", "multi-vector"])
def test_the_folder_and_the_loaded_model_score_as_the_librarys_evaluator(task, tmp_path, kind):
    expected = pytest.approx(librarys_ndcg(model := model_of(kind, tmp_path), task))
    assert ndcg(task, model) == expected
    assert ndcg(task, tmp_path / kind) == expected
    assert ndcg(task, tmp_path / kind) == expected  # from the cache


def test_a_routers_limits_are_those_of_the_routes_that_it_takes(task, tmp_path):
    system = nanospec.evaluate(task, model=model_of("mapped", tmp_path)).system
    assert (system["query_length"], system["document_length"]) == (5, 9)


@pytest.mark.parametrize("kind", ["sparse", "multi-vector"])
def test_a_recipe_takes_each_class_too(task, tmp_path, kind):
    expected = librarys_ndcg(model_of(kind, tmp_path), task)
    edit(
        task.with_name("group.yaml"),
        "subsets:\n",
        f"subsets:\n  own: {{depth: 20, recipe: {{engine: dense, model: ../../{kind}}}}}\n",
    )
    assert nanospec.sync(task).ok
    assert f"own: {{ndcg@10: {expected:.4f}," in task.read_text()
    assert nanospec.check(task, cache=False).ok


@pytest.mark.parametrize("kind", ["sided", "router", "sparse", "multi-vector"])
def test_max_length_replaces_every_limit_of_the_model(task, tmp_path, kind):
    model_of(kind, tmp_path)
    own, short = (nanospec.evaluate(task, model=tmp_path / kind, max_length=limit) for limit in (None, 5))
    assert short.system["document_length"] == 5 < own.system["document_length"]
    assert short.results[0].per_query != own.results[0].per_query


def test_a_reranker_reports_the_length_that_it_reads(task, tmp_path):
    loaded = save_tiny_reranker(tmp_path / "cross")
    given = (tmp_path / "cross", None), (tmp_path / "cross", 9), (loaded, None)
    reports = [nanospec.evaluate(task, model=model, rerank="bm25", depth=3, max_length=limit) for model, limit in given]
    assert [each.system["pair_length"] for each in reports] == [64, 9, 64]
    assert "pairs cut at 64 tokens" in reports[0].to_markdown()


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("static", ("--max-length", 5), "is a static model"),
        ("sparse", ("--variant", "int8"), "only a dense model takes `quantize`"),
        ("multi-vector", ("--similarity", "cosine"), "has no cosine similarity"),
        ("dot", ("--similarity", "maxsim"), "has no maxsim similarity"),
        ("sparse", ("--rerank", "bm25"), "not a cross-encoder"),
    ],
)
def test_a_setting_that_the_model_cannot_take_is_refused(task, tmp_path, kind, options, words):
    model_of(kind, tmp_path)
    ran = cli("evaluate", task, "--model", tmp_path / kind, *options)
    assert (ran.code, words in ran.err) == (2, True)


def test_an_impossible_variant_leaves_the_other_rows_and_their_means(task, tmp_path):
    word_task(tmp_path, "u", seed=1)
    save_tiny_model(tmp_path / "m")
    ran = cli(
        "evaluate", task.parent, "--model", tmp_path / "m", "--variant=dim=17", "--variant=dim=8", "--format=json"
    )
    assert (ran.code, "has 16 dimensions" in ran.json["problem"]) == (2, True)
    for rows in (ran.json["results"], ran.json["means"]):
        assert [row["status"] for row in rows] == ["scored", "not_scored", "scored"] * 2


def test_a_saved_embedder_is_no_reranker_whatever_its_architecture(task, tmp_path):
    model = save_tiny_model(tmp_path / "m")
    config = json.loads((tmp_path / "m/config.json").read_text())
    (tmp_path / "m/config.json").write_text(json.dumps(config | {"architectures": ["Qwen3ForCausalLM"]}))
    for each in (tmp_path / "m", model):
        with pytest.raises(nanospec.NanospecError, match="not a cross-encoder"):
            nanospec.evaluate(task, model=each, rerank="bm25")


def test_a_cross_encoder_is_no_reference(task, tmp_path):
    save_tiny_reranker(tmp_path / "cross")
    raw = shutil.copytree(tmp_path / "raw-G-t", tmp_path / "raw")
    ran = cli(
        "new",
        "H",
        "--language",
        "en",
        "--task",
        f"t={raw}",
        "--specs",
        tmp_path / "specs",
        "--model",
        tmp_path / "cross",
    )
    assert (ran.code, "is a cross-encoder" in ran.err) == (2, True)
    assert not (tmp_path / "specs/H").exists()
    edit(
        task.with_name("group.yaml"),
        "subsets:\n",
        "subsets:\n  own: {depth: 20, recipe: {engine: dense, model: ../../cross}}\n",
    )
    ran = cli("sync", task)
    assert (ran.code, "is a cross-encoder" in ran.err) == (2, True)
    assert "own:" not in task.read_text()


def test_a_bare_model_and_unused_prompts_are_in_the_report_also_from_the_cache(task, tmp_path):
    save_tiny_model(tmp_path / "m", prompts={"ask": "w1 "}, default_prompt_name="ask")
    for _ in range(2):
        notes = cli(
            "evaluate", task, "--model", tmp_path / "m", "--model", tmp_path / "m-base", "--format", "json"
        ).json["notes"]
        assert ["has prompts (ask)" in notes[0], "not saved by sentence-transformers" in notes[1]] == [True, True]


def test_a_saved_prompt_for_documents_that_is_not_used_is_in_the_report(task, tmp_path):
    model = save_tiny_model(tmp_path / "m", prompts={"query": "w1 ", "passage": "w2 "})
    (note,) = nanospec.evaluate(task, model=model).notes
    assert note.endswith("give --document-prompt-name passage")
    chosen = nanospec.evaluate(task, model=model, document_prompt_name="passage")
    assert (chosen.notes, chosen.system["document_prompt"]) == ([], "w2 ")


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"prompts": {"query": "w1 ", "passage": "w2 "}}, "add `document_prompt_name: passage` to"),
        ({"prompts": {"search_query": "w1 ", "document": "w2 "}}, "add `query_prompt_name: search_query` to"),
        ({"prompts": {"query": "w1 ", "any": "w2 "}, "default_prompt_name": "any"}, "`document_prompt_name: any`"),
        ({"prompts": {"query": "w1 ", "sts": "w2 "}, "default_prompt_name": "query"}, None),
    ],
)
def test_a_recipe_says_what_it_ran_with_and_warns_of_an_unused_prompt(task, tmp_path, settings, remedy):
    expected = librarys_ndcg(save_tiny_model(tmp_path / "m", **settings), task)
    group = task.with_name("group.yaml")
    edit(group, "subsets:\n", "subsets:\n  own: {depth: 20, recipe: {engine: dense, model: ../../m}}\n")
    for report in (nanospec.sync(task), verified := nanospec.verify(task, subsets="own")):
        helps = [each.help for each in report.findings if each.rule == "unused-prompt"]
        assert [remedy in each for each in helps] == [True] * bool(remedy)
    rerun = verified.to_dict()["results"][-1]
    assert rerun["measured"]["ndcg@10"] == pytest.approx(expected)
    assert rerun["settings"]["query_prompt"] == settings["prompts"].get("query", "")
    assert "cosine similarity" in cli("verify", task, "--subset", "own").out
    edit(group, "../../m", '../../m, query_prompt: "", document_prompt: ""')
    assert "unused-prompt" not in [each.rule for each in nanospec.sync(task).findings]
