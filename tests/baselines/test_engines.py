import json
import shutil
from pathlib import Path

import bm25s
import numpy as np
import pytest
from support import MINILM, SAMPLE, SHARED, needs_shared, write

import nanospec
from nanospec.baselines import java
from nanospec.baselines.engines.rrf import fuse
from nanospec.baselines.runner import Runner
from nanospec.core.errors import UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.spec.config import ConfigTask, EvaluationConfig
from nanospec.spec.yaml.document import Document
from nanospec.tables.dataset import TaskData, load_stored_lists, load_task_data
from nanospec.tables.rows import Judgment, TextRow

BM25S = {"engine": "bm25s", "ties": "corpus", "variant": "lucene", "tokenizer": "unicode"}
DENSE = {"engine": "dense", "model": MINILM}


def data_of(corpus, queries, positives=()):
    documents, asked = ([TextRow(*row, Path(), 1) for row in texts.items()] for texts in (corpus, queries))
    return TaskData(Path(), {}, documents, asked, [Judgment(*pair, 1, Path(), 1) for pair in positives])


def loaded_with(data, subsets, language="en", folder=Path(), options=None, **settings):
    values = {"config_version": 1, "group": "G", "task": "t", "subset": list(subsets)[-1], "language": language}
    config = EvaluationConfig.model_validate(values | {"subsets": subsets} | settings)
    return LoadedTask(ConfigTask(config, Document(folder / "config.yaml", "")), data, options or RunOptions())


def build(data, recipe, depth=10, **settings):
    return loaded_with(data, {"s": {"depth": depth, "recipe": recipe}}, **settings).ranking("s")


def figures(loaded, name):
    measured = loaded.measure(name, loaded.ranking(name).lists).figures
    return [round(measured[key], 4) for key in ("ndcg@10", "hit@10", "recall@100", "safeguard_rows")]


def test_bm25s_pads_in_corpus_order_and_counts_repeated_terms():
    data = data_of({"z": "other", "b": "beta", "a": "alpha"}, {"q1": "alpha beta alpha", "q2": "gamma", "q3": "?"})
    ranking = build(data, BM25S)
    assert ranking.lists == {"q1": ["a", "b", "z"], "q2": ["z", "b", "a"], "q3": ["z", "b", "a"]}
    assert ranking.without_hits == ["q2"]
    assert ranking.without_tokens == ["q3"]


def test_by_default_the_lists_are_those_of_bm25s_itself():
    data = load_task_data(SAMPLE / "data", "en_science")
    index = bm25s.BM25(method="robertson")
    index.index([text.lower().split() for text in data.corpus.values()], show_progress=False)
    queries = [text.lower().split() for text in data.queries.values()]
    expected = index.retrieve(queries, list(data.corpus), k=50, show_progress=False).documents.tolist()
    assert (
        list(build(data, {"engine": "bm25s", "tokenizer": "whitespace", "normalize": False}, 50).lists.values())
        == expected
    )


def test_lucene_keeps_odd_ids_long_queries_and_empty_documents():
    corpus = {"007": "alpha 😀", "a b": "alpha 😀", "한 글": "beta", "empty": " ", "stop": "the"}
    long = " ".join(f"w{number}" for number in range(3000)) + " beta"
    ranking = build(data_of(corpus, {"07": "alpha", "long": long, "none": "the", "miss": "x"}), {"engine": "pyserini"})
    assert ranking.lists == {"07": ["007", "a b"], "long": ["한 글"], "none": [], "miss": []}
    assert ranking.without_hits == ["miss"]
    assert ranking.without_tokens == ["none"]


def test_lucene_indexes_tokens_that_are_spaces_or_punctuation():
    data = data_of({"a": "ข้าว", "b": "น้ำ ?"}, {"q": "ปลา ?"})
    assert build(data, {"engine": "pyserini", "tokenizer": "newmm", "normalize": False}).lists == {"q": ["b"]}


@pytest.mark.parametrize(
    ("recipe", "engine"),
    [
        (BM25S | {"padded": False}, None),
        (BM25S | {"padded": False}, "lucene_crosscheck"),
        ({"engine": "pyserini", "tokenizer": "unicode"}, None),
        ({"engine": "pyserini"}, None),
    ],
)
def test_normalize_reaches_each_engine_and_its_cache(recipe, engine):
    data = data_of({"a": "pass\u00adword", "b": "other 😀", "c": "more"}, {"q": "Password"})

    def found(**keys):
        loaded = loaded_with(data, {"s": {"depth": 5, "recipe": recipe | keys}})
        return Runner(loaded.task, data, True, False).build(loaded.task.subsets["s"], engine=engine).lists["q"]

    assert [found(), found(normalize=False), found()] == [["a"], [], ["a"]]


def test_lucenes_turkish_analyzer_still_gets_the_dotless_i_and_no_emoji():
    data = data_of({"a": "ılık", "b": "ilik 😀"}, {"q": "ILIK 😀"})
    assert build(data, {"engine": "pyserini"}, language="tr").lists == {"q": ["a"]}


def test_a_config_cannot_make_an_unknown_language_english(tmp_path):
    config = (
        "{config_version: 1, group: G, task: t, subset: s, language: vi, subsets: {s: {recipe: {engine: pyserini}}}}"
    )
    with pytest.raises(nanospec.InputError, match="no analyzer for `vi`"):
        nanospec.run(write(tmp_path / "c.yaml", config))


def test_a_querys_own_id_is_left_out_only_by_policy():
    data = data_of({"q": "alpha", "a": "alpha beta", "b": "gamma"}, {"q": "alpha"})
    assert build(data, BM25S, 2).lists == {"q": ["q", "a"]}
    assert build(data, BM25S, 2, exclude_self_matches=True).lists == {"q": ["a", "b"]}


def test_fusion_ties_go_to_the_better_rank_and_then_the_smaller_id():
    assert fuse([["9", "x"], ["10", "y"]], 100) == ["10", "9", "x", "y"]
    # With k = 0, rank 1 in one list scores as rank 2 in both.
    assert fuse([["z", "a"], ["y", "a"]], 0) == ["y", "z", "a"]


def test_the_safeguard_is_a_seeded_positive_below_a_list_without_one():
    corpus = {"a": "alpha"} | {f"p{number}": "other" for number in range(20)}
    data = data_of(
        corpus, {"hit": "alpha", "miss": "alpha"}, [("hit", "a"), *[("miss", key) for key in list(corpus)[1:]]]
    )

    def lists(seed):
        subset = {"depth": 1, "safeguard": True, "safeguard_seed": seed, "recipe": BM25S}
        return loaded_with(data, {"s": subset}).ranking("s").lists

    assert lists(0)["hit"] == ["a"]
    assert lists(0)["miss"][0] == "a"
    assert lists(0)["miss"][1][0] == "p"
    assert lists(0) == lists(0)
    assert len({lists(seed)["miss"][1] for seed in range(6)}) > 1


@needs_shared
@pytest.mark.parametrize(
    ("task", "language", "expected"),
    [
        ("NanoMTEB-Korean/squad_kor_v1", "ko", [0.9848, 1, 1, 0]),
        ("NanoMTEB-Thai/xqu_ad_th", "th", [0.9623, 0.99, 1, 0]),
        ("NanoMedical/NanoSciFact", "en", [0.6921, 0.845, 0.9381, 0]),
        ("NanoLaw/NanoAILAStatutes", "en", [0.1716, 0.6, 0.9816, 0]),
    ],
)
def test_lucenes_own_analyzers_give_the_reference_values(task, language, expected):
    data = load_task_data(SHARED / "nano" / Path(task).parent, Path(task).name)
    loaded = loaded_with(data, {"s": {"depth": 500, "recipe": {"engine": "pyserini", "normalize": False}}}, language)
    if language == "ko" and loaded.ranking("s").versions["pyserini"].startswith("1."):
        pytest.skip("only Pyserini 2 has Nori")
    assert figures(loaded, "s") == expected


@needs_shared
@pytest.mark.parametrize(
    ("task", "tokenizer", "dense", "hybrid"),
    [
        pytest.param(
            "NanoMTEB-Korean/squad_kor_v1",
            "kiwi",
            [0.4931, 0.655, 0.875, 0],
            [0.7405, 0.925, 0.995, 1],
            marks=pytest.mark.slow,
        ),
        ("NanoMTEB-Thai/xqu_ad_th", "newmm", [0.8108, 0.94, 1, 0], [0.9323, 0.995, 1, 0]),
    ],
)
def test_dense_and_hybrid_give_the_reference_values(task, tokenizer, dense, hybrid):
    data = load_task_data(SHARED / "nano" / Path(task).parent, Path(task).name)
    subsets = {
        "bm25": {"depth": 500, "recipe": {"engine": "bm25s", "tokenizer": tokenizer, "normalize": False}},
        "dense": {"depth": 500, "recipe": DENSE},
    }
    assert figures(loaded_with(data, subsets), "dense") == dense
    subsets["hybrid"] = {"depth": 100, "safeguard": True, "recipe": {"engine": "rrf", "of": ["bm25", "dense"]}}
    # The hybrid's figures depend on the order of BM25's ties. The stored lists have that of a processor with AVX-512.
    loaded = loaded_with(data, subsets)
    if loaded.ranking("bm25").lists != load_stored_lists(data.root, "bm25", Path(task).name).lists:
        pytest.skip("the dense figures hold, but this processor orders BM25's ties otherwise than the reference's")
    assert figures(loaded, "hybrid") == hybrid


@pytest.fixture(scope="module")
def household():
    whole = load_task_data(SAMPLE / "data", "en_household")
    return data_of(dict(list(whole.corpus.items())[:24]), dict(list(whole.queries.items())[:4]))


@pytest.fixture(scope="module")
def model():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, prompts={"ask": "a question on bicycles: "}, default_prompt_name="ask")


@pytest.fixture(scope="module")
def model_folder(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "local"
    model.save(str(folder))
    return folder


@pytest.mark.parametrize(
    ("similarity", "name"), [("cosine", "cos_sim"), ("dot", "dot_score"), ("euclidean", "euclidean_sim")]
)
def test_search_is_exact_under_each_similarity(household, model, similarity, name):
    from sentence_transformers import util

    queries = model.encode(list(household.queries.values()), prompt="q: ")
    scores = getattr(util, name)(queries, model.encode(list(household.corpus.values()), prompt="d: ")).numpy()
    expected = np.array(list(household.corpus))[np.argsort(-scores)[:, :10]].tolist()
    recipe = DENSE | {"similarity": similarity, "query_prompt": "q: ", "document_prompt": "d: "}
    assert list(build(household, recipe).lists.values()) == expected


def test_a_local_folder_serves_and_a_prompt_is_picked_by_name(household, model_folder):
    def lists(**recipe):
        return build(household, DENSE | recipe, folder=model_folder.parent).lists

    assert lists(model="./local") == lists()
    assert lists(model="./local", query_prompt_name="ask") == lists(query_prompt="a question on bicycles: ") != lists()
    with pytest.raises(UnavailableError, match="no prompt named `aks`; did you mean `ask`"):
        lists(model="./local", query_prompt_name="aks")


@pytest.mark.parametrize("setting", [{"max_length": 6}, {"precision": "bfloat16"}])
def test_length_and_precision_reach_the_model(household, cache_folder, setting):
    build(household, DENSE)
    build(household, DENSE | setting)
    assert len({entry.read_bytes() for entry in (cache_folder / "embeddings").iterdir()}) == 4


def test_a_models_own_code_runs_only_when_the_user_allows_it(household, model_folder, tmp_path):
    folder, ran = (
        shutil.copytree(model_folder, tmp_path / "custom", copy_function=lambda a, b: Path(b).symlink_to(a)),
        tmp_path / "ran",
    )
    modules = json.loads((folder / "modules.json").read_text())
    package, _, name = modules[1]["type"].rpartition(".")
    code = f"from {package} import {name}\nopen({str(ran)!r}, 'w').close()\nclass Own({name}):\n    pass\n"
    write(folder / "own_pooling.py", code)
    modules[1]["type"] = "own_pooling.Own"
    (folder / "modules.json").unlink()
    write(folder / "modules.json", json.dumps(modules))
    recipe = DENSE | {"model": str(folder)}
    with pytest.raises(UnavailableError, match="--trust-remote-code"):
        build(household, recipe)
    assert not ran.exists()
    assert build(household, recipe, options=RunOptions(trust_remote_code=True)).lists == build(household, DENSE).lists
    assert ran.exists()


def test_a_changed_model_folder_is_not_served_from_the_cache(household, model_folder):
    recipe = DENSE | {"model": str(model_folder)}
    assert [build(household, recipe).cached for _ in range(2)] == [False, True]
    write(model_folder / "README.md", "changed")
    assert build(household, recipe).cached
    write(model_folder / "config.json", (model_folder / "config.json").read_text() + "\n")
    assert not build(household, recipe).cached


def test_java_must_be_new_enough_and_whole(tmp_path, monkeypatch):
    whole = 'MODULES="java.base jdk.incubator.vector jdk.localedata"'
    releases = {"old": f'JAVA_VERSION="17.0.15"\n{whole}', "cut": 'JAVA_VERSION="21"\nMODULES="java.base"'}
    homes = [write(tmp_path / name / "release", text).parent for name, text in releases.items()]
    assert java.find_or_install_java([*homes, java.java_home()]) == java.java_home()
    monkeypatch.setenv("NANOSPEC_NO_JAVA_INSTALL", "1")
    with pytest.raises(UnavailableError, match="forbids installing it; install Java 21"):
        java.find_or_install_java(homes)
