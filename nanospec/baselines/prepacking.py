"""Runs a model's linear layers through oneDNN, on weights that are laid out for it once.

PyTorch's default float32 kernel, MKL's, is the slower one on AMD's processors with AVX-512. The embeddings differ only
as float32 sums in another order do.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from nanospec.core.extras import import_extra

# Encoders and decoders on which the two routes were compared. Others may use a layer's weights in ways of their own.
TRIED_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet", "distilbert", "gemma3_text", "qwen3")

_MOST_PARAMETERS = 1_000_000_000  # the weights are held twice


def gains_from_prepacking(model: Any) -> bool:
    torch = import_extra("torch", "dense")
    settings = getattr(model.transformers_model, "config", None)
    processor = torch.cpu.get_capabilities().get("cpu_name", "") if hasattr(torch.cpu, "get_capabilities") else ""
    return (
        "AMD" in processor
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")  # no public call keeps the weights laid out
        and getattr(settings, "model_type", None) in TRIED_ARCHITECTURES
        and all(each.dtype == torch.float32 and each.device.type == "cpu" for each in model.parameters())
        and sum(each.numel() for each in model.parameters()) <= _MOST_PARAMETERS
    )


def prepack(model: Any) -> None:
    torch = import_extra("torch", "dense")
    activations = {}
    for block in list(model.modules()):
        if type(getattr(block, "intermediate_act_fn", None)).__name__ == "GELUActivation":
            activations[block.dense], block.intermediate_act_fn = "gelu", torch.nn.Identity()
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach())
            activation = activations.get(layer, "none")
            layer.forward = partial(_linear, torch.ops.mkldnn._linear_pointwise, weight, layer.bias, activation)


def _linear(kernel: Any, weight: Any, bias: Any, activation: str, inputs: Any) -> Any:
    return kernel(inputs, weight, bias, activation, [], "none")  # the last is GELU's approximation
