spec_version: 1
name: merged
description: Repeated queries made one.
source:
  files:
    raw: {path: ../../raw/trec, sha256: 0b1ce1121b009637e2170b091b700abac13397c24dd26f69a2efff7af0181848}
  layout: trec
  cut: {max_queries: 8, max_documents: 22, repeated_queries: merge, order: positives_first}
counts: {queries: 8, documents: 22, positive_qrels: 11}
positives_per_query: {mean: 1.375, min: 1, median: 1, max: 2, multi_positive_queries: 3}
mean_chars: {query: 27.88, document: 55.23}
profiles:
  bm25: {ndcg@10: 1.0000, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:14d3072c413e0615a01b2fa421475948c214a3f2861dd981aa6f46c18380c198
  queries: sha256:6e2fdacd833ccce6bb14760d24575cfe34ae8e1f576db7b7682ada310583c294
  qrels: sha256:3e112fa79f67894d7b426f30c2e2de2539bf2a8fb35a70cbb399fa53c1df1222
provenance: {texts: model-written, cut: {source: trec, format: trec, max_queries: 8, max_documents: 22, dropped: {queries_merged: 2, queries_over_limit: 4, non_positive_judgments: 8, documents_over_limit: 8}, hashes: {corpus: "sha256:14d3072c413e0615a01b2fa421475948c214a3f2861dd981aa6f46c18380c198", queries: "sha256:6e2fdacd833ccce6bb14760d24575cfe34ae8e1f576db7b7682ada310583c294", qrels: "sha256:3e112fa79f67894d7b426f30c2e2de2539bf2a8fb35a70cbb399fa53c1df1222"}}}
