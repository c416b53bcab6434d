# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: wmt21_fr_de
language: de
document_language: fr
family: Cross-lingual retrieval
description: Find the French translation of a German news sentence of WMT21, among near copies whose meaning differs.
source:
  files:
    sentences:
      url: https://raw.githubusercontent.com/impresso/cross_lingual_semantic_discrimination/ba143c27c3db67a1f3ef2303cd5cc9fe127681f8/evaluation_sets/CLSD_wmt2021_adversarial_dataset.csv
      sha256: 6e569c6a0b58bb1e9bd3899c4b9832531ed960fa370e8b624962b0d7a33c97ca
  pairs: {query: German, document: French, negatives: [fr_adv1, fr_adv2, fr_adv3, fr_adv4]}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "CLSD, by Michail, Clematide and Sennrich 2025, on sentences of WMT21. Its repository is under AGPL-3.0-or-later; MTEB records CC BY-SA 4.0."
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: german
      versions: {pystemmer: 3.0.0}
      normalize: false
counts: {queries: 200, documents: 4465, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 174.985, document: 174.450616}
profiles:
  bm25: {ndcg@10: 0.4658437956, hit@10: 0.695, recall@100: 0.805}
  dense: {ndcg@10: 0.8954126385, hit@10: 0.935, recall@100: 0.935}
  reranking_hybrid: {ndcg@10: 0.6999392771, hit@10: 0.875, recall@100: 0.99, safeguard_rows: 2, mean_candidates: 100.01}
examples:
- {query_id: q8914f19862c26915, document_id: da26b81ee16e316c4}
- {query_id: q3a9593bfbcc559c9, document_id: df8ee49102ed0a9fa}
- {query_id: q57ce333fe63742f2, document_id: dcbaae48b3a090a6e}
references:
- title: Cross-Lingual Semantic Discrimination for Building Better Multilingual Embeddings
  url: https://arxiv.org/abs/2502.08638
  year: 2025
  paper: true
- title: Andrianos/clsd_wmt19_21
  url: https://huggingface.co/datasets/Andrianos/clsd_wmt19_21
- title: MTEB retrieval task listing
  url: https://embeddings-benchmark.github.io/mteb/overview/available_tasks/retrieval/
