spec_version: 1
name: dense
description: Pairs, ranked by a tiny random model too.
subsets:
  dense:
    depth: 20
    recipe: {engine: dense, model: ../../model}
  hybrid:
    depth: 10
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense]}
source:
  files:
    raw: {path: ../../raw/pairs.csv, sha256: 71b2efb031c814a850b50f3897ac8c70459fdd6acfdf9daa4e1a9591b5b88d37}
  pairs: {query: question, document: answer, negatives: wrong}
counts: {queries: 12, documents: 24, positive_qrels: 12}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 29.17, document: 53.58}
profiles:
  bm25: {ndcg@10: 0.8661, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.2671, hit@10: 0.5000, recall@100: 0.8333, ceiling_ndcg@10: 0.8333}
  hybrid: {ndcg@10: 0.7071, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
hashes:
  corpus: sha256:e62d845bac1e42160003deb1ef61685e9e2e6d18878f6da60606024b41bcfb62
  queries: sha256:e834f230c5bb9cda75274cf477c083b8f9f5a23ef15de9f6c8fcca7df952199d
  qrels: sha256:1b47654e7cdc4c2a00089a52deaf57e8f872c6e22857e25b52c7b1ee451d812e
  bm25: sha256:1274405fa4b61c85a35bb34abd8ad77b9b14dece47aa0972107f27d5a67c4084
  dense: sha256:7bba082134b22e554b90eaf01ef43e8b87ee51059c05da9bc8224282efa30a55
  hybrid: sha256:c8722d63d78465d2a59854c88588a91104499f399bd2dbaf99ede087668917f1
provenance: {texts: model-written, cut: {source: pairs.csv, format: pairs, max_queries: 200, max_documents: 10000, dropped: {repeated_queries: 2, non_positive_judgments: 12}, hashes: {corpus: "sha256:e62d845bac1e42160003deb1ef61685e9e2e6d18878f6da60606024b41bcfb62", queries: "sha256:e834f230c5bb9cda75274cf477c083b8f9f5a23ef15de9f6c8fcca7df952199d", qrels: "sha256:1b47654e7cdc4c2a00089a52deaf57e8f872c6e22857e25b52c7b1ee451d812e"}}}
