spec_version: 1
name: ties
description: BM25 with open ties.
subsets:
  bm25:
    recipe: {engine: bm25s, tokenizer: regex}
source:
  files:
    raw: {path: ../../raw/beir, sha256: 3504e7783e2b39eb650c079b652b066e22f2a4cc6f3350365046a8fcbba0ca80}
  layout: beir
counts: {queries: 12, documents: 30, positive_qrels: 13}
positives_per_query: {mean: 1.083, min: 1, median: 1, max: 2, multi_positive_queries: 1}
mean_chars: {query: 29.17, document: 52.77}
profiles:
  bm25: {ndcg@10: 0.8765, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:76ec8a6dfe0bbb2d786f32a526e97b55e82c831febb49b8497c9f2d1f67c83a6
  queries: sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1
  qrels: sha256:2edefc7f6295eac45ced8a62b2ba0ca7b134adb0461a46897d80e713b51d8177
provenance: {texts: model-written, cut: {source: beir, format: beir, max_queries: 200, max_documents: 10000, dropped: {repeated_queries: 2, non_positive_judgments: 11}, hashes: {corpus: "sha256:76ec8a6dfe0bbb2d786f32a526e97b55e82c831febb49b8497c9f2d1f67c83a6", queries: "sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1", qrels: "sha256:2edefc7f6295eac45ced8a62b2ba0ca7b134adb0461a46897d80e713b51d8177"}}}
