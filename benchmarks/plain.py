"""What a researcher would write without nanospec: plain.py bm25-en|bm25-ko|dense ROOT TASK RUN"""

import re
import sys
from collections.abc import Callable

import pyarrow.parquet as pq

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEPTH = 500


def english() -> Callable[[str], list[str]]:
    from nltk.stem.porter import PorterStemmer

    from nanospec.baselines.tokenizers.words import ENGLISH_STOP_WORDS

    stem = PorterStemmer().stem
    return lambda text: [
        stem(word) for word in map(str.lower, re.findall("[A-Za-z0-9]+", text)) if word not in ENGLISH_STOP_WORDS
    ]


def korean() -> Callable[[str], list[str]]:
    from kiwipiepy import Kiwi

    kiwi = Kiwi()
    return lambda text: [
        token.form for at in range(0, len(text), 4000) for token in kiwi.tokenize(text[at : at + 4000])
    ]


def bm25(tokens: Callable[[str], list[str]], documents: list[str], queries: list[str]) -> list[list[int]]:
    import bm25s

    index = bm25s.BM25(method="robertson", k1=1.5, b=0.75)
    index.index([tokens(text) for text in documents], show_progress=False)
    return index.retrieve([tokens(text) for text in queries], k=DEPTH, show_progress=False).documents.tolist()


def dense(documents: list[str], queries: list[str]) -> list[list[int]]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL)
    scores = model.similarity(model.encode(queries), model.encode(documents))
    return scores.topk(DEPTH).indices.tolist()


if __name__ == "__main__":
    method, root, task, run = sys.argv[1:]
    corpus, queries = (pq.read_table(f"{root}/{table}/{task}.parquet").to_pydict() for table in ("corpus", "queries"))
    if method == "dense":
        ranked = dense(corpus["text"], queries["text"])
    else:
        ranked = bm25(english() if method == "bm25-en" else korean(), corpus["text"], queries["text"])
    with open(run, "w", encoding="utf-8") as file:  # noqa: PTH123
        for query, positions in zip(queries["_id"], ranked, strict=True):
            file.writelines(
                f"{query} Q0 {corpus['_id'][at]} {rank} {-rank} plain\n" for rank, at in enumerate(positions, 1)
            )
