"""Tiny sentence-transformers models with random weights, which need no download."""

import random

WORDS = [f"w{number}" for number in range(40)]


def random_texts(prefix, count, seed=0):
    draw = random.Random(f"{prefix}{seed}")
    weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
    return {f"{prefix}{at}": " ".join(draw.choices(WORDS, weights, k=draw.randint(3, 14))) for at in range(count)}


def save_tiny_model(folder, **settings):
    """`settings` are those of SentenceTransformer, such as `prompts`. Gives the model as it is loaded from there."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    vocabulary = {word: at for at, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    base = folder.with_name(f"{folder.name}-base")
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)).save_pretrained(base)
    BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained(base)
    SentenceTransformer(str(base), **settings).save(str(folder), create_model_card=False)
    return SentenceTransformer(str(folder))
