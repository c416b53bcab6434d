"""Each text is embedded once: after an edit, after a kill, beside other processes, and in spite of damage."""

import sqlite3
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tiny_models import random_texts, save_tiny_model

from nanospec.baselines import embedding_store, encoder
from nanospec.baselines.cache import Cache
from nanospec.baselines.embedding_store import EmbeddingStore
from nanospec.baselines.models import find_model, model_versions
from nanospec.spec.recipes import DenseRecipe

TEXTS = list(dict.fromkeys(random_texts("d", 40).values()))


@pytest.fixture
def embed(tmp_path, monkeypatch):
    """Embeds as a new process would, and gives the texts that the model saw."""
    save_tiny_model(tmp_path / "m")
    monkeypatch.setenv("NANOSPEC_BATCH_TOKENS", "64")
    encode = encoder.encode

    def run(texts, batches=None, side="document", **keys):
        seen = []

        def watched(*given):
            for number, batch in enumerate(encode(*given)):
                if number == batches:
                    raise KeyboardInterrupt
                seen.extend(batch)
                yield batch

        monkeypatch.setattr(encoder, "encode", watched)
        recipe = DenseRecipe(engine="dense", model=str(tmp_path / "m"), **keys)
        run.embeddings, _ = encoder.named_encoder(recipe, Path(), Cache(), False).embed(side, texts)
        return seen

    return run


def test_only_a_new_text_or_another_setting_costs_an_embedding(embed):
    assert sorted(embed(TEXTS * 2)) == sorted(TEXTS)
    first = embed.embeddings
    assert embed(["w1 w1", *TEXTS[1:]]) == ["w1 w1"]
    assert np.array_equal(embed.embeddings[1:], first[1 : len(TEXTS)])
    assert embed(TEXTS, truncate_dim=4, similarity="dot") == []
    for other in ({"document_prompt": "w2 "}, {"max_length": 5}, {"side": "query"}):
        assert embed(TEXTS[:1], **other) == TEXTS[:1]


def test_a_stopped_run_goes_on(embed):
    with pytest.raises(KeyboardInterrupt):
        embed(TEXTS, batches=3)
    assert 0 < len(embed(TEXTS)) <= len(TEXTS) - 3


@pytest.mark.parametrize(("seconds_a_batch", "sizes"), [(0, [1, 11]), (0.7, [1, 3, 3, 3, 2]), (3, [1] * 12)])
def test_the_batches_of_a_fast_model_share_a_transaction(tmp_path, monkeypatch, seconds_a_batch, sizes):
    store, clock, written = EmbeddingStore(tmp_path / "s", pytest.fail), [0.0], []

    def batches():
        for number in range(12):
            clock[0] += seconds_a_batch
            yield {str(number): np.zeros((1, 2))}

    def write(embeddings):
        clock[0] += 0.1
        written.append(len(embeddings))

    monkeypatch.setattr(store, "write", write)
    monkeypatch.setattr(embedding_store, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    assert (len([*store.storing(batches())]), written) == (12, sizes)


def test_damage_costs_only_what_was_damaged(embed, cache_folder, caplog):
    embed(TEXTS)
    (file,) = (cache_folder / "embeddings").iterdir()
    with sqlite3.connect(file) as opened:
        opened.execute("UPDATE embeddings SET numbers = zeroblob(length(numbers)) WHERE rowid = 7")
    opened.close()
    assert len(embed(TEXTS)) == 1
    for damaged in (b"not a database" * 99, file.read_bytes()[:5000]):
        file.write_bytes(damaged)
        assert len(embed(TEXTS)) == len(TEXTS)
        assert embed(TEXTS) == []
    assert caplog.text == ""


def test_half_precision_is_keyed_by_the_device(tmp_path, monkeypatch):
    found = find_model(str(tmp_path), None, Path())
    here = [model_versions(found, precision) for precision in ("float32", "bfloat16")]
    monkeypatch.setattr("sentence_transformers.util.get_device_name", lambda: "mps")
    assert model_versions(found, "float32") == here[0]
    assert model_versions(found, "bfloat16") != here[1]


FILL = """
import pathlib, sys, numpy
from nanospec.baselines.embedding_store import EmbeddingStore
store, start = EmbeddingStore(pathlib.Path(sys.argv[1]), sys.exit), int(sys.argv[2])
for number in range(start, start + 60):
    store.write({str(number): numpy.full((2, 300), number, "float32")})
    assert str(number) in store.read([str(number)])
"""


def test_processes_share_a_store(tmp_path):
    workers = [subprocess.Popen([sys.executable, "-c", FILL, tmp_path / "s", start]) for start in ("0", "30", "60")]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    stored = EmbeddingStore(tmp_path / "s", pytest.fail).read([str(number) for number in range(120)])
    assert {text: {*each.ravel().tolist()} for text, each in stored.items()} == {str(at): {at} for at in range(120)}
