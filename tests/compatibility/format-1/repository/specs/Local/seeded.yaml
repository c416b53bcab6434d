spec_version: 1
name: seeded
description: A seeded sample.
source:
  files:
    raw: {path: ../../raw/beir, sha256: 3504e7783e2b39eb650c079b652b066e22f2a4cc6f3350365046a8fcbba0ca80}
  layout: beir
  cut: {max_queries: 6, max_documents: 18, seed: 3}
counts: {queries: 6, documents: 18, positive_qrels: 6}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 30.33, document: 54.17}
profiles:
  bm25: {ndcg@10: 0.9385, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:c47b32e735360b9416df32c7521907fc948fc24a7da6b7a4a52d31dda1a50d87
  queries: sha256:9b823d8427949a7617bfda0bb8ee902dc566569d6510da92b9f65fab2e56e808
  qrels: sha256:aa21859567b6a2f0aaa7621e0f97b1decabd3441a97235f5d36a6bf846807984
  bm25: sha256:835d8d55295b2d50a099e06a729c1d00bdcea500e147d5a1de33344cc2ad8702
provenance: {texts: model-written, cut: {source: beir, format: beir, max_queries: 6, max_documents: 18, seed: 3, dropped: {repeated_queries: 2, queries_over_limit: 6, non_positive_judgments: 5, documents_over_limit: 12}, hashes: {corpus: "sha256:c47b32e735360b9416df32c7521907fc948fc24a7da6b7a4a52d31dda1a50d87", queries: "sha256:9b823d8427949a7617bfda0bb8ee902dc566569d6510da92b9f65fab2e56e808", qrels: "sha256:aa21859567b6a2f0aaa7621e0f97b1decabd3441a97235f5d36a6bf846807984"}}}
