# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: wmt19_fr_de
language: de
document_language: fr
family: Cross-lingual retrieval
description: Find the French translation of a German news sentence of WMT19, among near copies whose meaning differs.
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
counts: {queries: 200, documents: 7365, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 148.98, document: 154.219552}
profiles:
  bm25: {ndcg@10: 0.3077869957, hit@10: 0.455, recall@100: 0.67}
  dense: {ndcg@10: 0.9573505682, hit@10: 0.985, recall@100: 0.985}
  reranking_hybrid: {ndcg@10: 0.6054002121, hit@10: 0.78, recall@100: 0.995, safeguard_rows: 1, mean_candidates: 100.005}
references:
- title: Cross-Lingual Semantic Discrimination for Building Better Multilingual Embeddings
  url: https://arxiv.org/abs/2502.08638
  year: 2025
  paper: true
- title: Andrianos/clsd_wmt19_21
  url: https://huggingface.co/datasets/Andrianos/clsd_wmt19_21
- title: MTEB retrieval task listing
  url: https://embeddings-benchmark.github.io/mteb/overview/available_tasks/retrieval/
