spec_version: 1
name: finished
description: Finished tables with no source.
counts: {queries: 12, documents: 30, positive_qrels: 13, judgments: 24}
positives_per_query: {mean: 1.083, min: 1, median: 1, max: 2, multi_positive_queries: 1}
mean_chars: {query: 29.17, document: 52.77}
profiles:
  bm25: {ndcg@10: 0.8661, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:76ec8a6dfe0bbb2d786f32a526e97b55e82c831febb49b8497c9f2d1f67c83a6
  queries: sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1
  qrels: sha256:3412825dc1825f390fd46ad4de06679e24d46187f73b9199375bacf3c5ff5449
  bm25: sha256:6674bba8432f851d1f56a50e5c5155fc6cb6b5a68c3c385ef0191c732012f85f
provenance: {texts: model-written}
