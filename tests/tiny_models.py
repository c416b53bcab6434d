"""Tiny sentence-transformers models with random weights, which need no download."""

import random

WORDS = [f"w{number}" for number in range(40)]


def random_texts(prefix, count, seed=0):
    draw = random.Random(f"{prefix}{seed}")
    weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
    return {f"{prefix}{at}": " ".join(draw.choices(WORDS, weights, k=draw.randint(3, 14))) for at in range(count)}


def tiny_bert(folder, head="BertModel", seed=0, **settings):
    """Saves a bare transformers model, and gives its path as text."""
    import torch
    import transformers

    vocabulary = {word: at for at, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(seed)
    config = transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes, **settings)
    getattr(transformers, head)(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained(folder)
    return str(folder)


def save_tiny_model(folder, seed=0, **settings):
    """`settings` are those of SentenceTransformer, such as `prompts`. Gives the model as it is loaded from there."""
    from sentence_transformers import SentenceTransformer

    base = tiny_bert(folder.with_name(f"{folder.name}-base"), seed=seed)
    SentenceTransformer(base, **settings).save(str(folder), create_model_card=False)
    return SentenceTransformer(str(folder))


def save_tiny_reranker(folder):
    from sentence_transformers import CrossEncoder

    base = tiny_bert(folder.with_name(f"{folder.name}-base"), "BertForSequenceClassification", num_labels=1)
    (model := CrossEncoder(base)).save(str(folder), create_model_card=False)
    return model


def word_task(folder, name="t", group="G", language="en", seed=0):
    """Writes a task of 60 documents, whose 12 queries each have some words of their positive. Gives its file."""
    from support import write_jsonl

    import nanospec

    draw, raw = random.Random(seed), folder / f"raw-{group}-{name}"
    corpus = {f"d{at}": " ".join(draw.sample(WORDS, draw.randint(6, 14))) for at in range(60)}
    queries = {f"q{at}": " ".join(draw.sample(corpus[f"d{at * 5}"].split(), 4)) for at in range(12)}
    for table, texts in (("corpus", corpus), ("queries", queries)):
        write_jsonl(raw / table / f"{name}.jsonl", [{"_id": key, "text": text} for key, text in texts.items()])
    labels = [{"query-id": f"q{at}", "corpus-id": f"d{at * 5}", "score": 1} for at in range(12)]
    write_jsonl(raw / f"qrels/{name}.jsonl", labels)
    nanospec.new(group, language, {name: raw}, specs=folder / "specs", cut=False)
    return folder / "specs" / group / f"{name}.yaml"
