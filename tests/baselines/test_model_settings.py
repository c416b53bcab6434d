"""A dense recipe, and `evaluate`, take the prompts and the similarity that a model was saved with."""

from pathlib import Path

import pytest
from support import cli
from tiny_models import random_texts, save_tiny_model

import nanospec
from nanospec.baselines import encoder, model_kinds
from nanospec.baselines.cache import Cache
from nanospec.baselines.engines import dense
from nanospec.baselines.engines.base import Search
from nanospec.baselines.models import FoundModel
from nanospec.core.errors import UnavailableError
from nanospec.generator.labels import recipe_in_words
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe

CORPUS, QUERIES = random_texts("d", 40), random_texts("q", 6)
PROMPTS = {"query": "w30 w31 w32 ", "document": "w35 w36 "}


def lists(folder, **keys):
    search = Search(CORPUS, QUERIES, "en", 5, Cache(), Path(), False, ())
    return list(dense.rank(DenseRecipe(engine="dense", model=str(folder), **keys), search).lists.values())


def librarys_lists(model):
    scores = model.similarity(model.encode_query([*QUERIES.values()]), model.encode_document([*CORPUS.values()]))
    return [[f"d{at}" for at in best] for best in scores.topk(5).indices.tolist()]


@pytest.mark.parametrize(
    "settings",
    [
        {"prompts": PROMPTS},
        {"prompts": {"query": "w30 w31 ", "passage": "w35 w36 "}},
        {"prompts": {"ask": "w30 w31 "}, "default_prompt_name": "ask"},
        {"prompts": {"query": "w30 w31 "}, "default_prompt_name": "query"},
        *({"similarity_fn_name": name} for name in ("dot", "euclidean", "manhattan")),
    ],
)
def test_unset_keys_rank_as_the_library_does_and_a_cached_run_loads_no_model(tmp_path, monkeypatch, settings):
    expected = librarys_lists(save_tiny_model(tmp_path / "m", **settings))
    assert lists(tmp_path / "m") == expected
    monkeypatch.setattr(encoder, "load_model", lambda *_: pytest.fail("the model was loaded"))
    assert lists(tmp_path / "m") == expected


def test_the_recipes_own_keys_win(tmp_path):
    plain = librarys_lists(save_tiny_model(tmp_path / "plain"))
    save_tiny_model(tmp_path / "m", prompts=PROMPTS, similarity_fn_name="manhattan")
    keys = {"query_prompt": "", "document_prompt": "", "similarity": "cosine"}
    assert lists(tmp_path / "m", **keys) == plain
    for left_out in keys:
        assert lists(tmp_path / "m", **{key: value for key, value in keys.items() if key != left_out}) != plain


def test_evaluate_takes_and_reports_the_models_own_settings(tiny, tmp_path):
    model = save_tiny_model(tmp_path / "m", prompts=PROMPTS, similarity_fn_name="manhattan")
    named, loaded = (nanospec.evaluate(tiny.task, model=each) for each in (tmp_path / "m", model))
    own = {"query_prompt_name": "query", "document_prompt_name": "document", "similarity": "manhattan"}
    own |= {f"{side}_prompt": text for side, text in PROMPTS.items()}
    assert own.items() <= named.system.items() & loaded.system.items()
    assert named.results[0].scores == loaded.results[0].scores
    assert named.notes == []
    assert "query prompt 'w30 w31 w32 ' (named query)" in cli(
        "evaluate", tiny.task, "--model", tmp_path / "m"
    ).out.replace("\n", " ")


def test_settings_that_are_out_of_reach_do_not_pass_for_none(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    found = FoundModel("a/b", "0" * 40, local=False, listed=frozenset({"there.json"}))
    assert model_kinds._model_file(found, "absent.json", dict) == {}
    with pytest.raises(UnavailableError, match="a/b cannot be loaded: no route"):
        model_kinds._model_file(found, "there.json", dict)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "a/b, the model's own prompts if any, the model's own similarity"),
        ({"query_prompt": "", "similarity": "dot"}, "a/b, the model's own document prompt if any, dot similarity"),
        ({"query_prompt": "", "document_prompt": "", "similarity": "cosine"}, "a/b, cosine similarity"),
        (
            {
                "query_prompt": "",
                "document_prompt": "",
                "similarity": "dot",
                "truncate_dim": 8,
                "quantize": "int8",
                "rescore": 9,
            },
            "a/b, dot similarity, the first 8 dimensions, int8 codes, the first 9 documents rescored",
        ),
    ],
)
def test_a_card_says_which_settings_are_the_models(keys, words):
    assert recipe_in_words(DenseRecipe(engine="dense", model="a/b", **keys)) == words


def test_a_card_says_whether_text_is_normalized():
    folded, plain = (Bm25sRecipe(engine="bm25s", tokenizer="regex", normalize=each) for each in (True, False))
    assert recipe_in_words(folded) == recipe_in_words(plain) + ", normalized text"
