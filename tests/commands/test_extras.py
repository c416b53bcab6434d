import importlib
import tomllib

import pytest
from support import REPO, SAMPLE, cli, write

import nanospec
from nanospec.spec.tokenization import TOKENIZERS


def specs(folder, recipe=None, language="en", task=""):
    subsets = f"subsets: {{a: {{recipe: {{{recipe}}}}}}}\n" if recipe else ""
    write(folder / "G/group.yaml", f"spec_version: 2\nname: G\nlanguage: {language}\n{subsets}")
    write(folder / "G/t.yaml", f"spec_version: 2\nname: t\n{task}")
    return folder


@pytest.mark.parametrize(
    ("recipe", "language", "task", "printed"),
    [
        ("engine: bm25s, tokenizer: unicode", "en", "", "bm25s,pyserini"),
        ("engine: pyserini", "th", "", "pyserini"),
        ("engine: pyserini, tokenizer: regex, stemmer: german", "de", "", "bm25s,pyserini"),
        ("engine: dense, model: a/b", "ko", "", "dense"),
        (None, "en", "", "bm25s,pyserini"),
        (None, "en", "language: zh-Hant\n", "bm25s,pyserini,zh"),
        ("engine: bm25s, tokenizer: unicode", "en", "language: th\n", "bm25s,pyserini,th"),
        ("engine: dense, model: a/b", "en", "subsets: {a: {recipe: {engine: pyserini}}}\n", "pyserini"),
    ],
)
def test_only_what_the_recipes_need_is_printed(tmp_path, recipe, language, task, printed):
    assert cli("extras", specs(tmp_path, recipe, language, task)).out == printed + "\n"


@pytest.mark.parametrize("name", TOKENIZERS)
def test_each_tokenizer_gets_the_extra_that_it_asks_for(tmp_path, name):
    tokenizer = getattr(importlib.import_module(f"nanospec.baselines.tokenizers.{TOKENIZERS[name]}"), name.upper())
    needed = set(nanospec.extras(specs(tmp_path, f"engine: pyserini, tokenizer: {name}")))
    assert needed == {"pyserini", *([tokenizer.extra] if tokenizer.module else [])}
    assert needed <= tomllib.loads((REPO / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys()


def test_bm25_alone_needs_no_model():
    assert nanospec.extras(SAMPLE) == ["dense", "pyserini"]
    assert nanospec.extras(SAMPLE, bm25_only=True) == ["pyserini"]


def test_a_broken_spec_is_left_for_check_to_report(tmp_path):
    write(specs(tmp_path, "engine: pyserini") / "G/u.yaml", "name: [\n")
    ran = cli("extras", tmp_path)
    assert (ran.code, ran.out) == (0, "pyserini\n")
