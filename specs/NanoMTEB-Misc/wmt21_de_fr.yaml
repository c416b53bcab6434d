# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: wmt21_de_fr
language: fr
document_language: de
family: Cross-lingual retrieval
description: Find the German translation of a French news sentence of WMT21, among near copies whose meaning differs.
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: french
      versions: {pystemmer: 3.0.0}
      normalize: false
counts: {queries: 200, documents: 4465, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 170.065, document: 177.26271}
profiles:
  bm25: {ndcg@10: 0.3127449028, hit@10: 0.44, recall@100: 0.695}
  dense: {ndcg@10: 0.9248789621, hit@10: 0.97, recall@100: 0.97}
  reranking_hybrid: {ndcg@10: 0.5987722389, hit@10: 0.73, recall@100: 0.995, safeguard_rows: 1, mean_candidates: 100.005}
references:
- title: Cross-Lingual Semantic Discrimination for Building Better Multilingual Embeddings
  url: https://arxiv.org/abs/2502.08638
  year: 2025
  paper: true
- title: Andrianos/clsd_wmt19_21
  url: https://huggingface.co/datasets/Andrianos/clsd_wmt19_21
- title: MTEB retrieval task listing
  url: https://embeddings-benchmark.github.io/mteb/overview/available_tasks/retrieval/
