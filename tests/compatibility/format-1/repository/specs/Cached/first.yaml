spec_version: 1
name: first
description: The first rows, within limits.
source:
  files:
    raw: {path: ../../raw/beir, sha256: 3504e7783e2b39eb650c079b652b066e22f2a4cc6f3350365046a8fcbba0ca80}
  layout: beir
  cut: {max_queries: 6, max_documents: 18}
counts: {queries: 6, documents: 18, positive_qrels: 7}
positives_per_query: {mean: 1.167, min: 1, median: 1, max: 2, multi_positive_queries: 1}
mean_chars: {query: 25.67, document: 55.89}
profiles:
  bm25: {ndcg@10: 1.0000, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:8034889d1f94412e793f38df7be1dcc860385208f963d7fa5b5a82835fa65fbf
  queries: sha256:4c4fece39542d8cab478b878e90d6e66d6ea0bb1c3305a96db4a5f0c16a6e7f6
  qrels: sha256:9e1addf49ebbd22ae6b5b8492168ae11fb3dceb2ddcd39b82e44e432c15b349f
provenance: {texts: model-written, cut: {source: beir, format: beir, max_queries: 6, max_documents: 18, dropped: {repeated_queries: 2, queries_over_limit: 6, non_positive_judgments: 5, documents_over_limit: 12}, hashes: {corpus: "sha256:8034889d1f94412e793f38df7be1dcc860385208f963d7fa5b5a82835fa65fbf", queries: "sha256:4c4fece39542d8cab478b878e90d6e66d6ea0bb1c3305a96db4a5f0c16a6e7f6", qrels: "sha256:9e1addf49ebbd22ae6b5b8492168ae11fb3dceb2ddcd39b82e44e432c15b349f"}}}
