spec_version: 1
name: positives
description: Only the positives.
source:
  files:
    raw: {path: ../../raw/trec, sha256: 0b1ce1121b009637e2170b091b700abac13397c24dd26f69a2efff7af0181848}
  layout: trec
  cut: {fill: false}
counts: {queries: 12, documents: 13, positive_qrels: 13}
positives_per_query: {mean: 1.083, min: 1, median: 1, max: 2, multi_positive_queries: 1}
mean_chars: {query: 29.17, document: 56.62}
profiles:
  bm25: {ndcg@10: 0.9385, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:e586db7bf4a11bac2ec848e8e95dcbe24a6303d67ab58bd86aa2adeedaa125b8
  queries: sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1
  qrels: sha256:2edefc7f6295eac45ced8a62b2ba0ca7b134adb0461a46897d80e713b51d8177
  bm25: sha256:57e9b29ff3b6bb92c8af513657f295903424b9f8b7a3b85668a5e6ca3669ccd6
provenance: {texts: model-written, cut: {source: trec, format: trec, max_queries: 200, max_documents: 10000, dropped: {repeated_queries: 2, non_positive_judgments: 11, documents_over_limit: 17}, hashes: {corpus: "sha256:e586db7bf4a11bac2ec848e8e95dcbe24a6303d67ab58bd86aa2adeedaa125b8", queries: "sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1", qrels: "sha256:2edefc7f6295eac45ced8a62b2ba0ca7b134adb0461a46897d80e713b51d8177"}}}
