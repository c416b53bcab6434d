"""Loaded models, in `evaluate` and in the evaluator. The training pairs are model-written."""

import json
import logging

import pytest
from support import MINILM, SAMPLE

import nanospec

SCIENCE = SAMPLE / "en_science.yaml"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"


@pytest.fixture(scope="module")
def model():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, revision=REVISION)


@pytest.fixture
def small():
    """A model with random weights, which trains in no time."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["?", "red", "apples", "green", "pears", "blue", "plums", "ripe", "quince"]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    torch.manual_seed(0)
    return SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_dim=8)])


def test_a_loaded_model_saves_its_real_similarities_and_its_settings(model, tmp_path):
    evaluation = nanospec.evaluate(SCIENCE, model=model, name="mine", out=tmp_path)
    (result,), task = evaluation.results, nanospec.load(SCIENCE)
    assert result.per_query == result.references[1].per_query
    query, _, document, _, score, tag = (tmp_path / "NanoSample/en_science.run").read_text().split()[:6]
    similarity = model.similarity(model.encode(task.queries[query]), model.encode(task.corpus[document]))
    assert (float(score), tag) == (pytest.approx(float(similarity), abs=1e-5), "mine")
    settings = json.loads((tmp_path / "NanoSample/en_science.run.json").read_text())["system"]
    assert (settings["name"], settings["max_length"], settings["similarity"]) == ("mine", 128, "cosine")
    assert nanospec.score(SCIENCE, tmp_path).results[0].per_query == result.per_query


def test_the_evaluator_equals_the_librarys_own_and_the_declared_figure(model):
    from sentence_transformers.sentence_transformer.evaluation import InformationRetrievalEvaluator

    evaluator = nanospec.sentence_transformers_evaluator([SCIENCE, SAMPLE / "th_everyday.yaml"])
    figures, task = evaluator(model), nanospec.load(SCIENCE)
    relevant = {query: {key for key, grade in own.items() if grade > 0} for query, own in task.qrels.items()}
    theirs = InformationRetrievalEvaluator(task.queries, task.corpus, relevant)(model)["cosine_ndcg@10"]
    science, thai = (figures[f"nanospec_NanoSample/{name}_ndcg@10"] for name in ("en_science", "th_everyday"))
    assert (science, round(thai, 4)) == (pytest.approx(theirs, abs=1e-12), 0.6321)
    assert figures[evaluator.primary_metric] == pytest.approx((science + thai) / 2)


def test_a_trainer_logs_the_evaluators_metric(tiny, small, tmp_path):
    from datasets import Dataset
    from sentence_transformers import SentenceTransformerTrainer, SentenceTransformerTrainingArguments
    from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss

    pairs = {"query": ["apples", "pears", "plums"], "document": ["blue plums", "red apples", "green pears"]}
    arguments = SentenceTransformerTrainingArguments(
        str(tmp_path / "model"), max_steps=6, learning_rate=0.5, eval_strategy="steps", eval_steps=3, report_to="none",
        eval_on_start=True, use_cpu=True, metric_for_best_model="nanospec_ndcg@10",
    )  # fmt: skip
    before = nanospec.evaluate(tiny.task, model=small).results[0].scores["ndcg@10"]
    trainer = SentenceTransformerTrainer(
        small, arguments, Dataset.from_dict(pairs), loss=MultipleNegativesRankingLoss(small),
        evaluator=nanospec.sentence_transformers_evaluator(tiny.task),
    )  # fmt: skip
    trainer.train()
    after = nanospec.evaluate(tiny.task, model=small).results[0].scores["ndcg@10"]
    logged = [entry[key] for entry in trainer.state.log_history if (key := "eval_nanospec_ndcg@10") in entry]
    assert (len(logged), logged[0], logged[-1]) == (3, before, after)
    assert after < before  # the pairs teach the wrong answers
    assert "nanospec_ndcg@10" in (tmp_path / "model/checkpoint-6/README.md").read_text("utf-8")


def test_a_collapsed_model_is_warned_of_once(tiny, small, caplog):
    next(small.parameters()).data.fill_(1)
    evaluator = nanospec.sentence_transformers_evaluator(tiny.task)
    with caplog.at_level(logging.WARNING, "nanospec"):
        assert evaluator(small) == evaluator(small)
    assert caplog.text.count("tied scores decide") == 1


def test_the_evaluator_takes_the_models_prompts_unless_given_others(tiny, small):
    def figure(**prompts):
        return nanospec.sentence_transformers_evaluator(tiny.task, **prompts)(small)["nanospec_ndcg@10"]

    plain, prompt = figure(), "blue plums " * 9
    small.prompts["query"] = prompt
    assert figure() == figure(query_prompt=prompt) != plain == figure(query_prompt="")


def test_a_loaded_cross_encoder_reranks(tiny):
    from sentence_transformers import CrossEncoder

    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
    tiny.append(tiny.group, "  worst: {depth: 2}\n")
    tiny.lists("worst", ("q1", ["d3", "d1"]), ("q2", ["d3", "d2"]))
    figures = nanospec.sentence_transformers_evaluator(tiny.task, rerank="worst", metrics="RR@10")(model)
    assert figures == {"nanospec_G/t_RR@10": 1, "nanospec_RR@10": 1}
    assert nanospec.evaluate(tiny.task, model=model, rerank="worst", metrics="RR@10").results[0].scores == {"RR@10": 1}
    with pytest.raises(nanospec.NanospecError, match="is a cross-encoder, so it cannot retrieve"):
        nanospec.sentence_transformers_evaluator(tiny.task)(model)
