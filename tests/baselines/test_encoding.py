"""Batches by tokens, and the route through oneDNN: both must leave the embeddings as they are."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MINILM

import nanospec
from nanospec.baselines.encoding import batches_within
from nanospec.baselines.encoding import encode as in_batches
from nanospec.baselines.prepacking import TRIED_ARCHITECTURES, gains_from_prepacking, prepack


@pytest.fixture(scope="module")
def model():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu")


TEXTS = ["short", "a longer text " * 30, "", "ข้าวผัด", "one of middle length " * 4, "word " * 500]


def encode(model, side, texts, prompt):
    by_text = {text: each for batch in in_batches(model, side, texts, prompt) for text, each in batch.items()}
    return np.concatenate([by_text[text] for text in texts])


def on_processor(monkeypatch, name, instructions):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"cpu_name": name})
    monkeypatch.setattr("torch.backends.cpu.get_cpu_capability", lambda: instructions)


@given(st.lists(st.integers(0, 40_000)), st.integers(1, 40_000))
def test_a_padded_batch_stays_within_the_budget_unless_it_is_one_text(lengths, budget):
    batches = list(batches_within(lengths, budget))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[at] for at in batch) <= budget for batch in batches)


def test_the_user_sets_the_budget_and_the_embeddings_keep_their_order(model, monkeypatch):
    plain, shapes = model.encode(TEXTS, prompt="p: "), []
    monkeypatch.setenv("NANOSPEC_BATCH_TOKENS", "130")
    with model[0].register_forward_pre_hook(lambda _, given: shapes.append(given[0]["input_ids"].numel())):
        assert np.allclose(encode(model, "document", TEXTS, "p: "), plain, atol=1e-5)
    assert 1 < len(shapes) < len(TEXTS)
    assert max(shapes) <= 130
    monkeypatch.setenv("NANOSPEC_BATCH_TOKENS", "lots")
    with pytest.raises(nanospec.NanospecError, match="NANOSPEC_BATCH_TOKENS is 'lots'"):
        encode(model, "document", TEXTS, "")


def test_batches_in_pairs_share_the_budget_and_give_the_threads_back(model, monkeypatch):
    import torch

    on_processor(monkeypatch, "AMD EPYC 9B45", "AVX512")
    monkeypatch.setenv("NANOSPEC_BATCH_TOKENS", "256")
    plain, before, seen = model.encode(TEXTS * 2), torch.get_num_threads(), []
    torch.set_num_threads(2)
    try:
        with model[0].register_forward_pre_hook(
            lambda _, given: seen.append((given[0]["input_ids"].numel(), torch.get_num_threads()))
        ):
            assert np.allclose(encode(model, "document", TEXTS * 2, ""), plain, atol=1e-5)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)
    assert max(tokens for tokens, _ in seen) <= 128
    assert {threads for _, threads in seen[1:]} == {1}


def test_a_static_model_is_embedded_too(model):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    static = SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_dim=4)], device="cpu")
    assert not gains_from_prepacking(static)
    assert np.allclose(encode(static, "query", TEXTS, ""), static.encode(TEXTS))


@pytest.mark.parametrize("architecture", TRIED_ARCHITECTURES)
def test_prepacked_layers_give_the_same_states(architecture):
    import torch
    from transformers import AutoConfig, AutoModel

    if not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        pytest.skip("this PyTorch has no oneDNN")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 2}
    network = AutoModel.from_config(
        AutoConfig.for_model(architecture, vocab_size=50, intermediate_size=64, **sizes)
    ).eval()
    tokens = torch.randint(3, 50, (3, 17))
    with torch.inference_mode():
        plain = network(tokens).last_hidden_state
        prepack(network)
        with torch.profiler.profile() as profile:
            assert torch.allclose(network(tokens).last_hidden_state, plain, atol=1e-5)
    calls = {event.key for event in profile.key_averages()}
    assert "mkldnn::_linear_pointwise" in calls
    assert "aten::linear" not in calls


def test_only_float32_on_an_amd_processor_with_avx_512_is_prepacked(model, monkeypatch):
    for other in (("Intel Xeon", "AVX512"), ("AMD EPYC 7B13", "AVX2")):
        on_processor(monkeypatch, *other)
        assert not gains_from_prepacking(model)
    on_processor(monkeypatch, "AMD EPYC 9B45", "AVX512")
    assert gains_from_prepacking(model)
    assert not gains_from_prepacking(model.bfloat16())
